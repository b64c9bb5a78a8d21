use fearless_simd::Level;
use fearless_simd::prelude::*;
use gpumat_core::RawMat;
use gpumat_core::matrix::Flip;

use super::{copy_row, with_common_size};
use crate::cache::prefetch;
use crate::rows::{Rows, RowsMut};
use crate::simd::dispatch_shuffles;

pub(super) fn flip(simd: Level, src: &RawMat, flip: Flip, dst: &mut RawMat) {
    let (pixel_bytes, src) = (src.pixel_type().bytes(), Rows::<u8>::of(src));
    let source = |y| src.row(if flip.mirrors_rows() { src.height() - 1 - y } else { y });
    if !flip.mirrors_columns() {
        return RowsMut::of(dst).par_rows(1, |y, row| copy_row(source(y), row));
    }
    let to_next_row = if flip.mirrors_rows() { -src.pitch() } else { src.pitch() };
    RowsMut::of(dst).par_bands(1, |first, mut band| {
        dispatch_shuffles!(simd, simd => {
            let mirror = Mirror::new(simd, pixel_bytes);
            for y in 0..band.height() {
                mirror.row(source(first + y), to_next_row, band.row(y));
            }
        });
    });
}

/// Reverses as many whole pixels at a time as a vector holds.
struct Mirror<S: Simd> {
    simd: S,
    pixel_bytes: usize,
    /// The bytes of those pixels.
    step: usize,
    /// Takes them from the end of a vector to its start.
    order: S::u8s,
}

impl<S: Simd> Mirror<S> {
    #[inline(always)]
    fn new(simd: S, pixel_bytes: usize) -> Self {
        let step = S::u8s::LEN - S::u8s::LEN % pixel_bytes;
        let mut order = S::u8s::splat(simd, 0);
        for pixel in (0..step).step_by(pixel_bytes) {
            for byte in 0..pixel_bytes {
                order[pixel + byte] = (S::u8s::LEN - pixel_bytes - pixel + byte) as u8;
            }
        }
        Self { simd, pixel_bytes, step, order }
    }

    #[inline(always)]
    fn row(&self, mut src: &[u8], to_next_row: isize, mut dst: &mut [u8]) {
        let (lanes, row_bytes) = (S::u8s::LEN, src.len());
        // What a vector writes after its whole pixels is overwritten by the next ones.
        while self.step > 0 && src.len() >= lanes {
            // Reading backwards is slow, so the next row is fetched forwards meanwhile.
            prefetch(src, to_next_row + (row_bytes - src.len()) as isize);
            let pixels = S::u8s::from_slice(self.simd, &src[src.len() - lanes..]);
            pixels.swizzle_dyn(self.order).store_slice(&mut dst[..lanes]);
            (src, dst) = (&src[..src.len() - self.step], &mut dst[self.step..]);
        }
        mirror_pixels(src, self.pixel_bytes, dst);
    }
}

#[inline(never)]
fn mirror_pixels(src: &[u8], bytes: usize, dst: &mut [u8]) {
    with_common_size!(bytes => {
        let pairs = dst.chunks_exact_mut(bytes).zip(src.rchunks_exact(bytes));
        pairs.for_each(|(to, from)| to.copy_from_slice(from));
    });
}
