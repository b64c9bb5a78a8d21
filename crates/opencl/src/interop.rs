use std::ffi::c_void;

use gpumat_core::interop::NativeApi;
use gpumat_core::{BackendKind, Error, Result};
use gpumat_gpu::driver::{Foreign, Handle};
use ocl::ffi;

use crate::OpenCl;
use crate::object::{Context, Mem};
use crate::status::{check, failed};

/// A stream in OpenCL's terms. Retain what you keep.
#[derive(Clone, Copy, Debug)]
pub struct OpenClStream {
    /// The `cl_context`.
    pub context: *mut c_void,
    /// The `cl_device_id`.
    pub device: *mut c_void,
    /// The in-order `cl_command_queue`.
    pub queue: *mut c_void,
}

impl NativeApi for OpenCl {
    const BACKEND: BackendKind = BackendKind::OpenCl;
    type Stream = OpenClStream;
    /// A `cl_mem`.
    type Memory = *mut c_void;
}

/// # Safety
/// `buffer` must be a live `cl_mem`.
pub(crate) unsafe fn wrap(context: &Context, buffer: ffi::cl_mem) -> Result<Foreign> {
    let property = |name| {
        let mut value = 0_usize;
        // SAFETY: the buffer is alive, and both properties have the size of a pointer.
        let status = unsafe {
            ffi::clGetMemObjectInfo(
                buffer,
                name,
                size_of_val(&value),
                (&raw mut value).cast(),
                std::ptr::null_mut(),
            )
        };
        check("describe a buffer", status).map(|()| value)
    };
    if property(ffi::CL_MEM_CONTEXT)? != context.as_ptr().addr() {
        return Err(Error::invalid("wrap", "memory", "of another context", "of the device's own"));
    }
    let bytes = Some(property(ffi::CL_MEM_SIZE)?);
    // SAFETY: the buffer is alive. This retains it, so its owner still has to release it.
    let retained = unsafe {
        Mem::create(ffi::clReleaseMemObject, |status| {
            *status = ffi::clRetainMemObject(buffer);
            buffer
        })
    };
    Ok(Foreign {
        handle: Handle::new(retained.map_err(failed("share a buffer"))?),
        offset: 0,
        bytes,
    })
}
