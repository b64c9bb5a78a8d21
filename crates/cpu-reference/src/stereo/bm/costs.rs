//! The sums of squared differences along one row, with a label in each lane. All sums wrap, and those
//! of whole windows fit.

use bytemuck::cast_slice;
use fearless_simd::prelude::*;

use super::MAX_LANES;
use crate::cache::prefetch_all;
use crate::simd::load_at;
use crate::stereo::sgm::lanes::{fold, load, store};

/// Of a pixel in the row that enters the windows and the one in the row that leaves them: their
/// difference in the low half, and their sum in the high half.
///
/// A column's cost changes by new² − old², which is (new − old)·(new + old): one product.
#[inline(always)]
pub fn factors(new: i16, old: i16) -> u32 {
    u32::from((new - old) as u16) | u32::from((new + old) as u16) << 16
}

/// The columns are rounded up to a multiple of [`MAX_LANES`], and the last may hold anything.
pub struct Costs<'a> {
    pub window: usize,
    pub labels: usize,
    /// The [`factors`] of each column.
    pub left: &'a mut [u32],
    /// From right to left, so that a column's labels lie side by side.
    pub right: &'a mut [u32],
    /// For each vector of labels, their costs over each column of a window, after a window's worth of
    /// columns of zeros.
    pub columns: &'a mut [u32],
    /// Each label's cost over the latest window.
    pub windows: &'a mut [u32],
    /// Each label's place among equals, and all ones for the lanes after the last label.
    pub ranks: &'a [u32],
}

/// The cheapest label that each lane has seen.
#[derive(Clone, Copy)]
struct Best<S: Simd> {
    cost: S::u32s,
    rank: S::u32s,
}

impl<S: Simd> Best<S> {
    #[inline(always)]
    fn weigh(&mut self, cost: S::u32s, rank: S::u32s) {
        // Only the widest vectors compare unsigned lanes and apply masks for free.
        if S::u32s::LEN == MAX_LANES {
            let is_better = rank.simd_ne(u32::MAX) & cost.simd_lt(self.cost);
            (self.cost, self.rank) =
                (is_better.select(cost, self.cost), is_better.select(rank, self.rank));
            return;
        }
        // This makes the lanes after the last label dearer than any window.
        let cost = cost | rank & !0xffff;
        // A lane meets ever later ranks, unless a vector is shorter than a group of eight labels.
        if S::u32s::LEN < 8 {
            self.rank = cost.simd_eq(self.cost).select(self.rank.min(rank), self.rank);
        }
        let least = self.cost.min(cost);
        (self.cost, self.rank) = (least, least.simd_eq(self.cost).select(self.rank, rank));
    }
}

impl Costs<'_> {
    /// Moves every column down a row. Gives `winners` the cheapest label of the window that ends at each
    /// column from `first` on.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, first: usize, winners: &mut [i16]) {
        self.windows.fill(0);
        // Reducing a vector's worth of pixels together is much quicker than one after another.
        let (lanes, none) = (S::u32s::LEN, S::u32s::splat(simd, u32::MAX));
        let [mut costs, mut ranks] = [[none; MAX_LANES]; 2];
        let (costs, ranks) = (&mut costs[..lanes], &mut ranks[..lanes]);
        for (x, winners) in (0..self.left.len()).step_by(lanes).zip(winners.chunks_exact_mut(lanes))
        {
            for offset in (0..lanes).step_by(run_length::<S>()) {
                let run = self.advance_run(simd, x + offset);
                for (index, best) in run[..run_length::<S>()].iter().enumerate() {
                    (costs[offset + index], ranks[offset + index]) = (best.cost, best.rank);
                }
            }
            if x + lanes <= first {
                continue;
            }
            let mut copies = [none; MAX_LANES];
            copies[..lanes].copy_from_slice(costs);
            let least = fold(&mut copies[..lanes]);
            for ((rank, costs), &least) in ranks.iter_mut().zip(&*costs).zip(least.as_slice()) {
                *rank = costs.simd_eq(least).select(*rank, none);
            }
            for (winner, rank) in winners.iter_mut().zip(fold(ranks).as_slice()) {
                *winner = (rank ^ 7) as i16;
            }
        }
    }

    /// Moves a run of columns down a row, and the window over them. Its cost stays in a register.
    #[inline(always)]
    fn advance_run<S: Simd>(&mut self, simd: S, x: usize) -> [Best<S>; MAX_LANES / 2] {
        let (lanes, length, none) =
            (S::u32s::LEN, run_length::<S>(), S::u32s::splat(simd, u32::MAX));
        // As local values, these are known not to change with the stores.
        let (window, width, labels) =
            (self.window, self.left.len(), self.labels.next_multiple_of(lanes));
        let (left, right) =
            (&self.left[x..][..length], &self.right[width - length - x..][..labels + length - 1]);
        let (windows, ranks) = (&mut self.windows[..labels], &self.ranks[..labels]);
        let (all_columns, reach) = (&mut *self.columns, (window + length) * lanes);
        let mut run = [Best { cost: none, rank: none }; MAX_LANES / 2];
        for (vector, (window_costs, ranks)) in
            windows.chunks_exact_mut(lanes).zip(ranks.chunks_exact(lanes)).enumerate()
        {
            let right = &right[vector * lanes..vector * lanes + length - 1 + lanes];
            let start = (vector * (window + width) + x) * lanes;
            let columns = &mut all_columns[start..start + reach];
            let entering = &mut columns[window * lanes..][..length * lanes];
            // The processor alone follows the narrower vectors.
            if lanes == MAX_LANES {
                prefetch_all(cast_slice(entering), size_of_val(entering) as isize);
            }
            let mut sums = [none; MAX_LANES / 2];
            for (index, sum) in sums[..length].iter_mut().enumerate() {
                let own: S::i16s = S::u32s::splat(simd, left[index]).bitcast();
                let apart = own
                    - load_at::<S, S::u32s>(simd, right, length - 1 - index).bitcast::<S::i16s>();
                let high: S::i16s = (apart.bitcast::<S::u32s>() >> 16).bitcast();
                *sum = load::<S, S::u32s>(simd, entering, index)
                    + apart.pairwise_dot_product(high).cast_unsigned();
                store(*sum, entering, index);
            }
            let leaving = &columns[..length * lanes];
            let (mut cost, rank): (S::u32s, S::u32s) =
                (load(simd, window_costs, 0), load(simd, ranks, 0));
            for (index, best) in run[..length].iter_mut().enumerate() {
                cost += sums[index] - load::<S, S::u32s>(simd, leaving, index);
                best.weigh(cost, rank);
            }
            store(cost, window_costs, 0);
        }
        run
    }
}

/// The columns whose best labels fit the registers.
const fn run_length<S: Simd>() -> usize {
    if S::u32s::LEN == MAX_LANES { MAX_LANES / 2 } else { 4 }
}
