//! wgpu cannot transfer into host memory of ours. So a download that does not wait leaves its pixels
//! in wgpu's buffers, and they are fetched when the memory is next used.
#![allow(unsafe_code, reason = "it owns memory that is written behind shared references")]

use std::cell::UnsafeCell;

use gpumat_core::{Depth, HostView, HostViewMut, Layout, PixelType, Result, Size};
use gpumat_gpu::driver::{DeviceRows, OwnStaging, PinnedRows};
use parking_lot::Mutex;

use crate::device::Shared;
use crate::transfer::Readback;

pub(crate) struct HostBuffer {
    words: Box<[UnsafeCell<u64>]>,
    /// The last download, with the offset and layout of its target.
    pending: Mutex<Option<(Vec<Readback>, usize, Layout)>>,
}

// SAFETY: the layer above lets the memory be written only while nothing else uses it.
unsafe impl Sync for HostBuffer {}

fn layout_of(rows: PinnedRows<'_>) -> Result<Layout> {
    Layout::new(Size::new(rows.row_bytes, rows.rows), PixelType::single(Depth::U8), rows.pitch)
}

impl HostBuffer {
    /// `None` means that there is too little memory.
    pub(crate) fn new(bytes: usize) -> Option<Self> {
        let words = bytemuck::allocation::try_zeroed_slice_box(bytes / 8).ok()?;
        Some(Self { words, pending: Mutex::default() })
    }

    /// The start of the memory, once it holds what was downloaded.
    pub(crate) fn settle(&self, shared: &Shared) -> Result<*mut u8> {
        let start = UnsafeCell::raw_get(self.words.as_ptr()).cast::<u8>();
        let mut pending = self.pending.lock();
        if let Some((readbacks, offset, layout)) = pending.take() {
            // SAFETY: the rows lie in the buffer. Nobody has borrowed it since the download was queued,
            // because that comes through here first, and the lock holds back other threads that try.
            let bytes =
                unsafe { std::slice::from_raw_parts_mut(start.add(offset), layout.span_bytes()) };
            let mut target = HostViewMut::from_bytes(bytes, layout)?;
            readbacks
                .into_iter()
                .try_for_each(|readback| shared.finish_readback(readback, &mut target))
                .map_err(shared.context.give_up("download"))?;
        }
        // After a failed download, the old pixels must not pass for its result.
        shared.context.check("download").map(|()| start)
    }
}

impl Shared {
    pub(crate) fn start_upload(&self, src: PinnedRows<'_>, dst: DeviceRows<'_>) -> Result<()> {
        let (start, layout) = (src.memory.get::<HostBuffer>().settle(self)?, layout_of(src)?);
        // SAFETY: the rows lie in the buffer, which nothing writes during this call.
        let bytes =
            unsafe { std::slice::from_raw_parts(start.add(src.offset), layout.span_bytes()) };
        self.upload(HostView::from_bytes(bytes, layout)?, dst)
    }

    pub(crate) fn start_download(&self, src: DeviceRows<'_>, dst: PinnedRows<'_>) -> Result<()> {
        let (target, layout) = (dst.memory.get::<HostBuffer>(), layout_of(dst)?);
        target.settle(self)?;
        let readbacks = self.readbacks(src, &layout).collect::<Result<_>>()?;
        *target.pending.lock() = Some((readbacks, dst.offset, layout));
        Ok(())
    }
}
