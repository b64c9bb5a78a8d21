use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use gpumat::{ColorMap, Disparity, HostMat, Mat, Pixel, Stream};
use gpumat_io::{Format, Outputs, check_outputs};

use crate::failure::wrong_call;

#[derive(Args)]
#[group(required = true, multiple = true)]
pub struct OutputOptions {
    /// A file to write, as often as you like: .pfm, .npy or .tif for disparities in pixels, and .png
    /// or .jpg for a colour picture
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Write a 16-bit PNG of disparity × 256, with 0 for invalid
    #[arg(long, value_name = "FILE")]
    kitti_png: Option<PathBuf>,
    /// Write a PNG mask: 255 where the disparity was measured, and 0 where it was filled in
    #[arg(long, value_name = "FILE")]
    measured: Option<PathBuf>,
}

/// What `-o` writes to a file.
enum Content {
    Pixels,
    Picture,
}

impl Content {
    fn of(path: &Path) -> Result<Self> {
        match Format::of(path) {
            Ok(format) if format.holds(f32::TYPE) => Ok(Self::Pixels),
            Ok(format) if format.holds(<[u8; 3]>::TYPE) => Ok(Self::Picture),
            _ => Err(wrong_call(format_args!(
                "-o {} must end in .pfm, .npy or .tif for disparities, or .png or .jpg for a picture",
                path.display()
            ))),
        }
    }
}

impl OutputOptions {
    /// Refuses what could not be written, or would replace an input.
    pub fn check(&self, inputs: [&Path; 2]) -> Result<()> {
        self.output.iter().try_for_each(|path| Content::of(path).map(drop))?;
        for (option, path) in [("--kitti-png", &self.kitti_png), ("--measured", &self.measured)] {
            if let Some(path) = path
                && Format::of(path).ok() != Some(Format::Png)
            {
                let path = path.display();
                return Err(wrong_call(format_args!("{option} {path} must end in .png")));
            }
        }
        let paths = self.output.iter().chain(&self.kitti_png).chain(&self.measured);
        let inputs: Vec<_> = inputs.iter().flat_map(|input| input.canonicalize()).collect();
        let is_input =
            |path: &&PathBuf| path.canonicalize().is_ok_and(|file| inputs.contains(&file));
        if let Some(path) = paths.clone().find(is_input) {
            return Err(wrong_call(format_args!("the output {} is also an input", path.display())));
        }
        Ok(check_outputs(paths)?)
    }

    pub fn write(
        &self,
        stream: &Stream,
        disparity: &Disparity,
        measured: &Mat<u8>,
        colors: ColorMap,
    ) -> Result<()> {
        let pixels = || stream.download(&*stream.disparity_to_pixels(disparity)?);
        let mut outputs = Outputs::new();
        for path in &self.output {
            match Content::of(path)? {
                Content::Pixels => outputs.write_disparity(path, &pixels()?)?,
                Content::Picture => outputs.write(path, &picture(stream, disparity, colors)?)?,
            }
        }
        if let Some(path) = &self.kitti_png {
            outputs.write_disparity(path, &pixels()?)?;
        }
        if let Some(path) = &self.measured {
            outputs.write(path, &stream.download(measured)?)?;
        }
        Ok(outputs.commit()?)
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
