//! From summed path costs to disparities: winner, uniqueness, sub-pixel and left-right check.

use std::hint::select_unpredictable;
use std::ops::Range;

use bytemuck::cast_slice_mut;
use fearless_simd::prelude::*;
use gpumat_core::stereo::{INVALID_DISPARITY, SgmParams};

use super::Plan;
use super::lanes::{Blocks, PerLabel, TILE, load, minima, store};
use crate::stereo::workspace::{bytes_of, split};

/// Above every sum, and still positive as an `i16`.
const NEVER: i16 = i16::MAX;
/// Sums that may be read before and after a tile.
const MARGIN: usize = 32;

/// Picks the disparities of a row whose sums arrive in tiles, from right to left.
pub struct Winners<'a> {
    params: SgmParams,
    sums: &'a mut [i16],
    /// Each lane's label.
    labels: &'a [i16],
    /// `NEVER` in the lanes past the last label.
    unused: &'a [i16],
    /// The least sum so far, and its label, of the right pixel that each label now points at.
    right_sums: &'a mut [i16],
    right_best: &'a mut [i16],
    /// For each column, its label (negative if not unique) and the sums below, at and above it.
    candidates: &'a mut [[i16; 4]],
    /// The best label of each right pixel, by `x - label + lanes`.
    right_labels: &'a mut [i16],
}

impl<'a> Winners<'a> {
    pub fn parts(plan: &Plan) -> [usize; 7] {
        let (width, lanes) = (plan.size.width, plan.lanes);
        let sums = TILE * lanes + 2 * MARGIN;
        let lengths = [sums, lanes, lanes, lanes, lanes, width.saturating_mul(4), width + lanes];
        lengths.map(|length| bytes_of::<i16>(&[length]))
    }

    pub fn new(plan: &Plan, memory: &'a mut [u8]) -> Self {
        let [sums, labels, unused, right_sums, right_best, candidates, right_labels] =
            split(memory, Self::parts(plan)).map(cast_slice_mut::<u8, i16>);
        for lane in 0..plan.lanes {
            labels[lane] = lane as i16;
            unused[lane] = if lane < plan.params.disparities { 0 } else { NEVER };
        }
        let (params, candidates) = (plan.params, cast_slice_mut(candidates));
        Self { params, sums, labels, unused, right_sums, right_best, candidates, right_labels }
    }

    pub fn begin_row(&mut self) {
        self.right_sums.fill(NEVER);
    }

    /// Where the next tile's sums go, by column and label.
    #[inline(always)]
    pub fn sums(&mut self) -> &mut [u16] {
        cast_slice_mut(&mut self.sums[MARGIN..])
    }

    /// Takes in the tile that [`Self::sums`] now holds.
    #[inline(always)]
    pub fn choose<S: Simd>(&mut self, simd: S, blocks: impl Blocks, columns: Range<usize>) {
        self.choose_right(simd, blocks, columns.clone());
        self.choose_left(simd, blocks.lanes::<S>(), columns);
    }

    /// Follows the best label of each right pixel. Also rules out the lanes past the last label.
    #[inline(always)]
    fn choose_right<S: Simd>(&mut self, simd: S, blocks: impl Blocks, columns: Range<usize>) {
        let (lanes, vectors) = (blocks.lanes::<S>(), 2 * blocks.count());
        let never = S::i16s::splat(simd, NEVER);
        let (labels, unused) = (&self.labels[..lanes], &self.unused[..lanes]);
        // Local copies can stay in registers.
        let (mut right_sums, mut right_best) = (PerLabel::default(), PerLabel::default());
        let (right_sums, right_best) = (&mut right_sums.0[..lanes], &mut right_best.0[..lanes]);
        right_sums.copy_from_slice(&self.right_sums[..lanes]);
        right_best.copy_from_slice(&self.right_best[..lanes]);
        let right_labels = &mut self.right_labels[lanes..][columns];
        let pixels = self.sums[MARGIN..].chunks_exact_mut(lanes).zip(right_labels);
        for (sums, right_label) in pixels.rev() {
            let mut above = (never, never);
            for index in (0..vectors).rev() {
                let mut sum: S::i16s = load(simd, sums, index);
                if index + 2 >= vectors {
                    sum = sum.max(load::<S, S::i16s>(simd, unused, index));
                    store(sum, sums, index);
                }
                // One column to the left, each right pixel is one label lower.
                let here: (S::i16s, S::i16s) =
                    (load(simd, right_sums, index), load(simd, right_best, index));
                let (rival, rival_label) = (here.0.slide::<1>(above.0), here.1.slide::<1>(above.1));
                let best =
                    rival.simd_lt(sum).select(rival_label, load::<S, S::i16s>(simd, labels, index));
                store(rival.min(sum), right_sums, index);
                store(best, right_best, index);
                above = here;
            }
            *right_label = load::<S, S::i16s>(simd, right_best, 0)[0];
        }
        self.right_sums[..lanes].copy_from_slice(right_sums);
        self.right_best[..lanes].copy_from_slice(right_best);
    }

