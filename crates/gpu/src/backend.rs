use std::sync::{Arc, OnceLock};

use gpumat_core::backend::{Backend, BackendStream, Buffer};
use gpumat_core::interop::Erased;
use gpumat_core::stereo::Matching;
use gpumat_core::{BlockPool, DeviceInfo, HostMemory, MemoryInfo, RawMat, Result, Size};
use gpumat_kernels::Module;
use parking_lot::Mutex;

use crate::driver::{Driver, Foreign, Handle, Limits};
use crate::host_memory;
use crate::launch::bind;
use crate::pool::{Block, GpuBuffer, new_pool};
use crate::staging::Staging;
use crate::stream::GpuStream;

/// A GPU behind any [`Driver`].
pub struct GpuBackend {
    pub(crate) info: Arc<DeviceInfo>,
    pub(crate) limits: Limits,
    pub(crate) pool: BlockPool<Block>,
    pub(crate) staging: Staging,
    /// A thread holds the lock while it compiles, so that others wait for it and do not repeat it.
    modules: Box<[(OnceLock<Handle>, Mutex<()>)]>,
    pub(crate) driver: Box<dyn Driver>,
}

impl GpuBackend {
    /// The backend for the device that `driver` has open.
    pub fn new(driver: Box<dyn Driver>, info: DeviceInfo) -> Self {
        Self {
            limits: driver.limits(),
            pool: new_pool(info.total_memory),
            staging: Staging::default(),
            info: Arc::new(info),
            modules: (0..Module::COUNT).map(|_| Default::default()).collect(),
            driver,
        }
    }

    /// Makes it act like a device whose buffers hold at most this many bytes.
    pub fn with_buffer_limit(mut self, bytes: usize) -> Self {
        self.limits.max_buffer_bytes = self.limits.max_buffer_bytes.min(bytes);
        self
    }

    /// Where the driver gives no count it is a large GPU's, since too few groups cost more than too many.
    pub(crate) fn multiprocessors(&self) -> usize {
        self.info.multiprocessors.unwrap_or(128)
    }

    #[inline]
    pub(crate) fn loaded(&self, module: Module) -> Result<&Handle> {
        let (slot, compiling) = &self.modules[module.id()];
        let _compiling = slot.get().is_none().then(|| compiling.lock());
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
        self.staging.release();
    }

    fn scratch_bytes(&self, matching: Matching<'_>, size: Size) -> u64 {
        crate::stereo::scratch_bytes(&self.limits, matching, size)
    }

    fn stream(self: Arc<Self>) -> Result<Box<dyn BackendStream>> {
        Ok(Box::new(GpuStream::new(self)?))
    }

    fn allocate_pinned(self: Arc<Self>, bytes: usize, kind: HostMemory) -> Result<Box<dyn Buffer>> {
        let block = self.host_block(bytes, kind)?;
        Ok(Box::new(GpuBuffer::unpooled(self, block)))
    }

    fn pinned_bytes<'a>(&self, mat: &'a RawMat) -> Result<&'a [u8]> {
        host_memory::read(self, mat)
    }

    fn pinned_bytes_mut<'a>(&self, mat: &'a mut RawMat) -> Result<&'a mut [u8]> {
        host_memory::write(self, mat)
    }

    fn native_memory(&self, mat: &RawMat) -> Erased {
        self.driver.native_memory(&bind(mat).block.handle)
    }

    #[allow(unsafe_code, reason = "the caller vouches for foreign memory")]
    unsafe fn wrap(self: Arc<Self>, memory: Erased) -> Result<(Box<dyn Buffer>, usize)> {
        // SAFETY: the caller vouches for it.
        let Foreign { handle, offset, bytes } = unsafe { self.driver.wrap(memory) }?;
        let block = Block::new(handle, bytes.unwrap_or(isize::MAX as usize));
        Ok((Box::new(GpuBuffer::unpooled(self, block)), offset))
    }
}
