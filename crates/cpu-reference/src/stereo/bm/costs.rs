//! The sums of squared differences along one row, with a label in each lane. All sums wrap, and those
//! of whole windows fit.
#![allow(unsafe_code, reason = "the SIMD loop leaves its bounds to be checked once a row")]

use fearless_simd::prelude::*;

use super::MAX_LANES;
use super::row::{Best, Row};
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
        let row = Row::new::<S>(self, warm_up + winners.len());
        for x in 0..warm_up {
            // SAFETY: the row was made for this many columns.
            unsafe { row.advance_column(simd, x) };
        }
        // Reducing a vector's worth of pixels together is much quicker than one after another.
        let none = S::u32s::splat(simd, u32::MAX);
        let (mut costs, mut ranks) = ([none; MAX_LANES], [none; MAX_LANES]);
        let (costs, ranks) = (&mut costs[..S::u32s::LEN], &mut ranks[..S::u32s::LEN]);
        for (chunk, winners) in winners.chunks_mut(S::u32s::LEN).enumerate() {
            for pixel in 0..winners.len() {
                let x = warm_up + chunk * S::u32s::LEN + pixel;
                // SAFETY: likewise.
                Best { cost: costs[pixel], rank: ranks[pixel] } =
                    unsafe { row.advance_column(simd, x) };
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
}
