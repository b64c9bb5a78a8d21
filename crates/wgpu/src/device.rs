use std::sync::{Arc, OnceLock};

use gpumat_core::interop::{Erased, unerase};
use gpumat_core::{HostMemory, Result};
use gpumat_gpu::driver::{Driver, Foreign, Handle, Limits, Module, Queue};
use parking_lot::Mutex;

use crate::batch::{Batch, block_layout};
use crate::buffer::WgpuBuffer;
use crate::context::{Context, Submission};
use crate::host_memory::HostBuffer;
use crate::interop;
use crate::pipeline::WgpuKernel;
use crate::queue::WgpuQueue;
use crate::timestamp::Timestamp;

pub(crate) struct WgpuDriver(pub(crate) Arc<Shared>);

/// What a device's streams and events share.
pub(crate) struct Shared {
    pub(crate) context: Context,
    /// Its lock orders all work. Nothing waits for the device while holding it.
    pub(crate) batch: Mutex<Batch>,
    pub(crate) row_copier: OnceLock<WgpuKernel>,
    pub(crate) spare_timestamps: Mutex<Vec<Timestamp>>,
    block_layout: wgpu::BindGroupLayout,
}

impl WgpuDriver {
    pub(crate) fn new(adapter: &wgpu::Adapter) -> Result<Self> {
        let context = Context::open(adapter)?;
        let block_layout = block_layout(&context);
        let batch = Mutex::new(Batch::new(&context, &block_layout)?);
        Ok(Self(Arc::new(Shared {
            context,
            batch,
            row_copier: OnceLock::new(),
            spare_timestamps: Mutex::default(),
            block_layout,
        })))
    }
}

impl Shared {
    pub(crate) fn load(&self, module: Module) -> Result<WgpuKernel> {
        WgpuKernel::load(&self.context, &self.block_layout, module)
    }

    /// Starts all work so far, which is done when the result is.
    pub(crate) fn flush(&self) -> Result<Submission> {
        self.batch.lock().flush(&self.context)
    }
}

impl Driver for WgpuDriver {
    fn limits(&self) -> Limits {
        self.0.context.limits
    }

    fn free_memory(&self) -> Result<Option<u64>> {
        Ok(None)
    }

    fn allocate(&self, bytes: usize) -> Result<Option<Handle>> {
        Ok(WgpuBuffer::allocate(&self.0.context, bytes)?.map(Handle::new))
    }

    fn allocate_host(&self, bytes: usize, _: HostMemory) -> Result<Option<Handle>> {
        if bytes > self.limits().max_buffer_bytes {
            return Ok(None);
        }
        Ok(HostBuffer::allocate(&self.0.context, bytes)?.map(Handle::new))
    }

    fn host_start(&self, memory: &Handle) -> Result<*mut u8> {
        // After a failed download, the old pixels must not pass for its result.
        self.0.context.check("download").map(|()| memory.get::<HostBuffer>().start.as_ptr())
    }

    fn native_memory(&self, buffer: &Handle) -> Erased {
        Box::new(buffer.get::<WgpuBuffer>().raw.clone())
    }

    #[allow(unsafe_code, reason = "other drivers take raw memory here")]
    unsafe fn wrap(&self, memory: Erased) -> Result<Foreign> {
        interop::wrap(unerase(memory), self.limits())
    }

    fn load(&self, module: Module) -> Result<Handle> {
        self.0.load(module).map(Handle::new)
    }

    fn queue(&self) -> Result<Box<dyn Queue>> {
        Ok(Box::new(WgpuQueue(self.0.clone())))
    }
}
