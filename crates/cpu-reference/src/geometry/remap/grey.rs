//! Samples one channel of u8 linearly, on the widest vectors. The taps of a group of points mostly lie
//! in a small window of the source, from which one shuffle takes them all.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x16, i16x32, i32x16, u8x32, u8x64};
use gpumat_core::geometry::COORDINATE_BITS;

use super::{CHUNK, GROUP};
use crate::cache::prefetch;
use crate::rows::Rows;
use crate::simd::{MAX_LANES, dispatch, load_at};

const COLUMNS: usize = 32;
/// A shuffle reads half of them.
const ROWS: usize = 8;
/// With more points outside their windows, gathering the whole chunk is quicker.
const MAX_MISSED: u32 = 8;
const STEPS: i32 = 1 << COORDINATE_BITS;

/// Writes a chunk to the start of the rest of a row, and returns a bit for each point that it missed.
/// Gives up on a chunk whose points are far apart.
pub(super) fn sample(
    simd: Level,
    src: Rows<'_, u8>,
    points: [&[f32; CHUNK]; 2],
    out: &mut [u8],
) -> Option<u128> {
    dispatch!(simd, simd => sample_groups(simd, src, points, out))
}

#[inline(always)]
fn sample_groups<S: Simd>(
    simd: S,
    src: Rows<'_, u8>,
    [xs, ys]: [&[f32; CHUNK]; 2],
    out: &mut [u8],
) -> Option<u128> {
    if const { S::u8s::LEN != MAX_LANES } {
        unreachable!("only the widest vectors are chosen");
    }
    // An f32 holds each corner exactly.
    let last = [src.width().checked_sub(COLUMNS)?, src.height().checked_sub(ROWS)?];
    let last = last.map(|last| last.min(1 << 23) as f32);
    let (mut missed, mut missed_count) = ([0; CHUNK / GROUP], 0);
    for (group, out) in (0..CHUNK / GROUP).zip(out.chunks_mut(GROUP)) {
        let (left, x) = from_corner(simd, &xs.as_chunks().0[group], out.len(), last[0]);
        let (top, y) = from_corner(simd, &ys.as_chunks().0[group], out.len(), last[1]);
        // Rounding must not reach the last column or row.
        let is_inside = x.simd_ge(0.0)
            & y.simd_ge(0.0)
            & x.simd_le(COLUMNS as f32 - 1.001)
            & y.simd_le(ROWS as f32 - 1.001);
        if !is_inside.all_true() {
            missed[group] = (!is_inside.to_bitmask() & !(u64::MAX << out.len())) as u16;
            missed_count += missed[group].count_ones();
            if missed_count > MAX_MISSED {
                return None;
            }
        }
        let x: i32x16<S> = (x * STEPS as f32).round_ties_even().to_int();
        let y: i32x16<S> = (y * STEPS as f32).round_ties_even().to_int();
        let levels = blend(taps(simd, src, [left, top], x, y), x, y);
        let levels = levels.to_bytes().swizzle_dyn(u8x64::from_fn(simd, |it| (4 * it % 64) as u8));
        match out.first_chunk_mut::<GROUP>() {
            Some(out) => *out = levels.split().0.split().0.into(),
            None => out.copy_from_slice(&{ levels }.as_slice()[..out.len()]),
        }
    }
    let bits = |bits, &group: &u16| bits << GROUP | u128::from(group);
    Some(if missed_count == 0 { 0 } else { missed.iter().rev().fold(0, bits) })
}

/// Along one axis, where the window of a group's first `count` points starts, and their places in it.
#[inline(always)]
fn from_corner<S: Simd>(simd: S, at: &[f32; GROUP], count: usize, last: f32) -> (usize, f32x16<S>) {
    let (first, end) = (at[0], at[(count - 1) % GROUP]);
    // Written like this, each choice is one instruction, and the corner is never NaN.
    let corner = if first < end { first } else { end };
    let corner = if corner > 0.0 { corner } else { 0.0 };
    let corner = if corner < last { corner } else { last }.floor();
    // Adding it leaves the integer in the low bits.
    let whole = (f64::from(corner) + (1_u64 << 52) as f64).to_bits() as u32;
    (whole as usize, f32x16::simd_from(simd, *at) - corner)
}

/// The four taps of each point: the left ones in its low half, and the upper ones in its even bytes.
#[inline(always)]
fn taps<S: Simd>(
    simd: S,
    src: Rows<'_, u8>,
    [left, top]: [usize; 2],
    x: i32x16<S>,
    y: i32x16<S>,
) -> u8x64<S> {
    const TO_TAPS: i32 = i32::from_le_bytes([0, COLUMNS as u8, 1, COLUMNS as u8 + 1]);
    let first = (y >> COORDINATE_BITS) * COLUMNS as i32 + (x >> COORDINATE_BITS);
    let first = first.to_bytes().swizzle_dyn(u8x64::from_fn(simd, |byte| byte as u8 & !3));
    let picks = first + i32x16::splat(simd, TO_TAPS).to_bytes();
    let (is_lower, picks) = (picks.simd_ge(128), picks & 127);
    let mut taps = pick(simd, src, [left, top], picks);
    if is_lower.any_true() {
        taps = is_lower.select(pick(simd, src, [left, top + ROWS / 2], picks), taps);
    }
    // Later output rows are likely to read it.
    prefetch(src.row(top), left as isize + ROWS as isize * src.pitch());
    taps
}

/// Shuffles half of a window.
#[inline(always)]
fn pick<S: Simd>(simd: S, src: Rows<'_, u8>, [left, top]: [usize; 2], picks: u8x64<S>) -> u8x64<S> {
    let mut lines = [u8x32::splat(simd, 0); ROWS / 2];
    for (line, row) in lines.iter_mut().zip(src.rows::<{ ROWS / 2 }>(top)) {
        *line = load_at(simd, row, left);
    }
    lines[0].combine(lines[1]).concat_swizzle_dyn(lines[2].combine(lines[3]), picks)
}

#[inline(always)]
fn blend<S: Simd>(taps: u8x64<S>, x: i32x16<S>, y: i32x16<S>) -> i32x16<S> {
    let (across, down) = (x & (STEPS - 1), y & (STEPS - 1));
    let weights: i16x32<S> = ((across << 16) - across + STEPS).bitcast();
    let taps: i16x32<S> = taps.bitcast();
    let upper = (taps & 0xff).pairwise_dot_product(weights);
    let lower = (taps.cast_unsigned() >> 8).cast_signed().pairwise_dot_product(weights);
    ((upper << COORDINATE_BITS) + (lower - upper) * down + STEPS * STEPS / 2)
        >> (2 * COORDINATE_BITS)
}
