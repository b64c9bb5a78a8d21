//! Host memory that the device uses while the host goes on. The host waits before it looks.
#![allow(unsafe_code, reason = "it turns a driver's memory into slices")]

use std::slice;

use gpumat_core::{Error, HostMemory, RawMat, Result};

use crate::GpuBackend;
use crate::launch::bind;
use crate::pool::Block;
use crate::timeline::Access;

impl GpuBackend {
    /// A new block of zeros.
    pub(crate) fn host_block(&self, bytes: usize, kind: HostMemory) -> Result<Block> {
        let handle = self.driver.allocate_host(bytes.max(1).next_multiple_of(16), kind)?;
        let block = Block::new(handle.ok_or_else(|| Error::out_of_host_memory(bytes))?, bytes);
        // SAFETY: the block has that many bytes, and nobody else has it yet.
        unsafe { self.driver.host_start(&block.handle)?.write_bytes(0, bytes) };
        Ok(block)
    }

    /// Waits until the host may make this access to a block of host memory, and gives its bytes.
    fn host_bytes(&self, block: &Block, access: Access) -> Result<*mut [u8]> {
        block.uses.wait(access)?;
        Ok(std::ptr::slice_from_raw_parts_mut(self.driver.host_start(&block.handle)?, block.bytes))
    }
}

/// The matrix's bytes and those after it.
///
/// A pinned matrix is never split, so whoever may read or write a part of it may do so to all.
pub(crate) fn read<'a>(device: &GpuBackend, mat: &'a RawMat) -> Result<&'a [u8]> {
    let bytes = device.host_bytes(bind(mat).block, Access::Read)?;
    // SAFETY: queued writes are done, and no new ones can be queued while the matrix is borrowed.
    Ok(&unsafe { &*bytes }[mat.offset()..])
}

/// [`read`] for writing.
pub(crate) fn write<'a>(device: &GpuBackend, mat: &'a mut RawMat) -> Result<&'a mut [u8]> {
    let bytes = device.host_bytes(bind(mat).block, Access::Write)?;
    // SAFETY: all queued uses are done, and no new ones can be queued while the matrix is borrowed.
    Ok(&mut unsafe { &mut *bytes }[mat.offset()..])
}

/// A block of host memory in slots, which different threads fill or empty while the device works on
/// the others.
pub(crate) struct Slots<'a> {
    pub(crate) block: &'a Block,
    start: usize,
    slot_bytes: usize,
}

/// One slot. Its owner must not touch it while a transfer uses it.
pub(crate) struct Slot<'a> {
    slots: &'a Slots<'a>,
    pub(crate) offset: usize,
}

impl<'a> Slots<'a> {
    /// Waits until the device is done with the block.
    pub(crate) fn new(
        device: &GpuBackend,
        block: &'a mut Block,
        slot_bytes: usize,
    ) -> Result<Self> {
        let start = device.host_bytes(block, Access::Write)?.expose_provenance();
        Ok(Self { block, start, slot_bytes: slot_bytes.min(block.bytes) })
    }

    pub(crate) fn split(&mut self) -> Vec<Slot<'_>> {
        let slots = &*self;
        let offsets =
            (0..slots.block.bytes / slots.slot_bytes).map(|index| index * slots.slot_bytes);
        offsets.map(|offset| Slot { slots, offset }).collect()
    }
}

impl Slot<'_> {
    fn start(&self) -> *mut u8 {
        std::ptr::with_exposed_provenance_mut(self.slots.start + self.offset)
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        // SAFETY: slots are disjoint parts of an initialised block that is exclusively borrowed.
        unsafe { slice::from_raw_parts(self.start(), self.slots.slot_bytes) }
    }

    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: likewise.
        unsafe { slice::from_raw_parts_mut(self.start(), self.slots.slot_bytes) }
    }
}
