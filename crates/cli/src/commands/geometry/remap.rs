//! Sampling an image at the points of a map, or of a transform.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Args, ValueEnum};
use gpumat::geometry::{Interpolation, Map, RemapParams};
use gpumat::{HostMat, Mat, Pixel, Size};

use super::explain;
use crate::arguments::{check_same_size, parse_size};
use crate::commands::border::BorderOptions;
use crate::commands::transform::{Transform, narrowed};
use crate::device::DeviceChoice;
use crate::failure::wrong_call;
use crate::side_by_side::side_by_side;
use crate::work::Work;

#[derive(Clone, Copy, ValueEnum)]
enum Interp {
    Nearest,
    Linear,
    Cubic,
}

#[derive(Args)]
struct Sampling {
    /// How pixels are blended
    #[arg(long, default_value = "linear")]
    interp: Interp,
    #[command(flatten)]
    border: BorderOptions,
}

impl Sampling {
    /// For an output of this size.
    fn work(&self, input: &HostMat, size: Size) -> Work {
        let nanoseconds = match (self.interp, input.depth().is_float()) {
            (Interp::Nearest, _) | (_, true) => return Work::KEEP_ON_CPU,
            (Interp::Linear, _) => 0.6,
            (Interp::Cubic, _) => 1.8,
        };
        Work::per_pixel(size, nanoseconds).times(input.channels())
    }

    fn params(&self, src: &Mat) -> Result<RemapParams> {
        let interpolation = match self.interp {
            Interp::Nearest => Interpolation::Nearest,
            Interp::Linear => Interpolation::Linear,
            Interp::Cubic => Interpolation::Cubic,
        };
        Ok(RemapParams { interpolation, border: self.border.for_channels(src.channels())? })
    }
}

#[derive(Args)]
#[command(group = ArgGroup::new("points").required(true))]
pub struct Remap {
    #[command(flatten)]
    files: Transform,
    /// The x of each output pixel's point in the input, as f32 or f64
    #[arg(long, value_name = "FILE", group = "points", requires = "map_y")]
    map_x: Option<PathBuf>,
    /// Its y
    #[arg(long, value_name = "FILE", requires = "map_x", conflicts_with = "map")]
    map_y: Option<PathBuf>,
    /// Both in one file: two channels of floats, or a compact map's three of i16
    #[arg(long, value_name = "FILE", group = "points")]
    map: Option<PathBuf>,
    #[command(flatten)]
    sampling: Sampling,
}

impl Remap {
    pub fn run(&self, device: &DeviceChoice) -> Result<()> {
        let (input, maps) = (self.files.read()?, self.read_maps()?);
        let work = self.sampling.work(&input, maps[0].size());
        self.files.apply(device, input, work, |stream, src| {
            let params = self.sampling.params(src)?;
            let maps = maps.into_iter().map(|map| stream.upload(&map));
            let maps = maps.collect::<gpumat::Result<Vec<Mat>>>()?;
            let map = match &maps[..] {
                [x, y] => Map::planes(x, y),
                _ if maps[0].depth().is_float() => Map::pairs(&maps[0]),
                _ => Map::compact(&maps[0]),
            };
            explain(&self.files, stream.remap(src, map, params))
        })
    }

    /// The maps of x and of y, or the one of both.
    fn read_maps(&self) -> Result<Vec<HostMat>> {
        if let Some((x_path, y_path)) = self.map_x.as_deref().zip(self.map_y.as_deref()) {
            let maps = side_by_side([x_path, y_path], |path| read_map(path, &[f32::TYPE]))?;
            check_same_size([(x_path, maps[0].size()), (y_path, maps[1].size())])?;
            return Ok(maps);
        }
        let path = self.map.as_deref().context("--map is missing")?;
        Ok(vec![read_map(path, &[<[f32; 2]>::TYPE, <[i16; 3]>::TYPE])?])
    }
}

fn read_map(path: &Path, types: &[gpumat::PixelType]) -> Result<HostMat> {
    let map = narrowed(gpumat_io::read(path)?, types[0].channels())?;
    let (path, found) = (path.display(), map.pixel_type());
    let expected = types.iter().map(ToString::to_string).collect::<Vec<_>>().join(" or ");
    ensure!(types.contains(&found), "{path} has type {found}, but this map must have {expected}");
    ensure!(!map.is_empty(), "{path} is {}, but a map must be at least 1x1", map.size());
    Ok(map)
}

#[derive(Args)]
pub struct Warp {
    #[command(flatten)]
    files: Transform,
    /// What moves the input's points, row by row: 6 numbers if it is affine, and else 9
    #[arg(
        long,
        value_name = "A,B,...",
        value_delimiter = ',',
        allow_hyphen_values = true,
        required = true
    )]
    matrix: Vec<f64>,
    /// The matrix takes the output's points to the input
    #[arg(long)]
    inverse: bool,
    /// The size of the output [default: the input's]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = parse_size)]
    size: Option<Size>,
    #[command(flatten)]
    sampling: Sampling,
}

impl Warp {
    pub fn run(&self, device: &DeviceChoice) -> Result<()> {
        let transform = match self.matrix.as_chunks() {
            (&[x, y], []) => gpumat::geometry::Transform::affine([x, y]),
            (&[x, y, w], []) => gpumat::geometry::Transform::perspective([x, y, w]),
            _ => return Err(wrong_call("--matrix must have 6 numbers or 9")),
        };
        let transform = if self.inverse { transform.inverted() } else { transform };
        let input = self.files.read()?;
        let size = self.size.unwrap_or(input.size());
        let work = self.sampling.work(&input, size);
        self.files.apply(device, input, work, |stream, src| {
            let params = self.sampling.params(src)?;
            explain(&self.files, stream.warp(src, transform, size, params))
        })
    }
}
