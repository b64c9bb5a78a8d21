//! Stores that go past the processor's caches, where it has them.
#![allow(unsafe_code, reason = "these SIMD instructions have no portable form")]

/// The bytes of a cache line.
pub const LINE: usize = 64;

/// A whole, aligned cache line.
#[repr(C, align(64))]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Line(pub [u8; LINE]);

/// Fills each row from the start of its source.
pub fn copy_rows<'a>(rows: impl Iterator<Item = (&'a mut [u8], &'a [u8])>) {
    for (to, from) in rows {
        let (head, lines, tail) = bytemuck::pod_align_to_mut::<u8, Line>(to);
        let (from_head, from) = from.split_at(head.len());
        let (from_lines, from_tail) = from.split_at(size_of_val(lines));
        head.copy_from_slice(from_head);
        // SAFETY: every row stays borrowed until the fence.
        unsafe { stream(from_lines.as_chunks().0, lines) };
        tail.copy_from_slice(&from_tail[..tail.len()]);
    }
    fence();
}

/// Copies lines.
///
/// # Safety
/// Nothing may touch `to` before this thread's next [`fence`].
#[cfg(target_arch = "x86_64")]
#[inline]
pub unsafe fn stream(from: &[[u8; LINE]], to: &mut [Line]) {
    use std::arch::x86_64::{__m128i, __m512i, _mm_stream_si128, _mm512_stream_si512};

    #[target_feature(enable = "avx512f")]
    unsafe fn stream_whole_lines(from: &[[u8; LINE]], to: &mut [Line]) {
        for (to, &from) in to.iter_mut().zip(from) {
            // SAFETY: a line is one aligned vector.
            unsafe {
                _mm512_stream_si512(
                    (&raw mut *to).cast(),
                    std::mem::transmute::<[u8; LINE], __m512i>(from),
                )
            };
        }
    }
    if is_x86_feature_detected!("avx512f") {
        // SAFETY: the processor has the feature.
        return unsafe { stream_whole_lines(from, to) };
    }
    let vectors = bytemuck::cast_slice_mut::<Line, __m128i>(to);
    for (to, &from) in vectors.iter_mut().zip(from.as_flattened().as_chunks::<16>().0) {
        // SAFETY: `to` is aligned.
        unsafe { _mm_stream_si128(to, bytemuck::cast(from)) };
    }
}

/// Copies lines.
///
/// # Safety
/// Nothing may touch `to` before this thread's next [`fence`].
#[cfg(not(target_arch = "x86_64"))]
pub unsafe fn stream(from: &[[u8; LINE]], to: &mut [Line]) {
    bytemuck::cast_slice_mut(to).copy_from_slice(from);
}

/// Waits until what this thread has streamed is in memory.
#[inline]
pub fn fence() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE.
    unsafe {
        std::arch::x86_64::_mm_sfence();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_of_any_length_and_address_are_copied_whole() {
        let from: Vec<_> = (0..=255).collect();
        for (start, length) in (0..LINE).flat_map(|start| (0..200).map(move |it| (start, it))) {
            let (mut to, mut expected) = ([7; 300], [7; 300]);
            expected[start..][..length].copy_from_slice(&from[3..][..length]);
            copy_rows([(&mut to[start..][..length], &from[3..])].into_iter());
            assert_eq!(to, expected, "{length} bytes from {start}");
        }
    }
}
