use fearless_simd::Level;
use gpumat_core::RawMat;
use gpumat_core::color::GREY_SHIFT;

use crate::cache::prefetch_ahead;
use crate::rows::{Rows, RowsMut};
use crate::simd::dispatch;

/// The pixels between two requests for the memory ahead.
const RUN_PIXELS: usize = 256;

/// For pixels of `N` u16. Those of u8 are converted like any other format.
pub(super) fn weigh<const N: usize>(
    simd: Level,
    src: &RawMat,
    weights: [u32; 3],
    dst: &mut RawMat,
) {
    /// As arguments they are known not to overlap.
    #[inline(always)]
    fn run<const N: usize>(pixels: &[[u16; N]], [x, y, z]: [u32; 3], greys: &mut [u16]) {
        prefetch_ahead(bytemuck::cast_slice(pixels));
        for (grey, pixel) in greys.iter_mut().zip(pixels) {
            let sum = x * u32::from(pixel[0]) + y * u32::from(pixel[1]) + z * u32::from(pixel[2]);
            *grey = ((sum + (1 << (GREY_SHIFT - 1))) >> GREY_SHIFT) as u16;
        }
    }
    let src = Rows::<[u16; N]>::of(src);
    RowsMut::<u16>::of(dst).par_rows(N, |y, row| {
        let runs = src.row(y).chunks(RUN_PIXELS).zip(row.chunks_mut(RUN_PIXELS));
        dispatch!(simd, _simd => for (pixels, greys) in runs {
            run(pixels, weights, greys);
        });
    });
}
