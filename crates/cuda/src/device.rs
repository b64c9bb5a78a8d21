use std::ffi::{CStr, CString};
use std::sync::Arc;

use cudarc::driver::sys;
use gpumat_core::interop::{Erased, unerase};
use gpumat_core::{HostMemory, Result};
use gpumat_gpu::driver::{Driver, FftRequest, Foreign, Handle, Limits, Module, Queue, VendorFft};

use crate::context::{Context, failed};
use crate::library::{driver, output};
use crate::memory::CudaBuffer;
use crate::overlap;
use crate::queue::CudaQueue;

/// An empty kernel in the PTX version of the real ones.
const PROBE: &CStr = c".version 8.0\n.target sm_61\n.address_size 64\n.entry probe() { ret; }\n";

pub(crate) struct CudaDriver {
    context: Arc<Context>,
    architecture: u32,
}

impl CudaDriver {
    /// A driver can start and yet compile nothing, as in a container that lacks its compiler's
    /// library. Failing here lets the caller go on to another device.
    pub(crate) fn new(context: Context, architecture: u32) -> Result<Self> {
        let driver = Self { context: Arc::new(context), architecture };
        driver.compile(PROBE, c"probe")?;
        Ok(driver)
    }

    fn overlaps(&self) -> bool {
        self.architecture >= overlap::ARCHITECTURE
    }

    fn compile(&self, ptx: &CStr, name: &CStr) -> Result<CudaKernel> {
        let loaded = self.context.enter(|| {
            // SAFETY: the image is PTX that ends in a NUL.
            let module =
                output(|module| unsafe { driver::cuModuleLoadData(module, ptx.as_ptr().cast()) })?;
            let context = self.context.clone();
            let mut kernel = CudaKernel { module, function: std::ptr::null_mut(), context };
            // SAFETY: the module has just been loaded.
            unsafe { driver::cuModuleGetFunction(&mut kernel.function, module, name.as_ptr()) }?;
            Ok(kernel)
        });
        loaded.map_err(failed("compile a kernel"))
    }
}

impl Driver for CudaDriver {
    fn limits(&self) -> Limits {
        Limits {
            max_buffer_bytes: isize::MAX as usize,
            max_groups: [i32::MAX as u32, 65_535],
            group_bytes: 32 << 10,
            transfer_bytes: 1 << 20,
            max_loop_rounds: None,
        }
    }

    fn free_memory(&self) -> Result<Option<u64>> {
        // SAFETY: it only writes the free and the total bytes.
        let ask = || output(|free| unsafe { driver::cuMemGetInfo_v2(free, &mut 0) });
        let free = self.context.enter(ask).map_err(failed("report its memory"))?;
        Ok(Some(free as u64))
    }

    fn allocate(&self, bytes: usize) -> Result<Option<Handle>> {
        CudaBuffer::on_device(&self.context, bytes)
    }

    fn allocate_host(&self, bytes: usize, kind: HostMemory) -> Result<Option<Handle>> {
        CudaBuffer::on_host(&self.context, bytes, kind)
    }

    fn host_start(&self, memory: &Handle) -> Result<*mut u8> {
        Ok(memory.get::<CudaBuffer>().host_start())
    }

    fn native_memory(&self, buffer: &Handle) -> Erased {
        Box::new(buffer.get::<CudaBuffer>().address)
    }

    unsafe fn wrap(&self, memory: Erased) -> Result<Foreign> {
        CudaBuffer::of_user(&self.context, unerase(memory))
    }

    fn load(&self, wanted: Module) -> Result<Handle> {
        let ptx = wanted.ptx(self.architecture).expect("`cargo xtask kernels` builds every module");
        let ptx = if self.overlaps() { overlap::rewrite(&ptx) } else { ptx };
        let [ptx, name] =
            [&ptx, wanted.spec().name].map(|text| CString::new(text).expect("it has no NUL"));
        self.compile(&ptx, &name).map(Handle::new)
    }

    fn plan_fft(&self, request: &FftRequest) -> Result<Option<Box<dyn VendorFft>>> {
        crate::cufft::plan(&self.context, request)
    }

    fn queue(&self) -> Result<Box<dyn Queue>> {
        Ok(Box::new(CudaQueue::new(self.context.clone(), self.overlaps())?))
    }
}

pub(crate) struct CudaKernel {
    module: sys::CUmodule,
    pub(crate) function: sys::CUfunction,
    context: Arc<Context>,
}

// SAFETY: any thread may use a CUDA module, and several at once.
unsafe impl Send for CudaKernel {}
// SAFETY: likewise.
unsafe impl Sync for CudaKernel {}

impl Drop for CudaKernel {
    fn drop(&mut self) {
        // SAFETY: it is unloaded once, after every stream of the device has finished.
        let _ = self.context.enter(|| unsafe { driver::cuModuleUnload(self.module) });
    }
}
