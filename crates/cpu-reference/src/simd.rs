//! The SIMD levels that code is compiled for, and what vector code shares.

use std::ops::Range;

use bytemuck::Pod;
use fearless_simd::Level;
/// [`dispatch`] with SSE4.2 too, for code that lives on byte shuffles, which SSE2 lacks.
pub(crate) use fearless_simd::dispatch as dispatch_shuffles;
use fearless_simd::prelude::*;

use crate::cache::prefetch_ahead;

/// The bytes of the widest vector of any processor.
pub(crate) const MAX_LANES: usize = 64;

/// Evaluates `$body` with the processor's vector instructions. It leaves out SSE4.2, which would add
/// a quarter to the build for the few processors that stop there.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    ($level:expr, $simd:pat => $body:expr) => {{
        let level: fearless_simd::Level = $level;
        match level.as_avx512() {
            Some(token) => $crate::simd::dispatch!(@with token, $simd => $body),
            None => $crate::simd::dispatch!(@narrow level, $simd => $body),
        }
    }};
    (@narrow $level:expr, $simd:pat => $body:expr) => {{
        let level: fearless_simd::Level = $level;
        if let Some(token) = level.as_avx2() {
            $crate::simd::dispatch!(@with token, $simd => $body)
        } else {
            let token = level.as_sse2().expect("every x86-64 processor has SSE2");
            $crate::simd::dispatch!(@with token, $simd => $body)
        }
    }};
    (@with $token:ident, $simd:pat => $body:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize($token, #[inline(always)] || $body)
    }};
}
#[cfg(target_arch = "x86_64")]
pub(crate) use dispatch;
#[cfg(not(target_arch = "x86_64"))]
pub(crate) use fearless_simd::dispatch;

/// [`dispatch`] without AVX-512, for code that is bound by something other than the width of a vector.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch_narrow {
    ($level:expr, $simd:pat => $body:expr) => { $crate::simd::dispatch!(@narrow $level, $simd => $body) };
}
#[cfg(target_arch = "x86_64")]
pub(crate) use dispatch_narrow;
#[cfg(not(target_arch = "x86_64"))]
pub(crate) use fearless_simd::dispatch as dispatch_narrow;

/// The bytes of a vector at this level.
pub(crate) fn vector_bytes(level: Level) -> usize {
    fn of<S: Simd>(_: S) -> usize {
        S::u8s::LEN
    }
    dispatch!(level, simd => of(simd))
}

/// The level for rows of this many bytes, which may be too short for its own vectors.
pub(crate) fn for_rows_of(_bytes: usize, level: Level) -> Level {
    #[cfg(target_arch = "x86_64")]
    if let Some(narrow) = level.as_sse4_2().filter(|_| _bytes < vector_bytes(level)) {
        return Level::Sse4_2(narrow);
    }
    level
}

/// Sets each of `dst` from its value in `src`, in vectors.
pub(crate) fn map<A: Pod, B: Pod>(
    simd: Level,
    src: &[A],
    dst: &mut [B],
    function: impl Fn(A) -> B + Copy,
) {
    /// As arguments they are known not to overlap.
    #[inline(always)]
    fn each<A: Pod, B>(src: &[A], dst: &mut [B], function: impl Fn(A) -> B) {
        for (to, from) in dst.iter_mut().zip(src) {
            *to = function(*from);
        }
    }
    dispatch!(simd, _simd => each(src, dst, function));
}

/// The vector that starts at `start`.
#[inline(always)]
pub(crate) fn load_at<S: Simd, V: SimdBase<S>>(simd: S, values: &[V::Element], start: usize) -> V {
    V::from_slice(simd, &values[start..start + V::LEN])
}

/// Stores the next vector of an output at the start of `bytes`.
#[inline(always)]
pub(crate) fn put<S: Simd>(vector: S::u8s, bytes: &mut [u8]) {
    let bytes = &mut bytes[..S::u8s::LEN];
    prefetch_ahead(bytes);
    vector.store_slice(bytes);
}

/// Where runs of `length` start that cover a range at least as long. The last overlaps the one before.
#[inline(always)]
pub(crate) fn runs(range: Range<usize>, length: usize) -> impl Iterator<Item = usize> {
    let last = range.end - length;
    range.step_by(length).map(move |start| start.min(last))
}

/// The numbers of a mask's set bits, from the lowest.
#[inline(always)]
pub(crate) fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}
