//! What the unit tests share.

use fearless_simd::Level;
use gpumat_core::backend::BackendStream;
use gpumat_core::{Layout, Mat, PixelType, Size};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::device::CpuStream;
use crate::rows::RowsMut;

/// Every SIMD level that this processor has.
pub(crate) fn levels() -> Vec<Level> {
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

/// Repeatable noise.
pub(crate) fn hash(x: usize, y: usize) -> u8 {
    let mixed = (x as u32 * 7919 + y as u32 * 104_729).wrapping_mul(0x9E37_79B9);
    ((mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B) >> 24) as u8
}

/// A packed matrix of noise.
pub(crate) fn noise(stream: &CpuStream, size: Size, pixel_type: PixelType, seed: usize) -> Mat {
    let layout = Layout::packed(size, pixel_type).unwrap();
    let mut mat =
        Mat::from_buffer(stream.allocate(layout.span_bytes()).unwrap(), 0, layout).unwrap();
    // No float is NaN, whose bits a conversion may change.
    RowsMut::<u8>::of(mat.raw_mut()).par_rows(1, |y, row| {
        row.iter_mut().enumerate().for_each(|(x, byte)| *byte = hash(x, y + seed) & 0xbb);
    });
    mat
}
