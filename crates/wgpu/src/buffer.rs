use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use gpumat_core::Result;
use wgpu::BufferUsages;

use crate::context::{Context, failed};

pub(crate) const KERNEL_USAGE: BufferUsages =
    BufferUsages::STORAGE.union(BufferUsages::COPY_SRC).union(BufferUsages::COPY_DST);

/// Memory that kernels and transfers can use.
pub(crate) struct WgpuBuffer {
    pub(crate) raw: wgpu::Buffer,
    /// Never that of another buffer, even one that is gone.
    pub(crate) id: u64,
    pub(crate) is_borrowed: bool,
    /// Lets a cache see that the buffer is gone.
    pub(crate) life: Arc<()>,
}

impl WgpuBuffer {
    /// `None` means that there is too little memory.
    pub(crate) fn allocate(context: &Context, bytes: usize) -> Result<Option<Self>> {
        Ok(create_buffer(context, bytes, KERNEL_USAGE)?.map(Self::new))
    }

    pub(crate) fn new(raw: wgpu::Buffer) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        Self {
            raw,
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            is_borrowed: false,
            life: Arc::default(),
        }
    }

    /// The user's buffer, which is theirs to destroy.
    pub(crate) fn borrowed(raw: wgpu::Buffer) -> Self {
        let mut buffer = Self::new(raw);
        buffer.is_borrowed = true;
        buffer
    }
}

impl Drop for WgpuBuffer {
    /// Cached bind groups would keep the memory otherwise.
    fn drop(&mut self) {
        if !self.is_borrowed {
            self.raw.destroy();
        }
    }
}

/// `None` means that there is too little memory.
pub(crate) fn create_buffer(
    context: &Context,
    bytes: usize,
    usage: BufferUsages,
) -> Result<Option<wgpu::Buffer>> {
    let descriptor = wgpu::BufferDescriptor {
        label: None,
        size: bytes as u64,
        usage,
        mapped_at_creation: false,
    };
    let created = context.create(|device| device.create_buffer(&descriptor));
    context.check("allocate memory")?;
    match created {
        Ok(buffer) => Ok(Some(buffer)),
        Err(wgpu::Error::OutOfMemory { .. }) => Ok(None),
        Err(error) => Err(failed("allocate memory")(error)),
    }
}

/// A buffer that the driver cannot do without.
pub(crate) fn own_buffer(
    context: &Context,
    bytes: usize,
    usage: BufferUsages,
) -> Result<wgpu::Buffer> {
    create_buffer(context, bytes, usage)?.ok_or_else(|| gpumat_core::Error::OutOfMemory {
        place: context.device.adapter_info().name,
        bytes: bytes as u64,
    })
}
