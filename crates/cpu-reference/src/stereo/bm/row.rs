//! The innermost loop of block matching.
#![allow(
    unsafe_code,
    reason = "checking this SIMD loop's bounds for each pixel would add a sixth to its time"
)]

use std::marker::PhantomData;
use std::slice;

use fearless_simd::prelude::*;

use super::costs::Costs;

/// The parts of [`Costs`], whose lengths have been checked for one row.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// The differences and the sums.
    left: [*const u32; 2],
    /// Likewise, at label 0 of column 0.
    right: [*const u32; 2],
    columns: *mut u32,
    windows: *mut u32,
    ranks: *const u32,
    window: usize,
    lanes: usize,
    costs: PhantomData<&'a mut [u32]>,
}

impl<'a> Row<'a> {
    #[inline(always)]
    pub fn new<S: Simd>(costs: &'a mut Costs<'_>, width: usize) -> Self {
        let (window, lanes) = (costs.window, costs.labels.next_multiple_of(S::u32s::LEN));
        let last = costs.left.sums.len() - 1;
        Self {
            left: [costs.left.differences[..width].as_ptr(), costs.left.sums[..width].as_ptr()],
            right: [
                costs.right.differences[..last + lanes].as_ptr().wrapping_add(last),
                costs.right.sums[..last + lanes].as_ptr().wrapping_add(last),
            ],
            columns: costs.columns[..(window + width) * lanes].as_mut_ptr(),
            windows: costs.windows[..lanes].as_mut_ptr(),
            ranks: costs.ranks[..lanes].as_ptr(),
            window,
            lanes,
            costs: PhantomData,
        }
    }

    /// Moves column `x` down a row, and the window on to end at it.
    ///
    /// # Safety
    /// `x` must be less than the width, and `S` the level, that the row was made for.
    #[inline(always)]
    pub unsafe fn advance_column<S: Simd>(self, simd: S, x: usize) -> Best<S> {
        // Each vector is weighed a round late, so that only the last one needs a test for padding.
        let none = S::u32s::splat(simd, u32::MAX);
        let (mut best, mut cost, mut rank) = (Best { cost: none, rank: none }, none, none);
        // SAFETY: `new` has checked that every part holds the lanes of this column.
        unsafe {
            let difference = S::u32s::splat(simd, *self.left[0].add(x));
            let sum = S::u32s::splat(simd, *self.left[1].add(x));
            let (differences, sums) = (self.right[0].sub(x), self.right[1].sub(x));
            let leaving = self.columns.add(x * self.lanes);
            let entering = leaving.add(self.window * self.lanes);
            for lane in (0..self.lanes).step_by(S::u32s::LEN) {
                best.weigh(cost, rank);
                let change = (difference - read(simd, differences.add(lane)))
                    * (sum - read(simd, sums.add(lane)));
                let column = read(simd, entering.add(lane)) + change;
                cost =
                    column + (read(simd, self.windows.add(lane)) - read(simd, leaving.add(lane)));
                rank = read(simd, self.ranks.add(lane));
                column.store_slice(slice::from_raw_parts_mut(entering.add(lane), S::u32s::LEN));
                cost.store_slice(slice::from_raw_parts_mut(self.windows.add(lane), S::u32s::LEN));
            }
        }
        best.weigh(rank.simd_eq(none).select(none, cost), rank);
        best
    }
}

/// # Safety
/// A vector must be readable there.
#[inline(always)]
unsafe fn read<S: Simd>(simd: S, start: *const u32) -> S::u32s {
    // SAFETY: the caller vouches for it.
    S::u32s::from_slice(simd, unsafe { slice::from_raw_parts(start, S::u32s::LEN) })
}

/// The cheapest label that each lane has seen.
pub struct Best<S: Simd> {
    pub cost: S::u32s,
    pub rank: S::u32s,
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
