//! What the unit tests share.

use fearless_simd::Level;

/// Every SIMD level that this processor has.
pub(crate) fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let lesser = [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2)];
    #[cfg(not(target_arch = "x86_64"))]
    let lesser = [None];
    [best, Level::baseline()].into_iter().chain(lesser.into_iter().flatten()).collect()
}

/// Repeatable noise.
pub(crate) fn hash(x: usize, y: usize) -> u8 {
    let mixed = (x as u32 * 7919 + y as u32 * 104_729).wrapping_mul(0x9E37_79B9);
    ((mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B) >> 24) as u8
}
