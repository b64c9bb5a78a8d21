//! The backend's allocations, and a pool that spares a video loop the page faults of fresh ones.
#![allow(unsafe_code, reason = "this is the CPU's driver: it owns raw memory")]

use std::alloc::{self, Layout};
use std::ptr::NonNull;
use std::sync::Arc;

use gpumat_core::backend::Buffer;
use gpumat_core::{BlockPool, DeviceInfo, Error, RawMat, Result};
use sysinfo::{MemoryRefreshKind, System};

const ALIGNMENT: usize = 64;
const MAX_POOLED_BYTES: usize = 512 << 20;
const MAX_POOLED_BLOCKS: usize = 64;

/// The bytes that the system can still give out, within any container's limit.
pub(crate) fn system_memory() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let available = Some(system.available_memory()).filter(|&bytes| bytes > 0)?;
    let in_container = system.cgroup_limits().map(|it| it.total_memory.saturating_sub(it.rss));
    Some(available.min(in_container.unwrap_or(u64::MAX)))
}

/// Refuses to take more than the system has. An allocator may promise that much, and the process
/// is then killed when it uses it.
pub(crate) fn check_available(bytes: usize) -> Result<()> {
    const NOT_WORTH_ASKING: usize = 256 << 20;
    if bytes > NOT_WORTH_ASKING && system_memory().is_some_and(|free| bytes as u64 > free) {
        return Err(Error::out_of_host_memory(bytes));
    }
    Ok(())
}

/// An empty vector with room for as many values as an image has, which may be too many.
pub(crate) fn large_vector<T>(count: usize) -> Result<Vec<T>> {
    let (mut values, bytes) = (Vec::new(), count.saturating_mul(size_of::<T>()));
    check_available(bytes)?;
    values.try_reserve_exact(count).map_err(|_| Error::out_of_host_memory(bytes))?;
    Ok(values)
}

/// With small pages, every row of an image misses the address cache and stops the prefetcher.
#[cfg(target_os = "linux")]
fn advise_huge_pages(start: *mut u8, bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = start.align_offset(HUGE_PAGE);
    let whole = bytes.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if whole > 0 {
        // SAFETY: the range is part of one allocation, and the advice changes none of its bytes.
        unsafe { libc::madvise(start.add(skipped).cast(), whole, libc::MADV_HUGEPAGE) };
    }
}

/// Initialised memory.
struct Block {
    start: NonNull<u8>,
    layout: Layout,
    capacity: usize,
}

// SAFETY: a block is plain memory that belongs to no thread.
unsafe impl Send for Block {}

impl Block {
    /// Aligns by hand: the system allocator hands out zero pages lazily only at low alignments.
    fn new(bytes: usize, is_exact: bool) -> Option<Self> {
        check_available(bytes).ok()?;
        let (slack, alignment) =
            if is_exact && bytes > 0 { (0, ALIGNMENT) } else { (ALIGNMENT, 1) };
        let layout = Layout::from_size_align(bytes.checked_add(slack)?, alignment).ok()?;
        // SAFETY: the layout is not empty.
        let start = NonNull::new(unsafe { alloc::alloc_zeroed(layout) })?;
        #[cfg(target_os = "linux")]
        advise_huge_pages(start.as_ptr(), layout.size());
        Some(Self { start, layout, capacity: bytes })
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: `new` allocated it with this layout.
        unsafe { alloc::dealloc(self.start.as_ptr(), self.layout) }
    }
}

pub(crate) struct Pool {
    device: Arc<DeviceInfo>,
    blocks: BlockPool<Block>,
}

impl Pool {
    pub(crate) fn new(device: Arc<DeviceInfo>) -> Self {
        let blocks = BlockPool::new(MAX_POOLED_BYTES, MAX_POOLED_BLOCKS, device.total_memory);
        Self { device, blocks }
    }

    pub(crate) fn device(&self) -> &Arc<DeviceInfo> {
        &self.device
    }

    pub(crate) fn used_and_pooled(&self) -> (u64, u64) {
        self.blocks.used_and_pooled()
    }

    pub(crate) fn release(&self) {
        self.blocks.release();
    }

    pub(crate) fn allocate(self: &Arc<Self>, bytes: usize) -> Result<CpuBuffer> {
        let allocate = || Ok(Block::new(bytes, self.blocks.is_exact()));
        let block = self.blocks.take(bytes, |_| true, allocate)?;
        let block = block.ok_or_else(|| Error::out_of_host_memory(bytes))?;
        let start = block.start.as_ptr();
        let start = start.wrapping_add(start.align_offset(ALIGNMENT));
        Ok(CpuBuffer { start, bytes, block: Some(block), pool: self.clone() })
    }

    /// The user's memory from `start` on, and the offset of `start` from the aligned address before it.
    ///
    /// # Safety
    /// Every matrix in the buffer must lie in memory that is initialised and outlives it.
    pub(crate) unsafe fn wrap(self: &Arc<Self>, start: *mut u8) -> Result<(CpuBuffer, usize)> {
        if start.is_null() {
            return Err(Error::invalid("wrap", "memory", "null", "a pointer to the first pixel"));
        }
        let offset = start.addr() % ALIGNMENT;
        let start = start.wrapping_sub(offset);
        Ok((
            CpuBuffer { start, bytes: isize::MAX as usize, block: None, pool: self.clone() },
            offset,
        ))
    }
}

pub(crate) struct CpuBuffer {
    start: *mut u8,
    /// `None` for the user's memory.
    block: Option<Block>,
    bytes: usize,
    pool: Arc<Pool>,
}

// SAFETY: it is plain memory that belongs to no thread.
unsafe impl Send for CpuBuffer {}
// SAFETY: its bytes are reached only through borrows of the matrices in it.
unsafe impl Sync for CpuBuffer {}

impl CpuBuffer {
    /// The first of `bytes()` initialised bytes, aligned for every depth.
    pub(crate) fn start(&self) -> *mut u8 {
        self.start
    }

    /// All of it, for use as scratch. It holds whatever its last user left.
    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: the bytes are initialised, and this buffer, which is exclusively borrowed, owns them.
        unsafe { std::slice::from_raw_parts_mut(self.start(), self.bytes) }
    }
}

impl Buffer for CpuBuffer {
    fn device(&self) -> &Arc<DeviceInfo> {
        &self.pool.device
    }

    fn bytes(&self) -> usize {
        self.bytes
    }
}

impl Drop for CpuBuffer {
    fn drop(&mut self) {
        if let Some(block) = self.block.take() {
            let bytes = block.capacity;
            self.pool.blocks.give_back(block, bytes);
        }
    }
}

/// A pinned matrix's bytes, gaps included: it is never split, so they are nobody else's.
pub(crate) fn pinned_bytes(mat: &RawMat) -> &[u8] {
    let start = mat.buffer::<CpuBuffer>().start.wrapping_add(mat.offset());
    // SAFETY: the span is initialised, inside the buffer, and not written while it is borrowed.
    unsafe { std::slice::from_raw_parts(start, mat.layout().span_bytes()) }
}

/// [`pinned_bytes`] for writing.
pub(crate) fn pinned_bytes_mut(mat: &mut RawMat) -> &mut [u8] {
    let start = mat.buffer::<CpuBuffer>().start.wrapping_add(mat.offset());
    // SAFETY: the span is initialised, inside the buffer, and exclusively borrowed.
    unsafe { std::slice::from_raw_parts_mut(start, mat.layout().span_bytes()) }
}
