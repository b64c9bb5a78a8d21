//! What the cells of one colour in one row do.

use gpumat_core::stereo::belief::Model;

use super::grid::Grid;
use crate::stereo::belief::lane::{Lane, keep_best, sum_beliefs};
use crate::stereo::belief::{SIDES, inner_lanes};

/// Replaces the messages that the cells received by those that they send.
#[inline(always)]
pub fn send<T: Lane>(
    model: &Model,
    grid: Grid,
    parity: usize,
    costs: &[T],
    mut sides: [&mut [T]; SIDES],
) {
    let (lanes, jump) = (grid.lanes, T::narrow(model.jump));
    let unreached = T::MAX.minus(jump);
    let mut beliefs = vec![T::ZERO; lanes];
    let (mut leasts, mut carried) = (vec![T::MAX; SIDES * lanes], vec![unreached; SIDES * lanes]);
    for (label, costs) in costs.chunks_exact(lanes).enumerate() {
        let at = label * lanes;
        let received = [&sides[0][at..], &sides[1][at..], &sides[2][at..], &sides[3][at..]];
        sum_beliefs(&mut beliefs, costs, received);
        let states = leasts.chunks_exact_mut(lanes).zip(carried.chunks_exact_mut(lanes));
        for (side, (least, carried)) in sides.iter_mut().zip(states) {
            step_up(&mut side[at..at + lanes], &beliefs, least, carried, jump);
        }
    }

    // The outermost ring sends zeros.
    let mut limits = vec![T::ZERO; lanes];
    limits[inner_lanes(grid.size.width, parity)].fill(T::narrow(model.max_message));
    let states = leasts.chunks_exact(lanes).zip(carried.chunks_exact_mut(lanes));
    for (side, (least, carried)) in sides.into_iter().zip(states) {
        for values in side.chunks_exact_mut(lanes).rev() {
            step_down(values, least, &limits, carried, jump);
        }
        if model.centres {
            centre(side, lanes, model.labels as u32);
        }
    }
}

#[inline(always)]
fn step_up<T: Lane>(values: &mut [T], beliefs: &[T], least: &mut [T], carried: &mut [T], jump: T) {
    for ((value, belief), (least, carried)) in
        values.iter_mut().zip(beliefs).zip(least.iter_mut().zip(carried))
    {
        *carried = belief.minus(*value).min(carried.plus(jump));
        *least = (*least).min(*carried);
        *value = *carried;
    }
}

#[inline(always)]
fn step_down<T: Lane>(values: &mut [T], least: &[T], limits: &[T], carried: &mut [T], jump: T) {
    for ((value, carried), (&least, &limit)) in
        values.iter_mut().zip(carried).zip(least.iter().zip(limits))
    {
        *carried = (*value).min(carried.plus(jump));
        *value = carried.minus(least).min(limit);
    }
}

/// See [`Model::centres`].
#[inline(always)]
fn centre<T: Lane>(messages: &mut [T], lanes: usize, labels: u32) {
    let mut sums = vec![0_u32; lanes];
    for values in messages.chunks_exact(lanes) {
        for (sum, &value) in sums.iter_mut().zip(values) {
            *sum += value.into();
        }
    }
    let mean = |sum: u32| if sum.is_multiple_of(labels) { T::MAX } else { T::narrow(sum / labels) };
    let means: Vec<_> = sums.into_iter().map(mean).collect();
    for values in messages.chunks_exact_mut(lanes) {
        for (value, &mean) in values.iter_mut().zip(&means) {
            *value = value.minus(T::narrow((*value > mean).into()));
        }
    }
}

/// Each cell's label with the least cost plus received messages.
#[inline(always)]
pub fn winners<T: Lane>(grid: Grid, costs: &[T], [a, b, c, d]: [&[T]; SIDES]) -> Vec<u16> {
    let lanes = grid.lanes;
    let (mut beliefs, mut least) = (vec![T::ZERO; lanes], vec![T::MAX; lanes]);
    let mut winners = vec![0; lanes];
    for (label, costs) in costs.chunks_exact(lanes).enumerate() {
        let at = label * lanes;
        sum_beliefs(&mut beliefs, costs, [&a[at..], &b[at..], &c[at..], &d[at..]]);
        keep_best(&mut least, &mut winners, &beliefs, (0..lanes).map(|_| label as u16));
    }
    winners
}
