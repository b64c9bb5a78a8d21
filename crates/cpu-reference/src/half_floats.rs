//! Conversions between runs of f16 and f32. The `half` crate's make a call for every eight values.
#![allow(unsafe_code, reason = "these SIMD instructions have no portable form")]

use fearless_simd::Level;
use gpumat_core::f16;
use half::slice::HalfFloatSliceExt;

pub(crate) fn widen(simd: Level, src: &[f16], dst: &mut [f32]) {
    let done = whole_vectors(simd, src.len());
    #[cfg(target_arch = "x86_64")]
    if done > 0 {
        // SAFETY: that level has F16C.
        unsafe { f16c::widen(src, dst) };
    }
    src[done..].convert_to_f32_slice(&mut dst[done..]);
}

pub(crate) fn narrow(simd: Level, src: &[f32], dst: &mut [f16]) {
    let done = whole_vectors(simd, src.len());
    #[cfg(target_arch = "x86_64")]
    if done > 0 {
        // SAFETY: that level has F16C.
        unsafe { f16c::narrow(src, dst) };
    }
    dst[done..].convert_from_f32_slice(&src[done..]);
}

/// The values that F16C takes, if there is such a thing.
fn whole_vectors(_simd: Level, _count: usize) -> usize {
    #[cfg(target_arch = "x86_64")]
    if _simd.as_avx2().is_some() {
        return _count - _count % 8;
    }
    0
}

#[cfg(target_arch = "x86_64")]
mod f16c {
    use std::arch::x86_64::{_MM_FROUND_TO_NEAREST_INT, _mm256_cvtph_ps, _mm256_cvtps_ph};

    use bytemuck::cast;
    use gpumat_core::f16;

    #[target_feature(enable = "f16c")]
    pub fn widen(src: &[f16], dst: &mut [f32]) {
        for (to, &from) in dst.as_chunks_mut::<8>().0.iter_mut().zip(src.as_chunks::<8>().0) {
            *to = cast(_mm256_cvtph_ps(cast(from)));
        }
    }

    #[target_feature(enable = "f16c")]
    pub fn narrow(src: &[f32], dst: &mut [f16]) {
        for (to, &from) in dst.as_chunks_mut::<8>().0.iter_mut().zip(src.as_chunks::<8>().0) {
            *to = cast(_mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(cast(from)));
        }
    }
}
