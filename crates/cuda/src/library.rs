//! Whether NVIDIA's libraries can be called. cudarc looks a function up at its first call, and panics
//! if the library or the function is missing. So every function that this crate reaches is listed here.

use std::sync::LazyLock;

use cudarc::{cufft, driver};

/// CUDA 12.0, whose compiler made the PTX.
const OLDEST_VERSION: i32 = 12_000;
pub(crate) const INSTALL: &str = "install version 525 or later";

const DRIVER_FUNCTIONS: &str = "
    cuCtxGetCurrent cuCtxSetCurrent cuDeviceGet cuDeviceGetAttribute cuDeviceGetCount cuDeviceGetName
    cuDevicePrimaryCtxRelease_v2 cuDevicePrimaryCtxRetain cuDeviceTotalMem_v2 cuDriverGetVersion
    cuEventCreate cuEventDestroy_v2 cuEventElapsedTime cuEventQuery cuEventRecord cuEventSynchronize
    cuGetErrorName cuGetErrorString cuInit cuLaunchKernel cuMemAlloc_v2 cuMemFreeHost cuMemFree_v2
    cuMemGetAddressRange_v2 cuMemGetInfo_v2 cuMemHostAlloc cuMemHostGetDevicePointer_v2
    cuMemcpy2DAsync_v2 cuMemcpyAsync cuModuleGetFunction cuModuleLoadData cuModuleUnload
    cuPointerGetAttribute cuStreamCreate cuStreamDestroy_v2 cuStreamSynchronize cuStreamWaitEvent";

const CUFFT_FUNCTIONS: &str = "
    cufftCreate cufftDestroy cufftExecC2C cufftExecC2R cufftExecR2C cufftMakePlanMany64
    cufftSetAutoAllocation cufftSetStream cufftSetWorkArea";

/// Why the driver's library cannot be called, if it cannot.
pub(crate) static DRIVER_FAULT: LazyLock<Option<String>> = LazyLock::new(|| {
    // SAFETY: it only tries to load the NVIDIA driver's library.
    if !unsafe { driver::sys::is_culib_present() } {
        return Some(format!("no NVIDIA driver was found; {INSTALL}"));
    }
    // SAFETY: the library loads, and the function is not called.
    let lacks = |name: &&str| unsafe { driver::sys::culib().get::<fn()>(*name) }.is_err();
    if let Some(name) = DRIVER_FUNCTIONS.split_whitespace().find(lacks) {
        return Some(format!("the NVIDIA driver's library lacks {name}; {INSTALL}"));
    }
    let mut version = 0;
    // SAFETY: the pointer is to a live integer.
    let asked = unsafe { driver::sys::cuDriverGetVersion(&mut version) }.result();
    let (major, minor) = (version / 1000, version % 1000 / 10);
    (asked.is_ok() && version < OLDEST_VERSION)
        .then(|| format!("the NVIDIA driver is for CUDA {major}.{minor}; {INSTALL}"))
});

pub(crate) static HAS_CUFFT: LazyLock<bool> = LazyLock::new(|| {
    // SAFETY: loading cuFFT runs nothing harmful, and no function is called.
    unsafe {
        let has = |name: &str| cufft::sys::culib().get::<fn()>(name).is_ok();
        cufft::sys::is_culib_present() && CUFFT_FUNCTIONS.split_whitespace().all(has)
    }
});
