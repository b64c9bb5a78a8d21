use fearless_simd::Level;
use fearless_simd::prelude::*;
use gpumat_core::RawMat;
use gpumat_core::matrix::Flip;

use super::copy_row;
use crate::cache::{prefetch, prefetch_ahead};
use crate::pixel_copy::with_pixel_copy;
use crate::rows::{Rows, RowsMut};
use crate::simd::{MAX_LANES, dispatch_shuffles, for_rows_of, load_at, put, vector_bytes};

pub(super) fn flip(simd: Level, src: &RawMat, flip: Flip, dst: &mut RawMat) {
    let (pixel_bytes, src) = (src.pixel_type().bytes(), Rows::<u8>::of(src));
    let mirrors_rows = flip.mirrors_rows();
    let source = |y| src.row(if mirrors_rows { src.height() - 1 - y } else { y });
    if !flip.mirrors_columns() {
        return RowsMut::of(dst).par_rows(1, |y, row| copy_row(source(y), row));
    }
    let to_next_row = if mirrors_rows { -src.pitch() } else { src.pitch() };
    let mirror = Mirror::new(for_rows_of(src.width() * pixel_bytes, simd), pixel_bytes);
    RowsMut::of(dst).par_bands(1, |top, mut band| {
        dispatch_shuffles!(mirror.simd, simd => for y in 0..band.height() {
            mirror.row(simd, source(top + y), to_next_row, band.row(y));
        });
    });
}

/// Reverses as many whole pixels at a time as a vector holds.
pub(super) struct Mirror {
    pub(super) simd: Level,
    pixel_bytes: usize,
    /// The bytes of those pixels.
    step: usize,
    /// Takes them from the end of a vector to its start.
    order: [u8; MAX_LANES],
    /// The last vector of a row may start within a pixel. So it comes from two: the source's first, and
    /// the one that ends with that pixel, which starts here.
    second_start: usize,
    last_order: [u8; MAX_LANES],
}

impl Mirror {
    pub(super) fn new(simd: Level, pixel_bytes: usize) -> Self {
        let lanes = vector_bytes(simd);
        let (step, reach) = (lanes - lanes % pixel_bytes, lanes.next_multiple_of(pixel_bytes));
        let ([mut order, mut last_order], second_start) = ([[0; MAX_LANES]; 2], reach - lanes);
        let (mut pixel, mut byte) = (0, 0);
        // The outputs are taken from the last backwards.
        for index in (0..lanes).take_while(|_| step > 0) {
            let from = pixel + pixel_bytes - 1 - byte;
            if index < step {
                order[step - 1 - index] = (lanes - step + from) as u8;
            }
            last_order[lanes - 1 - index] =
                (if from < lanes { from } else { lanes + from - second_start }) as u8;
            (pixel, byte) =
                if byte + 1 == pixel_bytes { (pixel + pixel_bytes, 0) } else { (pixel, byte + 1) };
        }
        Self { simd, pixel_bytes, step, order, second_start, last_order }
    }

    /// `simd` is its own level.
    #[inline(always)]
    pub(super) fn row<S: Simd>(&self, simd: S, src: &[u8], to_next_row: isize, dst: &mut [u8]) {
        let (lanes, order): (_, S::u8s) = (S::u8s::LEN, load_at(simd, &self.order, 0));
        let Some(last) = src.len().checked_sub(lanes).filter(|_| self.step > 0) else {
            return self.pixels(src, dst);
        };
        // What a vector writes after its whole pixels is overwritten by the next ones.
        let mut done = 0;
        while done < last {
            // Reading backwards is slow, so the next row is fetched forwards meanwhile.
            prefetch(src, to_next_row + done as isize);
            prefetch_ahead(&dst[done..][..lanes]);
            let pixels: S::u8s = load_at(simd, src, last - done);
            pixels.swizzle_dyn(order).store_slice(&mut dst[done..][..lanes]);
            done += self.step;
        }
        prefetch(src, to_next_row + last as isize);
        let [first, second, order]: [S::u8s; 3] = [
            load_at(simd, src, 0),
            load_at(simd, src, self.second_start),
            load_at(simd, &self.last_order, 0),
        ];
        put::<S>(first.concat_swizzle_dyn(second, order), &mut dst[last..]);
    }

    fn pixels(&self, src: &[u8], dst: &mut [u8]) {
        let pairs = dst.chunks_exact_mut(self.pixel_bytes).zip(src.rchunks_exact(self.pixel_bytes));
        with_pixel_copy!(self.pixel_bytes, copy => pairs.for_each(|(to, from)| copy(from, to)));
    }
}
