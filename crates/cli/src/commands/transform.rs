//! What the commands that make one file from another share.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use gpumat::{Depth, Device, HostMat, Mat, Stream};
use gpumat_io::{Format, check_outputs};

use crate::device::DeviceChoice;
use crate::work::Work;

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
    /// Writes what `operation` makes of the input. It must be as quick as a transfer.
    pub fn run(
        &self,
        device: &DeviceChoice,
        operation: impl FnOnce(&Stream, &Mat) -> Result<Mat>,
    ) -> Result<()> {
        self.apply(device, self.read()?, Work::KEEP_ON_CPU, operation)
    }

    /// Checks the output's name, and reads the input.
    pub fn read(&self) -> Result<HostMat> {
        check_matrix_outputs(&[&self.output])?;
        Ok(gpumat_io::read(&self.input)?)
    }

    /// Writes what `operation` makes of `input`, on a device that suits its work.
    pub fn apply(
        &self,
        device: &DeviceChoice,
        input: HostMat,
        work: Work,
        operation: impl FnOnce(&Stream, &Mat) -> Result<Mat>,
    ) -> Result<()> {
        let stream = device.stream_for(work)?;
        let src = stream.upload(&input)?;
        drop(input);
        let result = operation(&stream, &src)?;
        drop(src);
        Ok(gpumat_io::write(&self.output, &stream.download(&result)?)?)
    }
}

/// Reads a file onto the device.
pub fn load(stream: &Stream, path: &Path) -> Result<Mat> {
    Ok(stream.upload(&gpumat_io::read(path)?)?)
}

/// Rounds f64 with this many channels, which NumPy makes by default, to f32. The CPU does that, since
/// a GPU may have no f64.
pub fn narrowed(values: HostMat, channels: usize) -> Result<HostMat> {
    if values.depth() != Depth::F64 || values.channels() != channels {
        return Ok(values);
    }
    let cpu = Device::cpu().stream()?;
    let doubles: Mat = cpu.upload(&values)?;
    Ok(cpu.download(&*cpu.convert_dyn(&doubles, Depth::F32, 1.0, 0.0)?)?)
}

/// Checks, before any work is spent, that these files can be made and have known formats.
pub fn check_matrix_outputs(paths: &[impl AsRef<Path>]) -> Result<()> {
    paths.iter().try_for_each(|path| Format::of(path.as_ref()).map(drop))?;
    Ok(check_outputs(paths)?)
}
