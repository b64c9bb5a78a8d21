//! The sums of squared differences along one row, with a label in each lane. All sums wrap, and those
//! of whole windows fit.

use fearless_simd::prelude::*;

use super::MAX_LANES;
use crate::stereo::sgm::lanes::fold;

/// The difference and the sum of the row that enters the windows and the row that leaves them.
///
/// A column's cost changes by new² − old², which is (new − old)·(new + old): one product.
pub struct Factors<'a> {
    pub differences: &'a mut [u32],
    pub sums: &'a mut [u32],
}

pub struct Costs<'a> {
    pub window: usize,
    pub labels: usize,
    pub left: Factors<'a>,
    /// From right to left, so that a column's labels lie side by side.
    pub right: Factors<'a>,
    /// Each label's cost over one column of a window, after a window's worth of columns of zeros.
    pub columns: &'a mut [u32],
    /// Each label's cost over the latest window.
    pub windows: &'a mut [u32],
    /// Each label's place among equals, and all ones for the lanes after the last label.
    pub ranks: &'a [u32],
}

impl Costs<'_> {
    /// Moves every column down a row, and gives `winners` the cheapest label of each window, if it is
    /// not empty.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, winners: &mut [i16]) {
        self.windows.fill(0);
        let warm_up = if winners.is_empty() { self.left.sums.len() } else { self.window - 1 };
        for x in 0..warm_up {
            self.advance_column(simd, x);
        }
        // Reducing a vector's worth of pixels together is much quicker than one after another.
        let none = S::u32s::splat(simd, u32::MAX);
        let (mut costs, mut ranks) = ([none; MAX_LANES], [none; MAX_LANES]);
        let (costs, ranks) = (&mut costs[..S::u32s::LEN], &mut ranks[..S::u32s::LEN]);
        for (chunk, winners) in winners.chunks_mut(S::u32s::LEN).enumerate() {
            for pixel in 0..winners.len() {
                let x = warm_up + chunk * S::u32s::LEN + pixel;
                Best { cost: costs[pixel], rank: ranks[pixel] } = self.advance_column(simd, x);
            }
            let mut copies = [none; MAX_LANES];
            copies[..costs.len()].copy_from_slice(costs);
            let least = fold(&mut copies[..costs.len()]);
            for ((rank, costs), &least) in ranks.iter_mut().zip(&*costs).zip(least.as_slice()) {
                *rank = costs.simd_eq(least).select(*rank, none);
            }
            for (winner, rank) in winners.iter_mut().zip(fold(ranks).as_slice()) {
                *winner = (rank ^ 7) as i16;
            }
        }
    }

    /// Moves column `x` down a row, and the window on to end at it.
    #[inline(always)]
    fn advance_column<S: Simd>(&mut self, simd: S, x: usize) -> Best<S> {
        let (start, step) = (self.left.sums.len() - 1 - x, S::u32s::LEN);
        let lanes = self.labels.div_ceil(step) * step;
        let difference = S::u32s::splat(simd, self.left.differences[x]);
        let sum = S::u32s::splat(simd, self.left.sums[x]);
        let differences = self.right.differences[start..start + lanes].chunks_exact(step);
        let right = differences.zip(self.right.sums[start..start + lanes].chunks_exact(step));
        let (before, after) = self.columns.split_at_mut((self.window + x) * lanes);
        let leaving = before[x * lanes..][..lanes].chunks_exact(step);
        let columns = after[..lanes].chunks_exact_mut(step).zip(leaving);
        let windows = self.windows[..lanes].chunks_exact_mut(step);
        let labels = windows.zip(self.ranks[..lanes].chunks_exact(step));

        // Each vector is weighed a round late, so that only the last one needs a test for padding.
        let none = S::u32s::splat(simd, u32::MAX);
        let (mut best, mut cost, mut rank) = (Best { cost: none, rank: none }, none, none);
        for (((entering, leaving), (costs, ranks)), (differences, sums)) in
            columns.zip(labels).zip(right)
        {
            best.weigh(cost, rank);
            let change = (difference - S::u32s::from_slice(simd, differences))
                * (sum - S::u32s::from_slice(simd, sums));
            let column = S::u32s::from_slice(simd, entering) + change;
            cost = column + (S::u32s::from_slice(simd, costs) - S::u32s::from_slice(simd, leaving));
            rank = S::u32s::from_slice(simd, ranks);
            column.store_slice(entering);
            cost.store_slice(costs);
        }
        best.weigh(rank.simd_eq(none).select(none, cost), rank);
        best
    }
}

/// The cheapest label that each lane has seen.
struct Best<S: Simd> {
    cost: S::u32s,
    rank: S::u32s,
}

impl<S: Simd> Best<S> {
    #[inline(always)]
    fn weigh(&mut self, cost: S::u32s, rank: S::u32s) {
        // A lane meets ever later ranks, unless a vector is shorter than a group of eight labels.
        if S::u32s::LEN < 8 {
            self.rank = cost.simd_eq(self.cost).select(self.rank.min(rank), self.rank);
        }
        self.rank = cost.simd_lt(self.cost).select(rank, self.rank);
        self.cost = self.cost.min(cost);
    }
}
