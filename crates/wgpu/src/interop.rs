use gpumat_core::interop::NativeApi;
use gpumat_core::{BackendKind, Error, Result};
use gpumat_gpu::driver::{Foreign, Handle, Limits};

use crate::Wgpu;
use crate::buffer::{KERNEL_USAGE, WgpuBuffer};

/// A stream in wgpu's terms. All streams of a device share its one queue.
#[derive(Clone, Debug)]
pub struct WgpuStream {
    /// The device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
}

impl NativeApi for Wgpu {
    const BACKEND: BackendKind = BackendKind::Wgpu;
    type Stream = WgpuStream;
    type Memory = wgpu::Buffer;
}

pub(crate) fn wrap(buffer: wgpu::Buffer, limits: Limits) -> Result<Foreign> {
    if !buffer.usage().contains(KERNEL_USAGE) {
        let found = format_args!("{:?}", buffer.usage());
        return Err(Error::invalid(
            "wrap",
            "the buffer's usage",
            found,
            "STORAGE, COPY_SRC and COPY_DST",
        ));
    }
    let bytes = buffer.size();
    if bytes == 0 || !bytes.is_multiple_of(16) || bytes > limits.max_buffer_bytes as u64 {
        let expected = format_args!("a multiple of 16 from 16 to {}", limits.max_buffer_bytes);
        return Err(Error::invalid("wrap", "the buffer's size", bytes, expected));
    }
    Ok(Foreign {
        handle: Handle::new(WgpuBuffer::borrowed(buffer)),
        offset: 0,
        bytes: Some(bytes as usize),
    })
}
