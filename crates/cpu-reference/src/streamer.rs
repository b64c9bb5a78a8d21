//! Writes an output past the caches, which spares fetching each line before it is overwritten.
#![allow(unsafe_code, reason = "these SIMD instructions have no portable form")]

use std::marker::PhantomData;

use crate::cache::prefetch;

const LINE: usize = 64;

#[repr(C, align(64))]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Line([u8; LINE]);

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
            unsafe { stream(&self.lines[first..end], to) };
        }
        tail.copy_from_slice(&self.lines[end].0[..tail.len()]);
    }
}

/// # Safety
/// Nothing may touch `to` before a fence.
#[cfg(target_arch = "x86_64")]
unsafe fn stream(from: &[Line], to: &mut [Line]) {
    use std::arch::x86_64::{__m128i, __m512i, _mm_stream_si128, _mm512_stream_si512};

    #[target_feature(enable = "avx512f")]
    unsafe fn stream_whole_lines(from: &[Line], to: &mut [Line]) {
        for (to, &from) in to.iter_mut().zip(from) {
            // SAFETY: a line is one aligned vector.
            unsafe {
                _mm512_stream_si512(
                    (&raw mut *to).cast(),
                    std::mem::transmute::<Line, __m512i>(from),
                )
            };
        }
    }
    if is_x86_feature_detected!("avx512f") {
        // SAFETY: the processor has the feature.
        return unsafe { stream_whole_lines(from, to) };
    }
    let vectors = bytemuck::cast_slice_mut::<Line, __m128i>(to);
    for (to, &from) in vectors.iter_mut().zip(bytemuck::cast_slice(from)) {
        // SAFETY: `to` is aligned.
        unsafe { _mm_stream_si128(to, from) };
    }
}

#[cfg(not(target_arch = "x86_64"))]
unsafe fn stream(from: &[Line], to: &mut [Line]) {
    to.copy_from_slice(from);
}

impl Drop for Streamer<'_> {
    fn drop(&mut self) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has SSE.
        unsafe {
            std::arch::x86_64::_mm_sfence();
        }
    }
}
