//! What a driver says about its devices.

use std::ffi::c_void;
use std::ptr::null_mut;

use gpumat_core::DeviceClass;
use ocl::ffi;

const COMPUTE_CAPABILITY_MAJOR_NV: u32 = 0x4000;
const COMPUTE_CAPABILITY_MINOR_NV: u32 = 0x4001;
/// The size of most kernels' groups.
const GROUP_THREADS: u64 = 256;

#[derive(Clone, Copy)]
pub(crate) struct ClDevice {
    pub(crate) platform: ffi::cl_platform_id,
    pub(crate) raw: ffi::cl_device_id,
}

// SAFETY: a device's id is valid on every thread, for as long as the process lives.
unsafe impl Send for ClDevice {}
// SAFETY: likewise.
unsafe impl Sync for ClDevice {}

/// The answer to one of the `clGet…Info` calls, given the last three arguments that they share.
pub(crate) fn answer(ask: impl Fn(usize, *mut c_void, *mut usize) -> i32) -> Option<Vec<u8>> {
    let mut length = 0;
    (ask(0, null_mut(), &mut length) == 0).then_some(())?;
    let mut bytes = vec![0; length];
    (ask(length, bytes.as_mut_ptr().cast(), null_mut()) == 0).then_some(bytes)
}

pub(crate) fn to_text(bytes: Vec<u8>) -> String {
    String::from_utf8_lossy(&bytes).trim_end_matches('\0').trim().into()
}

impl ClDevice {
    fn property(self, name: u32) -> Option<Vec<u8>> {
        // SAFETY: the driver gave out the device, and `answer` has room for as much as it says.
        answer(|room, to, length| unsafe { ffi::clGetDeviceInfo(self.raw, name, room, to, length) })
    }

    pub(crate) fn text(self, name: u32) -> Option<String> {
        self.property(name).map(to_text)
    }

    pub(crate) fn number(self, name: u32) -> Option<u64> {
        let bytes = self.property(name)?;
        let narrow = <[u8; 4]>::try_from(&bytes[..]).map(|bytes| u32::from_ne_bytes(bytes).into());
        narrow.or_else(|_| bytes[..].try_into().map(u64::from_ne_bytes)).ok()
    }

    /// The CUDA architecture of a GPU under NVIDIA's own driver, whose compiler takes inline PTX.
    pub(crate) fn nvidia_architecture(self) -> Option<u64> {
        self.text(ffi::CL_DEVICE_VERSION)?.contains(" CUDA").then_some(())?;
        let major = self.number(COMPUTE_CAPABILITY_MAJOR_NV)?;
        Some(10 * major + self.number(COMPUTE_CAPABILITY_MINOR_NV)?)
    }

    pub(crate) fn class(self) -> DeviceClass {
        if self.number(ffi::CL_DEVICE_TYPE).is_some_and(|it| it & ffi::CL_DEVICE_TYPE_CPU != 0) {
            DeviceClass::SoftwareGpu
        } else if self.number(ffi::CL_DEVICE_HOST_UNIFIED_MEMORY) == Some(1) {
            DeviceClass::IntegratedGpu
        } else {
            DeviceClass::DiscreteGpu
        }
    }

    /// Why it cannot run the kernels, if it cannot. The loader would jump to null for a call that is
    /// newer than the driver.
    pub(crate) fn shortcoming(self) -> Option<String> {
        let version = self.text(ffi::CL_DEVICE_VERSION).unwrap_or_default();
        let threads = self.number(ffi::CL_DEVICE_MAX_WORK_GROUP_SIZE).unwrap_or(GROUP_THREADS);
        if version.starts_with("OpenCL 1.0") || version.starts_with("OpenCL 1.1") {
            Some(format!("has {version}; install a driver for OpenCL 1.2 or later"))
        } else if self.number(ffi::CL_DEVICE_COMPILER_AVAILABLE) == Some(0) {
            Some("has no compiler; install its full OpenCL driver".into())
        } else {
            (threads < GROUP_THREADS).then(|| {
                format!("runs groups of {threads} threads, but {GROUP_THREADS} are needed")
            })
        }
    }
}
