//! A stream-ordered memory pool. A dropped buffer comes back with the record of its uses, so the
//! next owner's work is ordered after them like any other, and dropping never has to wait.

use std::sync::Arc;

use gpumat_core::backend::Buffer;
use gpumat_core::{BlockPool, DeviceInfo, Error, Result};

use crate::GpuBackend;
use crate::driver::Handle;
use crate::timeline::{Access, Timeline, Uses};

const GRANULE: usize = 256;
/// The least that drivers take, and the widest access of a kernel.
const EXACT_GRANULE: usize = 16;
const MAX_SPARE_BLOCKS: usize = 256;

/// One allocation of the driver.
pub(crate) struct Block {
    pub(crate) handle: Handle,
    pub(crate) uses: Uses,
    pub(crate) bytes: usize,
}

impl Block {
    pub(crate) fn new(handle: Handle, bytes: usize) -> Self {
        Self { handle, uses: Uses::default(), bytes }
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // After a failure no work runs any more, so the memory is free either way.
        let _ = self.uses.wait(Access::Write);
    }
}

/// The pool of a device with this much memory.
pub(crate) fn new_pool(device_bytes: Option<u64>) -> BlockPool<Block> {
    let max_spare_bytes = device_bytes.map_or(512 << 20, |bytes| (bytes / 8).min(1 << 30));
    BlockPool::new(max_spare_bytes as usize, MAX_SPARE_BLOCKS, device_bytes)
}

/// Memory that kernels or transfers can use.
pub(crate) struct GpuBuffer {
    /// `None` only while it is dropped.
    block: Option<Block>,
    bytes: usize,
    returns_to_pool: bool,
    device: Arc<GpuBackend>,
}

impl GpuBuffer {
    pub(crate) fn new(
        device: &Arc<GpuBackend>,
        timeline: &Arc<Timeline>,
        bytes: usize,
    ) -> Result<Self> {
        let granule = if device.pool.is_exact() { EXACT_GRANULE } else { GRANULE };
        let rounded = bytes.max(1).checked_next_multiple_of(granule).unwrap_or(usize::MAX);
        let block = take_block(device, timeline, rounded)?;
        Ok(Self { block: Some(block), bytes, returns_to_pool: true, device: device.clone() })
    }

    /// Host memory or the user's. Dropping it waits for its work.
    pub(crate) fn unpooled(device: Arc<GpuBackend>, block: Block) -> Self {
        Self { bytes: block.bytes, block: Some(block), returns_to_pool: false, device }
    }

    #[inline]
    pub(crate) fn block(&self) -> &Block {
        self.block.as_ref().expect("only drop takes the block")
    }
}

fn take_block(device: &GpuBackend, timeline: &Arc<Timeline>, bytes: usize) -> Result<Block> {
    let limit = device.limits.max_buffer_bytes;
    if bytes > limit {
        let place = format!("{}, whose buffers hold at most {limit} bytes", device.info);
        return Err(Error::OutOfMemory { place, bytes: bytes as u64 });
    }
    let allocate = || Ok(device.driver.allocate(bytes)?.map(|handle| Block::new(handle, bytes)));
    let block = device.pool.take(bytes, |block| block.uses.is_free_for(timeline), allocate)?;
    block.ok_or_else(|| Error::OutOfMemory { place: device.info.to_string(), bytes: bytes as u64 })
}

impl Buffer for GpuBuffer {
    fn device(&self) -> &Arc<DeviceInfo> {
        &self.device.info
    }

    fn bytes(&self) -> usize {
        self.bytes
    }
}

impl Drop for GpuBuffer {
    fn drop(&mut self) {
        if let Some(block) = self.block.take().filter(|_| self.returns_to_pool) {
            let bytes = block.bytes;
            self.device.pool.give_back(block, bytes);
        }
    }
}
