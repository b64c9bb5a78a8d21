use std::ffi::c_void;
use std::ptr::null_mut;

use gpumat_core::{BackendKind, DeviceInfo, Error, Result};
use gpumat_gpu::driver::{Driver, Platform};
use ocl::ffi;
use parking_lot::Mutex;

use crate::device::ClDriver;
use crate::properties::ClDevice;

/// OpenCL devices, the hardware GPUs first.
pub struct OpenCl;

fn unavailable(reason: impl Into<String>) -> Error {
    Error::Unavailable { backend: BackendKind::OpenCl, reason: reason.into() }
}

/// The answer to one of the `clGet…IDs` calls. A driver that fails has none, and hides no other's.
fn ids(ask: impl Fn(u32, *mut *mut c_void, *mut u32) -> i32) -> Vec<*mut c_void> {
    let mut count = 0;
    if ask(0, null_mut(), &mut count) != 0 || count == 0 {
        return Vec::new();
    }
    let mut ids = vec![null_mut(); count as usize];
    if ask(count, ids.as_mut_ptr(), null_mut()) == 0 { ids } else { Vec::new() }
}

fn all_devices() -> Result<Vec<ClDevice>> {
    // Loaders and drivers start on first use, and several miss devices when two threads ask at once.
    static STARTING: Mutex<()> = Mutex::new(());
    let _alone = STARTING.lock();
    // SAFETY: `ids` has room for as many as it says.
    let platforms = ids(|room, to, count| unsafe { ffi::clGetPlatformIDs(room, to, count) });
    let devices_of = |platform| {
        // SAFETY: likewise, and the loader gave out the platform.
        let devices = ids(|room, to, count| unsafe {
            ffi::clGetDeviceIDs(platform, ffi::CL_DEVICE_TYPE_ALL, room, to, count)
        });
        devices.into_iter().map(move |raw| ClDevice { platform, raw })
    };
    let mut devices: Vec<_> = platforms.into_iter().flat_map(devices_of).collect();
    devices.sort_by_cached_key(|device| device.class() as u8);
    if devices.is_empty() {
        let reason = "no OpenCL device was found; install your GPU's OpenCL driver, or PoCL";
        return Err(unavailable(reason));
    }
    Ok(devices)
}

fn describe((index, device): (usize, ClDevice)) -> DeviceInfo {
    DeviceInfo {
        backend: BackendKind::OpenCl,
        index,
        name: device.text(ffi::CL_DEVICE_NAME).unwrap_or_else(|| "unnamed".into()),
        class: device.class(),
        compute_capability: None,
        multiprocessors: device.number(ffi::CL_DEVICE_MAX_COMPUTE_UNITS).map(|it| it as usize),
        total_memory: device.number(ffi::CL_DEVICE_GLOBAL_MEM_SIZE),
        maps_host_memory: false,
        has_f64: device.number(ffi::CL_DEVICE_DOUBLE_FP_CONFIG).is_some_and(|flags| flags != 0),
    }
}

impl Platform for OpenCl {
    fn devices(&self) -> Result<Vec<DeviceInfo>> {
        Ok(all_devices()?.into_iter().enumerate().map(describe).collect())
    }

    fn open(&self, info: &DeviceInfo) -> Result<Box<dyn Driver>> {
        let device = all_devices()?.get(info.index).copied();
        let device = device.ok_or_else(|| unavailable(format!("{info} is gone")))?;
        match device.shortcoming() {
            Some(shortcoming) => Err(unavailable(format!("{} {shortcoming}", info.name))),
            None => Ok(Box::new(ClDriver::new(device)?)),
        }
    }
}
