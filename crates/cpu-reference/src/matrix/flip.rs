use fearless_simd::Level;
use fearless_simd::prelude::*;
use gpumat_core::RawMat;
use gpumat_core::matrix::Flip;

use super::copy_row;
use crate::cache::{prefetch, prefetch_ahead};
use crate::pixel_copy::with_pixel_copy;
use crate::rows::{Rows, RowsMut};
use crate::simd::{MAX_LANES, dispatch_shuffles, for_rows_of, load_at, vector_bytes};

pub(super) fn flip(simd: Level, src: &RawMat, flip: Flip, dst: &mut RawMat) {
    let (pixel_bytes, src) = (src.pixel_type().bytes(), Rows::<u8>::of(src));
    let source = |y| src.row(if flip.mirrors_rows() { src.height() - 1 - y } else { y });
    if !flip.mirrors_columns() {
        return RowsMut::of(dst).par_rows(1, |y, row| copy_row(source(y), row));
    }
    let to_next_row = if flip.mirrors_rows() { -src.pitch() } else { src.pitch() };
    let mirror = Mirror::new(for_rows_of(src.width() * pixel_bytes, simd), pixel_bytes);
    RowsMut::of(dst).par_rows(1, |y, row| mirror.row(source(y), to_next_row, row));
}

/// Reverses as many whole pixels at a time as a vector holds.
pub(super) struct Mirror {
    simd: Level,
    pixel_bytes: usize,
    /// The bytes of those pixels.
    step: usize,
    /// Takes them from the end of a vector to its start.
    order: [u8; MAX_LANES],
}

impl Mirror {
    pub(super) fn new(simd: Level, pixel_bytes: usize) -> Self {
        let lanes = vector_bytes(simd);
        let step = lanes - lanes % pixel_bytes;
        let mut order = [0; MAX_LANES];
        for pixel in (0..step).step_by(pixel_bytes) {
            for byte in 0..pixel_bytes {
                order[pixel + byte] = (lanes - pixel_bytes - pixel + byte) as u8;
            }
        }
        Self { simd, pixel_bytes, step, order }
    }

    pub(super) fn row(&self, src: &[u8], to_next_row: isize, dst: &mut [u8]) {
        let done = dispatch_shuffles!(self.simd, simd => self.vectors(simd, src, to_next_row, dst));
        with_pixel_copy!(self.pixel_bytes, copy => {
        let pairs = dst[done..].chunks_exact_mut(self.pixel_bytes).zip(src[..src.len() - done].rchunks_exact(self.pixel_bytes));
        pairs.for_each(|(to, from)| copy(from, to));
        });
    }

    /// Returns the bytes that it has done.
    #[inline(always)]
    fn vectors<S: Simd>(&self, simd: S, src: &[u8], to_next_row: isize, dst: &mut [u8]) -> usize {
        let (lanes, order): (_, S::u8s) = (S::u8s::LEN, load_at(simd, &self.order, 0));
        let Some(last) = src.len().checked_sub(lanes).filter(|_| self.step > 0) else { return 0 };
        // What a vector writes after its whole pixels is overwritten by the next ones.
        let mut done = 0;
        while done <= last {
            // Reading backwards is slow, so the next row is fetched forwards meanwhile.
            prefetch(src, to_next_row + done as isize);
            prefetch_ahead(&dst[done..][..lanes]);
            let pixels: S::u8s = load_at(simd, src, last - done);
            pixels.swizzle_dyn(order).store_slice(&mut dst[done..][..lanes]);
            done += self.step;
        }
        done
    }
}
