//! The costs of all levels. A job takes one row of the coarsest level and everything below it, so
//! whole sums exist for only one row of each level at a time.

use bytemuck::cast_slice_mut;
use gpumat_core::stereo::belief::{DataTerm, Model};
use gpumat_core::{Depth, RawMat};

use super::{Plan, Volumes};
use crate::rows::Rows;
use crate::simd::dispatch;
use crate::stereo::belief::lane::Lane;
use crate::stereo::belief::pair::PairRow;
use crate::threads::share_out_with;

pub(super) fn fill<T: Lane>(
    plan: &Plan<'_>,
    data: DataTerm<'_>,
    levels: &mut [Volumes<'_, T>],
    workers: &mut [u8],
) {
    let top = levels.len() - 1;
    let mut bands: Vec<_> = (levels.iter_mut().enumerate())
        .map(|(index, level)| level.costs.chunks_mut(level.grid.row_values() << (top - index)))
        .collect();
    let jobs =
        std::iter::from_fn(|| bands.iter_mut().map(Iterator::next).collect::<Option<Vec<_>>>());
    share_out_with(jobs, workers, plan.workers, &|y, mut bands, memory| {
        build(plan, data, y, &mut bands, cast_slice_mut(memory));
    });
}

/// Stores row `y` of the last level in `bands` and the rows below it, each at the start of what is
/// left of its band. The row's whole sums stay at the start of `memory`, label by label.
fn build<T: Lane>(
    plan: &Plan<'_>,
    data: DataTerm<'_>,
    y: usize,
    bands: &mut [&mut [T]],
    memory: &mut [u32],
) {
    let Some((band, finer)) = bands.split_last_mut() else { return };
    let grid = plan.grids[finer.len()];
    let (sums, memory) = memory.split_at_mut(grid.row_values());
    sums.fill(0);
    if let Some(child) = plan.grids[..finer.len()].last() {
        for child_y in 2 * y..child.size.height.min(2 * y + 2) {
            build(plan, data, child_y, finer, memory);
            add_children(plan, sums, 2 * grid.lanes, memory, 2 * child.lanes);
        }
    } else {
        pixel_costs(plan, data, y, sums);
    }
    let row = band.split_off_mut(..grid.row_values()).expect("the band has each of its rows");
    dispatch!(plan.simd, _simd => store(plan.model, sums, grid.lanes, row));
}

fn pixel_costs(plan: &Plan<'_>, data: DataTerm<'_>, y: usize, sums: &mut [u32]) {
    let grid = plan.grids[0];
    let labels = sums.chunks_exact_mut(2 * grid.lanes).enumerate();
    match data {
        DataTerm::Pair(pair) => {
            let row = PairRow::new(plan.simd, plan.model, pair, y);
            dispatch!(plan.simd, _simd => {
                for (label, sums) in labels {
                    row.add_costs(label, sums);
                }
            });
        }
        DataTerm::Planes { planes, scale } => dispatch!(plan.simd, _simd => {
            for (label, costs) in labels {
                plane_costs(planes, label * grid.size.height + y, scale, plan.model.max_cost, costs);
            }
        }),
    }
}

#[inline(always)]
fn plane_costs(planes: &RawMat, y: usize, scale: f32, max_cost: u32, costs: &mut [u32]) {
    // `min` gives its other argument for NaN.
    let whole = |value: f32| (scale * value).min(max_cost as f32).round_ties_even() as u32;
    if planes.depth() == Depth::F32 {
        for (cost, &value) in costs.iter_mut().zip(Rows::<f32>::of(planes).row(y)) {
            *cost = whole(value);
        }
    } else {
        for (cost, &value) in costs.iter_mut().zip(Rows::<i16>::of(planes).row(y)) {
            *cost = whole(value.into());
        }
    }
}

fn add_children(plan: &Plan<'_>, sums: &mut [u32], width: usize, children: &[u32], stride: usize) {
    dispatch!(plan.simd, _simd => {
        for (sums, children) in sums.chunks_exact_mut(width).zip(children.chunks_exact(stride)) {
            for (sum, [even, odd]) in sums.iter_mut().zip(children.as_chunks().0) {
                *sum += even + odd;
            }
        }
    });
}

#[inline(always)]
fn store<T: Lane>(model: &Model, sums: &[u32], lanes: usize, row: &mut [T]) {
    let mut least = vec![u32::MAX; 2 * lanes];
    for sums in sums.chunks_exact(2 * lanes) {
        for (least, &sum) in least.iter_mut().zip(sums) {
            *least = sum.min(*least);
        }
    }
    let hopeless = 4 * model.max_message + 1;
    let mut narrowed = vec![T::ZERO; 2 * lanes];
    let (even, odd) = row.split_at_mut(row.len() / 2);
    let slabs = even.chunks_exact_mut(lanes).zip(odd.chunks_exact_mut(lanes));
    for (sums, (even, odd)) in sums.chunks_exact(2 * lanes).zip(slabs) {
        for (cost, (sum, least)) in narrowed.iter_mut().zip(sums.iter().zip(&least)) {
            *cost = T::narrow((sum - least).min(hopeless));
        }
        for ((even, odd), pair) in even.iter_mut().zip(odd).zip(narrowed.as_chunks().0) {
            [*even, *odd] = *pair;
        }
    }
}
