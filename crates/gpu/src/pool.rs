//! A stream-ordered memory pool. A dropped buffer comes back with the record of its uses, so the
//! next owner's work is ordered after them like any other, and dropping never has to wait.

use std::mem;
use std::sync::Arc;

use gpumat_core::backend::{Buffer, is_memory_exact};
use gpumat_core::{DeviceInfo, Error, Result};
use parking_lot::Mutex;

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

#[derive(Default)]
struct Blocks {
    /// The oldest first.
    spare: Vec<Block>,
    spare_bytes: usize,
    used_bytes: usize,
}

pub(crate) struct Pool {
    blocks: Mutex<Blocks>,
    max_spare_bytes: usize,
    pub(crate) is_exact: bool,
}

impl Pool {
    pub(crate) fn new(device_bytes: Option<u64>) -> Self {
        let max_spare_bytes = device_bytes.map_or(512 << 20, |bytes| (bytes / 8).min(1 << 30));
        let is_exact = is_memory_exact();
        let max_spare_bytes = if is_exact { 0 } else { max_spare_bytes as usize };
        Self { blocks: Mutex::default(), max_spare_bytes, is_exact }
    }

    pub(crate) fn used_and_pooled(&self) -> (u64, u64) {
        let blocks = self.blocks.lock();
        (blocks.used_bytes as u64, blocks.spare_bytes as u64)
    }

    pub(crate) fn release(&self) {
        let mut blocks = self.blocks.lock();
        blocks.spare_bytes = 0;
        let spare = mem::take(&mut blocks.spare);
        drop(blocks);
        drop(spare);
    }

    fn take_spare(&self, bytes: usize, timeline: &Arc<Timeline>) -> Option<Block> {
        // A block that another stream may still use would chain this stream to that one. The oldest
        // of many is probably done, and taking it keeps a producer and consumer from piling them up.
        const BUSY_BLOCKS_TO_SKIP: usize = 3;
        let mut blocks = self.blocks.lock();
        let sizes = bytes..=bytes.saturating_add(bytes / 4);
        let fitting =
            || blocks.spare.iter().enumerate().filter(|(_, it)| sizes.contains(&it.bytes));
        let free = fitting().rfind(|(_, block)| block.uses.is_free_for(timeline));
        let (index, _) =
            free.or_else(|| fitting().next().filter(|_| fitting().count() > BUSY_BLOCKS_TO_SKIP))?;
        let block = blocks.spare.remove(index);
        blocks.spare_bytes -= block.bytes;
        Some(block)
    }

    fn give_back(&self, block: Block) {
        let mut evicted = Vec::new();
        let mut blocks = self.blocks.lock();
        blocks.used_bytes -= block.bytes;
        if block.bytes > self.max_spare_bytes {
            evicted.push(block);
        } else {
            blocks.spare_bytes += block.bytes;
            blocks.spare.push(block);
        }
        while blocks.spare_bytes > self.max_spare_bytes || blocks.spare.len() > MAX_SPARE_BLOCKS {
            let oldest = blocks.spare.remove(0);
            blocks.spare_bytes -= oldest.bytes;
            evicted.push(oldest);
        }
        // Freeing can wait, which must not hold up other threads' allocations.
        drop(blocks);
    }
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
        let pool = &device.pool;
        let granule = if pool.is_exact { EXACT_GRANULE } else { GRANULE };
        let rounded = bytes.max(1).checked_next_multiple_of(granule).unwrap_or(usize::MAX);
        let block = match pool.take_spare(rounded, timeline) {
            Some(block) => block,
            None => Block::new(allocate(device, rounded)?, rounded),
        };
        pool.blocks.lock().used_bytes += block.bytes;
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

fn allocate(device: &GpuBackend, bytes: usize) -> Result<Handle> {
    let limit = device.limits.max_buffer_bytes;
    if bytes > limit {
        let place = format!("{}, whose buffers hold at most {limit} bytes", device.info);
        return Err(Error::OutOfMemory { place, bytes: bytes as u64 });
    }
    // Some drivers promise any amount, and fail or are killed only when it is used.
    let attempt = || {
        let (used, pooled) = device.pool.used_and_pooled();
        let fits =
            device.info.total_memory.is_none_or(|total| used + pooled + bytes as u64 <= total);
        if fits { device.driver.allocate(bytes) } else { Ok(None) }
    };
    if let Some(handle) = attempt()? {
        return Ok(handle);
    }
    device.pool.release();
    attempt()?
        .ok_or_else(|| Error::OutOfMemory { place: device.info.to_string(), bytes: bytes as u64 })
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
            self.device.pool.give_back(block);
        }
    }
}
