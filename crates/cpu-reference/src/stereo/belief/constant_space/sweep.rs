//! What the cells of one colour in one row do.

use gpumat_core::stereo::belief::Model;

use super::{COSTS, Cells, Grid, LABELS, RECEIVED, tile};
use crate::stereo::belief::lane::{Lane, TILE, keep_best, sum_beliefs};
use crate::stereo::belief::{SIDES, inner_lanes};

/// The row of the other colour on one side.
pub(super) struct Neighbours<'a, T> {
    pub labels: &'a [T],
    pub received: &'a mut [T],
}

#[inline(always)]
pub(super) fn send<T: Lane>(
    model: &Model,
    grid: Grid,
    parity: usize,
    cells: Cells<'_, T>,
    mut neighbours: [Neighbours<'_, T>; SIDES],
) {
    let (jump, limit) = (T::narrow(model.jump), T::narrow(model.max_message));
    let reach = T::narrow(model.reach());
    let inner = inner_lanes(grid.size.width, parity);
    let [mut beliefs, mut values, mut labels] =
        [(); 3].map(|()| vec![[T::ZERO; TILE]; grid.entries]);
    for lane in inner.clone().step_by(TILE) {
        for (entry, (beliefs, labels)) in beliefs.iter_mut().zip(&mut labels).enumerate() {
            sum_entry(beliefs, cells, entry * grid.lanes + lane);
            *labels = *tile(cells[LABELS], entry * grid.lanes + lane);
        }
        let their_lanes = [lane + parity - 1, lane + parity, lane, lane];
        for (side, neighbours) in neighbours.iter_mut().enumerate() {
            let mut least = [T::MAX; TILE];
            for (entry, (values, beliefs)) in values.iter_mut().zip(&beliefs).enumerate() {
                let received = tile(cells[RECEIVED + side], entry * grid.lanes + lane);
                for i in 0..TILE {
                    values[i] = beliefs[i].minus(received[i]);
                    least[i] = least[i].min(values[i]);
                }
            }
            for at in (their_lanes[side]..grid.slab()).step_by(grid.lanes) {
                let mut message =
                    cheapest(&values, &labels, tile(neighbours.labels, at), jump, reach);
                for i in 0..TILE {
                    message[i] = message[i].minus(least[i]).min(limit);
                }
                let received = &mut neighbours.received[at..];
                match inner.end - lane {
                    TILE.. => received[..TILE].copy_from_slice(&message),
                    rest => received[..rest].copy_from_slice(&message[..rest]),
                }
            }
        }
    }
}

/// The least value plus the cost of jumping from its label to `target`.
#[inline(always)]
fn cheapest<T: Lane>(
    values: &[[T; TILE]],
    labels: &[[T; TILE]],
    target: &[T; TILE],
    jump: T,
    reach: T,
) -> [T; TILE] {
    let mut least = [T::MAX; TILE];
    for (values, labels) in values.iter().zip(labels) {
        for i in 0..TILE {
            let distance = labels[i].max(target[i]).minus(labels[i].min(target[i]));
            least[i] = least[i].min(values[i].plus(distance.min(reach).times(jump)));
        }
    }
    least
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
