use bytemuck::Pod;
use fearless_simd::{Level, dispatch};
use gpumat_core::color::GREY_SHIFT;
use gpumat_core::{Depth, RawMat};

use crate::cache::{CACHE_LINE, prefetch};
use crate::rows::{Rows, RowsMut};

const BLOCK_PIXELS: usize = 64;
/// Split here, both parts of a byte's weighted sum fit 16 bits, which doubles the lanes of a vector.
const LOW_BITS: u32 = GREY_SHIFT - 8;

pub(super) fn to_grey(simd: Level, src: &RawMat, weights: [u32; 3], dst: &mut RawMat) {
    let high = weights.map(|weight| (weight >> LOW_BITS) as u16);
    let low = weights.map(|weight| (weight % (1 << LOW_BITS)) as u16);
    let of_bytes = move |[a, b, c]: [u8; 3]| {
        let (a, b, c) = (u16::from(a), u16::from(b), u16::from(c));
        let upper = high[0] * a + high[1] * b + high[2] * c;
        let lower = low[0] * a + low[1] * b + low[2] * c;
        ((upper + (lower >> LOW_BITS) + 128) >> 8) as u8
    };
    let of_words = move |[a, b, c]: [u16; 3]| {
        let sum = weights[0] * u32::from(a) + weights[1] * u32::from(b) + weights[2] * u32::from(c);
        ((sum + (1 << (GREY_SHIFT - 1))) >> GREY_SHIFT) as u16
    };
    match (src.depth(), src.channels()) {
        (Depth::U8, 3) => map_pixels::<u8, 3>(simd, src, dst, of_bytes),
        (Depth::U8, _) => map_pixels::<u8, 4>(simd, src, dst, of_bytes),
        (_, 3) => map_pixels::<u16, 3>(simd, src, dst, of_words),
        _ => map_pixels::<u16, 4>(simd, src, dst, of_words),
    }
}

fn map_pixels<T: Pod + Send + Sync, const N: usize>(
    simd: Level,
    src: &RawMat,
    dst: &mut RawMat,
    grey_of: impl Fn([T; 3]) -> T + Copy + Sync,
) {
    /// As arguments they are known not to overlap.
    #[inline(always)]
    fn each<T: Copy, const N: usize>(
        pixels: &[[T; N]],
        greys: &mut [T],
        grey_of: impl Fn([T; 3]) -> T,
    ) {
        for (grey, pixel) in greys.iter_mut().zip(pixels) {
            *grey = grey_of([pixel[0], pixel[1], pixel[2]]);
        }
    }
    let src = Rows::<[T; N]>::of(src);
    RowsMut::<T>::of(dst).par_bands(N, |first, mut band| {
        dispatch!(simd, _simd => for y in 0..band.height() {
            let (blocks, rest) = src.row(first + y).as_chunks::<BLOCK_PIXELS>();
            let (grey_blocks, grey_rest) = band.row(y).as_chunks_mut::<BLOCK_PIXELS>();
            for (block, greys) in blocks.iter().zip(grey_blocks) {
                let lines = bytemuck::cast_slice::<_, u8>(block).chunks(CACHE_LINE as usize);
                lines.for_each(|line| prefetch(line, 32 * CACHE_LINE));
                each(block, greys, grey_of);
            }
            each(rest, grey_rest, grey_of);
        });
    });
}
