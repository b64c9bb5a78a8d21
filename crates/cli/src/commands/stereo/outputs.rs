use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use gpumat::stereo::{ColorMap, Disparity, StereoFrame};
use gpumat::{HostMat, Pixel, Stream};
use gpumat_io::{Format, check_outputs};

use crate::failure::wrong_call;
use crate::side_by_side::write_side_by_side;

/// It stands for a frame's file name without its extension.
pub const NAME: &str = "{name}";

#[derive(Args)]
#[group(required = true, multiple = true)]
pub struct OutputOptions {
    /// A file to write, as often as you like: .pfm, .npy or .tif for disparities in pixels, .png or
    /// .jpg for a colour picture, and .ply for a cloud in metres. For folders it holds {name}
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Write a 16-bit PNG of disparity × 256, with 0 for invalid
    #[arg(long, value_name = "FILE")]
    kitti_png: Option<PathBuf>,
    /// Write a PNG mask: 255 where the disparity was measured, and 0 where it was filled in
    #[arg(long, value_name = "FILE")]
    measured: Option<PathBuf>,
    /// Write a depth map: metres in .pfm, .npy or .tif, or 16-bit millimetres in .png
    #[arg(long, value_name = "FILE", requires = "calib")]
    depth: Vec<PathBuf>,
    /// Write the rectified pair to this folder, as left.png and right.png
    #[arg(long, value_name = "DIR", requires = "calib")]
    rectified: Option<PathBuf>,
}

/// What a file holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Pixels,
    Picture,
    Measured,
    Depth,
    Cloud,
    /// 0 for left and 1 for right.
    Rectified(usize),
}

/// The files of one pair, or their patterns.
#[derive(Clone)]
pub struct Files(Vec<(PathBuf, Content)>);

impl OutputOptions {
    /// Refuses an extension that cannot hold its content.
    pub fn files(&self) -> Result<Files> {
        let wrong = |option: &str, path: &Path, endings: &str| {
            wrong_call(format_args!("{option} {} must end in {endings}", path.display()))
        };
        let mut files = Vec::new();
        for path in &self.output {
            let content = match Format::of(path) {
                Ok(format) if format.holds(f32::TYPE) => Content::Pixels,
                Ok(format) if format.holds(<[u8; 3]>::TYPE) => Content::Picture,
                _ if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("ply")) => {
                    Content::Cloud
                }
                _ => {
                    let endings = ".pfm, .npy or .tif for disparities, .png or .jpg for a picture, or \
                                   .ply for a cloud";
                    return Err(wrong("-o", path, endings));
                }
            };
            files.push((path.clone(), content));
        }
        let pngs = [
            ("--kitti-png", &self.kitti_png, Content::Pixels),
            ("--measured", &self.measured, Content::Measured),
        ];
        for (option, path, content) in pngs {
            let Some(path) = path else { continue };
            if Format::of(path).ok() != Some(Format::Png) {
                return Err(wrong(option, path, ".png"));
            }
            files.push((path.clone(), content));
        }
        for path in &self.depth {
            if !Format::of(path).is_ok_and(|it| it == Format::Png || it.holds(f32::TYPE)) {
                return Err(wrong("--depth", path, ".pfm, .npy, .tif or .png"));
            }
            files.push((path.clone(), Content::Depth));
        }
        if let Some(folder) = &self.rectified {
            let sides = ["left.png", "right.png"].into_iter().enumerate();
            files.extend(sides.map(|(side, name)| (folder.join(name), Content::Rectified(side))));
        }
        Ok(Files(files))
    }
}

impl Files {
    pub fn has(&self, content: Content) -> bool {
        self.0.iter().any(|file| file.1 == content)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|file| file.0.as_path())
    }

    /// Those of the frame with this name.
    pub fn named(&self, name: &str) -> Self {
        let fill =
            |path: &PathBuf| path.to_str().map_or(path.clone(), |it| it.replace(NAME, name).into());
        Self(self.0.iter().map(|(path, content)| (fill(path), *content)).collect())
    }

    /// `inputs` are canonical.
    pub fn check_apart_from(&self, inputs: &HashSet<PathBuf>) -> Result<()> {
        match self.paths().find(|path| path.canonicalize().is_ok_and(|it| inputs.contains(&it))) {
            Some(path) => {
                Err(wrong_call(format_args!("the output {} is also an input", path.display())))
            }
            None => Ok(()),
        }
    }

    /// Refuses what could not be written. The folder of a rectified pair need not be there yet.
    pub fn check(&self) -> Result<()> {
        let is_to_come = |(path, content): &(PathBuf, Content)| {
            matches!(content, Content::Rectified(_)) && !path.parent().is_some_and(Path::exists)
        };
        Ok(check_outputs(self.0.iter().filter(|it| !is_to_come(it)).map(|it| &it.0))?)
    }

    pub fn make_folders(&self) -> Result<()> {
        self.paths().filter_map(Path::parent).try_for_each(|folder| {
            let failure = || format!("cannot make the folder {}", folder.display());
            fs::create_dir_all(folder).with_context(failure)
        })
    }

    pub fn write(&self, frame: &StereoFrame, colors: ColorMap) -> Result<()> {
        self.make_folders()?;
        let stream = frame.stream();
        write_side_by_side(&self.0, |outputs, (path, content)| {
            Ok(match *content {
                Content::Pixels => {
                    let pixels = stream.download(&stream.disparity_to_pixels(&frame.disparity)?)?;
                    outputs.write_disparity(path, &pixels)
                }
                Content::Picture => {
                    outputs.write(path, &picture(stream, &frame.disparity, colors)?)
                }
                Content::Measured => outputs.write(path, &stream.download(&frame.measured)?),
                Content::Depth => outputs.write_depth(path, &frame.download_depth()?),
                Content::Cloud => outputs.write_cloud(path, &frame.download_cloud()?),
                Content::Rectified(side) => {
                    outputs.write(path, &stream.download(&frame.rectified[side])?)
                }
            }?)
        })
    }
}

/// The colour picture without its alpha, which is opaque everywhere and which JPEG cannot hold.
pub fn picture(
    stream: &Stream,
    disparity: &Disparity,
    colors: ColorMap,
) -> Result<HostMat<[u8; 3]>> {
    let rgba = stream.download(&stream.color_disparity_with(disparity, colors)?)?;
    let rgb = rgba.pixels().iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
    Ok(HostMat::from_pixels(rgb, rgba.size())?)
}
