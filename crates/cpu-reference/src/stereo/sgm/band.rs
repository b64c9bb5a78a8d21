//! The second pass: all paths through one band of rows, and its disparities.

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;

use super::lanes::{Blocks, PathCost, PerLabel, TILE, store};
use super::path::Stepper;
use super::sweep::Sweep;
use super::winner::Winners;
use super::{Frame, Plan};
use crate::cache::prefetch_all;
use crate::rows::RowsMut;
use crate::stereo::workspace::{split, total};

/// The bytes of one worker: what the forward paths add to each matching cost, and the winners.
pub fn parts(plan: &Plan) -> [usize; 2] {
    [plan.bytes_of_rows(plan.band_rows), total(Winners::parts(plan))]
}

/// Matches the rows from `top` on, using up their checkpoint.
#[inline(always)]
pub fn match_rows<S: Simd, T: PathCost>(
    simd: S,
    blocks: impl Blocks,
    frame: &Frame<'_, T>,
    top: usize,
    checkpoint: &mut [T],
    mut dst: RowsMut<'_, i16>,
    memory: &mut [u8],
) {
    let (width, lanes, paths) =
        (dst.width(), blocks.lanes::<S>(), frame.plan.params.paths.count() as u16);
    let (downward, upward) = checkpoint.split_at_mut(checkpoint.len() / 2);
    let [extras, winners] = split(memory, parts(frame.plan));
    let extras: &mut [T] = &mut cast_slice_mut(extras)[..dst.height() * width * lanes];
    let mut winners = Winners::new(frame.plan, winners);
    let (stepper, mut along) = (Stepper::new(simd, &frame.plan.params), PerLabel::default());
    let along = &mut along.0[..lanes];
    let scratch = &mut Default::default();
    let tools = (simd, blocks, &stepper);

    let mut sweep = Sweep::new(frame, false);
    for (row, extras) in extras.chunks_exact_mut(width * lanes).enumerate() {
        for (tile, extras) in extras.chunks_mut(TILE * lanes).enumerate() {
            let (states, slanted) = sweep.enter(simd, tile * TILE, top + row, lanes, downward);
            let pixels = extras.chunks_exact_mut(lanes).zip(states.chunks_exact_mut(lanes));
            let mut floor = sweep.lend_along(along);
            for (column, (extras, state)) in (0..TILE).zip(pixels) {
                prefetch_next_tile(false, [extras, state]);
                sweep.visit(
                    tools,
                    column,
                    (along, &mut floor),
                    [state, slanted],
                    scratch,
                    #[inline(always)]
                    |block, _, added| {
                        T::store::<S>(added, extras, block);
                    },
                );
            }
            sweep.return_along(along, floor);
        }
    }
    let mut sweep = Sweep::new(frame, true);
    for (row, extras) in extras.chunks_exact(width * lanes).enumerate().rev() {
        winners.begin_row();
        for (tile, extras) in extras.chunks(TILE * lanes).enumerate().rev() {
            let (states, slanted) = sweep.enter(simd, tile * TILE, top + row, lanes, upward);
            let pixels = extras.chunks_exact(lanes).zip(states.chunks_exact_mut(lanes));
            let sums = winners.sums().chunks_exact_mut(lanes);
            let mut floor = sweep.lend_along(along);
            for (column, ((extras, state), sums)) in (0..TILE).zip(pixels.zip(sums)).rev() {
                prefetch_next_tile(true, [extras, state]);
                sweep.visit(
                    tools,
                    column,
                    (along, &mut floor),
                    [state, slanted],
                    scratch,
                    #[inline(always)]
                    |block, costs, added| {
                        // Each path's cost is the matching cost plus that path's extra.
                        let earlier = T::widen::<S>(T::load(simd, extras, block));
                        let (costs, added) = (T::widen::<S>(costs), T::widen::<S>(added));
                        for half in 0..2 {
                            store(
                                costs[half] * paths + earlier[half] + added[half],
                                sums,
                                2 * block + half,
                            );
                        }
                    },
                );
            }
            sweep.return_along(along, floor);
            winners.choose(simd, blocks, tile * TILE..tile * TILE + extras.len() / lanes);
        }
        winners.finish_row(simd, dst.row(row));
    }
}

/// Starts to fetch a pixel's values in the next tile. They have left the nearest caches since their
/// last use.
#[inline(always)]
fn prefetch_next_tile<T: PathCost>(backward: bool, pixel: [&[T]; 2]) {
    for values in pixel {
        let bytes: &[u8] = cast_slice(values);
        prefetch_all(bytes, (TILE * bytes.len()) as isize * if backward { -1 } else { 1 });
    }
}
