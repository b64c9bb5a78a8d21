use std::ffi::CString;

use gpumat_core::Result;
use gpumat_gpu::driver::{Driver, Handle, Limits, Module, Queue};
use ocl::core::{self as cl, Context, ContextProperties, DeviceId, MemFlags, PlatformId};
use ocl::ffi;
use parking_lot::Mutex;

use crate::platform::{number, nvidia_architecture};
use crate::queue::ClQueue;
use crate::status::{failed, is_out_of_memory};

pub(crate) struct ClDriver {
    context: Context,
    device: DeviceId,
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
        Ok(Self { context: context.map_err(failed("open the device"))?, device, build_options })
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
        }
    }

    fn free_memory(&self) -> Result<Option<u64>> {
        Ok(None)
    }

    fn allocate(&self, bytes: usize) -> Result<Option<Handle>> {
        // SAFETY: no host memory is lent to the buffer.
        match unsafe {
            cl::create_buffer::<_, u8>(&self.context, MemFlags::READ_WRITE, bytes, None)
        } {
            Ok(buffer) => Ok(Some(Handle::new(buffer))),
            Err(error) if error.api_status().is_some_and(|it| is_out_of_memory(it as i32)) => {
                Ok(None)
            }
            Err(error) => Err(failed("allocate memory")(error)),
        }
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

    fn queue(&self) -> Result<Box<dyn Queue>> {
        let queue = cl::create_command_queue(&self.context, self.device, None);
        Ok(Box::new(ClQueue(queue.map_err(failed("open a stream"))?)))
    }
}
