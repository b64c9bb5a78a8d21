//! Blends along rows, for any channel count and any number of taps. A lane of 32 bits weighs two taps
//! of u8, or one of a wider depth. Where few outputs lie within one load, each shares out its taps
//! among several lanes.
#![allow(
    unsafe_code,
    reason = "bounds checks in the innermost SIMD loop would cost a third of its time"
)]

use std::ops::Range;
use std::slice;

use fearless_simd::prelude::*;
use fearless_simd::{Level, u8x16};
use gpumat_core::Depth;
use gpumat_core::geometry::{ResizePlan, Rounding, Taps};

use super::shuffles::{Lanes, Shuffles};
use crate::cache::prefetch;
use crate::geometry::{lowering_bit, weighed};
use crate::simd::dispatch_shuffles;

/// The rows that are blended together, and share the loads of masks and weights.
pub(super) const BATCH: usize = 4;
/// Linear u8, which has one step and one part.
const COARSE: usize = 0;

pub(in crate::geometry) struct Horizontal {
    shuffles: Shuffles,
    /// A vector for each step of each block.
    weights: Vec<i32>,
    steps: usize,
    step_bytes: usize,
    parts: usize,
    /// The blocks before this one pick only from the first 16 bytes of each load, as when enlarging.
    first_spread: usize,
    row_bytes: usize,
    values: usize,
    depth: Depth,
    rounding: Rounding,
}

impl Horizontal {
    pub(super) fn new(vector_bytes: usize, plan: &ResizePlan) -> Self {
        let (depth, channels) = (plan.depth(), plan.channels);
        let pixel_bytes = channels * depth.bytes();
        let (lane_taps, picks) = match depth.bytes() {
            1 => (2, [0, 0, pixel_bytes, 0]),
            2 => (1, [0, 0, 0, 1]),
            _ => (1, [0, 1, 2, 3]),
        };
        let taps = Taps::inside(&plan.columns, plan.columns.tap_count());
        let values = plan.columns.outputs * channels;
        let offset = |value: usize| {
            taps.first(value / channels) as usize * pixel_bytes + value % channels * depth.bytes()
        };
        let offsets: Vec<_> = (0..values).map(offset).collect();

        let part_step = lane_taps * pixel_bytes;
        let steps = |parts: usize| taps.count().div_ceil(parts * lane_taps);
        let lanes = (0..=(vector_bytes / 4).ilog2())
            .map(|halvings| Lanes { vector_bytes, picks: &picks, parts: 1 << halvings, part_step })
            .filter(|lanes| lanes.reach() <= vector_bytes)
            .min_by_key(|lanes| {
                let work = 2 * steps(lanes.parts) + lanes.parts.ilog2() as usize + 2;
                lanes.blocks(&offsets).len() * work
            })
            .expect("one lane reaches 5 bytes at most");
        let (steps, step_bytes) = (steps(lanes.parts), lanes.parts * part_step);
        let (block_bytes, row_bytes) =
            ((steps - 1) * step_bytes + vector_bytes, plan.columns.inputs * pixel_bytes);
        let shuffles = Shuffles::new(&offsets, lanes, block_bytes, row_bytes);

        let mut weights = Vec::with_capacity(shuffles.blocks.len() * steps * vector_bytes / 4);
        for (&block, step) in
            shuffles.blocks.iter().flat_map(|it| (0..steps).map(move |step| (it, step)))
        {
            lanes.of(block, values).for_each(|(part, value)| {
                let first = (step * lanes.parts + part) * lane_taps;
                let weight =
                    |tap| taps.weights(value / channels).get(first + tap).copied().unwrap_or(0);
                weights.push(if lane_taps == 2 {
                    weight(0) & 0xffff | weight(1) << 16
                } else {
                    weight(0)
                });
            });
        }
        let (parts, rounding) = (lanes.parts, plan.rounding());
        let masks = shuffles.masks.chunks(vector_bytes).take(shuffles.first_padded);
        let first_spread = masks.take_while(|mask| mask.iter().all(|&pick| pick < 16)).count();
        Self {
            shuffles,
            weights,
            steps,
            step_bytes,
            parts,
            first_spread,
            row_bytes,
            values,
            depth,
            rounding,
        }
    }

