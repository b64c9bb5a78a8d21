use bytemuck::Pod;
use fearless_simd::Level;
use gpumat_core::color::GREY_SHIFT;
use gpumat_core::{Depth, RawMat};

use crate::cache::{CACHE_LINE, prefetch};
use crate::rows::{Rows, RowsMut};
use crate::simd::dispatch;

/// The pixels between two requests for the memory ahead.
const RUN_PIXELS: usize = 512;

trait Channel: Pod + Send + Sync {
    fn grey(weights: [u32; 3], a: Self, b: Self, c: Self) -> Self;
}

impl Channel for u8 {
    /// Split like this, both parts of the sum fit 16 bits, which doubles the lanes of a vector.
    #[inline(always)]
    fn grey([x, y, z]: [u32; 3], a: u8, b: u8, c: u8) -> u8 {
        const LOW_BITS: u32 = GREY_SHIFT - 8;
        const LOW: u32 = (1 << LOW_BITS) - 1;
        let (a, b, c) = (u16::from(a), u16::from(b), u16::from(c));
        let high =
            (x >> LOW_BITS) as u16 * a + (y >> LOW_BITS) as u16 * b + (z >> LOW_BITS) as u16 * c;
        let low = (x & LOW) as u16 * a + (y & LOW) as u16 * b + (z & LOW) as u16 * c;
        ((high + (low >> LOW_BITS) + 128) >> 8) as u8
    }
}

impl Channel for u16 {
    #[inline(always)]
    fn grey([x, y, z]: [u32; 3], a: u16, b: u16, c: u16) -> u16 {
        let sum = x * u32::from(a) + y * u32::from(b) + z * u32::from(c);
        ((sum + (1 << (GREY_SHIFT - 1))) >> GREY_SHIFT) as u16
    }
}

pub(super) fn to_gray(simd: Level, src: &RawMat, weights: [u32; 3], dst: &mut RawMat) {
    match (src.depth(), src.channels()) {
        (Depth::U8, 3) => weigh::<u8, 3>(simd, src, weights, dst),
        (Depth::U8, _) => weigh::<u8, 4>(simd, src, weights, dst),
        (_, 3) => weigh::<u16, 3>(simd, src, weights, dst),
        _ => weigh::<u16, 4>(simd, src, weights, dst),
    }
}

fn weigh<T: Channel, const N: usize>(
    simd: Level,
    src: &RawMat,
    weights: [u32; 3],
    dst: &mut RawMat,
) {
    /// As arguments they are known not to overlap.
    #[inline(always)]
    fn run<T: Channel, const N: usize>(pixels: &[[T; N]], weights: [u32; 3], greys: &mut [T]) {
        for line in bytemuck::cast_slice::<_, u8>(pixels).chunks(CACHE_LINE as usize) {
            prefetch(line, 32 * CACHE_LINE);
        }
        for (grey, pixel) in greys.iter_mut().zip(pixels) {
            *grey = T::grey(weights, pixel[0], pixel[1], pixel[2]);
        }
    }
    let src = Rows::<[T; N]>::of(src);
    RowsMut::<T>::of(dst).par_bands(N, |first, mut band| {
        for y in 0..band.height() {
            let runs =
                src.row(first + y).chunks(RUN_PIXELS).zip(band.row(y).chunks_mut(RUN_PIXELS));
            dispatch!(simd, _simd => for (pixels, greys) in runs {
                run(pixels, weights, greys);
            });
        }
    });
}
