use std::ffi::CString;

use gpumat_core::interop::{Erased, unerase};
use gpumat_core::{HostMemory, Result};
use gpumat_gpu::driver::{Driver, Foreign, Handle, Limits, Module, Queue};
use ocl::core::{
    self as cl, CommandQueue, CommandQueueProperties, Context, ContextProperties, DeviceId, Mem,
    MemFlags, PlatformId,
};
use ocl::ffi;
use parking_lot::Mutex;

use crate::host_memory::MappedBuffer;
use crate::interop;
use crate::platform::{number, nvidia_architecture};
use crate::queue::ClQueue;
use crate::status::{failed, is_out_of_memory};

pub(crate) struct ClDriver {
    context: Context,
    device: DeviceId,
    mapping_queue: CommandQueue,
    build_options: CString,
}

/// A kernel object holds its arguments, so setting them and queuing it must not be interleaved.
pub(crate) type ClKernel = Mutex<cl::Kernel>;

impl ClDriver {
    pub(crate) fn new(platform: PlatformId, device: DeviceId) -> Result<Self> {
        let properties = ContextProperties::new().platform(platform);
        let context = cl::create_context(Some(&properties), &[device], None, None);
        let options =
            format!("-w -cl-std=CL1.2 -DNVIDIA_ARCH={}", nvidia_architecture(device).unwrap_or(0));
        let build_options = CString::new(options).expect("it has no NUL");
        let context = context.map_err(failed("open the device"))?;
        let mapping_queue =
            cl::create_command_queue(&context, device, None).map_err(failed("open the device"))?;
        Ok(Self { context, device, mapping_queue, build_options })
    }

    fn buffer(&self, flags: MemFlags, bytes: usize) -> Result<Option<Mem>> {
        // SAFETY: no host memory is lent to the buffer.
        match unsafe { cl::create_buffer::<_, u8>(&self.context, flags, bytes, None) } {
            Ok(buffer) => Ok(Some(buffer)),
            Err(error) if error.api_status().is_some_and(|it| is_out_of_memory(it as i32)) => {
                Ok(None)
            }
            Err(error) => Err(failed("allocate memory")(error)),
        }
    }
}

impl Driver for ClDriver {
    fn limits(&self) -> Limits {
        const GUARANTEED_BYTES: u64 = 128 << 20;
        let bytes =
            number(self.device, ffi::CL_DEVICE_MAX_MEM_ALLOC_SIZE).unwrap_or(GUARANTEED_BYTES);
        // Some devices count a launch's threads along an axis in 32 bits.
        Limits {
            max_buffer_bytes: bytes.try_into().unwrap_or(usize::MAX),
            max_groups: [1 << 20, 65_535],
            max_loop_rounds: None,
        }
    }

    fn free_memory(&self) -> Result<Option<u64>> {
        Ok(None)
    }

    fn allocate(&self, bytes: usize) -> Result<Option<Handle>> {
        Ok(self.buffer(MemFlags::READ_WRITE, bytes)?.map(Handle::new))
    }

    fn allocate_host(&self, bytes: usize, _: HostMemory) -> Result<Option<Handle>> {
        let fits = bytes <= self.limits().max_buffer_bytes;
        let buffer = if fits { self.buffer(MemFlags::ALLOC_HOST_PTR, bytes)? } else { None };
        let mapped = buffer.map(|buffer| MappedBuffer::new(&self.mapping_queue, buffer, bytes));
        Ok(mapped.transpose()?.flatten().map(Handle::new))
    }

    fn host_start(&self, memory: &Handle) -> Result<*mut u8> {
        Ok(memory.get::<MappedBuffer>().start())
    }

    fn native_memory(&self, buffer: &Handle) -> Erased {
        Box::new(buffer.get::<Mem>().as_ptr())
    }

    unsafe fn wrap(&self, memory: Erased) -> Result<Foreign> {
        // SAFETY: the caller vouches for it.
        unsafe { interop::wrap(&self.context, unerase(memory)) }
    }

    fn load(&self, module: Module) -> Result<Handle> {
        let source = module.opencl().expect("`cargo xtask kernels` builds every module");
        let compile = || {
            let program = cl::create_program_with_source(&self.context, &[CString::new(source)?])?;
            cl::build_program(&program, Some(&[self.device]), &self.build_options, None, None)?;
            cl::create_kernel(&program, module.spec().name)
        };
        compile()
            .map(|kernel| Handle::new(ClKernel::new(kernel)))
            .map_err(failed("compile a kernel"))
    }

    #[cfg(feature = "clfft")]
    fn plan_fft(
        &self,
        request: &gpumat_gpu::driver::FftRequest,
    ) -> Result<Option<Box<dyn gpumat_gpu::driver::VendorFft>>> {
        crate::clfft::plan(&self.context, self.device, request)
    }

    fn queue(&self) -> Result<Box<dyn Queue>> {
        let timed = Some(CommandQueueProperties::PROFILING_ENABLE);
        let raw = cl::create_command_queue(&self.context, self.device, timed)
            .map_err(failed("open a stream"))?;
        Ok(Box::new(ClQueue { raw, context: self.context.clone(), device: self.device }))
    }
}