    /// The length of a blended row, with room for whole vectors past its end.
    pub(super) fn row_words(&self) -> usize {
        self.values.next_multiple_of(128) / if self.rounding.is_coarse { 2 } else { 1 } + 16
    }

    /// Memory for [`Self::blend`] to pad rows in.
    pub(super) fn padding(&self) -> [Vec<u8>; BATCH] {
        std::array::from_fn(|_| vec![0; self.shuffles.padded.len()])
    }

    /// Gives each value as an i32, with 16 bits lowered to the range of i16, as the bits of an f32, or
    /// for the coarse rule as a u16. Starts to fetch what lies `ahead` bytes after each load.
    pub(super) fn blend(
        &self,
        simd: Level,
        rows: [&[u8]; BATCH],
        padding: &mut [Vec<u8>; BATCH],
        ahead: isize,
        blended: &mut [i32],
    ) {
        let Shuffles { ref blocks, first_padded, ref padded, .. } = self.shuffles;
        assert!(blended.len() == BATCH * self.row_words());
        assert!(rows.iter().all(|row| row.len() == self.row_bytes));
        assert!(padding.iter().all(|copy| copy.len() == padded.len()));
        let mut copies = [std::ptr::null(); BATCH];
        let padding = padding.iter_mut().filter(|copy| !copy.is_empty());
        for (start, (row, copy)) in copies.iter_mut().zip(rows.iter().zip(padding)) {
            *start = self.shuffles.pad(row, copy).as_ptr().wrapping_sub(padded.start);
        }
        let rows = rows.map(<[u8]>::as_ptr);
        for (range, rows) in [
            (0..self.first_spread, rows),
            (self.first_spread..first_padded, rows),
            (first_padded..blocks.len(), copies),
        ] {
            if range.is_empty() {
                continue;
            }
            macro_rules! blend {
                ($kind:expr, $steps:literal) => {
                    // SAFETY: the lengths were checked above, and each range reads what was made for it.
                    dispatch_shuffles!(simd, simd => unsafe { self.blend_as::<_, $kind, $steps>(simd, range, rows, ahead, blended) })
                };
            }
            match (self.depth.bytes(), self.steps) {
                (1, 1) if self.rounding.is_coarse => blend!(COARSE, 1),
                (1, 1) => blend!(1, 1),
                (1, 2) => blend!(1, 2),
                (1, _) => blend!(1, 0),
                (2, _) => blend!(2, 0),
                (_, 1) => blend!(4, 1),
                (_, 2) => blend!(4, 2),
                (_, _) => blend!(4, 0),
            }
        }
    }

