//! Transposes tile by tile, so that each cache line of the source is used up while it is near.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u16x8, u32x4};
use gpumat_core::RawMat;

use super::with_common_size;
use crate::rows::{Rows, RowsMut};

const TILE_SIDE: usize = 64;
const VECTOR_BYTES: usize = 16;

pub(super) fn transpose(simd: Level, src: &RawMat, dst: &mut RawMat) {
    let (bytes, src) = (src.pixel_type().bytes(), Rows::<u8>::of(src));
    RowsMut::of(dst).par_bands(2, |first, mut band| {
        let mut rows: [&[u8]; TILE_SIDE] = [&[]; TILE_SIDE];
        for top in (0..band.height()).step_by(TILE_SIDE) {
            let ys = top..band.height().min(top + TILE_SIDE);
            for left in (0..src.height()).step_by(TILE_SIDE) {
                let rows = &mut rows[..TILE_SIDE.min(src.height() - left)];
                for (x, row) in rows.iter_mut().enumerate() {
                    *row = &src.row(left + x)[first * bytes..];
                }
                let mut tile = Tile { rows, left, ys: ys.clone(), band: &mut band };
                if bytes > 4 || !dispatch!(simd, simd => tile.in_vectors(simd, bytes)) {
                    with_common_size!(bytes => tile.in_pixels(bytes));
                }
            }
        }
    });
}

struct Tile<'a, 'b> {
    /// The source of each column, from the band's first row on.
    rows: &'a [&'a [u8]],
    left: usize,
    ys: Range<usize>,
    band: &'a mut RowsMut<'b, u8>,
}

impl Tile<'_, '_> {
    #[inline(always)]
    fn in_pixels(&mut self, bytes: usize) {
        for y in self.ys.clone() {
            let pixels = self.band.row(y)[self.left * bytes..].chunks_exact_mut(bytes);
            for (pixel, row) in pixels.zip(self.rows) {
                pixel.copy_from_slice(&row[y * bytes..][..bytes]);
            }
        }
    }

    /// Returns whether it could.
    #[inline(always)]
    fn in_vectors<S: Simd>(&mut self, simd: S, bytes: usize) -> bool {
        match bytes {
            1 => self.in_squares::<S, u8x16<S>, 16>(simd),
            2 => self.in_squares::<S, u16x8<S>, 8>(simd),
            4 => self.in_squares::<S, u32x4<S>, 4>(simd),
            _ => false,
        }
    }

    /// Transposes squares of `N` vectors of `N` pixels. The last ones overlap those before.
    #[inline(always)]
    fn in_squares<S: Simd, V, const N: usize>(&mut self, simd: S) -> bool
    where
        V: SimdBase<S, ByteVector = u8x16<S>>,
    {
        if self.rows.len() < N || self.ys.len() < N {
            return false;
        }
        let bytes = VECTOR_BYTES / N;
        for y in self.ys.clone().step_by(N).map(|y| y.min(self.ys.end - N)) {
            for x in (0..self.rows.len()).step_by(N).map(|x| x.min(self.rows.len() - N)) {
                let mut square = [V::from_bytes(u8x16::splat(simd, 0)); N];
                for (vector, row) in square.iter_mut().zip(&self.rows[x..][..N]) {
                    *vector =
                        V::from_bytes(u8x16::from_slice(simd, &row[y * bytes..][..VECTOR_BYTES]));
                }
                for _ in 0..N.ilog2() {
                    let before = square;
                    for i in 0..N / 2 {
                        (square[2 * i], square[2 * i + 1]) =
                            before[i].interleave(before[i + N / 2]);
                    }
                }
                for (i, vector) in square.into_iter().enumerate() {
                    let row = &mut self.band.row(y + i)[(self.left + x) * bytes..];
                    vector.to_bytes().store_slice(&mut row[..VECTOR_BYTES]);
                }
            }
        }
        true
    }
}
