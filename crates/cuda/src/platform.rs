use std::ffi::CStr;

use cudarc::driver::sys::{self, CUdevice_attribute as Attribute};
use gpumat_core::{BackendKind, DeviceClass, DeviceInfo, Error, Result};
use gpumat_gpu::driver::{Driver, Platform};
use gpumat_kernels::KernelSpec;

use crate::context::{Context, failed};
use crate::device::CudaDriver;
use crate::library::{Code, Missing, driver, output};

/// CUDA 12.0, whose compiler made the PTX.
const OLDEST_VERSION: i32 = 12_000;
const INSTALL: &str = "install version 525 or later";

/// NVIDIA GPUs.
pub struct Cuda;

fn unavailable(reason: impl Into<String>) -> Error {
    Error::Unavailable { backend: BackendKind::Cuda, reason: reason.into() }
}

/// Starts the driver and counts its devices.
fn start() -> Result<usize> {
    check_library().map_err(|fault| unavailable(format!("{fault}; {INSTALL}")))?;
    // SAFETY: they only start the driver and write the output.
    let count =
        output(|count| unsafe { driver::cuInit(0).and_then(|()| driver::cuDeviceGetCount(count)) });
    Err(unavailable(match count {
        Ok(count @ 1..) => return Ok(count as usize),
        Ok(_) | Err(Code::NO_DEVICE) => "the NVIDIA driver sees no GPU".into(),
        Err(Code::STUB_LIBRARY) => format!(
            "the CUDA toolkit's stub was loaded in place of the NVIDIA driver; {INSTALL}, and take \
             the `stubs` folder out of the library path"
        ),
        Err(code) => format!("the NVIDIA driver did not start: {}", driver::explain(code)),
    }))
}

fn check_library() -> Result<(), String> {
    match driver::missing() {
        Some(Missing::Library) => Err("no NVIDIA driver was found".into()),
        Some(Missing::Function(name)) => Err(format!("the NVIDIA driver's library lacks {name}")),
        // SAFETY: it only writes the output.
        None => match output(|version| unsafe { driver::cuDriverGetVersion(version) }) {
            Ok(version @ ..OLDEST_VERSION) => {
                let (major, minor) = (version / 1000, version % 1000 / 10);
                Err(format!("the NVIDIA driver is for CUDA {major}.{minor}"))
            }
            _ => Ok(()),
        },
    }
}

fn device(index: usize) -> Result<sys::CUdevice, Code> {
    // SAFETY: it only writes the output.
    output(|device| unsafe { driver::cuDeviceGet(device, index as i32) })
}

fn describe(index: usize) -> Result<DeviceInfo, Code> {
    let (raw, mut name) = (device(index)?, [0_u8; 256]);
    // SAFETY: the driver has just given out `raw`, and writes no more than it is told to.
    unsafe { driver::cuDeviceGetName(name.as_mut_ptr().cast(), name.len() as i32 - 1, raw) }?;
    let attribute = |which| {
        // SAFETY: likewise.
        output(|value| unsafe { driver::cuDeviceGetAttribute(value, which, raw) })
            .map(|value| value as u32)
    };
    let integrated = attribute(Attribute::CU_DEVICE_ATTRIBUTE_INTEGRATED)? != 0;
    Ok(DeviceInfo {
        backend: BackendKind::Cuda,
        index,
        name: CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy().into(),
        class: if integrated { DeviceClass::IntegratedGpu } else { DeviceClass::DiscreteGpu },
        compute_capability: Some((
            attribute(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?,
            attribute(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?,
        )),
        multiprocessors: Some(
            attribute(Attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)? as usize
        ),
        // SAFETY: likewise.
        total_memory: Some(
            output(|bytes| unsafe { driver::cuDeviceTotalMem_v2(bytes, raw) })? as u64
        ),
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
        let device = device(info.index).map_err(failed("open the device"))?;
        Ok(Box::new(CudaDriver::new(Context::retain(device)?, architecture)?))
    }
}
