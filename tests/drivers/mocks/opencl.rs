//! An OpenCL loader with one GPU that copies and computes nothing.

#[macro_use]
mod faults;

use faults::{Pointer, object, setting, touch};

fn property(name: u32) -> Vec<u8> {
    let number = |name, usual| i64::from(setting(name).unwrap_or(usual)).to_ne_bytes().into();
    match name {
        0x1000 => number("TYPE", 4),
        0x1004 => number("GROUP", 256),
        0x1010 | 0x101f => number("MEMORY", 1 << 30),
        0x1028 => number("COMPILER", 1),
        0x102b => b"mock\0".into(),
        0x102f => format!("OpenCL 1.{} mock\0", setting("MINOR").unwrap_or(2)).into(),
        _ => vec![0; 4],
    }
}

unsafe fn answer(bytes: &[u8], to: *mut u8, length: Option<&mut usize>) {
    length.map(|length| *length = bytes.len());
    if !to.is_null() {
        unsafe { to.copy_from(bytes.as_ptr(), bytes.len()) }
    }
}

fn one_id(to: Option<&mut usize>, count: Option<&mut u32>) {
    to.map(|to| *to = 1);
    count.map(|count| *count = 1);
}

type Out<'a, T> = Option<&'a mut T>;

calls! {
    clGetPlatformIDs(_: u32, to: Out<usize>, count: Out<u32>) { one_id(to, count) }
    clGetDeviceIDs(_: Pointer, _: u64, _: u32, to: Out<usize>, count: Out<u32>) { one_id(to, count) }
    clGetDeviceInfo(_: Pointer, name: u32, _: usize, to: *mut u8, length: Out<usize>) {
        answer(&property(name), to, length)
    }
    clBuildProgram() {}
    clGetProgramBuildInfo(_: Pointer, _: Pointer, _: u32, _: usize, to: *mut u8, length: Out<usize>) {
        answer(b"the compiler's own words\0", to, length)
    }
    clSetKernelArg(kernel: Pointer) { touch(kernel) }
    clEnqueueNDRangeKernel(queue: Pointer, kernel: Pointer) { touch(queue); touch(kernel) }
    clEnqueueWriteBuffer() {}
    clEnqueueReadBuffer() {}
    clEnqueueWriteBufferRect() {}
    clEnqueueReadBufferRect() {}
    clEnqueueUnmapMemObject(queue: Pointer, buffer: Pointer) { touch(queue); touch(buffer) }
    clEnqueueMarkerWithWaitList(_: Pointer, _: u32, _: Pointer, to: &mut Pointer) { *to = object(0) }
    clEnqueueFillBuffer(
        _: Pointer, _: Pointer, _: Pointer, _: usize, _: usize, _: usize, _: u32, _: Pointer, to: &mut Pointer
    ) { *to = object(0) }
    clEnqueueBarrierWithWaitList() {}
    clFlush(queue: Pointer) { touch(queue) }
    clFinish(queue: Pointer) { touch(queue) }
    clWaitForEvents(_: u32, event: &Pointer) { touch(*event) }
    clGetEventInfo(event: Pointer) { touch(event) }
    clGetEventProfilingInfo(event: Pointer) { touch(event) }
}

releases!(clReleaseContext clReleaseCommandQueue clReleaseMemObject);
releases!(clReleaseProgram clReleaseKernel clReleaseEvent);

/// Functions that return a pointer, and set a status through one more argument.
macro_rules! makers {
    ($($name:ident($($argument:tt: $type:ty),*) $make:block)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: $type,)* status: &mut i32) -> Pointer {
            *status = faults::status(stringify!($name));
            if *status == 0 { $make } else { std::ptr::null_mut() }
        }
    )*};
}

makers! {
    clCreateContext(_: Pointer, _: u32, _: Pointer, _: Pointer, _: Pointer) { object(0) }
    clCreateCommandQueue(_: Pointer, _: Pointer, _: u64) { object(0) }
    clCreateBuffer(_: Pointer, _: u64, bytes: usize, _: Pointer) { object(bytes) }
    clCreateProgramWithSource(_: Pointer, _: u32, _: Pointer, _: Pointer) { object(0) }
    clCreateKernel(_: Pointer, _: Pointer) { object(0) }
    clEnqueueMapBuffer(
        _: Pointer, buffer: Pointer, _: u32, _: u64, _: usize, _: usize, _: u32, _: Pointer, _: Pointer
    ) { buffer }
}
