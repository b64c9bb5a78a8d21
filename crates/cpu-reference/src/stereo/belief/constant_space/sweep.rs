//! What the cells of one colour in one row do.

use bytemuck::cast_slice;
use fearless_simd::SimdIntElement;
use fearless_simd::prelude::*;
use gpumat_core::stereo::belief::Model;

use super::{COSTS, Cells, Grid, LABELS, RECEIVED};
use crate::cache::{CACHE_LINE, prefetch};
use crate::simd::load_at;
use crate::stereo::belief::lane::{Lane, keep_best, sum_beliefs};
use crate::stereo::belief::{SIDES, inner_lanes};

/// A row is too many streams for the processor to follow.
const AHEAD: isize = 2 * CACHE_LINE;

/// The row of the other colour on one side.
pub(super) struct Neighbours<'a, T> {
    pub labels: &'a [T],
    pub received: &'a mut [T],
}

#[inline(always)]
pub(super) fn send<S: Simd, T: Lane + SimdIntElement>(
    simd: S,
    model: &Model,
    grid: Grid,
    parity: usize,
    cells: Cells<'_, T>,
    mut neighbours: [Neighbours<'_, T>; SIDES],
) {
    let (jump, limit, reach) =
        (T::narrow(model.jump), T::narrow(model.max_message), T::narrow(model.reach()));
    let (inner, step) = (inner_lanes(grid.size.width, parity), T::Native::<S>::LEN);
    let most = T::Native::<S>::splat(simd, T::MAX);
    let mut entries = vec![Entry { label: most, belief: most, value: most }; grid.entries];
    for lane in inner.clone().step_by(step) {
        for (entry, at) in entries.iter_mut().zip((lane..).step_by(grid.lanes)) {
            (entry.label, entry.belief) =
                (load_at(simd, cells[LABELS], at), load_at(simd, cells[COSTS], at));
            cells.iter().for_each(|field| prefetch(cast_slice(&field[at..]), AHEAD));
            for received in &cells[RECEIVED..] {
                entry.belief += load_at::<S, T::Native<S>>(simd, received, at);
            }
        }
        let their_lanes = [lane + parity - 1, lane + parity, lane, lane];
        for (side, neighbours) in neighbours.iter_mut().enumerate() {
            let mut least = most;
            for (entry, at) in entries.iter_mut().zip((lane..).step_by(grid.lanes)) {
                entry.value =
                    entry.belief - load_at::<S, T::Native<S>>(simd, cells[RECEIVED + side], at);
                least = least.min(entry.value);
            }
            for at in (0..grid.entries).map(|entry| their_lanes[side] + entry * grid.lanes) {
                let (target, mut cheapest) =
                    (load_at::<S, T::Native<S>>(simd, neighbours.labels, at), most);
                prefetch(cast_slice(&neighbours.labels[at..]), AHEAD);
                prefetch(cast_slice(&neighbours.received[at..]), AHEAD);
                for &Entry { label, value, .. } in &entries {
                    let distance = label.max(target) - label.min(target);
                    cheapest = cheapest.min(value + distance.min(reach) * jump);
                }
                let (message, received) =
                    ((cheapest - least).min(limit), &mut neighbours.received[at..]);
                match inner.end - lane {
                    rest if rest < step => {
                        received[..rest].copy_from_slice(&{ message }.as_slice()[..rest])
                    }
                    _ => message.store_slice(&mut received[..step]),
                }
            }
        }
    }
}

/// One entry of the lists of a vector of cells.
#[derive(Clone, Copy)]
struct Entry<V> {
    label: V,
    belief: V,
    /// The belief without the message from the side that is sent to.
    value: V,
}

/// The cost plus the four messages, in the lanes from `at`.
#[inline(always)]
pub(super) fn sum_entry<T: Lane>(beliefs: &mut [T], cells: Cells<'_, T>, at: usize) {
    let [_, _, a, b, c, d] = cells;
    sum_beliefs(beliefs, &cells[COSTS][at..], [&a[at..], &b[at..], &c[at..], &d[at..]]);
}

/// The label of each cell's entry with the least cost plus received messages.
#[inline(always)]
pub(super) fn winners<T: Lane>(grid: Grid, cells: Cells<'_, T>) -> Vec<u16> {
    let lanes = grid.lanes;
    let (mut beliefs, mut least) = (vec![T::ZERO; lanes], vec![T::MAX; lanes]);
    let mut winners = vec![0; lanes];
    for (entry, labels) in cells[LABELS].chunks_exact(lanes).enumerate() {
        sum_entry(&mut beliefs, cells, entry * lanes);
        keep_best(&mut least, &mut winners, &beliefs, labels.iter().map(|&it| it.into() as u16));
    }
    winners
}
