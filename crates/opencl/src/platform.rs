use std::ptr;

use gpumat_core::{BackendKind, DeviceClass, DeviceInfo, Error, Result};
use gpumat_gpu::driver::{Driver, Platform};
use ocl::core::{self as cl, DeviceId, PlatformId};
use ocl::ffi;
use parking_lot::Mutex;

use crate::device::ClDriver;
use crate::status::failed;

const COMPUTE_CAPABILITY_MAJOR_NV: u32 = 0x4000;
const COMPUTE_CAPABILITY_MINOR_NV: u32 = 0x4001;

/// OpenCL devices, the hardware GPUs first.
pub struct OpenCl;

/// A numeric property, if the device has it.
pub(crate) fn number(device: DeviceId, property: u32) -> Option<u64> {
    let bytes = cl::get_device_info_raw(device, property).ok()?;
    let narrow = <[u8; 4]>::try_from(&bytes[..]).map(|bytes| u32::from_ne_bytes(bytes).into());
    narrow.or_else(|_| bytes[..].try_into().map(u64::from_ne_bytes)).ok()
}

/// The CUDA architecture of a GPU under NVIDIA's own driver, whose compiler takes inline PTX.
pub(crate) fn nvidia_architecture(device: DeviceId) -> Option<u64> {
    let raw = cl::get_device_info_raw(device, ffi::CL_DEVICE_VERSION).ok()?;
    String::from_utf8_lossy(&raw).contains(" CUDA").then_some(())?;
    Some(
        10 * number(device, COMPUTE_CAPABILITY_MAJOR_NV)?
            + number(device, COMPUTE_CAPABILITY_MINOR_NV)?,
    )
}

fn class(device: DeviceId) -> DeviceClass {
    if number(device, ffi::CL_DEVICE_TYPE).is_some_and(|kind| kind & ffi::CL_DEVICE_TYPE_CPU != 0) {
        DeviceClass::SoftwareGpu
    } else if number(device, ffi::CL_DEVICE_HOST_UNIFIED_MEMORY) == Some(1) {
        DeviceClass::IntegratedGpu
    } else {
        DeviceClass::DiscreteGpu
    }
}

fn all_devices() -> Result<Vec<(PlatformId, DeviceId)>> {
    // Loaders and drivers start on first use, and several miss devices when two threads ask at once.
    static STARTING: Mutex<()> = Mutex::new(());
    let _alone = STARTING.lock();
    let mut count = 0;
    // SAFETY: it only writes the count. With no platform, `ocl`'s own call retries for seconds.
    let status = unsafe { ffi::clGetPlatformIDs(0, ptr::null_mut(), &mut count) };
    let platforms = match (status, count) {
        (0, 1..) => cl::get_platform_ids().map_err(failed("list its platforms"))?,
        _ => Vec::new(),
    };
    let devices_of = |platform: PlatformId| {
        let devices = cl::get_device_ids(platform, None, None).unwrap_or_default();
        devices.into_iter().map(move |device| (platform, device))
    };
    let mut devices: Vec<_> = platforms.into_iter().flat_map(devices_of).collect();
    devices.sort_by_key(|&(_, device)| class(device) as u8);
    if devices.is_empty() {
        let reason = "no OpenCL device was found; install your GPU's OpenCL driver, or PoCL".into();
        return Err(Error::Unavailable { backend: BackendKind::OpenCl, reason });
    }
    Ok(devices)
}

fn describe(index: usize, device: DeviceId) -> Result<DeviceInfo> {
    let name =
        cl::get_device_info(device, cl::DeviceInfo::Name).map_err(failed("describe a device"))?;
    Ok(DeviceInfo {
        backend: BackendKind::OpenCl,
        index,
        name: name.to_string().trim().into(),
        class: class(device),
        compute_capability: None,
        multiprocessors: number(device, ffi::CL_DEVICE_MAX_COMPUTE_UNITS)
            .map(|units| units as usize),
        total_memory: number(device, ffi::CL_DEVICE_GLOBAL_MEM_SIZE),
        maps_host_memory: false,
        has_f64: number(device, ffi::CL_DEVICE_DOUBLE_FP_CONFIG).is_some_and(|flags| flags != 0),
    })
}

impl Platform for OpenCl {
    fn devices(&self) -> Result<Vec<DeviceInfo>> {
        all_devices()?.into_iter().enumerate().map(|(index, (_, id))| describe(index, id)).collect()
    }

    fn open(&self, info: &DeviceInfo) -> Result<Box<dyn Driver>> {
        let (platform, device) = all_devices()?.get(info.index).copied().ok_or_else(|| {
            Error::Unavailable { backend: BackendKind::OpenCl, reason: format!("{info} is gone") }
        })?;
        Ok(Box::new(ClDriver::new(platform, device)?))
    }
}
