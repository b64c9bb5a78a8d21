//! Writes an output past the caches, which spares fetching each line before it is overwritten.
#![allow(unsafe_code, reason = "these SIMD instructions have no portable form")]

use std::marker::PhantomData;

use gpumat_core::uncached::{LINE, Line, fence, stream};

use crate::cache::prefetch;

/// The bytes are in memory once it is dropped.
pub(crate) struct Streamer<'a> {
    /// A piece lies as far into its first line as it will in the output.
    lines: [Line; Streamer::PIECE_BYTES / LINE + 1],
    written: PhantomData<&'a mut [u8]>,
}

impl<'a> Streamer<'a> {
    /// Small enough to stay in the first cache.
    pub(crate) const PIECE_BYTES: usize = 2048;

    pub(crate) fn new() -> Self {
        Self { lines: bytemuck::Zeroable::zeroed(), written: PhantomData }
    }

    /// Lets `fill` make a row in pieces of `step` bytes, which are whole lines and at most
    /// [`Self::PIECE_BYTES`]. The row has at least one line. Its ends are written as usual, since a part of a line would be slow.
    pub(crate) fn write(
        &mut self,
        row: &'a mut [u8],
        step: usize,
        mut fill: impl FnMut(&mut [u8]),
    ) {
        let (offset, mut unmade) = (row.as_ptr().addr() % LINE, row.len());
        let (head, mut lines, tail) = bytemuck::pod_align_to_mut::<u8, Line>(row);
        let (mut head, mut end) = (Some(head).filter(|head| !head.is_empty()), 0);
        prefetch(tail, 0);
        while unmade > 0 {
            // The piece before has left the start of this one's first line.
            self.lines[0] = self.lines[end];
            let length = step.min(unmade);
            fill(&mut bytemuck::cast_slice_mut(&mut self.lines)[offset..][..length]);
            (end, unmade) = ((offset + length) / LINE, unmade - length);
            let first = head.take().map_or(0, |head| {
                head.copy_from_slice(&self.lines[0].0[offset..]);
                1
            });
            let to = lines.split_off_mut(..end - first).unwrap_or_default();
            // SAFETY: the row stays borrowed until the fence in `drop`.
            unsafe { stream(bytemuck::cast_slice(&self.lines[first..end]), to) };
        }
        tail.copy_from_slice(&self.lines[end].0[..tail.len()]);
    }
}

impl Drop for Streamer<'_> {
    fn drop(&mut self) {
        fence();
    }
}
