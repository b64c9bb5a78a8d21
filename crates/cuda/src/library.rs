//! The functions of NVIDIA's libraries that this crate calls. cudarc finds the libraries and declares
//! the types, but its functions are not used. They panic if a library lacks one, and they return enums,
//! which are undefined behaviour for the codes of a newer library.
#![allow(non_snake_case, clippy::too_many_arguments, reason = "they are C functions")]

use cudarc::driver::sys::CUresult;

/// A library's code for a failure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Code(pub(crate) u32);

impl Code {
    pub(crate) const NOT_READY: Self = Self(CUresult::CUDA_ERROR_NOT_READY as u32);
    pub(crate) const NO_DEVICE: Self = Self(CUresult::CUDA_ERROR_NO_DEVICE as u32);
    pub(crate) const OUT_OF_MEMORY: Self = Self(CUresult::CUDA_ERROR_OUT_OF_MEMORY as u32);
    pub(crate) const STUB_LIBRARY: Self = Self(CUresult::CUDA_ERROR_STUB_LIBRARY as u32);
}

/// Why a library cannot be called.
pub(crate) enum Missing {
    Library,
    Function(&'static str),
}

/// The value that `call` writes through a pointer.
#[inline]
pub(crate) fn output<T: Default>(call: impl FnOnce(*mut T) -> Result<(), Code>) -> Result<T, Code> {
    let mut value = T::default();
    call(&mut value).map(|()| value)
}

/// Declares the functions of the library whose `sys` module is in scope, and `missing`.
macro_rules! functions {
    ($($name:ident($($argument:ident: $type:ty),*);)*) => {
        struct Table {
            $($name: unsafe extern "C" fn($($type),*) -> u32,)*
        }

        static TABLE: LazyLock<Result<Table, Missing>> = LazyLock::new(|| {
            // SAFETY: loading NVIDIA's libraries is harmless, and cudarc never unloads them. The types
            // are those of the C headers, where a status is an enum of 32 bits.
            unsafe {
                let library = is_culib_present().then(|| culib()).ok_or(Missing::Library)?;
                Ok(Table {$(
                    $name: *library.get(stringify!($name)).or(Err(Missing::Function(stringify!($name))))?,
                )*})
            }
        });

        /// Unless this is `None`, no other function may be called.
        pub(crate) fn missing() -> Option<&'static Missing> {
            TABLE.as_ref().err()
        }

        $(#[inline]
        pub(crate) unsafe fn $name($($argument: $type),*) -> Result<(), Code> {
            // The compiler holds the arguments to cudarc's, which are generated from the headers.
            let _: unsafe fn($($type),*) -> _ = sys::$name;
            let table = TABLE.as_ref().ok().expect("the library was found when its user was made");
            // SAFETY: the caller keeps the function's contract.
            match unsafe { (table.$name)($($argument),*) } {
                0 => Ok(()),
                code => Err(Code(code)),
            }
        })*
    };
}

pub(crate) mod driver {
    use std::ffi::{CStr, c_char, c_void};
    use std::sync::LazyLock;

    use cudarc::driver::sys::{self, *};

    use super::{Code, Missing};