    /// `KIND` is the bytes of a value, or [`COARSE`]. `STEPS` is `self.steps`, or 0 for any number.
    ///
    /// # Safety
    /// Every load of these blocks must be valid from each of `rows`. `blended` must hold a batch.
    #[inline(always)]
    unsafe fn blend_as<S: Simd, const KIND: usize, const STEPS: usize>(
        &self,
        simd: S,
        range: Range<usize>,
        rows: [*const u8; BATCH],
        ahead: isize,
        blended: &mut [i32],
    ) {
        let (lanes, row_words) = (S::i32s::LEN, self.row_words());
        let Self { step_bytes, parts, rounding, .. } = *self;
        let is_close = range.end <= self.first_spread;
        let steps = if STEPS == 0 { self.steps } else { STEPS };
        assert!(self.shuffles.masks.len() == 4 * lanes * self.shuffles.blocks.len());
        let byte_numbers = S::u8s::from_fn(simd, |byte| byte as u8);
        let low_halves =
            S::u8s::from_fn(simd, |byte| ((byte / 2 * 4 + byte % 2) % (4 * lanes)) as u8);
        let lowering = S::i32s::splat(simd, lowering_bit(self.depth) << 16);
        let (least, most) = if KIND == 1 { (0, 0xff) } else { (-0x8000, 0x7fff) };
        let shift = S::i32s::splat(simd, rounding.first_shift as i32);
        let masks = self.shuffles.masks[4 * lanes * range.start..].chunks_exact(4 * lanes);
        let weights = self.weights[steps * lanes * range.start..].chunks_exact(steps * lanes);
        for ((block, mask), weights) in self.shuffles.blocks[range].iter().zip(masks).zip(weights) {
            let mask = S::u8s::from_slice(simd, mask);
            let zero = if KIND == 4 { (-0.0_f32).to_bits() as i32 } else { 0 };
            let mut sums = [S::i32s::splat(simd, zero); BATCH];
            for (step, weights) in weights.chunks_exact(lanes).enumerate() {
                let weights = S::i32s::from_slice(simd, weights);
                let at = block.source as usize + step * step_bytes;
                for (sum, row) in sums.iter_mut().zip(rows) {
                    // SAFETY: this is one of the block's loads, at the width that they were made for.
                    let window = unsafe { slice::from_raw_parts(row.wrapping_add(at), 4 * lanes) };
                    if step == 0 {
                        prefetch(window, ahead);
                    }
                    // Only AVX2 shuffles sooner within 16 bytes than across a vector.
                    let taps: S::i32s = if KIND <= 1 && STEPS > 0 && lanes == 8 && is_close {
                        S::u8s::block_splat(u8x16::from_slice(simd, &window[..16]))
                            .swizzle_dyn_within_blocks(mask)
                    } else {
                        S::u8s::from_slice(simd, window).swizzle_dyn(mask)
                    }
                    .bitcast();
                    let products = match KIND {
                        2 => ((taps ^ lowering) >> 16) * weights,
                        4 => weighed::<S, S::f32s>(weights.bitcast(), taps.bitcast()).bitcast(),
                        _ => (taps & 0x00ff_00ff)
                            .bitcast::<S::i16s>()
                            .pairwise_dot_product(weights.bitcast::<S::i16s>()),
                    };
                    *sum = add::<S, KIND>(*sum, products);
                }
            }
            if KIND != COARSE {
                let mut distance = 4 * lanes;
                while distance * parts > 4 * lanes {
                    distance /= 2;
                    for sum in &mut sums {
                        *sum = add::<S, KIND>(*sum, sum.swizzle_dyn(byte_numbers ^ distance as u8));
                    }
                }
            }
            if (KIND == 1 || KIND == 2) && rounding.first_shift != 0 {
                for sum in &mut sums {
                    *sum = (*sum + rounding.first_half) >> shift;
                    if rounding.first_clamps {
                        *sum = (*sum).max(least).min(most);
                    }
                }
            }
            let value_bytes = if KIND == COARSE { 2 } else { 4 };
            for (row, sum) in sums.into_iter().enumerate() {
                let values = if KIND == COARSE {
                    (sum >> 4).to_bytes().swizzle_dyn(low_halves)
                } else {
                    sum.to_bytes()
                };
                let at = 4 * row * row_words + value_bytes * block.first_output as usize;
                // SAFETY: a row has room for a vector from each of its values on.
                unsafe {
                    blended
                        .as_mut_ptr()
                        .cast::<u8>()
                        .add(at)
                        .copy_from_nonoverlapping(values.as_slice().as_ptr(), value_bytes * lanes)
                };
            }
        }
    }
}

#[inline(always)]
fn add<S: Simd, const BYTES: usize>(a: S::i32s, b: S::i32s) -> S::i32s {
    if BYTES == 4 { (a.bitcast::<S::f32s>() + b.bitcast::<S::f32s>()).bitcast() } else { a + b }
}
