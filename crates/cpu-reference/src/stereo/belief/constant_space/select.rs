//! Picks the lists of one row's cells. `rows` are its rows of pixels, and `cells` its even and its
//! odd columns.

use fearless_simd::Level;
use fearless_simd::prelude::*;

use super::sweep::sum_entry;
use super::{COSTS, Cells, CellsMut, Grid, LABELS, Plan, RECEIVED};
use crate::simd::{dispatch, load_at, map};
use crate::stereo::belief::lane::{Lane, TILE, interleave};
use crate::stereo::belief::pair::{PairRow, RunRow};

/// Added to the key of a label that is not preferred. Costs are smaller.
const ORDINARY: u32 = 1 << 24;

pub(super) fn from_all_labels<T: Lane>(
    plan: &Plan<'_>,
    grid: Grid,
    rows: &[PairRow],
    cells: [CellsMut<'_, T>; 2],
) {
    let Ranking { keys, labels } = rank_all_labels(plan, grid, rows);
    for (parity, fields) in cells.into_iter().enumerate() {
        for (field, values) in fields.into_iter().enumerate() {
            if field >= RECEIVED {
                values.fill(T::ZERO);
                continue;
            }
            let ranked = if field == LABELS { &labels } else { &keys };
            let entries =
                values.chunks_exact_mut(grid.lanes).zip(ranked.chunks_exact(padded_width(grid)));
            for (values, ranked) in entries {
                for (value, ranked) in values.iter_mut().zip(ranked.iter().skip(parity).step_by(2))
                {
                    *value = T::narrow(ranked % ORDINARY);
                }
            }
        }
    }
}

fn padded_width(grid: Grid) -> usize {
    grid.size.width.next_multiple_of(TILE)
}

/// The best labels so far, as `[rank][column]`.
struct Ranking {
    keys: Vec<u32>,
    labels: Vec<u32>,
}

impl Ranking {
    /// Puts a label behind all whose key is no larger. `keys` is whole vectors.
    #[inline(always)]
    fn insert<S: Simd>(&mut self, simd: S, label: u32, keys: &[u32], ranks: usize) {
        let (width, lanes, label) = (keys.len(), S::u32s::LEN, S::u32s::splat(simd, label));
        for x in (0..width).step_by(lanes) {
            let key: S::u32s = load_at(simd, keys, x);
            // What the rank before has pushed out, or else the new label.
            let (mut moved_key, mut moved_label) = (key, label);
            for at in (0..ranks).map(|rank| rank * width + x) {
                let (own_key, own_label): (S::u32s, S::u32s) =
                    (load_at(simd, &self.keys, at), load_at(simd, &self.labels, at));
                let is_pushed = key.simd_lt(own_key);
                is_pushed.select(moved_key, own_key).store_slice(&mut self.keys[at..at + lanes]);
                is_pushed
                    .select(moved_label, own_label)
                    .store_slice(&mut self.labels[at..at + lanes]);
                (moved_key, moved_label) = (key.max(own_key), is_pushed.select(own_label, label));
            }
        }
    }
}

/// Takes the labels one by one, so that memory does not grow with their count.
fn rank_all_labels(plan: &Plan<'_>, grid: Grid, rows: &[PairRow]) -> Ranking {
    let (width, count) = (padded_width(grid), plan.model.labels);
    let mut ranking = Ranking {
        keys: vec![u32::MAX; grid.entries * width],
        labels: vec![0; grid.entries * width],
    };
    let [mut pixels, mut spare] = [(); 2].map(|()| vec![0; width << grid.level]);
    // Zeros around the labels keep the first and last from being a local minimum.
    let [mut before, mut costs, mut after, mut keys] = [(); 4].map(|()| vec![0; width]);
    dispatch!(plan.simd, simd => {
        for next in 0..=count {
            pixels.fill(0);
            for row in rows.iter().filter(|_| next < count) {
                row.add_costs(next, &mut pixels);
            }
            add_up_cells(plan.simd, grid.level, &mut pixels, &mut spare);
            after.copy_from_slice(&pixels[..width]);
            if next > 0 {
                for ((key, &cost), (&before, &after)) in
                    keys.iter_mut().zip(&costs).zip(before.iter().zip(&after))
                {
                    let is_first = plan.lists.local_minima_first & (cost < before.min(after));
                    *key = if is_first { cost } else { cost + ORDINARY };
                }
                ranking.insert(simd, next as u32 - 1, &keys, grid.entries.min(next));
            }
            (before, costs, after) = (costs, after, before);
        }
    });
    ranking
}

#[inline(always)]
pub(super) fn from_parents<T: Lane>(
    simd: Level,
    grid: Grid,
    rows: &[PairRow],
    parent: Grid,
    [even, odd]: [Cells<'_, T>; 2],
    cells: [CellsMut<'_, T>; 2],
) {
    // The cell in lane i has the parent in column i.
    let mut candidates = even.map(|_| vec![T::ZERO; parent.entries * grid.lanes]);
    for (field, values) in candidates.iter_mut().enumerate().filter(|(field, _)| *field != COSTS) {
        let [even, odd] = [even[field], odd[field]].map(|it| it.chunks_exact(parent.lanes));
        for (values, (even, odd)) in values.chunks_exact_mut(grid.lanes).zip(even.zip(odd)) {
            interleave(values, even, odd);
        }
    }
    let labels: Vec<u32> = candidates[LABELS].iter().map(|&label| label.into()).collect();
    let costs = cell_costs(simd, grid, rows, &labels);
    for (costs, cells) in costs.iter().zip(cells) {
        for (narrow, &cost) in candidates[COSTS].iter_mut().zip(costs) {
            *narrow = T::narrow(cost);
        }
        keep_cheapest(grid, candidates.each_ref().map(Vec::as_slice), cells);
    }
}

/// The costs of the even and of the odd cells, for entries in which cells 2i and 2i + 1 have label i.
fn cell_costs(simd: Level, grid: Grid, rows: &[PairRow], labels: &[u32]) -> [Vec<u32>; 2] {
    let (run, runs) = (2 << grid.level, grid.size.width.div_ceil(2));
    let rows: Vec<_> = rows.iter().map(|row| RunRow::new(simd, row, run)).collect();
    let [mut matches, mut sums] = [(); 2].map(|()| vec![0; runs * run]);
    let mut costs = [(); 2].map(|()| vec![0; labels.len()]);
    for at in (0..labels.len()).step_by(grid.lanes) {
        sums.fill(0);
        rows.iter().for_each(|row| row.add_costs(simd, &labels[at..], &mut matches, &mut sums));
        add_up_cells(simd, grid.level, &mut sums, &mut matches);
        let [even, odd] = costs.each_mut().map(|costs| &mut costs[at..][..runs]);
        dispatch!(simd, _simd => for ((even, odd), pair) in even.iter_mut().zip(odd).zip(sums.as_chunks().0) {
            [*even, *odd] = *pair;
        });
    }
    costs
}

/// Makes the sums of pixels start with those of cells. `spare` is as long.
fn add_up_cells(simd: Level, level: usize, sums: &mut Vec<u32>, spare: &mut Vec<u32>) {
    for halvings in 0..level {
        let pairs = sums[..sums.len() >> halvings].as_chunks().0;
        map(simd, pairs, spare, |[first, second]: [u32; 2]| first + second);
        std::mem::swap(sums, spare);
    }
}

/// Ranks the candidates by counting, and copies those that rank high enough.
#[inline(always)]
fn keep_cheapest<T: Lane>(grid: Grid, candidates: Cells<'_, T>, mut cells: CellsMut<'_, T>) {
    let count = candidates[LABELS].len() / grid.lanes;
    let [mut keys, mut ranks] = [(); 2].map(|()| vec![[T::ZERO; TILE]; count]);
    for lane in (0..grid.size.width.div_ceil(2)).step_by(TILE) {
        for (entry, keys) in keys.iter_mut().enumerate() {
            sum_entry(keys, candidates, entry * grid.lanes + lane);
        }
        for (entry, (rank, own)) in ranks.iter_mut().zip(&keys).enumerate() {
            let mut ahead = [T::ZERO; TILE];
            for (other, keys) in keys.iter().enumerate() {
                let ties = T::narrow((other < entry).into());
                for i in 0..TILE {
                    ahead[i] = ahead[i].plus(T::narrow((keys[i] < own[i].plus(ties)).into()));
                }
            }
            *rank = ahead;
        }
        for (values, kept) in candidates.into_iter().zip(&mut cells) {
            for (rank, kept) in kept.chunks_exact_mut(grid.lanes).enumerate() {
                let (mut found, rank) = ([T::ZERO; TILE], T::narrow(rank as u32));
                for (entry, ranks) in ranks.iter().enumerate() {
                    let values = *tile(values, entry * grid.lanes + lane);
                    for i in 0..TILE {
                        found[i] = if ranks[i] == rank { values[i] } else { found[i] };
                    }
                }
                kept[lane..lane + TILE].copy_from_slice(&found);
            }
        }
    }
}

/// The lanes of a tile, from `at`.
#[inline(always)]
fn tile<T>(values: &[T], at: usize) -> &[T; TILE] {
    values[at..].first_chunk().expect("a row has a spare tile")
}
