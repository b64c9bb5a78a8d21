//! NVIDIA's driver and cuFFT, with one GPU that copies but computes nothing.

#[macro_use]
mod faults;

use std::cell::Cell;
use std::ffi::{CStr, c_char};
use std::ptr::null_mut;
use std::sync::Mutex;

use faults::{Pointer, object, release, setting, touch};

thread_local!(static CURRENT: Cell<Pointer> = const { Cell::new(null_mut()) });
static CONTEXTS: Mutex<Vec<usize>> = Mutex::new(Vec::new());

fn attribute(which: i32) -> i32 {
    const COMPUTE_CAPABILITY_MAJOR: i32 = 75;
    if which == COMPUTE_CAPABILITY_MAJOR { setting("CAPABILITY").unwrap_or(9) } else { 0 }
}

/// One side of a `CUDA_MEMCPY2D`, whose host and device addresses gpumat sets alike.
#[repr(C)]
struct Side {
    origin_kind_and_host: [usize; 4],
    start: *mut u8,
    array: Pointer,
    pitch: usize,
}

#[repr(C)]
struct Rectangle {
    src: Side,
    dst: Side,
    row_bytes: usize,
    rows: usize,
}

calls! {
    cuDriverGetVersion(to: &mut i32) { *to = setting("VERSION").unwrap_or(13_000) }
    cuInit() {}
    cuDeviceGetCount(to: &mut i32) { *to = 1 }
    cuDeviceGet(to: &mut i32) { *to = 0 }
    cuDeviceGetAttribute(to: &mut i32, which: i32) { *to = attribute(which) }
    cuDeviceGetName(to: &mut [u8; 5]) { *to = *b"mock\0" }
    cuDeviceTotalMem_v2(to: &mut usize) { *to = 1 << 30 }
    cuDevicePrimaryCtxRetain(to: &mut usize) {
        CONTEXTS.lock().unwrap().push(object(0) as usize);
        *to = 1
    }
    cuMemGetInfo_v2(free: &mut usize, total: &mut usize) { (*free, *total) = (1 << 29, 1 << 30) }
    cuMemAlloc_v2(to: &mut Pointer, bytes: usize) { *to = object(bytes) }
    cuMemHostAlloc(to: &mut Pointer, bytes: usize) { *to = object(bytes) }
    cuMemHostGetDevicePointer_v2(to: &mut Pointer, host: Pointer) { *to = host }
    cuMemGetAddressRange_v2() {}
    cuPointerGetAttribute() {}
    cuMemcpyAsync(dst: *mut u8, src: *const u8, bytes: usize) { dst.copy_from(src, bytes) }
    cuMemcpy2DAsync_v2(copy: &Rectangle) {
        for y in 0..copy.rows {
            let [src, dst] = [&copy.src, &copy.dst].map(|side| side.start.add(y * side.pitch));
            dst.copy_from(src, copy.row_bytes);
        }
    }
    cuModuleLoadData(to: &mut Pointer) { *to = object(0) }
    cuModuleGetFunction(to: &mut Pointer, module: Pointer) { *to = module }
    #[cfg(not(incomplete))]
    cuLaunchKernelEx(_config: Pointer, function: Pointer) { touch(function) }
    cuStreamCreate(to: &mut Pointer) { *to = object(0) }
    cuStreamSynchronize(stream: Pointer) { touch(stream) }
    cuStreamWaitEvent(stream: Pointer, event: Pointer) { touch(stream); touch(event) }
    cuEventCreate(to: &mut Pointer) { *to = object(0) }
    cuEventRecord(event: Pointer, stream: Pointer) { touch(event); touch(stream) }
    cuEventQuery(event: Pointer) { touch(event) }
    cuEventSynchronize(event: Pointer) { touch(event) }
    cuEventElapsedTime(to: &mut f32, start: Pointer, end: Pointer) { touch(start); touch(end); *to = 1.0 }

    cufftCreate() {}
    cufftDestroy() {}
    cufftSetAutoAllocation() {}
    cufftMakePlanMany64() {}
    cufftSetStream() {}
    cufftSetWorkArea() {}
    cufftExecC2C() {}
    cufftExecR2C() {}
    cufftExecC2R() {}
}

releases!(cuMemFree_v2 cuMemFreeHost cuModuleUnload cuStreamDestroy_v2 cuEventDestroy_v2);

#[unsafe(no_mangle)]
unsafe extern "C" fn cuDevicePrimaryCtxRelease_v2() -> i32 {
    unsafe { release(CONTEXTS.lock().unwrap().pop().unwrap() as Pointer) };
    faults::status("cuDevicePrimaryCtxRelease_v2")
}

// The rest do not ask the GPU, so they outlive its loss.

#[unsafe(no_mangle)]
extern "C" fn cuCtxGetCurrent(to: &mut Pointer) -> i32 {
    *to = CURRENT.get();
    0
}

#[unsafe(no_mangle)]
extern "C" fn cuCtxSetCurrent(context: Pointer) -> i32 {
    CURRENT.set(context);
    0
}

fn explain(status: i32, to: &mut *const c_char, text: &'static CStr) -> i32 {
    const JIT_COMPILER_NOT_FOUND: i32 = 221;
    *to = text.as_ptr();
    (status != JIT_COMPILER_NOT_FOUND).into()
}

#[unsafe(no_mangle)]
extern "C" fn cuGetErrorName(status: i32, to: &mut *const c_char) -> i32 {
    explain(status, to, c"CUDA_ERROR_JIT_COMPILER_NOT_FOUND")
}

#[unsafe(no_mangle)]
extern "C" fn cuGetErrorString(status: i32, to: &mut *const c_char) -> i32 {
    explain(status, to, c"PTX JIT compiler library not found")
}
