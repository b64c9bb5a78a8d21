use std::fmt::Display;

use anyhow::Result;
use clap::Args;
use gpumat::{BackendKind, Device, Stream};

use crate::console::note;
use crate::failure::wrong_call;
use crate::work::{GPU_START_SECONDS, Work};

/// A backend, or `None` for `auto`. The alias keeps clap from taking the option as optional.
type Backend = Option<BackendKind>;

/// The options that choose where a command runs.
#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Device")]
pub struct DeviceChoice {
    /// auto, cpu, cuda, opencl or wgpu. auto takes the CPU for a job that it finishes before a GPU
    /// has started
    #[arg(long, global = true, env = "GPUMAT_BACKEND", default_value = "auto")]
    #[arg(value_parser = parse_backend)]
    pub backend: Backend,
    /// Which of the backend's devices, as `gpumat devices` numbers them
    #[arg(long, global = true, value_name = "N")]
    pub device: Option<usize>,
    /// Say which device does the work, and why
    #[arg(short, long, global = true)]
    verbose: bool,
}

fn parse_backend(name: &str) -> Result<Backend, &'static str> {
    if name.is_empty() || name.eq_ignore_ascii_case("auto") {
        return Ok(None);
    }
    name.parse().map(Some).or(Err("it, or GPUMAT_BACKEND, must be auto, cpu, cuda, opencl or wgpu"))
}

impl DeviceChoice {
    /// Opens a stream on the named device, or else the best, for a command that reports on it.
    pub fn stream(&self) -> Result<Stream> {
        Ok(self.open(self.device)?.stream()?)
    }

    /// Opens a stream on the named device, or else on the one that finishes this work first.
    pub fn stream_for(&self, work: Work) -> Result<Stream> {
        Ok(self.several(&[], work)?[0].stream()?)
    }

    /// The same choice, with this backend in place of `auto`.
    pub fn or(mut self, backend: BackendKind) -> Self {
        self.backend.get_or_insert(backend);
        self
    }

    /// The same choice, with the best device in place of `auto`.
    pub fn or_best(mut self) -> Self {
        self.device.get_or_insert(0);
        self
    }

    /// Opens these devices of the chosen backend, or with no numbers that of [`Self::stream_for`].
    pub fn several(&self, indices: &[usize], work: Work) -> Result<Vec<Device>> {
        let devices = match (indices, self.device) {
            ([], None) if self.backend.is_none() => vec![self.quickest(work)?],
            ([], index) => vec![self.open(index)?],
            (_, None) => indices.iter().map(|&it| self.open(Some(it))).collect::<Result<_>>()?,
            (_, Some(_)) => return Err(wrong_call("give --device or --devices, but not both")),
        };
        devices.iter().for_each(|device| self.tell(format_args!("running on {}", device.info())));
        Ok(devices)
    }

    /// It decides before any driver is loaded, since that is most of a GPU's start.
    fn quickest(&self, work: Work) -> Result<Device> {
        let seconds = work.seconds_on(rayon::current_num_threads());
        if seconds <= GPU_START_SECONDS {
            self.tell("the CPU should finish before a GPU would");
            return Ok(Device::cpu());
        }
        self.tell(format_args!(
            "the CPU would take about {seconds:.1} s, so a GPU is worth starting"
        ));
        self.open(None)
    }

    fn tell(&self, line: impl Display) {
        if self.verbose {
            note(line);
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
