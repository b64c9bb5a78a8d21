use anyhow::Result;
use clap::Args;
use gpumat::{BackendKind, Device, Stream};

use crate::failure::wrong_call;

/// A backend, or `None` for the best. The alias keeps clap from taking the option as optional.
type Backend = Option<BackendKind>;

/// The options that choose where a command runs.
#[derive(Args)]
#[command(next_help_heading = "Device")]
pub struct DeviceChoice {
    /// auto, cpu, cuda, opencl or wgpu
    #[arg(long, global = true, env = "GPUMAT_BACKEND", default_value = "auto")]
    #[arg(value_parser = parse_backend)]
    pub backend: Backend,
    /// Which of the backend's devices, as `gpumat devices` numbers them
    #[arg(long, global = true, value_name = "N")]
    pub device: Option<usize>,
}

fn parse_backend(name: &str) -> Result<Backend, &'static str> {
    if name.is_empty() || name.eq_ignore_ascii_case("auto") {
        return Ok(None);
    }
    name.parse().map(Some).or(Err("it, or GPUMAT_BACKEND, must be auto, cpu, cuda, opencl or wgpu"))
}

impl DeviceChoice {
    /// Opens a stream on the chosen device.
    pub fn stream(&self) -> Result<Stream> {
        Ok(self.open(self.device)?.stream()?)
    }

    /// Opens these devices of the chosen backend, or with no numbers the chosen device.
    pub fn several(&self, indices: &[usize]) -> Result<Vec<Device>> {
        match (indices, self.device) {
            ([], index) => Ok(vec![self.open(index)?]),
            (_, None) => indices.iter().map(|&index| self.open(Some(index))).collect(),
            (_, Some(_)) => Err(wrong_call("give --device or --devices, but not both")),
        }
    }

    fn open(&self, index: Option<usize>) -> Result<Device> {
        Ok(match (self.backend, index) {
            (Some(backend), index) => Device::open(backend, index.unwrap_or(0))?,
            (None, None) => Device::best()?,
            (None, Some(index)) => Device::open(Device::best()?.info().backend, index)?,
        })
    }
}
