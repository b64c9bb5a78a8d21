//! Half of the paths on their way through a band.

use fearless_simd::prelude::*;

use super::Frame;
use super::cost::TileCodes;
use super::lanes::{Block, Blocks, PathCost, PerLabel, TILE, minima};
use super::path::{Stepper, first_slot};

/// The paths that go down and to the right, or else backward.
pub struct Sweep<'a, T: PathCost> {
    frame: &'a Frame<'a, T>,
    backward: bool,
    codes: TileCodes,
    /// The path along the row, between tiles, and its minimum.
    along: (PerLabel<T>, T),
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
            codes: TileCodes::EMPTY,
            along: Default::default(),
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
        self.codes.fetch::<S>(
            codes,
            x,
            (y, if self.backward { -1 } else { 1 }),
            plan.params.min_disparity,
            lanes,
        );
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

    /// Each pixel waits for the one before, so a tile works on a copy of the path along the row, which
    /// can stay in registers. Returns its minimum.
    #[inline(always)]
    pub fn lend_along(&self, state: &mut [T]) -> T {
        state.copy_from_slice(&self.along.0.0[..state.len()]);
        self.along.1
    }

    #[inline(always)]
    pub fn return_along(&mut self, state: &[T], floor: T) {
        self.along.0.0[..state.len()].copy_from_slice(state);
        self.along.1 = floor;
    }

    /// Steps every path to one of the tile's columns. Gives `take` each block's number, its matching
    /// costs, and the sums of what the paths add to those. `slanted_extras` starts as zeros.
    #[inline(always)]
    pub fn visit<S: Simd>(
        &self,
        (simd, blocks, stepper): (S, impl Blocks, &Stepper<S, T>),
        column: usize,
        (along_state, along_floor): (&mut [T], &mut T),
        [vertical, slanted]: [&mut [T]; 2],
        [costs, slanted_extras]: &mut [PerLabel<T>; 2],
        mut take: impl FnMut(usize, Block<S, T>, Block<S, T>),
    ) {
        let (lanes, width) = (blocks.lanes::<S>(), self.frame.codes.width);
        let (costs, slanted_extras) = (&mut costs.0[..lanes], &mut slanted_extras.0[..lanes]);
        // Each loop alone fits the registers of narrow vectors.
        let codes = self.codes.column(simd, column);
        for block in 0..blocks.count() {
            T::store::<S>(T::from_bytes::<S>(codes.costs(block)), costs, block);
        }
        let zeros = [T::Native::<S>::splat(simd, T::default()); 2];
        if !slanted.is_empty() {
            let (first, second) = slanted.split_at_mut(width * lanes);
            let slot = |slant: usize| {
                let slot = self.first_slots[slant] + column;
                if slot < width { slot } else { slot - width }
            };
            let (first, second) =
                (&mut first[slot(1) * lanes..][..lanes], &mut second[slot(2) * lanes..][..lanes]);
            let mut first_step =
                stepper.begin(first, self.floors[1][column], self.large[1][column]);
            let mut second_step =
                stepper.begin(second, self.floors[2][column], self.large[2][column]);
            blocks.for_each(
                #[inline(always)]
                |place| {
                    let (costs, mut extras) = (T::load(simd, costs, place.0), zeros);
                    stepper.advance(&mut first_step, first, place, costs, &mut extras);
                    stepper.advance(&mut second_step, second, place, costs, &mut extras);
                    T::store::<S>(extras, slanted_extras, place.0);
                },
            );
        }
        let along_large = self.along_large[column];
        let mut along_step = stepper.begin(along_state, *along_floor, along_large);
        let mut vertical_step =
            stepper.begin(vertical, self.floors[0][column], self.large[0][column]);
        blocks.for_each(
            #[inline(always)]
            |place| {
                let (costs, mut extras) =
                    (T::load(simd, costs, place.0), T::load(simd, slanted_extras, place.0));
                stepper.advance(&mut along_step, along_state, place, costs, &mut extras);
                stepper.advance(&mut vertical_step, vertical, place, costs, &mut extras);
                take(place.0, costs, extras);
            },
        );
        *along_floor = stepper.floor_after(&along_step, along_state, *along_floor, along_large);
    }
}
