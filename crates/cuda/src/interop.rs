use std::ffi::c_void;

use gpumat_core::BackendKind;
use gpumat_core::interop::NativeApi;

use crate::Cuda;

/// A stream in the terms of CUDA's driver API. The runtime API takes the same stream.
#[derive(Clone, Copy, Debug)]
pub struct CudaStream {
    /// The `CUcontext`: the device's primary context.
    pub context: *mut c_void,
    /// The `CUstream`.
    pub stream: *mut c_void,
}

impl NativeApi for Cuda {
    const BACKEND: BackendKind = BackendKind::Cuda;
    type Stream = CudaStream;
    /// A `CUdeviceptr`.
    type Memory = u64;

    fn locate(address: u64, offset: usize) -> (u64, usize) {
        (address.wrapping_add(offset as u64), 0)
    }
}
