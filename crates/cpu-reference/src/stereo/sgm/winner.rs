//! From summed path costs to disparities: the winners of both images, and the left-right check.

use std::hint::select_unpredictable;
use std::ops::Range;

use bytemuck::cast_slice_mut;
use fearless_simd::prelude::*;
use gpumat_core::stereo::{INVALID_DISPARITY, SgmParams};

use super::Plan;
use super::candidates::{Candidates, NEVER};
use super::lanes::{Blocks, PerLabel, TILE, load, store};
use crate::stereo::workspace::{bytes_of, split};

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
    candidates: Candidates<'a>,
    /// The best label of each right pixel, by `x - label + lanes`.
    right_labels: &'a mut [i16],
}

impl<'a> Winners<'a> {
    pub fn parts(plan: &Plan) -> [usize; 7] {
        let (width, lanes) = (plan.size.width, plan.lanes);
        let sums = TILE * lanes + 2 * MARGIN;
        let lengths = [sums, lanes, lanes, lanes, lanes, Candidates::values(width), width + lanes];
        lengths.map(|length| bytes_of::<i16>(&[length]))
    }

    pub fn new(plan: &Plan, memory: &'a mut [u8]) -> Self {
        let [sums, labels, unused, right_sums, right_best, candidates, right_labels] =
            split(memory, Self::parts(plan)).map(cast_slice_mut::<u8, i16>);
        for lane in 0..plan.lanes {
            labels[lane] = lane as i16;
            unused[lane] = if lane < plan.params.disparities { 0 } else { NEVER };
        }
        let (params, candidates) = (plan.params, Candidates::new(candidates));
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
        let sums = &self.sums[MARGIN - 1..][..TILE * lanes + 4];
        self.candidates.note_tile(simd, self.params.uniqueness, sums, lanes, columns);
    }

    #[inline(always)]
    pub fn finish_row<S: Simd>(&mut self, simd: S, output: &mut [i16]) {
        let SgmParams { min_disparity, left_right_tolerance, .. } = self.params;
        let (lanes, width) = (self.labels.len(), output.len());
        for label in 1..lanes {
            self.right_labels[lanes - label] = self.right_best[label];
        }
        let labels = self.candidates.decide(simd, &self.params, output);
        let Some(tolerance) = left_right_tolerance else { return };
        for (x, (value, &label)) in output.iter_mut().zip(labels).enumerate() {
            let right_x = x.wrapping_add_signed(-(min_disparity as isize + label as isize));
            let mismatch = self.right_labels[x + lanes - label as usize].abs_diff(label);
            let agrees = (right_x < width) & (u32::from(mismatch) <= tolerance);
            *value = select_unpredictable(agrees, *value, INVALID_DISPARITY);
        }
    }
}
