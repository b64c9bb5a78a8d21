//! Half of the paths on their way through a band.

use fearless_simd::prelude::*;

use super::Frame;
use super::cost::TileCodes;
use super::lanes::{PathCost, PerLabel, TILE, minima};
use super::path::{SLANTS, Stepper, first_slot};

/// The path along the row.
#[derive(Default)]
pub struct Along<T: PathCost> {
    state: PerLabel<T>,
    floor: T,
}

impl<T: PathCost> Along<T> {
    /// Each pixel waits for the one before, so a tile works on a copy that can stay in registers.
    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self, lanes: usize) {
        self.state.0[..lanes].copy_from_slice(&other.state.0[..lanes]);
        self.floor = other.floor;
    }
}

/// The paths that go down and to the right, or else backward.
pub struct Sweep<'a, T: PathCost> {
    frame: &'a Frame<'a, T>,
    backward: bool,
    stepper: Stepper<T>,
    codes: TileCodes,
    pub along: Along<T>,
    /// The large penalties of the path along the row, in this tile.
    along_large: [T; TILE],
    /// The minima and large penalties of the paths across the row, by slant.
    floors: [[T; TILE]; 3],
    large: [[T; TILE]; 3],
    /// Which state of each slant serves the tile's first column.
    first_slots: [usize; 3],
}

impl<'a, T: PathCost> Sweep<'a, T> {
    #[inline(always)]
    pub fn new(frame: &'a Frame<'a, T>, backward: bool) -> Self {
        let zeros = [T::default(); TILE];
        Self {
            frame,
            backward,
            stepper: frame.stepper,
            codes: TileCodes::EMPTY,
            along: Along::default(),
            along_large: zeros,
            floors: [zeros; 3],
            large: [zeros; 3],
            first_slots: [0; 3],
        }
    }

    /// Moves to the tile at (x, y). Returns its vertical paths' states, and all slanted ones.
    #[inline(always)]
    pub fn enter<'s, S: Simd>(
        &mut self,
        simd: S,
        x: usize,
        y: usize,
        lanes: usize,
        states: &'s mut [T],
    ) -> (&'s mut [T], &'s mut [T]) {
        let Frame { codes, edges, plan, .. } = self.frame;
        let (width, columns) = (codes.width, TILE.min(codes.width - x));
        self.codes.fetch::<S>(codes, x, y, plan.params.min_disparity, lanes);
        self.along_large = *edges.along(self.backward, x, y);
        for (slant, states) in states.chunks_exact(width * lanes).enumerate() {
            let first = (first_slot(slant, y, width) + x) % width;
            let unwrapped = columns.min(width - first);
            for (slot, floors) in [(first, 0..unwrapped), (0, unwrapped..columns)] {
                let states = &states[slot * lanes..][..floors.len() * lanes];
                minima::<S, T::Native<S>>(simd, states, lanes, &mut self.floors[slant][floors]);
            }
            self.first_slots[slant] = first;
            self.large[slant] = *edges.across(self.backward, slant, x, y);
        }
        let (vertical, slanted) = states.split_at_mut(width * lanes);
        (&mut vertical[x * lanes..][..columns * lanes], slanted)
    }

    /// Steps every path to one of the tile's columns, and sums what they add to its costs.
    #[inline(always)]
    pub fn visit<S: Simd>(
        &mut self,
        simd: S,
        column: usize,
        costs: &mut [T],
        along: &mut Along<T>,
        [vertical, slanted]: [&mut [T]; 2],
        extras: &mut [T],
    ) {
        let (stepper, lanes) = (&self.stepper, costs.len());
        self.codes.costs(simd, column, costs);
        extras.fill(T::default());
        along.floor = stepper.step_along(
            simd,
            costs,
            self.along_large[column],
            &mut along.state.0[..lanes],
            along.floor,
            extras,
        );
        stepper.step(
            simd,
            costs,
            self.large[0][column],
            vertical,
            self.floors[0][column],
            Some(extras),
        );
        if slanted.is_empty() {
            return;
        }
        for slant in 1..SLANTS.len() {
            let (slot, width) = (self.first_slots[slant] + column, self.frame.codes.width);
            let slot = (slant - 1) * width + if slot < width { slot } else { slot - width };
            let state = &mut slanted[slot * lanes..][..lanes];
            stepper.step(
                simd,
                costs,
                self.large[slant][column],
                state,
                self.floors[slant][column],
                Some(extras),
            );
        }
    }
}