    #[inline(always)]
    fn choose_left<S: Simd>(&mut self, simd: S, lanes: usize, columns: Range<usize>) {
        let mut least = [0; TILE];
        minima::<S, S::i16s>(simd, &self.sums[MARGIN..][..TILE * lanes], lanes, &mut least);

        // The largest sum that rivals each least sum. An f32 quotient this small floors exactly.
        let uniqueness = self.params.uniqueness as f32;
        let mut limits = [0; TILE];
        for (limit, &least) in limits.iter_mut().zip(&least) {
            *limit =
                ((100 * i32::from(least) - 1) as f32 / uniqueness).min(f32::from(NEVER - 1)) as i16;
        }
        for (offset, candidate) in self.candidates[columns].iter_mut().enumerate() {
            let (least, limit) = (least[offset], limits[offset]);
            let sums = &self.sums[MARGIN - 1 + offset * lanes..][..lanes + 4];
            let (first, last) = span_up_to(simd, &sums[1..=lanes], limit.max(least));
            // A unique winner is within one label of both ends of the span.
            let label = first + usize::from(sums[first + 1] != least);
            let around = &sums[label..][..3];
            let unique =
                (least > limit) | (least == 0) | ((around[1] == least) & (last <= label + 1));
            *candidate = [if unique { label as i16 } else { -1 }, around[0], least, around[2]];
        }
    }

    #[inline(always)]
    pub fn finish_row(&mut self, output: &mut [i16]) {
        let SgmParams { disparities, min_disparity, left_right_tolerance, .. } = self.params;
        let (lanes, width) = (self.labels.len(), output.len());
        for label in 1..lanes {
            self.right_labels[lanes - label] = self.right_best[label];
        }
        for (value, candidate) in output.iter_mut().zip(&*self.candidates) {
            let [label, below, least, above] = candidate.map(i32::from);
            let refined = 0 < label && label < disparities as i32 - 1;
            let fraction = if refined { sixteenths(below, least, above) } else { 0 };
            let steps = 16 * (min_disparity + label) + fraction;
            *value = if label < 0 { INVALID_DISPARITY } else { steps as i16 };
        }
        let Some(tolerance) = left_right_tolerance else { return };
        for (x, (value, candidate)) in output.iter_mut().zip(&*self.candidates).enumerate() {
            let label = candidate[0].max(0);
            let right_x = x.wrapping_add_signed(-(min_disparity as isize + label as isize));
            let mismatch = self.right_labels[x + lanes - label as usize].abs_diff(label);
            let agrees = (right_x < width) & (u32::from(mismatch) <= tolerance);
            *value = select_unpredictable(agrees, *value, INVALID_DISPARITY);
        }
    }
}

/// Where two lines of opposite slope through the three sums meet, from -8 to 8.
#[inline(always)]
fn sixteenths(below: i32, least: i32, above: i32) -> i32 {
    // Vectors divide only floats, which is exact enough here. Adding 2²³ leaves a whole number in
    // the low bits, and unlike `as` it vectorises.
    let rise = (below.max(above) - least).max(1);
    let plus_eight = ((16 * (below - above) + 17 * rise) as f32 / (2 * rise) as f32).floor();
    ((plus_eight + (1 << 23) as f32).to_bits() & 31) as i32 - 8
}

/// The first and last label whose sum is at most `limit`. There is one.
#[inline(always)]
fn span_up_to<S: Simd>(simd: S, sums: &[i16], limit: i16) -> (usize, usize) {
    let (mut first, mut last) = (usize::MAX, 0);
    let word_blocks = 64 / S::u8s::LEN;
    let blocks = sums.len() / S::u8s::LEN;
    for word in 0..blocks.div_ceil(word_blocks) {
        let mut bits = 0;
        for part in 0..word_blocks.min(blocks - word * word_blocks) {
            let block = word * word_blocks + part;
            let (low, high): (S::i16s, S::i16s) =
                (load(simd, sums, 2 * block), load(simd, sums, 2 * block + 1));
            let near = low.simd_lt(limit + 1).narrow(high.simd_lt(limit + 1));
            bits |= near.to_bitmask() << (part * S::u8s::LEN);
        }
        first = first.min(select_unpredictable(
            bits != 0,
            64 * word + bits.trailing_zeros() as usize,
            usize::MAX,
        ));
        last = select_unpredictable(bits != 0, 64 * word + (bits | 1).ilog2() as usize, last);
    }
    (first, last)
}
