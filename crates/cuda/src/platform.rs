use cudarc::driver::result::{self, DriverError, device};
use cudarc::driver::sys::{self, CUdevice_attribute as Attribute};
use gpumat_core::{BackendKind, DeviceClass, DeviceInfo, Error, Result};
use gpumat_gpu::driver::{Driver, Platform};
use gpumat_kernels::KernelSpec;

use crate::context::{self, Context, failed};
use crate::device::CudaDriver;
use crate::library::{DRIVER_FAULT, INSTALL};

/// NVIDIA GPUs.
pub struct Cuda;

fn unavailable(reason: impl Into<String>) -> Error {
    Error::Unavailable { backend: BackendKind::Cuda, reason: reason.into() }
}

/// Starts the driver and counts its devices.
fn start() -> Result<usize> {
    if let Some(fault) = &*DRIVER_FAULT {
        return Err(unavailable(fault));
    }
    let error = match result::init().and_then(|()| device::get_count()) {
        Ok(count @ 1..) => return Ok(count as usize),
        Ok(_) => DriverError(sys::CUresult::CUDA_ERROR_NO_DEVICE),
        Err(error) => error,
    };
    Err(unavailable(if error.0 == sys::CUresult::CUDA_ERROR_NO_DEVICE {
        "the NVIDIA driver sees no GPU".into()
    } else if error.0 == sys::CUresult::CUDA_ERROR_STUB_LIBRARY {
        format!(
            "the CUDA toolkit's stub was loaded in place of the NVIDIA driver; {INSTALL}, and \
                 take the `stubs` folder out of the library path"
        )
    } else {
        format!("the NVIDIA driver did not start: {}", context::describe(&error))
    }))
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
        Ok(Box::new(CudaDriver::new(Context::retain(device)?, architecture)?))
    }
}
