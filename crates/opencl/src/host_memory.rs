//! Page-locked memory as OpenCL offers it: a buffer in host memory that stays mapped.

use std::ptr::{null, null_mut};
use std::sync::Arc;

use gpumat_core::Result;
use ocl::ffi;

use crate::object::{CommandQueue, Mem};
use crate::status::{check, is_out_of_memory};

pub(crate) struct MappedBuffer {
    buffer: Mem,
    start: usize,
    /// Has no other work, so mapping never waits.
    queue: Arc<CommandQueue>,
}

impl MappedBuffer {
    /// `None` means that there is too little memory.
    pub(crate) fn new(
        queue: &Arc<CommandQueue>,
        buffer: Mem,
        bytes: usize,
    ) -> Result<Option<Self>> {
        let (flags, mut status) = (ffi::CL_MAP_READ | ffi::CL_MAP_WRITE, 0);
        // SAFETY: the buffer has that many bytes, and `drop` unmaps it.
        let start = unsafe {
            let (queue, buffer) = (queue.as_ptr(), buffer.as_ptr());
            ffi::clEnqueueMapBuffer(
                queue,
                buffer,
                ffi::CL_TRUE,
                flags,
                0,
                bytes,
                0,
                null(),
                null_mut(),
                &mut status,
            )
        };
        if is_out_of_memory(status) {
            return Ok(None);
        }
        check("map host memory", status)?;
        Ok(Some(Self { buffer, start: start.expose_provenance(), queue: queue.clone() }))
    }

    pub(crate) fn start(&self) -> *mut u8 {
        std::ptr::with_exposed_provenance_mut(self.start)
    }
}

impl Drop for MappedBuffer {
    fn drop(&mut self) {
        let (queue, buffer) = (self.queue.as_ptr(), self.buffer.as_ptr());
        // SAFETY: it is unmapped once, and the layer above has waited for its uses.
        unsafe {
            ffi::clEnqueueUnmapMemObject(queue, buffer, self.start().cast(), 0, null(), null_mut());
            ffi::clFinish(queue);
        }
    }
}
