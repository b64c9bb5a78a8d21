//! The second pass: all paths through one band of rows, and its disparities.

use bytemuck::cast_slice_mut;
use fearless_simd::prelude::*;

use super::lanes::{Blocks, PathCost, PerLabel, TILE, store};
use super::sweep::{Along, Sweep};
use super::winner::Winners;
use super::{Frame, Plan};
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
    let (width, lanes, paths) = (dst.width(), blocks.lanes::<S>(), frame.plan.params.paths.count());
    let (downward, upward) = checkpoint.split_at_mut(checkpoint.len() / 2);
    let [extras, winners] = split(memory, parts(frame.plan));
    let extras: &mut [T] = &mut cast_slice_mut(extras)[..dst.height() * width * lanes];
    let mut winners = Winners::new(frame.plan, winners);
    let (mut costs, mut added, mut along) =
        (PerLabel::default(), PerLabel::default(), Along::default());
    let (costs, added) = (&mut costs.0[..lanes], &mut added.0[..lanes]);

    let mut sweep = Sweep::new(frame, false);
    for (row, extras) in extras.chunks_exact_mut(width * lanes).enumerate() {
        for (tile, extras) in extras.chunks_mut(TILE * lanes).enumerate() {
            let (states, slanted) = sweep.enter(simd, tile * TILE, top + row, lanes, downward);
            let pixels = extras.chunks_exact_mut(lanes).zip(states.chunks_exact_mut(lanes));
            along.copy_from(&sweep.along, lanes);
            for (column, (extras, state)) in (0..TILE).zip(pixels) {
                sweep.visit(simd, column, costs, &mut along, [state, slanted], added);
                extras.copy_from_slice(added);
            }
            sweep.along.copy_from(&along, lanes);
        }
    }
    let mut sweep = Sweep::new(frame, true);
    for (row, extras) in extras.chunks_exact(width * lanes).enumerate().rev() {
        winners.begin_row();
        for (tile, extras) in extras.chunks(TILE * lanes).enumerate().rev() {
            let (states, slanted) = sweep.enter(simd, tile * TILE, top + row, lanes, upward);
            let pixels = extras.chunks_exact(lanes).zip(states.chunks_exact_mut(lanes));
            let sums = winners.sums().chunks_exact_mut(lanes);
            along.copy_from(&sweep.along, lanes);
            for (column, ((extras, state), sums)) in (0..TILE).zip(pixels.zip(sums)).rev() {
                sweep.visit(simd, column, costs, &mut along, [state, slanted], added);
                add_up(simd, paths, costs, [extras, added], sums);
            }
            sweep.along.copy_from(&along, lanes);
            winners.choose(simd, blocks, tile * TILE..tile * TILE + extras.len() / lanes);
        }
        winners.finish_row(dst.row(row));
    }
}

/// The sum of all paths' costs: each is the matching cost plus that path's extra.
#[inline(always)]
fn add_up<S: Simd, T: PathCost>(
    simd: S,
    paths: usize,
    costs: &[T],
    extras: [&[T]; 2],
    sums: &mut [u16],
) {
    for block in 0..costs.len() / S::u8s::LEN {
        let lanes = block * S::u8s::LEN..(block + 1) * S::u8s::LEN;
        let cost = T::load_block(simd, &costs[lanes.clone()]);
        let first = T::load_block(simd, &extras[0][lanes.clone()]);
        let second = T::load_block(simd, &extras[1][lanes]);
        store(cost.0 * paths as u16 + first.0 + second.0, sums, 2 * block);
        store(cost.1 * paths as u16 + first.1 + second.1, sums, 2 * block + 1);
    }
}
