//! What the unit tests share. The conformance suite holds this processor's best SIMD level to the
//! oracles. These tests hold the other levels, and other numbers of threads, to that one.

use std::fmt::Debug;

use fearless_simd::Level;
use gpumat_core::backend::BackendStream;
use gpumat_core::{Layout, Mat, PixelType, Size};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::CpuBackend;
use crate::device::CpuStream;
use crate::rows::{Rows, RowsMut};

/// Every SIMD level that this processor has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let lesser = [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2)];
    #[cfg(not(target_arch = "x86_64"))]
    let lesser = [None];
    [best, Level::baseline()].into_iter().chain(lesser.into_iter().flatten()).collect()
}

/// Pools of one thread, a few, many, and more than the images have rows.
pub(crate) fn pools() -> [ThreadPool; 4] {
    [1, 3, 16, 50].map(|threads| ThreadPoolBuilder::new().num_threads(threads).build().unwrap())
}

/// What `run` gives at each SIMD level, and then at the best one on each of `pools`.
pub(crate) fn in_every_way<R: Send>(
    pools: &[ThreadPool],
    run: &(dyn Fn(&CpuStream) -> R + Sync),
) -> Vec<(String, R)> {
    let run_at = |level| run(&CpuBackend::open().stream_at(level));
    let by_level = levels().into_iter().map(|level| (format!("{level:?}"), run_at(level)));
    let by_pool = pools.iter().map(|it| (format!("{it:?}"), it.install(|| run_at(Level::new()))));
    by_level.chain(by_pool).collect()
}

/// Holds every SIMD level and number of threads to the first result.
pub(crate) fn assert_always_equal<R: PartialEq + Send>(
    pools: &[ThreadPool],
    case: impl Debug,
    run: &(dyn Fn(&CpuStream) -> R + Sync),
) {
    let results = in_every_way(pools, run);
    for (way, result) in &results {
        assert!(*result == results[0].1, "{way} {case:?}");
    }
}

pub(crate) fn bytes_of(mat: &Mat) -> Vec<u8> {
    let rows = Rows::<u8>::of(mat.raw());
    (0..rows.height()).flat_map(|y| rows.row(y)).copied().collect()
}

/// Repeatable noise.
pub(crate) fn hash(x: usize, y: usize) -> u8 {
    let mixed = (x as u32 * 7919 + y as u32 * 104_729).wrapping_mul(0x9E37_79B9);
    ((mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B) >> 24) as u8
}

/// A packed matrix of noise. Integers take every value.
pub(crate) fn noise(stream: &CpuStream, size: Size, pixel_type: PixelType, seed: usize) -> Mat {
    let layout = Layout::packed(size, pixel_type).unwrap();
    let mut mat = Mat::from_buffer(stream.allocate(&layout).unwrap(), 0, layout).unwrap();
    // No float is NaN, whose bits a conversion may change.
    let kept = if pixel_type.depth().is_float() { 0xbb } else { 0xff };
    RowsMut::<u8>::of(mat.raw_mut()).par_rows(1, |y, row| {
        row.iter_mut().enumerate().for_each(|(x, byte)| *byte = hash(x, y + seed) & kept);
    });
    mat
}
