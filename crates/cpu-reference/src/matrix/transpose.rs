//! Transposes small squares in registers. They follow a few rows of the output, so that writing is
//! sequential, and each cache line of the source is met again while it is still near.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, u8x16, u16x8, u32x8, u32x16, u64x4};
use gpumat_core::RawMat;

use crate::cache::{CACHE_LINE, prefetch};
use crate::pixel_copy::with_pixel_copy;
use crate::rows::{Rows, RowsMut};
use crate::simd::{MAX_LANES, dispatch, dispatch_shuffles, runs};
use crate::threads::Grain;

/// A cache line from each of this many rows of the source stays in the cache.
const TILE_LINES: usize = 512;
/// The side of the largest square.
const MAX_SIDE: usize = 16;

pub(super) fn transpose(simd: Level, src: &RawMat, dst: &mut RawMat) {
    let (bytes, src) = (src.pixel_type().bytes(), Rows::<u8>::of(src));
    let dst = RowsMut::of(dst);
    // Thin bands of a wide output would each use only part of the source's cache lines.
    if dst.width() > 4 * dst.height() {
        dst.par_strips_of(Grain::Preferred(TILE_LINES / 2), 2, &|left, strip| {
            transpose_part(simd, bytes, src.band(left..left + strip.width()), 0, strip);
        });
    } else {
        dst.par_bands_of(Grain::Required(MAX_SIDE), 2, |first, band| {
            transpose_part(simd, bytes, src, first, band)
        });
    }
}

/// The first row of `band` is column `first` of `src`.
fn transpose_part(
    simd: Level,
    bytes: usize,
    src: Rows<'_, u8>,
    first: usize,
    mut band: RowsMut<'_, u8>,
) {
    let lines = if bytes > 8 { TILE_LINES / 8 } else { TILE_LINES };
    for left in (0..src.height()).step_by(lines) {
        let columns = left..src.height().min(left + lines);
        let has_squares = columns.len().min(band.height()) >= MAX_SIDE;
        let tile = Tile { src, first, columns, band: &mut band };
        match bytes {
            1 if has_squares => {
                dispatch!(simd, it => tile.squares::<_, u8x16<_>, 16, false>(it, 1))
            }
            2 if has_squares => {
                dispatch!(simd, it => tile.squares::<_, u16x8<_>, 8, false>(it, 2))
            }
            3 if has_squares => {
                dispatch_shuffles!(simd, it => tile.squares::<_, u32x8<_>, 8, true>(it, 3))
            }
            4 if has_squares => dispatch!(simd, it => tile.squares_of_words(it)),
            5..8 if has_squares => {
                dispatch!(simd, it => tile.squares::<_, u64x4<_>, 4, true>(it, bytes))
            }
            8 if has_squares => {
                dispatch!(simd, it => tile.squares::<_, u64x4<_>, 4, false>(it, 8))
            }
            _ => tile.pixels(bytes, 0),
        }
    }
}

/// Of a square of vectors with `N` lanes.
#[inline(always)]
pub(super) fn transposed<S: Simd, V: SimdBase<S>, const N: usize>(mut square: [V; N]) -> [V; N] {
    for _ in 0..N.ilog2() {
        let before = square;
        for i in 0..N / 2 {
            (square[2 * i], square[2 * i + 1]) = before[i].interleave(before[i + N / 2]);
        }
    }
    square
}

/// Some columns of a band of the output, whose first row is column `first` of `src`.
struct Tile<'a, 'b> {
    src: Rows<'a, u8>,
    first: usize,
    columns: Range<usize>,
    band: &'a mut RowsMut<'b, u8>,
}

impl Tile<'_, '_> {
    /// Copies the rows from `top` on, pixel by pixel.
    fn pixels(self, bytes: usize, top: usize) {
        let Self { src, first, columns, band } = self;
        with_pixel_copy!(bytes, copy => for y in top..band.height() {
            let pixels = band.row(y)[columns.start * bytes..].chunks_exact_mut(bytes);
            for (pixel, x) in pixels.zip(columns.clone()) {
                let from = &src.row(x)[(first + y) * bytes..][..bytes];
                prefetch(from, CACHE_LINE);
                copy(from, pixel);
            }
        });
    }

    /// Only the widest vectors have the registers for whole cache lines.
    #[inline(always)]
    fn squares_of_words<S: Simd>(self, simd: S) {
        if const { S::u8s::LEN == MAX_LANES } {
            self.squares::<S, u32x16<S>, 16, false>(simd, 4);
        } else {
            self.squares::<S, u32x8<S>, 8, false>(simd, 4);
        }
    }

    /// `V` has `N` lanes, each for a pixel of `bytes`. `PADDED` pixels leave part of a vector
    /// over, which the next square overwrites; so the last few rows and columns go pixel by pixel.
    #[inline(always)]
    fn squares<S: Simd, V: SimdBase<S>, const N: usize, const PADDED: bool>(
        self,
        simd: S,
        bytes: usize,
    ) {
        let Self { src, first, columns, band } = self;
        let (length, lane) = (V::ByteVector::LEN, V::ByteVector::LEN / N);
        let excess = (length - N * bytes).div_ceil(bytes);
        let spread = V::ByteVector::from_fn(simd, |i| (i / lane * bytes + i % lane) as u8);
        let pack =
            V::ByteVector::from_fn(simd, |i| ((i / bytes * lane + i % bytes) % length) as u8);
        let (bottom, right) = (band.height() - excess, columns.end - excess);
        for y in runs(0..bottom, N) {
            for x in runs(columns.start..right, N) {
                let mut square = [V::from_bytes(spread); N];
                for (vector, line) in square.iter_mut().zip(src.rows::<N>(x)) {
                    let pixels = &line[(first + y) * bytes..][..length];
                    prefetch(pixels, CACHE_LINE + length as isize);
                    let pixels = V::ByteVector::from_slice(simd, pixels);
                    *vector =
                        V::from_bytes(if PADDED { pixels.swizzle_dyn(spread) } else { pixels });
                }
                for (vector, row) in transposed(square).iter().zip(band.rows::<N>(y)) {
                    let (pixels, to) = (vector.to_bytes(), &mut row[x * bytes..][..length]);
                    prefetch(to, 2 * CACHE_LINE);
                    if PADDED { pixels.swizzle_dyn(pack) } else { pixels }.store_slice(to);
                }
            }
        }
        if PADDED {
            Tile { src, first, columns: right..columns.end, band }.pixels(bytes, 0);
            Tile { src, first, columns, band }.pixels(bytes, bottom);
        }
    }
}
