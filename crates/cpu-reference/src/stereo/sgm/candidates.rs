//! The left image's winners: uniqueness and sub-pixel values. Little is noted pixel by pixel, and all
//! else is done for a vector of pixels at a time.

use std::hint::select_unpredictable;
use std::ops::Range;

use bytemuck::cast_slice_mut;
use fearless_simd::prelude::*;
use gpumat_core::stereo::{INVALID_DISPARITY, SgmParams};

use super::lanes::{TILE, load, minima, store};

/// Above every sum, and still positive as an `i16`.
pub const NEVER: i16 = i16::MAX;

/// What is noted of each column of a row.
pub struct Candidates<'a> {
    least: &'a mut [i16],
    /// The largest sum that rivals the least.
    limits: &'a mut [i16],
    /// The first and the last label whose sum is the least or a rival.
    firsts: &'a mut [i16],
    lasts: &'a mut [i16],
    /// The sums from the label before the first on.
    around: &'a mut [[i16; 4]],
}

impl<'a> Candidates<'a> {
    pub fn values(width: usize) -> usize {
        width.next_multiple_of(TILE).saturating_mul(8)
    }

    pub fn new(memory: &'a mut [i16]) -> Self {
        let (around, rest) = memory.split_at_mut(memory.len() / 2);
        let mut parts = rest.chunks_exact_mut(rest.len() / 4);
        let [least, limits, firsts, lasts] = [(); 4].map(|()| parts.next().unwrap_or_default());
        Self { least, limits, firsts, lasts, around: cast_slice_mut(around) }
    }

    /// `sums` has a whole tile, after one value and before three that mean nothing.
    #[inline(always)]
    pub fn note_tile<S: Simd>(
        &mut self,
        simd: S,
        uniqueness: u32,
        sums: &[i16],
        lanes: usize,
        columns: Range<usize>,
    ) {
        let (least, limits) =
            (&mut self.least[columns.start..][..TILE], &mut self.limits[columns.start..][..TILE]);
        minima::<S, S::i16s>(simd, &sums[1..][..TILE * lanes], lanes, least);
        let mut bounds = [0; TILE];
        for index in 0..TILE / S::i16s::LEN {
            let least: S::i16s = load(simd, least, index);
            let (low, high) = least.widen();
            let limit = rival_limit::<S>(low, uniqueness)
                .saturating_narrow(rival_limit::<S>(high, uniqueness));
            store(limit, limits, index);
            store(limit.max(least), &mut bounds, index);
        }
        let spans = self.firsts[columns.clone()].iter_mut().zip(&mut self.lasts[columns.clone()]);
        for (offset, ((first, last), around)) in (0..TILE).zip(spans.zip(&mut self.around[columns]))
        {
            let sums = &sums[offset * lanes..][..lanes + 4];
            let span = span_up_to(simd, &sums[1..=lanes], bounds[offset]);
            (*first, *last) = (span.0 as i16, span.1 as i16);
            around.copy_from_slice(&sums[span.0.min(lanes)..][..4]);
        }
    }

    /// Writes the row's disparities, and returns their labels. Those of invalid ones are any label.
    #[inline(always)]
    pub fn decide<S: Simd>(&mut self, simd: S, params: &SgmParams, output: &mut [i16]) -> &[i16] {
        let (last_label, zero) = (params.disparities as i16 - 1, S::i16s::splat(simd, 0));
        for index in 0..output.len().div_ceil(S::i16s::LEN) {
            let around = &self.around.as_flattened()[4 * index * S::i16s::LEN..];
            let low = load::<S, S::i16s>(simd, around, 0)
                .deinterleave(load::<S, S::i16s>(simd, around, 1));
            let high = load::<S, S::i16s>(simd, around, 2)
                .deinterleave(load::<S, S::i16s>(simd, around, 3));
            let ((before, second), (first, third)) =
                (low.0.deinterleave(high.0), low.1.deinterleave(high.1));

            // A unique winner is within one label of both ends of the span.
            let least: S::i16s = load(simd, self.least, index);
            let is_first = first.simd_eq(least);
            let label = (load::<S, S::i16s>(simd, self.firsts, index)
                + is_first.select(zero, zero + 1))
            .min(last_label);
            let is_alone = (is_first | second.simd_eq(least))
                & (label + 1).simd_ge(load::<S, S::i16s>(simd, self.lasts, index));
            let has_no_rival =
                least.simd_gt(load::<S, S::i16s>(simd, self.limits, index)) | least.simd_eq(0);

            let below = (is_first.select(before, first) - least).widen();
            let above = (is_first.select(second, third) - least).widen();
            let fraction = sixteenths::<S>(below.0, above.0)
                .saturating_narrow(sixteenths::<S>(below.1, above.1));
            let fraction = (label.simd_gt(0) & label.simd_lt(last_label)).select(fraction, zero);
            let steps = ((label + params.min_disparity as i16) << 4) + fraction;
            store(
                (is_alone | has_no_rival).select(steps, zero + INVALID_DISPARITY),
                self.least,
                index,
            );
            store(label, self.firsts, index);
        }
        output.copy_from_slice(&self.least[..output.len()]);
        self.firsts
    }
}

/// An f32 quotient this small floors exactly.
#[inline(always)]
fn rival_limit<S: Simd>(least: S::i32s, uniqueness: u32) -> S::i32s {
    let quotient = (least * 100 - 1).to_float::<S::f32s>() / uniqueness as f32;
    quotient.min(f32::from(NEVER - 1)).max(0.0).to_int()
}

/// Where two lines of opposite slope meet, from -8 to 8, given how far the sums on both sides rise.
#[inline(always)]
fn sixteenths<S: Simd>(below: S::i32s, above: S::i32s) -> S::i32s {
    // Vectors divide only floats, which is exact enough here.
    let rise = below.max(above).max(1);
    let dividend = (((below - above) << 4) + rise * 17).to_float::<S::f32s>();
    (dividend / (rise << 1).to_float::<S::f32s>()).to_int::<S::i32s>() - 8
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
