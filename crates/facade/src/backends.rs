//! The one place that knows which backends were compiled in.

use std::sync::Arc;

use gpumat_core::backend::Backend;
use gpumat_core::{BackendKind, DeviceInfo, Error, Result};
use gpumat_cpu_reference::CpuBackend;
use gpumat_gpu::GpuBackend;
use gpumat_gpu::driver::Platform;

fn platform(backend: BackendKind) -> Result<&'static dyn Platform> {
    let compiled: &[(BackendKind, &'static dyn Platform)] = &[
        #[cfg(feature = "cuda")]
        (BackendKind::Cuda, &gpumat_cuda::Cuda),
        #[cfg(feature = "opencl")]
        (BackendKind::OpenCl, &gpumat_opencl::OpenCl),
        #[cfg(feature = "wgpu")]
        (BackendKind::Wgpu, &gpumat_wgpu::Wgpu),
    ];
    let found = compiled.iter().find(|(kind, _)| *kind == backend).map(|(_, platform)| *platform);
    found.ok_or_else(|| {
        let reason = format!("this program was built without it; add `--features {backend}`");
        Error::Unavailable { backend, reason }
    })
}

/// The backend's devices, or why it has none.
pub(crate) fn list(backend: BackendKind) -> Result<Vec<DeviceInfo>> {
    match backend {
        BackendKind::Cpu => Ok(vec![CpuBackend::describe()]),
        _ => platform(backend)?.devices(),
    }
}

/// Opens a device that `list` gave.
pub(crate) fn open(info: DeviceInfo) -> Result<Arc<dyn Backend>> {
    open_with_buffer_limit(info, usize::MAX)
}

pub(crate) fn open_with_buffer_limit(info: DeviceInfo, bytes: usize) -> Result<Arc<dyn Backend>> {
    Ok(match info.backend {
        BackendKind::Cpu => Arc::new(CpuBackend::new(info)),
        backend => Arc::new(
            GpuBackend::new(platform(backend)?.open(&info)?, info).with_buffer_limit(bytes),
        ),
    })
}
