//! Host memory that the device can use. wgpu's own mappings shut the device out while they last, so
//! this one is made a level below, and stays. The layer above orders the two sides' accesses.
#![allow(unsafe_code, reason = "it maps memory behind wgpu's back")]

use std::ptr::NonNull;
use std::sync::mpsc;

use gpumat_core::Result;
use wgpu::{BufferUsages, hal};

use crate::buffer::{KERNEL_USAGE, WgpuBuffer, create_buffer};
use crate::context::{Context, failed};

const ACTION: &str = "allocate host memory";

pub(crate) struct HostBuffer {
    pub(crate) buffer: WgpuBuffer,
    pub(crate) start: NonNull<u8>,
}

// SAFETY: any thread may use the mapping, which lives as long as the buffer.
unsafe impl Send for HostBuffer {}
// SAFETY: the layer above lets the memory be written only while nothing else uses it.
unsafe impl Sync for HostBuffer {}

impl HostBuffer {
    /// `None` means that there is too little memory.
    pub(crate) fn allocate(context: &Context, bytes: usize) -> Result<Option<Self>> {
        // With MAP_WRITE the host would not cache it.
        let Some(raw) = create_buffer(context, bytes, KERNEL_USAGE | BufferUsages::MAP_READ)?
        else {
            return Ok(None);
        };
        // wgpu clears a buffer at its first use, which must come before the host writes.
        let (sender, mapped) = mpsc::channel();
        raw.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        context.run_callbacks()?;
        mapped.recv().map_err(failed(ACTION))?.map_err(failed(ACTION))?;
        raw.unmap();

        #[cfg(target_vendor = "apple")]
        let mapping = map::<hal::api::Metal>(context, &raw);
        #[cfg(not(target_vendor = "apple"))]
        let mapping = map::<hal::api::Vulkan>(context, &raw);
        #[cfg(windows)]
        let mapping = mapping.or_else(|| map::<hal::api::Dx12>(context, &raw));
        let mapping = mapping.transpose().map_err(failed(ACTION))?.filter(|it| it.is_coherent);
        let mapping = mapping.ok_or_else(|| failed(ACTION)("it has no coherent mapping"))?;
        Ok(Some(Self { buffer: WgpuBuffer::new(raw), start: mapping.ptr }))
    }

    /// Makes the device's writes so far visible to the host.
    pub(crate) fn publish(&self, commands: &mut wgpu::CommandEncoder) {
        let (buffer, state) = (&self.buffer.raw, wgpu::BufferUses::MAP_READ);
        let to_host = std::iter::once(wgpu::BufferTransition { buffer, state });
        commands.transition_resources(to_host, std::iter::empty());
    }
}

/// `None` if the device is of another API.
fn map<Api: hal::Api>(
    context: &Context,
    buffer: &wgpu::Buffer,
) -> Option<Result<hal::BufferMapping, hal::DeviceError>> {
    // SAFETY: the buffer is this device's, mappable and not mapped, and neither is destroyed here.
    unsafe {
        let (device, raw) = context.device.as_hal::<Api>().zip(buffer.as_hal::<Api>())?;
        Some(hal::Device::map_buffer(&*device, &raw, 0..buffer.size()))
    }
}
