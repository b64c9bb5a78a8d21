//! The first pass: what the paths that cross rows hold as they enter each band.

use fearless_simd::prelude::*;

use super::Frame;
use super::cost::TileCodes;
use super::lanes::{Blocks, PathCost, TILE, minima};
use super::path::{Stepper, first_slot};
use crate::threads::share_out;

/// Neighbouring paths of one direction, with their place in each band's checkpoint.
pub struct Bundle<'a, T> {
    upward: bool,
    slant: usize,
    first_slot: usize,
    checkpoints: Vec<&'a mut [T]>,
}

/// Has `follow` fill `checkpoints`, which go by band, downward or upward, slant, slot and lane.
pub fn record<T: PathCost>(
    frame: &Frame<'_, T>,
    checkpoints: &mut [T],
    follow: &(dyn Fn(Bundle<'_, T>) + Sync),
) {
    let (width, lanes, slants) = (frame.plan.size.width, frame.plan.lanes, frame.plan.slants);
    // The states of two tiles of paths stay in the first-level cache, but may make too few tasks.
    let threads = frame.plan.threads;
    let paths = if threads == 1 || slants * width >= 4 * threads * TILE { 2 * TILE } else { TILE };
    let mut bundles = Vec::new();
    for upward in [false, true] {
        for slant in 0..slants {
            let bundle = |first_slot| Bundle { upward, slant, first_slot, checkpoints: Vec::new() };
            bundles.extend((0..width).step_by(paths).map(bundle));
        }
    }
    for band in checkpoints.chunks_exact_mut(2 * slants * width * lanes) {
        let directions = band.chunks_exact_mut(width * lanes);
        let parts = directions.flat_map(|states| states.chunks_mut(paths * lanes));
        for (bundle, part) in bundles.iter_mut().zip(parts) {
            bundle.checkpoints.push(part);
        }
    }
    share_out(bundles, threads, &|_, bundle| follow(bundle));
}

impl<T: PathCost> Bundle<'_, T> {
    /// Takes the paths through each band but their last. The first checkpoint may hold anything.
    #[inline(always)]
    pub fn follow<S: Simd>(mut self, simd: S, blocks: impl Blocks, frame: &Frame<'_, T>) {
        let (plan, lanes) = (frame.plan, blocks.lanes::<S>());
        let (width, height) = (plan.size.width, plan.size.height);
        let (stepper, mut codes) = (Stepper::new(simd, &plan.params), TileCodes::EMPTY);
        let mut floors = [T::default(); TILE];
        let rows_ahead = if self.upward { -2 } else { 2 };
        if self.upward {
            self.checkpoints.reverse();
        }
        for next in 1..plan.bands {
            let (done, rest) = self.checkpoints.split_at_mut(next);
            rest[0].copy_from_slice(done[next - 1]);
            let top = plan.band_rows * if self.upward { plan.bands - next } else { next - 1 };
            let rows = plan.band_rows.min(height - top);
            for row in 0..rows {
                let y = top + if self.upward { rows - 1 - row } else { row };
                let mut x = (self.first_slot + width - first_slot(self.slant, y, width)) % width;
                let mut states = &mut *rest[0];
                while !states.is_empty() {
                    let columns = TILE.min(width - x).min(states.len() / lanes);
                    let tile;
                    (tile, states) = states.split_at_mut(columns * lanes);
                    codes.fetch::<S>(
                        &frame.codes,
                        x,
                        (y, rows_ahead),
                        plan.params.min_disparity,
                        lanes,
                    );
                    minima::<S, T::Native<S>>(simd, tile, lanes, &mut floors);
                    let large = frame.edges.across(self.upward, self.slant, x, y);
                    for (column, state) in (0..TILE).zip(tile.chunks_exact_mut(lanes)) {
                        let mut step = stepper.begin(state, floors[column], large[column]);
                        let codes = codes.column(simd, column);
                        blocks.for_each(
                            #[inline(always)]
                            |place| {
                                let costs = T::from_bytes::<S>(codes.costs(place.0));
                                stepper.advance(&mut step, state, place, costs, &mut { costs });
                            },
                        );
                    }
                    x = (x + columns) % width;
                }
            }
        }
    }
}