    functions! {
        cuCtxGetCurrent(context: *mut CUcontext);
        cuCtxSetCurrent(context: CUcontext);
        cuDeviceGet(device: *mut CUdevice, index: i32);
        cuDeviceGetAttribute(value: *mut i32, which: CUdevice_attribute, device: CUdevice);
        cuDeviceGetCount(count: *mut i32);
        cuDeviceGetName(name: *mut c_char, length: i32, device: CUdevice);
        cuDevicePrimaryCtxRelease_v2(device: CUdevice);
        cuDevicePrimaryCtxRetain(context: *mut CUcontext, device: CUdevice);
        cuDeviceTotalMem_v2(bytes: *mut usize, device: CUdevice);
        cuDriverGetVersion(version: *mut i32);
        cuEventCreate(event: *mut CUevent, flags: u32);
        cuEventDestroy_v2(event: CUevent);
        cuEventElapsedTime(milliseconds: *mut f32, start: CUevent, end: CUevent);
        cuEventQuery(event: CUevent);
        cuEventRecord(event: CUevent, stream: CUstream);
        cuEventSynchronize(event: CUevent);
        cuInit(flags: u32);
        cuLaunchKernelEx(
            config: *const CUlaunchConfig, function: CUfunction,
            arguments: *mut *mut c_void, extra: *mut *mut c_void
        );
        cuMemAlloc_v2(address: *mut CUdeviceptr, bytes: usize);
        cuMemFreeHost(start: *mut c_void);
        cuMemFree_v2(address: CUdeviceptr);
        cuMemGetAddressRange_v2(base: *mut CUdeviceptr, bytes: *mut usize, address: CUdeviceptr);
        cuMemGetInfo_v2(free: *mut usize, total: *mut usize);
        cuMemHostAlloc(start: *mut *mut c_void, bytes: usize, flags: u32);
        cuMemHostGetDevicePointer_v2(address: *mut CUdeviceptr, start: *mut c_void, flags: u32);
        cuMemcpy2DAsync_v2(copy: *const CUDA_MEMCPY2D, stream: CUstream);
        cuMemcpyAsync(dst: CUdeviceptr, src: CUdeviceptr, bytes: usize, stream: CUstream);
        cuModuleGetFunction(function: *mut CUfunction, module: CUmodule, name: *const c_char);
        cuModuleLoadData(module: *mut CUmodule, image: *const c_void);
        cuModuleUnload(module: CUmodule);
        cuPointerGetAttribute(value: *mut c_void, which: CUpointer_attribute, address: CUdeviceptr);
        cuStreamCreate(stream: *mut CUstream, flags: u32);
        cuStreamDestroy_v2(stream: CUstream);
        cuStreamSynchronize(stream: CUstream);
        cuStreamWaitEvent(stream: CUstream, event: CUevent, flags: u32);
    }

    /// What the driver says that a code means.
    pub(crate) fn explain(Code(code): Code) -> String {
        // cudarc's declarations of these two take its enum.
        type Explain = unsafe extern "C" fn(u32, *mut *const c_char) -> u32;
        // SAFETY: the library has given the code. On success each call points at a static C string.
        let ask = |function: &str| unsafe {
            let (function, mut text) = (culib().get::<Explain>(function).ok()?, std::ptr::null());
            (function(code, &mut text) == 0).then(|| CStr::from_ptr(text).to_string_lossy())
        };
        match ask("cuGetErrorString").zip(ask("cuGetErrorName")) {
            Some((text, name)) => format!("{text} ({name})"),
            None => format!("CUDA error {code}"),
        }
    }
}

pub(crate) mod fft {
    use std::ffi::c_void;
    use std::sync::LazyLock;

    use cudarc::cufft::sys::{self, *};

    use super::{Code, Missing};

    functions! {
        cufftCreate(plan: *mut cufftHandle);
        cufftDestroy(plan: cufftHandle);
        cufftExecC2C(plan: cufftHandle, src: *mut cufftComplex, dst: *mut cufftComplex, sign: i32);
        cufftExecC2R(plan: cufftHandle, src: *mut cufftComplex, dst: *mut cufftReal);
        cufftExecR2C(plan: cufftHandle, src: *mut cufftReal, dst: *mut cufftComplex);
        cufftMakePlanMany64(
            plan: cufftHandle, axes: i32, lengths: *mut i64,
            input: *mut i64, input_step: i64, input_distance: i64,
            output: *mut i64, output_step: i64, output_distance: i64,
            value_types: cufftType, batch: i64, work_bytes: *mut usize
        );
        cufftSetAutoAllocation(plan: cufftHandle, is_on: i32);
        cufftSetStream(plan: cufftHandle, stream: cudaStream_t);
        cufftSetWorkArea(plan: cufftHandle, work: *mut c_void);
    }
}
