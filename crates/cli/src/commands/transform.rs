//! What the commands that make one file from another share.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use gpumat::{Depth, Device, Mat, Stream};
use gpumat_io::{Format, check_outputs};

use crate::device::DeviceChoice;

#[derive(Args)]
pub struct Transform {
    /// An image, or an array in .npy
    #[arg(value_name = "IN")]
    pub input: PathBuf,
    /// The file to write, in the format of its extension
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
}

impl Transform {
    /// Writes what `operation` makes of the input.
    pub fn run(
        &self,
        device: &DeviceChoice,
        operation: impl FnOnce(&Stream, &Mat) -> Result<Mat>,
    ) -> Result<()> {
        self.run_with(device, load, operation)
    }

    /// [`Self::run`] with another way to read the input.
    pub fn run_with(
        &self,
        device: &DeviceChoice,
        load: impl FnOnce(&Stream, &Path) -> Result<Mat>,
        operation: impl FnOnce(&Stream, &Mat) -> Result<Mat>,
    ) -> Result<()> {
        check_matrix_outputs(&[&self.output])?;
        let stream = device.stream()?;
        let result = operation(&stream, &load(&stream, &self.input)?)?;
        Ok(gpumat_io::write(&self.output, &stream.download(&result)?)?)
    }
}

/// Reads a file onto the device.
pub fn load(stream: &Stream, path: &Path) -> Result<Mat> {
    Ok(stream.upload(&gpumat_io::read(path)?)?)
}

/// [`load`], but f64 with this many channels, which NumPy makes by default, is rounded to f32. The CPU
/// does that, since a GPU may have no f64.
pub fn load_narrowed(stream: &Stream, path: &Path, channels: usize) -> Result<Mat> {
    let mut values = gpumat_io::read(path)?;
    if values.pixel_type().depth() == Depth::F64 && values.pixel_type().channels() == channels {
        let cpu = Device::cpu().stream()?;
        let doubles: Mat = cpu.upload(&values)?;
        values = cpu.download(&*cpu.convert_dyn(&doubles, Depth::F32, 1.0, 0.0)?)?;
    }
    Ok(stream.upload(&values)?)
}

/// Checks, before any work is spent, that these files can be made and have known formats.
pub fn check_matrix_outputs(paths: &[impl AsRef<Path>]) -> Result<()> {
    paths.iter().try_for_each(|path| Format::of(path.as_ref()).map(drop))?;
    Ok(check_outputs(paths)?)
}
