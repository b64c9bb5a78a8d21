//! The vote of eight pixels around, for a vector of neighbouring pixels at a time.

use fearless_simd::prelude::*;
use gpumat_core::stereo::INVALID_DISPARITY as INVALID;

use super::planes::{MARGIN, Planes};
use super::sides::Sides;
use crate::simd::{MAX_LANES, load_at};
use crate::stereo::guide::{WeightTable, load_colors};

/// How far off a hole's pixel looks for a voter, in each direction but along the row.
const DISTANCES: [isize; 10] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32];
const DIRECTIONS: [(isize, isize); 6] = [(-1, -1), (0, -1), (1, -1), (-1, 1), (0, 1), (1, 1)];
const VOTERS: usize = DIRECTIONS.len() + 2;

/// A value for each lane of a vector of bytes.
type Halves<S> = [<S as Simd>::i16s; 2];
type ByVoter<S> = [<S as Simd>::i16s; VOTERS];

/// The votes in row `y`.
pub struct Ballot<'a> {
    pub planes: &'a Planes<'a>,
    pub sides: &'a Sides,
    pub table: &'a WeightTable,
    pub y: usize,
}

impl Ballot<'_> {
    /// Fills the holes from column `first` on.
    #[inline(always)]
    pub fn fill_row<S: Simd>(&self, simd: S, first: usize, output: &mut [i16]) {
        let (lanes, row, mut results) = (S::u8s::LEN, self.planes.row(self.y), [0; MAX_LANES]);
        for (x, output) in (first..).step_by(lanes).zip(output[first..].chunks_mut(lanes)) {
            let own = load_halves(simd, row.values, MARGIN + x);
            let holes = own[0].simd_eq(INVALID).narrow(own[1].simd_eq(INVALID));
            let holes = holes & S::mask8s::from_bitmask(simd, u64::MAX >> (64 - output.len()));
            if !holes.any_true() {
                continue;
            }
            let (values, weights) =
                self.votes(simd, x, holes, load_colors(simd, row.colors, MARGIN + x));
            for (half, results) in results[..lanes].chunks_exact_mut(lanes / 2).enumerate() {
                let winners = median(simd, &values[half], &weights[half]);
                own[half].simd_eq(INVALID).select(winners, own[half]).store_slice(results);
            }
            output.copy_from_slice(&results[..output.len()]);
        }
    }

    /// The values and the weights of both halves. A missing voter has the greatest value and no weight.
    #[inline(always)]
    fn votes<S: Simd>(
        &self,
        simd: S,
        x: usize,
        holes: S::mask8s,
        own_colors: [S::u8s; 3],
    ) -> ([ByVoter<S>; 2], [ByVoter<S>; 2]) {
        let (zero, greatest) = (S::i16s::splat(simd, 0), S::i16s::splat(simd, i16::MAX));
        let (mut values, mut weights) = ([[zero; VOTERS]; 2], [[zero; VOTERS]; 2]);
        let hidden = load_halves(simd, &self.sides.hidden, x);
        for voter in 0..VOTERS {
            let (found, colors) = if let Some(side) = self.sides.left_and_right.get(voter) {
                let [red, green, blue] = &side.colors;
                (load_halves(simd, &side.values, x), load_colors(simd, [red, green, blue], x))
            } else {
                self.search(simd, x, DIRECTIONS[voter - 2], holes)
            };
            let (low, high) = self.table.weigh_colors(simd, own_colors, colors).widen();
            let likeness: Halves<S> = [low.bitcast(), high.bitcast()];
            for half in 0..2 {
                let weight = (likeness[half] + 2) * if voter < 2 { 3 } else { 1 };
                let weight = found[half].simd_le(hidden[half]).select(weight << 4, weight);
                let is_missing = found[half].simd_eq(INVALID);
                values[half][voter] = is_missing.select(greatest, found[half]);
                weights[half][voter] = is_missing.select(zero, weight);
            }
        }
        // If there is a left side, the farther side has more say.
        for (values, weights) in values.iter().zip(&mut weights) {
            let bonus = weights[0].simd_gt(0).select(zero + 64, zero);
            let right_bonus = values[1].simd_lt(values[0]).select(bonus, zero);
            weights[0] += bonus - right_bonus;
            weights[1] += right_bonus;
        }
        (values, weights)
    }

    /// The first valid pixel in one direction from each of `holes`, and its colour.
    #[inline(always)]
    fn search<S: Simd>(
        &self,
        simd: S,
        x: usize,
        (dx, dy): (isize, isize),
        mut holes: S::mask8s,
    ) -> (Halves<S>, [S::u8s; 3]) {
        let mut found = [S::i16s::splat(simd, INVALID); 2];
        let mut colors = [S::u8s::splat(simd, 0); 3];
        for &far in &DISTANCES {
            let y = self.y.wrapping_add_signed(dy * far);
            if y >= self.planes.height || !holes.any_true() {
                break;
            }
            let (row, start) = (self.planes.row(y), (MARGIN + x).wrapping_add_signed(dx * far));
            let values = load_halves(simd, row.values, start);
            for (color, new) in colors.iter_mut().zip(load_colors(simd, row.colors, start)) {
                *color = holes.select(new, *color);
            }
            for (found, new) in found.iter_mut().zip(values) {
                *found = found.simd_eq(INVALID).select(new, *found);
            }
            holes &= values[0].simd_eq(INVALID).narrow(values[1].simd_eq(INVALID));
        }
        (found, colors)
    }
}

#[inline(always)]
fn load_halves<S: Simd>(simd: S, values: &[i16], start: usize) -> Halves<S> {
    let values = &values[start..start + S::u8s::LEN];
    [load_at(simd, values, 0), load_at(simd, values, S::i16s::LEN)]
}

/// The weights add up to less than 2¹⁵.
#[inline(always)]
fn median<S: Simd>(simd: S, values: &ByVoter<S>, weights: &ByVoter<S>) -> S::i16s {
    let zero = S::i16s::splat(simd, 0);
    let (mut total, mut median) = (zero, S::i16s::splat(simd, i16::MAX));
    for &weight in weights {
        total += weight;
    }
    for &value in values {
        let mut above = zero;
        for (other, &weight) in values.iter().zip(weights) {
            above += other.simd_gt(value).select(weight, zero);
        }
        median = above.simd_le(total >> 1).select(median.min(value), median);
    }
    total.simd_eq(0).select(S::i16s::splat(simd, INVALID), median)
}
