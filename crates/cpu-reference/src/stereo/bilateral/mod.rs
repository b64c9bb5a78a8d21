//! One sweep of the disparity bilateral filter.
//!
//! The pixels of one parity lie two columns apart, so each has 32 bits of a vector of a row. Loaded
//! further along, those bits hold two neighbouring places of the pixel's window.

mod weights;
mod window;

use std::ops::Range;

use bytemuck::cast_slice_mut;
use fearless_simd::prelude::*;
use gpumat_core::RawMat;
use gpumat_core::stereo::{BilateralRule, INVALID_DISPARITY as INVALID};

use self::weights::Weights;
use self::window::{STRIP, Window};
use super::guide::difference;
use crate::device::CpuStream;
use crate::rows::{Rows, RowsMut};
use crate::simd::{dispatch_shuffles, load_at, set_bits};
use crate::threads::Grain;

/// A pixel, and its neighbours above, left, below and right.
const CANDIDATES: usize = 5;
/// The bits of a mask's even lanes.
const EVEN: u64 = 0x5555_5555;

/// Copies the map, and refines the pixels for which x + y has this parity.
pub fn sweep(
    stream: &CpuStream,
    rule: &BilateralRule,
    parity: usize,
    [map, guide]: [&RawMat; 2],
    dst: &mut RawMat,
) {
    let weights = &*stream.tables.get((rule.radius, rule.sigma), || Weights::new(rule));
    let (width, height, sweep) = (map.width(), map.height(), Sweep { rule, weights });
    let cost = rule.radius.pow(2).max(16);
    // Each band first reads a window's rows.
    let grain = Grain::Preferred(4 * rule.radius);
    RowsMut::<u8>::of(dst).par_bands_of(grain, cost, |top, mut band| {
        let rows = top..top + band.height();
        rows.clone().for_each(|y| band.row(y - top).copy_from_slice(Rows::of(map).row(y)));
        let mut window = Window::new(stream.simd, map, guide, rule.radius);
        for left in (0..width).step_by(STRIP) {
            window.start_strip(left);
            for y in rows.start.max(1)..rows.end.min(height - 1) {
                let first = left.max(1);
                let columns = first + (first + y + parity) % 2..(left + STRIP).min(width - 1);
                let row = band.row(y - top);
                dispatch_shuffles!(stream.simd, simd => sweep.refine(simd, &mut window, y, columns, row));
            }
        }
    });
}

#[derive(Clone, Copy)]
struct Sweep<'a> {
    rule: &'a BilateralRule,
    weights: &'a Weights,
}

impl Sweep<'_> {
    /// Refines every other one of these columns.
    #[inline(always)]
    fn refine<S: Simd>(
        self,
        simd: S,
        window: &mut Window<'_>,
        y: usize,
        columns: Range<usize>,
        row: &mut [u8],
    ) {
        let Ok(least_jump) = u16::try_from(self.rule.least_jump) else { return };
        let radius = self.rule.radius;
        window.move_to(y);
        for x in columns.clone().step_by(S::i16s::LEN) {
            let at = window.place_of(x);
            let places = [(1, at), (0, at), (1, at - 1), (2, at), (1, at + 1)];
            let mut candidates = [S::i16s::splat(simd, 0); CANDIDATES];
            for (candidate, (line, at)) in candidates.iter_mut().zip(places) {
                *candidate = load_at(simd, window.values(radius - 1 + line), at);
            }
            let (own, mut is_at_jump) = (candidates[0], S::mask16s::splat(simd, false));
            for &other in &candidates[1..] {
                is_at_jump |= difference(own, other).cast_unsigned().simd_ge(least_jump)
                    & own.min(other).simd_ne(INVALID);
            }
            let jumps = is_at_jump.to_bitmask() & EVEN & !(u64::MAX << (columns.end - x).min(32));
            if jumps == 0 {
                continue;
            }
            window.load_colors();
            let chosen = self.choose(simd, window, at, candidates);
            for lane in set_bits(jumps) {
                let value = chosen.as_slice()[lane];
                if window.is_bytes() {
                    row[x + lane] = value as u8;
                } else {
                    cast_slice_mut(row)[x + lane] = value;
                }
            }
        }
    }

    /// For the even lanes, the first valid candidate that disagrees least with the window.
    #[inline(always)]
    fn choose<S: Simd>(
        self,
        simd: S,
        window: &Window<'_>,
        at: usize,
        mut candidates: [S::i16s; CANDIDATES],
    ) -> S::i16s {
        let (radius, zero) = (self.rule.radius, S::i32s::splat(simd, 0));
        let most = S::u16s::splat(simd, self.rule.max_steps.min(u16::MAX.into()) as u16);
        let mut centre = [candidates[0]; 3];
        for (level, plane) in centre.iter_mut().zip(window.colors(radius)) {
            *level = load_at(simd, plane, at);
        }
        for vector in candidates.iter_mut().chain(&mut centre) {
            let pairs: S::i32s = vector.bitcast();
            *vector = (pairs & 0xffff | pairs << 16).bitcast();
        }

        let (mut costs, mut total) = ([zero; CANDIDATES], zero);
        for (line, places) in self.weights.places().enumerate() {
            let (start, length) = (at - radius, 2 * radius + S::i16s::LEN);
            let values = &window.values(line)[start..][..length];
            let [red, green, blue] = window.colors(line);
            let planes =
                [&red[start..][..length], &green[start..][..length], &blue[start..][..length]];
            for (x, &places) in (0..=2 * radius).step_by(2).zip(places) {
                let mut distance = S::i16s::splat(simd, 0);
                for (plane, centre) in planes.into_iter().zip(centre) {
                    distance = distance.max((load_at::<S, S::i16s>(simd, plane, x) - centre).abs());
                }
                let values: S::i16s = load_at(simd, values, x);
                let weights = self.weights.of(simd, distance, places);
                let weights = values.simd_eq(INVALID).select(zero.bitcast(), weights);
                // The product takes signed values, so each is lowered, and `total` makes up for that.
                total += weights.pairwise_widening_add();
                for (cost, &candidate) in costs.iter_mut().zip(&candidates) {
                    let apart = difference(candidate, values).cast_unsigned().min(most);
                    *cost += (apart ^ 0x8000).cast_signed().pairwise_dot_product(weights);
                }
            }
        }

        let (mut chosen, mut least): (S::i32s, _) = (zero, S::u32s::splat(simd, u32::MAX));
        for (&candidate, cost) in candidates.iter().zip(costs) {
            let (candidate, cost) =
                (candidate.bitcast::<S::i32s>(), (cost + (total << 15)).cast_unsigned());
            let is_better = cost.simd_lt(least) & (candidate >> 16).simd_ne(i32::from(INVALID));
            (chosen, least) = (is_better.select(candidate, chosen), is_better.select(cost, least));
        }
        chosen.bitcast()
    }
}
