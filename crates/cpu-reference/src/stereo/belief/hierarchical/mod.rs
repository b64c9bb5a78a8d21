//! Hierarchical belief propagation.
//!
//! An edge between two cells holds one message, which the receiver replaces when it sends. A cell's
//! costs are stored less their least and limited to just above four messages, since a label that is
//! dearer can never matter. So the lanes need to hold only eight messages.

mod costs;
mod grid;
mod sweep;

use bytemuck::cast_slice_mut;
use fearless_simd::Level;
use gpumat_core::stereo::belief::{DataTerm, Model, level_size};
use gpumat_core::{RawMat, Size};

use self::grid::Grid;
use super::lane::{Lane, interleave};
use super::{parity_of, write_labels};
use crate::rows::RowsMut;
use crate::simd::dispatch;
use crate::stereo::workspace::{bytes_of, split, total};
use crate::threads::share_out;

pub struct Plan<'a> {
    simd: Level,
    model: &'a Model,
    grids: Vec<Grid>,
    lane_bytes: usize,
    workers: usize,
}

/// One level's memory.
struct Volumes<'a, T> {
    grid: Grid,
    costs: &'a mut [T],
    edges: &'a mut [T],
    /// The edges before the last sweep, with the other colour's messages. Empty on level 0.
    earlier: &'a mut [T],
}

impl<'a> Plan<'a> {
    pub fn new(simd: Level, model: &'a Model, image: Size) -> Self {
        let grid = |level| Grid::new(level_size(image, level), model.labels);
        let grids: Vec<_> = (0..model.levels).map(grid).collect();
        let lane_bytes = match 8 * model.max_message + 2 {
            ..0x100 => 1,
            0x100..0x10000 => 2,
            _ => 4,
        };
        let workers = grids[0].threads().min(grids[model.levels - 1].size.height).max(1);
        Self { simd, model, grids, lane_bytes, workers }
    }

    pub fn bytes(&self) -> usize {
        let levels = (0..self.grids.len()).map(|level| total(self.level_parts(level)));
        levels.fold(self.worker_bytes(), usize::saturating_add)
    }

    fn worker_bytes(&self) -> usize {
        let values = self.grids.iter().map(|grid| grid.row_values());
        bytes_of::<u32>(&[self.workers, values.fold(0, usize::saturating_add)])
    }

    fn level_parts(&self, level: usize) -> [usize; 3] {
        let grid = self.grids[level];
        let edges = bytes_of::<u8>(&[self.lane_bytes, grid.edge_values()]);
        let costs = bytes_of::<u8>(&[self.lane_bytes, grid.size.height, grid.row_values()]);
        [costs, edges, if level == 0 { 0 } else { edges }]
    }

    /// Writes all but the outermost ring of `dst`, in at least [`Self::bytes`] of memory.
    pub fn run(&self, data: DataTerm<'_>, dst: &mut RawMat, memory: &mut [u8]) {
        match self.lane_bytes {
            1 => self.solve::<u8>(data, dst, memory),
            2 => self.solve::<u16>(data, dst, memory),
            _ => self.solve::<u32>(data, dst, memory),
        }
    }

    fn solve<T: Lane>(&self, data: DataTerm<'_>, dst: &mut RawMat, memory: &mut [u8]) {
        let (workers, mut memory) = memory.split_at_mut(self.worker_bytes());
        let volumes = self.grids.iter().enumerate().map(|(level, &grid)| {
            let parts = self.level_parts(level);
            let block = memory.split_off_mut(..total(parts)).expect("the plan counted it");
            let [costs, edges, earlier] = split(block, parts).map(cast_slice_mut::<u8, T>);
            Volumes { grid, costs, edges, earlier }
        });
        let mut levels: Vec<_> = volumes.collect();
        costs::fill(self, data, &mut levels, workers);

        let iterations = self.model.iterations as usize;
        let last_color = (iterations - 1) % 2;
        let mut parent = None;
        while let Some(mut level) = levels.pop() {
            self.enter(&mut level, parent.as_ref(), last_color);
            (0..iterations - 1).for_each(|number| self.send(&mut level, number % 2));
            if levels.is_empty() {
                self.decide(&level, last_color, dst);
                self.send(&mut level, last_color);
                self.decide(&level, 1 - last_color, dst);
            } else {
                const CHUNK: usize = 1 << 16;
                let chunks = level.earlier.chunks_mut(CHUNK).zip(level.edges.chunks(CHUNK));
                share_out(chunks, level.grid.threads(), &|_, (to, from)| to.copy_from_slice(from));
                self.send(&mut level, last_color);
            }
            parent = Some(level);
        }
    }

    /// Gives the cells that do not send first the messages that their parents sent.
    fn enter<T: Lane>(
        &self,
        level: &mut Volumes<'_, T>,
        parent: Option<&Volumes<'_, T>>,
        last_color: usize,
    ) {
        let lanes = level.grid.lanes;
        share_out(level.grid.sides_mut(level.edges, 1), level.grid.threads(), &|y, sides| {
            let Some(parent) = parent else {
                return sides.into_iter().for_each(|side| side.fill(T::ZERO));
            };
            let [even, odd] = [0, 1].map(|parity| {
                let color = parity_of(parity, y / 2);
                let edges = if color == last_color { &*parent.edges } else { &*parent.earlier };
                parent.grid.sides(edges, color, y / 2)
            });
            dispatch!(self.simd, _simd => {
                for (side, (even, odd)) in sides.into_iter().zip(even.into_iter().zip(odd)) {
                    let [even, odd] = [even, odd].map(|it| it.chunks_exact(parent.grid.lanes));
                    for (own, (even, odd)) in side.chunks_exact_mut(lanes).zip(even.zip(odd)) {
                        interleave(own, even, odd);
                    }
                }
            });
        });
    }

    fn send<T: Lane>(&self, level: &mut Volumes<'_, T>, color: usize) {
        let (grid, costs) = (level.grid, &*level.costs);
        share_out(grid.sides_mut(level.edges, color), grid.threads(), &|y, sides| {
            if y == 0 || y + 1 == grid.size.height {
                return sides.into_iter().for_each(|side| side.fill(T::ZERO));
            }
            let (parity, costs) = (parity_of(color, y), grid.costs(costs, color, y));
            dispatch!(self.simd, _simd => sweep::send(self.model, grid, parity, costs, sides));
        });
    }

    fn decide<T: Lane>(&self, level: &Volumes<'_, T>, color: usize, dst: &mut RawMat) {
        let grid = level.grid;
        RowsMut::<i16>::of(dst).par_rows(self.model.labels, |y, row| {
            let (costs, sides) =
                (grid.costs(level.costs, color, y), grid.sides(level.edges, color, y));
            let labels = dispatch!(self.simd, _simd => sweep::winners(grid, costs, sides));
            write_labels(row, parity_of(color, y), &labels, self.model.min_disparity);
        });
    }
}
