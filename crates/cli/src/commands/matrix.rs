//! The commands that move or convert values.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args, Subcommand};
use gpumat::{Depth, Margins, PixelType};

use super::border::BorderOptions;
use super::transform::{Transform, check_matrix_outputs, load};
use crate::arguments::check_same_size;
use crate::device::DeviceChoice;
use crate::failure::{name_option, wrong_call};
use crate::side_by_side::{side_by_side, write_side_by_side};
use crate::work::Work;

#[derive(Subcommand)]
pub enum Command {
    /// Change the depth: value * scale + offset, rounded and saturated
    Convert(Convert),
    /// Mirror an image
    Flip(Flip),
    /// Exchange rows and columns
    Transpose(Transform),
    /// Write each channel to a file of its own
    Split(Split),
    /// Join images of one channel into one image
    Merge(Merge),
    /// Replace each 8-bit value by its entry in a table
    Lut(Lut),
    /// Add margins around an image
    Pad(Pad),
}

impl Command {
    pub fn run(&self, device: &DeviceChoice) -> Result<()> {
        match self {
            Self::Convert(command) => command.run(device),
            Self::Flip(command) => command.run(device),
            Self::Transpose(files) => files.run(device, |stream, src| Ok(stream.transpose(src)?)),
            Self::Split(command) => command.run(device),
            Self::Merge(command) => command.run(device),
            Self::Lut(command) => command.run(device),
            Self::Pad(command) => command.run(device),
        }
    }
}

#[derive(Args)]
pub struct Convert {
    #[command(flatten)]
    files: Transform,
    /// The depth of the output
    #[arg(long, value_name = "DEPTH", value_parser = depth_parser())]
    to: Depth,
    /// What each value is multiplied by
    #[arg(long, value_name = "A", default_value_t = 1.0, allow_hyphen_values = true)]
    scale: f64,
    /// What is added to the product
    #[arg(long, value_name = "B", default_value_t = 0.0, allow_hyphen_values = true)]
    offset: f64,
}

fn depth_parser() -> impl TypedValueParser<Value = Depth> {
    let named = |name: String| Depth::ALL.into_iter().find(|it| it.name() == name).ok_or("unknown");
    PossibleValuesParser::new(Depth::ALL.map(Depth::name)).try_map(named)
}

impl Convert {
    fn run(&self, device: &DeviceChoice) -> Result<()> {
        self.files.run(device, |stream, src| {
            let converted = stream.convert_dyn(src, self.to, self.scale, self.offset);
            converted.map_err(name_option(&[("scale", "--scale"), ("offset", "--offset")]))
        })
    }
}

#[derive(Args)]
#[command(group = ArgGroup::new("direction").required(true).multiple(true))]
pub struct Flip {
    #[command(flatten)]
    files: Transform,
    /// Exchange left and right
    #[arg(long, group = "direction")]
    horizontal: bool,
    /// Exchange top and bottom
    #[arg(long, group = "direction")]
    vertical: bool,
}

impl Flip {
    fn run(&self, device: &DeviceChoice) -> Result<()> {
        let flip = match (self.horizontal, self.vertical) {
            (true, true) => gpumat::Flip::Both,
            (true, false) => gpumat::Flip::Horizontal,
            (false, _) => gpumat::Flip::Vertical,
        };
        self.files.run(device, |stream, src| Ok(stream.flip(src, flip)?))
    }
}

#[derive(Args)]
pub struct Split {
    /// An image, or an array in .npy
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// A file for each channel, in order
    #[arg(short, long = "output", value_name = "OUT", required = true)]
    outputs: Vec<PathBuf>,
}

impl Split {
    fn run(&self, device: &DeviceChoice) -> Result<()> {
        check_matrix_outputs(&self.outputs)?;
        let stream = device.stream_for(Work::KEEP_ON_CPU)?;
        let src = load(&stream, &self.input)?;
        let (input, channels, given) = (self.input.display(), src.channels(), self.outputs.len());
        if given != channels {
            let message = format!("{input} needs one -o for each channel: {channels}, not {given}");
            return Err(wrong_call(message));
        }
        write_side_by_side(
            self.outputs.iter().zip(stream.split(&src)?),
            |outputs, (path, plane)| Ok(outputs.write(path, &stream.download(&plane)?)?),
        )
    }
}

#[derive(Args)]
pub struct Merge {
    /// The channels in order, all of one size and depth
    #[arg(value_name = "IN", required = true, num_args = 1..=PixelType::MAX_CHANNELS)]
    inputs: Vec<PathBuf>,
    /// The file to write, in the format of its extension
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

impl Merge {
    fn run(&self, device: &DeviceChoice) -> Result<()> {
        check_matrix_outputs(&[&self.output])?;
        let stream = device.stream_for(Work::KEEP_ON_CPU)?;
        let planes = side_by_side(&self.inputs, |path| load(&stream, path))?;
        let wanted = PixelType::single(planes[0].depth());
        for (path, plane) in self.inputs.iter().zip(&planes) {
            check_same_size([(&self.inputs[0], planes[0].size()), (path, plane.size())])?;
            let (path, found) = (path.display(), plane.pixel_type());
            ensure!(found == wanted, "{path} has type {found}, but every input must have {wanted}");
        }
        let merged = stream.merge_dyn(&planes.iter().map(|plane| &**plane).collect::<Vec<_>>())?;
        Ok(gpumat_io::write(&self.output, &stream.download(&merged)?)?)
    }
}

#[derive(Args)]
pub struct Lut {
    #[command(flatten)]
    files: Transform,
    /// One row of 256 entries of u8, with one channel or the image's
    #[arg(long, value_name = "FILE")]
    table: PathBuf,
}

impl Lut {
    fn run(&self, device: &DeviceChoice) -> Result<()> {
        let (input, table) = (self.files.input.display(), self.table.display());
        self.files.run(device, |stream, src| {
            let lut = gpumat::Lut::new(stream, &*load(stream, &self.table)?)
                .with_context(|| format!("cannot use {table}"))?;
            stream.look_up(src, &lut).with_context(|| format!("cannot apply {table} to {input}"))
        })
    }
}

#[derive(Args)]
pub struct Pad {
    #[command(flatten)]
    files: Transform,
    /// The pixels to add at each edge
    #[arg(long, value_name = "TOP,BOTTOM,LEFT,RIGHT", value_parser = parse_margins)]
    #[arg(allow_hyphen_values = true)]
    by: Margins,
    #[command(flatten)]
    border: BorderOptions,
}

fn parse_margins(text: &str) -> Result<Margins, &'static str> {
    let numbers: Result<Vec<usize>, _> = text.split(',').map(|it| it.trim().parse()).collect();
    match numbers.as_deref() {
        Ok(&[top, bottom, left, right]) => Ok(Margins { top, bottom, left, right }),
        _ => Err("it must be four whole numbers from 0 up, such as 8,8,16,16"),
    }
}

impl Pad {
    fn run(&self, device: &DeviceChoice) -> Result<()> {
        let options = [("margins", "--by"), ("size", "the size with --by")];
        self.files.run(device, |stream, src| {
            let padded = stream.pad(src, self.by, self.border.for_channels(src.channels())?);
            let input = self.files.input.display();
            padded.map_err(name_option(&options)).with_context(|| format!("cannot pad {input}"))
        })
    }
}
