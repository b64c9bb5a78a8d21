//! Hints to the processor's caches, for operations that memory holds back.
#![allow(unsafe_code, reason = "these SIMD instructions have no portable form")]

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{__m128i, _MM_HINT_T0, _mm_prefetch, _mm_sfence, _mm_stream_si128};

/// The bytes that are fetched together.
pub(crate) const CACHE_LINE: isize = 64;

/// Starts to fetch what lies `ahead` bytes after the start of `near`, for an order of accesses that
/// the processor does not foresee. Nothing need be there.
#[inline(always)]
pub(crate) fn prefetch(near: &[u8], ahead: isize) {
    let _address = near.as_ptr().wrapping_offset(ahead);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch never faults.
    unsafe {
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
}

/// Writes an output past the caches, which spares fetching each line before it is overwritten. The
/// bytes are in memory once it is dropped.
pub(crate) struct Streamer<'a> {
    piece: Piece,
    written: std::marker::PhantomData<&'a mut [u8]>,
}

#[repr(C, align(64))]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[cfg(target_arch = "x86_64")]
struct Line([u8; 64]);

/// # Safety
/// Nothing may touch `to` before a fence.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f")]
unsafe fn stream_lines(from: &[u8], to: &mut [Line]) {
    use std::arch::x86_64::{_mm512_loadu_si512, _mm512_stream_si512};
    for (to, from) in to.iter_mut().zip(from.as_chunks::<64>().0) {
        // SAFETY: both are 64 bytes, and `to` is aligned.
        unsafe {
            _mm512_stream_si512((&raw mut *to).cast(), _mm512_loadu_si512(from.as_ptr().cast()))
        };
    }
}

#[repr(align(64))]
struct Piece([u8; Streamer::PIECE_BYTES]);

impl<'a> Streamer<'a> {
    /// Small enough to stay in the first cache.
    pub(crate) const PIECE_BYTES: usize = 2048;

    pub(crate) fn new() -> Self {
        Self { piece: Piece([0; Self::PIECE_BYTES]), written: std::marker::PhantomData }
    }

    /// Lets `fill` make all of `dst`, which is at most [`Self::PIECE_BYTES`].
    #[inline]
    pub(crate) fn write(&mut self, dst: &'a mut [u8], fill: impl FnOnce(&mut [u8])) {
        #[cfg(target_arch = "x86_64")]
        if let Ok(vectors) = bytemuck::try_cast_slice_mut::<u8, __m128i>(dst) {
            let piece = &mut self.piece.0[..size_of_val(vectors)];
            fill(piece);
            match bytemuck::try_cast_slice_mut(vectors) {
                // SAFETY: the processor has the feature, and `dst` stays borrowed until the fence in `drop`.
                Ok(lines) if is_x86_feature_detected!("avx512f") => unsafe {
                    stream_lines(piece, lines)
                },
                _ => {
                    for (to, from) in vectors.iter_mut().zip(bytemuck::cast_slice(piece)) {
                        // SAFETY: `to` is aligned, and stays borrowed until the fence in `drop`.
                        unsafe { _mm_stream_si128(to, *from) };
                    }
                }
            }
            return;
        }
        fill(dst);
    }
}

impl Drop for Streamer<'_> {
    fn drop(&mut self) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has SSE.
        unsafe {
            _mm_sfence();
        }
    }
}
