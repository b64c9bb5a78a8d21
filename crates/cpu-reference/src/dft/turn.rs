//! Turns a strip of columns into lines and back, by squares in registers.

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::{Level, u8x32, u64x4};

use super::{CACHE_LINE_POINTS, Point};
use crate::cache::prefetch;
use crate::rows::{Rows, RowsMut};
use crate::simd::dispatch_narrow;

const SIDE: usize = 4;
/// The processor does not foresee the steps from row to row.
const ROWS_AHEAD: usize = 16;

#[inline(always)]
fn turned<'a, S: Simd>(simd: S, line: impl Fn(usize) -> &'a [Point]) -> [u8x32<S>; SIDE] {
    let load = |i| u64x4::from_bytes(u8x32::from_slice(simd, cast_slice(&line(i)[..SIDE])));
    let ((a, b), (c, d)) = (load(0).interleave(load(2)), load(1).interleave(load(3)));
    let ((a, b), (c, d)) = (a.interleave(c), b.interleave(d));
    [a.to_bytes(), b.to_bytes(), c.to_bytes(), d.to_bytes()]
}

#[inline(always)]
fn prefetch_rows(rows: Rows<'_, Point>, top: usize, left: usize, width: usize) {
    for y in top + ROWS_AHEAD..rows.height().min(top + ROWS_AHEAD + SIDE) {
        let row = &rows.row(y)[left..][..width];
        row.chunks(CACHE_LINE_POINTS).for_each(|part| prefetch(cast_slice(part), 0));
        prefetch(cast_slice(&row[width - 1..]), 0);
    }
}

/// Fills the first `height` points of each line. The lines are a multiple of 4 points apart, and the
/// points up to the next such multiple are spoilt.
pub(super) fn gather(
    simd: Level,
    src: Rows<'_, Point>,
    left: usize,
    height: usize,
    lines: &mut [Point],
    stride: usize,
) {
    let width = lines.len() / stride;
    let squares = width - width % SIDE;
    dispatch_narrow!(simd, simd => for top in (0..height).step_by(SIDE) {
        prefetch_rows(src, top, left, width);
        let row = |i: usize| &src.row((top + i).min(height - 1))[left..][..width];
        let rows = [row(0), row(1), row(2), row(3)];
        for x in (0..squares).step_by(SIDE) {
            for (i, column) in turned(simd, #[inline(always)] |i| &rows[i][x..]).into_iter().enumerate() {
                column.store_slice(cast_slice_mut(&mut lines[(x + i) * stride + top..][..SIDE]));
            }
        }
        for x in squares..width {
            lines[x * stride + top..][..SIDE].copy_from_slice(&rows.map(|row| row[x]));
        }
    });
}

/// Writes the start of each line to a column.
pub(super) fn scatter(simd: Level, lines: &[Point], stride: usize, dst: &mut RowsMut<'_, Point>) {
    let (width, height) = (dst.width(), dst.height());
    let [right, bottom] = [width, height].map(|side| side - side % SIDE);
    dispatch_narrow!(simd, simd => for top in (0..bottom).step_by(SIDE) {
        prefetch_rows(dst.as_rows(), top, 0, width);
        for x in (0..right).step_by(SIDE) {
            let square = turned(simd, #[inline(always)] |i| &lines[(x + i) * stride + top..]);
            for (part, row) in square.into_iter().zip(dst.rows::<SIDE>(top)) {
                part.store_slice(cast_slice_mut(&mut row[x..][..SIDE]));
            }
        }
    });
    for y in if right < width { 0 } else { bottom }..height {
        let rest = dst.row(y).iter_mut().enumerate().skip(if y < bottom { right } else { 0 });
        rest.for_each(|(x, to)| *to = lines[x * stride + y]);
    }
}
