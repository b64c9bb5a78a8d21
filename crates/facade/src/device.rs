use std::fmt;
use std::sync::Arc;

use gpumat_core::backend::Backend;
use gpumat_core::{BackendKind, Check, DeviceClass, DeviceInfo, Error, MemoryInfo, Result};
use gpumat_cpu_reference::CpuBackend;

use crate::dft::PlanCache;
use crate::{Stream, backends};

/// An open GPU, or the CPU. There is no current device: you choose one by holding it.
///
/// Clones share the device, and its matrices work on the streams of every clone.
///
/// ```
/// use gpumat::{BackendKind, Device};
/// # let stream = gpumat::Device::cpu().stream()?;
///
/// let device = Device::open(BackendKind::Cpu, 0)?;
/// let image = device.stream()?.zeros::<u8>((640, 480))?;
/// assert!(device.memory()?.used >= 640 * 480);
/// assert!(Device::open(BackendKind::Cpu, 1).is_err());
/// # Ok::<(), gpumat::Error>(())
/// ```
#[derive(Clone)]
pub struct Device {
    pub(crate) dft_plans: Arc<PlanCache>,
    pub(crate) backend: Arc<dyn Backend>,
}

impl Device {
    fn new(backend: Arc<dyn Backend>) -> Self {
        Self { dft_plans: Arc::default(), backend }
    }

    /// The first CUDA GPU that works, else another hardware GPU, else the CPU.
    ///
    /// # Errors
    /// It has none at present: a GPU that does not open is passed over.
    pub fn best() -> Result<Self> {
        let gpus = |kinds: &'static [BackendKind]| {
            let mut gpus = Self::list_of(kinds);
            gpus.retain(|info| info.class != DeviceClass::SoftwareGpu);
            gpus.sort_by_key(|info| info.class != DeviceClass::DiscreteGpu);
            gpus
        };
        // Listing starts a driver, so the others are asked only if CUDA has nothing.
        let tiers: [&[_]; 2] = [&[BackendKind::Cuda], &[BackendKind::OpenCl, BackendKind::Wgpu]];
        let opened = tiers.into_iter().flat_map(gpus).find_map(|info| backends::open(info).ok());
        Ok(opened.map_or_else(Self::cpu, Self::new))
    }

    /// The host's processor.
    pub fn cpu() -> Self {
        Self::new(Arc::new(CpuBackend::open()))
    }

    /// One device of a backend, counted from 0.
    ///
    /// # Errors
    /// If the backend, its driver or the device is missing. The error says what to install or
    /// enable.
    pub fn open(backend: BackendKind, index: usize) -> Result<Self> {
        let devices = backends::list(backend)?;
        let count = devices.len();
        let info = devices.into_iter().nth(index).ok_or_else(|| {
            let reason = format!("it has no device {index}, only {count}, numbered from 0");
            Error::Unavailable { backend, reason }
        })?;
        backends::open(info).map(Self::new)
    }

    /// Opens this device again, as if a GPU's buffers held at most `bytes` bytes. Tests use it to reach
    /// with small images what only large ones reach otherwise.
    #[doc(hidden)]
    pub fn reopen_with_buffer_limit(&self, bytes: usize) -> Result<Self> {
        backends::open_with_buffer_limit(self.info().clone(), bytes).map(Self::new)
    }

    /// Opens this device again, as if it had only `bytes` of memory, for tests of running out of it.
    #[doc(hidden)]
    pub fn reopen_with_memory_limit(&self, bytes: u64) -> Result<Self> {
        let mut info = self.info().clone();
        info.total_memory = Some(bytes);
        backends::open(info).map(Self::new)
    }

    /// Every device of every backend. A backend whose driver is missing has none.
    pub fn list() -> Vec<DeviceInfo> {
        Self::list_of(&BackendKind::ALL)
    }

    fn list_of(kinds: &[BackendKind]) -> Vec<DeviceInfo> {
        kinds.iter().flat_map(|&kind| backends::list(kind).unwrap_or_default()).collect()
    }

    /// Its name, backend and abilities.
    pub fn info(&self) -> &DeviceInfo {
        self.backend.info()
    }

    /// How much of its memory is free, used and pooled.
    ///
    /// # Errors
    /// If the driver fails.
    pub fn memory(&self) -> Result<MemoryInfo> {
        self.backend.memory()
    }

    /// Gives the system back the memory of dropped matrices, which is otherwise kept for new ones.
    /// It drops the cached plans of Fourier transforms too, and waits for any work that uses either.
    pub fn release_pooled_memory(&self) {
        self.dft_plans.clear();
        self.backend.release_pooled_memory();
    }

    /// Opens a new queue of work.
    ///
    /// # Errors
    /// If the driver fails.
    pub fn stream(&self) -> Result<Stream> {
        Ok(Stream { ops: self.backend.clone().stream()?, device: self.clone() })
    }

    #[inline]
    pub(crate) fn check(&self, operation: &'static str) -> Check<'_> {
        Check::new(operation, self.backend.info())
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Device({})", self.info())
    }
}
