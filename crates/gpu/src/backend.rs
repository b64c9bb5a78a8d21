use std::sync::{Arc, OnceLock};

use gpumat_core::backend::{Backend, BackendStream};
use gpumat_core::{DeviceInfo, MemoryInfo, Result};
use gpumat_kernels::Module;

use crate::driver::{Driver, Handle, Limits};
use crate::pool::Pool;
use crate::stream::GpuStream;

/// A GPU behind any [`Driver`].
pub struct GpuBackend {
    pub(crate) info: Arc<DeviceInfo>,
    pub(crate) limits: Limits,
    pub(crate) pool: Pool,
    modules: Box<[OnceLock<Handle>]>,
    pub(crate) driver: Box<dyn Driver>,
}

impl GpuBackend {
    /// The backend for the device that `driver` has open.
    pub fn new(driver: Box<dyn Driver>, info: DeviceInfo) -> Self {
        Self {
            limits: driver.limits(),
            pool: Pool::new(info.total_memory),
            info: Arc::new(info),
            modules: (0..Module::COUNT).map(|_| OnceLock::new()).collect(),
            driver,
        }
    }

    #[inline]
    pub(crate) fn loaded(&self, module: Module) -> Result<&Handle> {
        let slot = &self.modules[module.id()];
        if let Some(loaded) = slot.get() {
            return Ok(loaded);
        }
        let loaded = self.driver.load(module)?;
        Ok(slot.get_or_init(|| loaded))
    }
}

impl Backend for GpuBackend {
    fn info(&self) -> &Arc<DeviceInfo> {
        &self.info
    }

    fn memory(&self) -> Result<MemoryInfo> {
        let (used, pooled) = self.pool.used_and_pooled();
        Ok(MemoryInfo {
            free: self.driver.free_memory()?,
            total: self.info.total_memory,
            used,
            pooled,
        })
    }

    fn release_pooled_memory(&self) {
        self.pool.release();
    }

    fn stream(self: Arc<Self>) -> Result<Box<dyn BackendStream>> {
        Ok(Box::new(GpuStream::new(self)?))
    }
}
