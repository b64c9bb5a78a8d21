use std::ffi::CString;
use std::ptr::{null, null_mut};
use std::sync::Arc;

use gpumat_core::interop::{Erased, unerase};
use gpumat_core::{HostMemory, Result};
use gpumat_gpu::driver::{Driver, Foreign, Handle, Limits, Module, Queue};
use ocl::ffi;
use parking_lot::Mutex;

use crate::host_memory::MappedBuffer;
use crate::interop;
use crate::object::{CommandQueue, Context, Kernel, Mem, Program};
use crate::properties::{ClDevice, answer, to_text};
use crate::queue::ClQueue;
use crate::status::{check, failed, failed_with, is_out_of_memory};

const COMPILING: &str = "compile a kernel";

pub(crate) struct ClDriver {
    context: Arc<Context>,
    device: ClDevice,
    mapping_queue: Arc<CommandQueue>,
    build_options: CString,
}

/// A kernel object holds its arguments, so setting them and queuing it must not be interleaved.
pub(crate) type ClKernel = Mutex<Kernel>;

fn open_queue(context: &Context, device: ClDevice, properties: u64) -> Result<CommandQueue> {
    // SAFETY: the context is alive and has the device.
    let made = unsafe {
        CommandQueue::create(ffi::clReleaseCommandQueue, |status| {
            ffi::clCreateCommandQueue(context.as_ptr(), device.raw, properties, status)
        })
    };
    made.map_err(failed("open a stream"))
}

impl ClDriver {
    pub(crate) fn new(device: ClDevice) -> Result<Self> {
        let properties = [ffi::CL_CONTEXT_PLATFORM as isize, device.platform as isize, 0];
        // SAFETY: the properties end in 0, and the driver gave out the device.
        let context = unsafe {
            Context::create(ffi::clReleaseContext, |status| {
                ffi::clCreateContext(properties.as_ptr(), 1, &device.raw, None, null_mut(), status)
            })
        };
        let context = Arc::new(context.map_err(failed("open the device"))?);
        let options =
            format!("-w -cl-std=CL1.2 -DNVIDIA_ARCH={}", device.nvidia_architecture().unwrap_or(0));
        let build_options = CString::new(options).expect("it has no NUL");
        let mapping_queue = Arc::new(open_queue(&context, device, 0)?);
        Ok(Self { context, device, mapping_queue, build_options })
    }

    fn buffer(&self, flags: u64, bytes: usize) -> Result<Option<Mem>> {
        // SAFETY: no host memory is lent to the buffer.
        let made = unsafe {
            Mem::create(ffi::clReleaseMemObject, |status| {
                ffi::clCreateBuffer(self.context.as_ptr(), flags, bytes, null_mut(), status)
            })
        };
        match made {
            Err(status) if is_out_of_memory(status) => Ok(None),
            made => made.map(Some).map_err(failed("allocate memory")),
        }
    }

    fn build(&self, source: &str) -> Result<Program> {
        let (context, device) = (self.context.as_ptr(), self.device.raw);
        let (text, length) = (source.as_ptr().cast(), source.len());
        // SAFETY: the text has that length, and the driver copies it.
        let program = unsafe {
            Program::create(ffi::clReleaseProgram, |status| {
                ffi::clCreateProgramWithSource(context, 1, &text, &length, status)
            })
        };
        let program = program.map_err(failed(COMPILING))?;
        let (raw, options) = (program.as_ptr(), self.build_options.as_ptr());
        // SAFETY: the program is alive, and with no callback the call returns when it is built.
        let status = unsafe { ffi::clBuildProgram(raw, 1, &device, options, None, null_mut()) };
        if status == 0 {
            return Ok(program);
        }
        // SAFETY: the program is alive, and `answer` has room for as much as it says.
        let log = answer(|room, to, length| unsafe {
            ffi::clGetProgramBuildInfo(raw, device, ffi::CL_PROGRAM_BUILD_LOG, room, to, length)
        });
        Err(failed_with(COMPILING, status, &log.map(to_text).unwrap_or_default()))
    }
}

impl Driver for ClDriver {
    fn limits(&self) -> Limits {
        const GUARANTEED_BYTES: u64 = 128 << 20;
        let bytes =
            self.device.number(ffi::CL_DEVICE_MAX_MEM_ALLOC_SIZE).unwrap_or(GUARANTEED_BYTES);
        // Some devices count a launch's threads along an axis in 32 bits.
        Limits {
            max_buffer_bytes: bytes.try_into().unwrap_or(usize::MAX),
            max_groups: [1 << 20, 65_535],
            group_bytes: 32 << 10,
            transfer_bytes: 1 << 20,
            max_loop_rounds: None,
        }
    }

    fn free_memory(&self) -> Result<Option<u64>> {
        Ok(None)
    }

    fn allocate(&self, bytes: usize) -> Result<Option<Handle>> {
        let Some(buffer) = self.buffer(ffi::CL_MEM_READ_WRITE, bytes)? else { return Ok(None) };
        // Drivers put off an allocation until its first use, so a write makes it fail here, not in a kernel.
        let (queue, word) = (self.mapping_queue.as_ptr(), [0_u8; 4]);
        // SAFETY: both sides have these bytes, and the call returns when it has copied them.
        let status = unsafe {
            let (to, from) = (buffer.as_ptr(), word.as_ptr().cast());
            ffi::clEnqueueWriteBuffer(queue, to, ffi::CL_TRUE, 0, 4, from, 0, null(), null_mut())
        };
        if is_out_of_memory(status) {
            return Ok(None);
        }
        check("allocate memory", status).map(|()| Some(Handle::new(buffer)))
    }

    fn allocate_host(&self, bytes: usize, _: HostMemory) -> Result<Option<Handle>> {
        let fits = bytes <= self.limits().max_buffer_bytes;
        let buffer = if fits { self.buffer(ffi::CL_MEM_ALLOC_HOST_PTR, bytes)? } else { None };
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
        let program = self.build(&source)?;
        let name = CString::new(module.spec().name).expect("it has no NUL");
        // SAFETY: the program is built, and the kernel keeps it.
        let kernel = unsafe {
            Kernel::create(ffi::clReleaseKernel, |status| {
                ffi::clCreateKernel(program.as_ptr(), name.as_ptr(), status)
            })
        };
        Ok(Handle::new(ClKernel::new(kernel.map_err(failed(COMPILING))?)))
    }

    #[cfg(feature = "clfft")]
    fn plan_fft(
        &self,
        request: &gpumat_gpu::driver::FftRequest,
    ) -> Result<Option<Box<dyn gpumat_gpu::driver::VendorFft>>> {
        crate::clfft::plan(&self.context, || open_queue(&self.context, self.device, 0), request)
    }

    fn queue(&self) -> Result<Box<dyn Queue>> {
        let raw = open_queue(&self.context, self.device, 0)?;
        let clock = open_queue(&self.context, self.device, ffi::CL_QUEUE_PROFILING_ENABLE)?;
        let buffer = self.buffer(ffi::CL_MEM_READ_WRITE, 4)?;
        let buffer = buffer.ok_or(ffi::CL_OUT_OF_RESOURCES).map_err(failed("open a stream"))?;
        Ok(Box::new(ClQueue {
            raw,
            clock: (clock, buffer),
            context: self.context.clone(),
            device: self.device,
        }))
    }
}
