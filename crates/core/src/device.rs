use std::fmt;
use std::str::FromStr;

use crate::Error;

/// The ways gpumat can compute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BackendKind {
    /// NVIDIA GPUs, through their driver.
    Cuda,
    /// Any OpenCL 1.2 device.
    OpenCl,
    /// Vulkan, Metal and DX12 adapters.
    Wgpu,
    /// The host's processor.
    Cpu,
}

impl BackendKind {
    /// Every backend, the preferred one first.
    pub const ALL: [Self; 4] = [Self::Cuda, Self::OpenCl, Self::Wgpu, Self::Cpu];

    /// Its name in lower case, which is also its Cargo feature.
    pub const fn name(self) -> &'static str {
        ["cuda", "opencl", "wgpu", "cpu"][self as usize]
    }
}

impl fmt::Display for BackendKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for BackendKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name));
        let expected = "cpu, cuda, opencl or wgpu";
        known.ok_or_else(|| {
            Error::invalid("backend", "the name", format_args!("{name:?}"), expected)
        })
    }
}

/// What does a device's computing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DeviceClass {
    /// A GPU with memory of its own.
    DiscreteGpu,
    /// A GPU that shares the host's memory.
    IntegratedGpu,
    /// The CPU backend.
    Cpu,
    /// The host's processor behind a GPU interface, such as PoCL or lavapipe.
    SoftwareGpu,
}

/// A description of a device. What its backend cannot know is `None`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeviceInfo {
    /// The backend that drives it.
    pub backend: BackendKind,
    /// Its number among that backend's devices.
    pub index: usize,
    /// The name that its maker gave it.
    pub name: String,
    /// Whether it is a real GPU.
    pub class: DeviceClass,
    /// CUDA's major and minor compute capability.
    pub compute_capability: Option<(u32, u32)>,
    /// Its multiprocessors, compute units or threads.
    pub multiprocessors: Option<usize>,
    /// The bytes of its memory.
    pub total_memory: Option<u64>,
    /// Whether it can compute on host memory in place.
    pub maps_host_memory: bool,
    /// Whether it has f64 arithmetic. Every device can store and move f64 values.
    pub has_f64: bool,
}

impl fmt::Display for DeviceInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} device {} ({})", self.backend, self.index, self.name)
    }
}

/// A device's memory at one moment, in bytes. What its backend cannot know is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MemoryInfo {
    /// What no process has allocated.
    pub free: Option<u64>,
    /// All that it has.
    pub total: Option<u64>,
    /// What this device's matrices, matchers and tables hold.
    pub used: u64,
    /// What this device keeps to reuse for later allocations.
    pub pooled: u64,
}
