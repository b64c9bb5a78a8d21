use std::sync::Arc;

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
use crate::transfer::Staging;

pub(crate) struct WgpuDriver(pub(crate) Arc<Shared>);

/// What a device's streams and events share.
pub(crate) struct Shared {
    pub(crate) context: Context,
    /// Its lock orders all work. Nothing waits for the device while holding it.
    pub(crate) batch: Mutex<Batch>,
    pub(crate) staging: Staging,
    block_layout: wgpu::BindGroupLayout,
}

impl WgpuDriver {
    pub(crate) fn new(adapter: &wgpu::Adapter) -> Result<Self> {
        let context = Context::open(adapter)?;
        let block_layout = block_layout(&context);
        let batch = Mutex::new(Batch::new(&context, &block_layout)?);
        Ok(Self(Arc::new(Shared { context, batch, staging: Staging::default(), block_layout })))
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
        // Kernels hold addresses in 32 bits, and may step somewhat past a buffer's end.
        const ADDRESSABLE_BYTES: u64 = 1 << 31;
        let limits = self.0.context.device.limits();
        let is_lavapipe = self.0.context.device.adapter_info().driver == "llvmpipe";
        let bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
        Limits {
            max_buffer_bytes: bytes.min(ADDRESSABLE_BYTES) as usize,
            max_groups: [limits.max_compute_workgroups_per_dimension; 2],
            max_loop_rounds: is_lavapipe.then_some(65_535),
        }
    }

    fn free_memory(&self) -> Result<Option<u64>> {
        Ok(None)
    }

    fn allocate(&self, bytes: usize) -> Result<Option<Handle>> {
        Ok(WgpuBuffer::allocate(&self.0.context, bytes)?.map(Handle::new))
    }

    fn allocate_host(&self, bytes: usize, _: HostMemory) -> Result<Option<Handle>> {
        Ok(HostBuffer::new(bytes).map(Handle::new))
    }

    fn host_start(&self, memory: &Handle) -> Result<*mut u8> {
        memory.get::<HostBuffer>().settle(&self.0)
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
