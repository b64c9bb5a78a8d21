//! Hints to the processor's caches, for operations that memory holds back.
#![allow(unsafe_code, reason = "this SIMD instruction has no portable form")]

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

/// The bytes that are fetched together.
pub(crate) const CACHE_LINE: isize = 64;
/// How far ahead of its use a stream is fetched.
pub(crate) const AHEAD: isize = 128 * CACHE_LINE;

/// How many steps of this many bytes to fetch ahead.
pub(crate) fn steps_ahead(step_bytes: usize) -> usize {
    (AHEAD as usize).div_ceil(step_bytes.max(1))
}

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

/// [`prefetch`] for as many bytes as `near` has.
#[inline(always)]
pub(crate) fn prefetch_all(near: &[u8], ahead: isize) {
    for line in 0..near.len().div_ceil(CACHE_LINE as usize) {
        prefetch(near, ahead + line as isize * CACHE_LINE);
    }
}

/// For bytes that are taken in order. The processor alone is slow to follow several streams, and stops
/// at the end of each page.
#[inline(always)]
pub(crate) fn prefetch_ahead(bytes: &[u8]) {
    prefetch_all(bytes, AHEAD);
}
