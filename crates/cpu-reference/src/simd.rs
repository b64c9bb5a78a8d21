//! The SIMD levels that code is compiled for.

use fearless_simd::Level;
/// [`dispatch`] with SSE4.2 too, for code that lives on byte shuffles, which SSE2 lacks.
pub(crate) use fearless_simd::dispatch as dispatch_shuffles;
use fearless_simd::prelude::*;

/// The bytes of the widest vector of any processor.
pub(crate) const MAX_LANES: usize = 64;

/// Evaluates `$body` with the processor's vector instructions. It leaves out SSE4.2, which would add
/// a quarter to the build for the few processors that stop there.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    ($level:expr, $simd:pat => $body:expr) => {{
        let level: fearless_simd::Level = $level;
        if let Some(token) = level.as_avx512() {
            $crate::simd::dispatch!(@with token, $simd => $body)
        } else if let Some(token) = level.as_avx2() {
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

/// The bytes of a vector at this level.
pub(crate) fn vector_bytes(level: Level) -> usize {
    fn of<S: Simd>(_: S) -> usize {
        S::u8s::LEN
    }
    dispatch!(level, simd => of(simd))
}
