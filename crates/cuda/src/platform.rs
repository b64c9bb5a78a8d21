use cudarc::driver::result::{self, DriverError, device};
use cudarc::driver::sys::{self, CUdevice_attribute as Attribute};
use gpumat_core::{BackendKind, DeviceClass, DeviceInfo, Error, Result};
use gpumat_gpu::driver::{Driver, Platform};
use gpumat_kernels::KernelSpec;

use crate::context::{Context, failed};
use crate::device::CudaDriver;

/// CUDA 12.0, whose compiler made the PTX.
const OLDEST_DRIVER: i32 = 12_000;

/// NVIDIA GPUs.
pub struct Cuda;

fn unavailable(reason: impl Into<String>) -> Error {
    Error::Unavailable { backend: BackendKind::Cuda, reason: reason.into() }
}

/// Starts the driver and counts its devices.
fn start() -> Result<usize> {
    // SAFETY: it only tries to load the NVIDIA driver's library.
    if !unsafe { sys::is_culib_present() } {
        return Err(unavailable("no NVIDIA driver was found; install version 525 or later"));
    }
    let mut version = 0;
    // SAFETY: the pointer is to a live integer.
    let asked = unsafe { sys::cuDriverGetVersion(&mut version) }.result();
    if asked.is_ok() && version < OLDEST_DRIVER {
        let found = format!("{}.{}", version / 1000, version % 1000 / 10);
        return Err(unavailable(format!(
            "the NVIDIA driver is for CUDA {found}; install version 525 or later"
        )));
    }
    match result::init().and_then(|()| device::get_count()) {
        Ok(0) | Err(DriverError(sys::CUresult::CUDA_ERROR_NO_DEVICE)) => {
            Err(unavailable("the NVIDIA driver sees no GPU"))
        }
        Ok(count) => Ok(count as usize),
        Err(error) => Err(unavailable(format!("the NVIDIA driver did not start: {:?}", error.0))),
    }
}

fn describe(index: usize) -> Result<DeviceInfo, DriverError> {
    let raw = device::get(index as i32)?;
    // SAFETY: the driver has just given out `raw`.
    let attribute = |which| unsafe { device::get_attribute(raw, which) }.map(|value| value as u32);
    let integrated = attribute(Attribute::CU_DEVICE_ATTRIBUTE_INTEGRATED)? != 0;
    Ok(DeviceInfo {
        backend: BackendKind::Cuda,
        index,
        name: device::get_name(raw)?,
        class: if integrated { DeviceClass::IntegratedGpu } else { DeviceClass::DiscreteGpu },
        compute_capability: Some((
            attribute(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?,
            attribute(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?,
        )),
        multiprocessors: Some(
            attribute(Attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)? as usize
        ),
        // SAFETY: likewise.
        total_memory: Some(unsafe { device::total_mem(raw) }? as u64),
        maps_host_memory: attribute(Attribute::CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY)? != 0,
        has_f64: true,
    })
}

impl Platform for Cuda {
    fn devices(&self) -> Result<Vec<DeviceInfo>> {
        (0..start()?).map(|index| describe(index).map_err(failed("describe a device"))).collect()
    }

    fn open(&self, info: &DeviceInfo) -> Result<Box<dyn Driver>> {
        start()?;
        let (major, minor) = info.compute_capability.unwrap_or_default();
        let architecture = 10 * major + minor;
        if architecture < KernelSpec::OLDEST_ARCHITECTURE {
            return Err(unavailable(format!(
                "{} has compute capability {major}.{minor}, below 6.1; use the opencl or wgpu backend",
                info.name
            )));
        }
        let device = device::get(info.index as i32).map_err(failed("open the device"))?;
        Ok(Box::new(CudaDriver::new(Context::retain(device)?, architecture)))
    }
}
