//! Constant-space belief propagation.
//!
//! A level is laid out as `[colour][field][row][entry][lane]`. The fields of a list's entry are its
//! label, its cost, and the messages received from each side.

mod select;
mod sweep;

use std::array;

use bytemuck::cast_slice_mut;
use fearless_simd::{Level, SimdIntElement};
use gpumat_core::stereo::belief::{Lists, Model, Pair, level_size};
use gpumat_core::{RawMat, Size};

use super::lane::{Lane, TILE};
use super::pair::PairRow;
use super::{SIDES, parity_of, write_labels};
use crate::rows::RowsMut;
use crate::simd::dispatch;
use crate::stereo::workspace::bytes_of;
use crate::threads::{share_out, threads_for};

const LABELS: usize = 0;
const COSTS: usize = 1;
const RECEIVED: usize = 2;
const FIELDS: usize = RECEIVED + SIDES;

/// Each field of the cells of one colour in one row.
type Cells<'a, T> = [&'a [T]; FIELDS];
type CellsMut<'a, T> = [&'a mut [T]; FIELDS];

#[derive(Clone, Copy)]
struct Grid {
    level: usize,
    size: Size,
    entries: usize,
    /// A tile can start at any cell's lane.
    lanes: usize,
}

impl Grid {
    fn slab(self) -> usize {
        self.entries * self.lanes
    }

    fn field_values(self) -> usize {
        self.size.height * self.slab()
    }

    /// `colored` is the half of a level that has one colour.
    fn cells<T>(self, colored: &[T], y: usize) -> Cells<'_, T> {
        array::from_fn(|field| {
            &colored[field * self.field_values() + y * self.slab()..][..self.slab()]
        })
    }

    fn rows_mut<T>(self, colored: &mut [T]) -> Vec<CellsMut<'_, T>> {
        let mut slabs: Vec<_> = colored.chunks_exact_mut(self.slab()).collect();
        let height = self.size.height;
        let row = |y| array::from_fn(|field| std::mem::take(&mut slabs[field * height + y]));
        (0..height).map(row).collect()
    }
}

/// One level's memory.
struct Volume<'a, T> {
    grid: Grid,
    colors: [&'a mut [T]; 2],
}

pub struct Plan<'a> {
    simd: Level,
    model: &'a Model,
    lists: Lists,
    grids: Vec<Grid>,
    lane_bytes: usize,
}

impl<'a> Plan<'a> {
    pub fn new(simd: Level, model: &'a Model, lists: Lists, image: Size) -> Self {
        let grid = |level| {
            let size = level_size(image, level);
            let lanes = size.width.div_ceil(2).next_multiple_of(TILE) + TILE;
            Grid { level, size, entries: lists.length(model, level), lanes }
        };
        let lane_bytes = if model.peak() + model.jump < u16::MAX.into() { 2 } else { 4 };
        Self { simd, model, lists, grids: (0..model.levels).map(grid).collect(), lane_bytes }
    }

    pub fn bytes(&self) -> usize {
        self.grids.iter().map(|&grid| self.level_bytes(grid)).fold(0, usize::saturating_add)
    }

    fn level_bytes(&self, grid: Grid) -> usize {
        bytes_of::<u8>(&[self.lane_bytes, 2 * FIELDS, grid.size.height, grid.entries, grid.lanes])
    }

    /// Writes all but the outermost ring of `dst`, in at least [`Self::bytes`] of memory.
    pub fn run(&self, pair: Pair<'_>, dst: &mut RawMat, memory: &mut [u8]) {
        match self.lane_bytes {
            2 => self.solve::<u16>(pair, dst, memory),
            _ => self.solve::<u32>(pair, dst, memory),
        }
    }

    fn solve<T: Lane + SimdIntElement>(
        &self,
        pair: Pair<'_>,
        dst: &mut RawMat,
        mut memory: &mut [u8],
    ) {
        let mut parent = None;
        for &grid in self.grids.iter().rev() {
            let block =
                memory.split_off_mut(..self.level_bytes(grid)).expect("the plan counted it");
            let colors = cast_slice_mut::<u8, T>(block).split_at_mut(FIELDS * grid.field_values());
            let mut level = Volume { grid, colors: colors.into() };
            self.select(pair, &mut level, parent.as_ref());
            (0..self.model.iterations as usize)
                .for_each(|number| self.send(&mut level, number % 2));
            if grid.level == 0 {
                self.decide(&level, dst);
            }
            parent = Some(level);
        }
    }

    fn select<T: Lane>(
        &self,
        pair: Pair<'_>,
        level: &mut Volume<'_, T>,
        parent: Option<&Volume<'_, T>>,
    ) {
        let grid = level.grid;
        let [first, second] = level.colors.each_mut().map(|colored| grid.rows_mut(colored));
        let labels = parent.map_or(self.model.labels, |parent| parent.grid.entries);
        let threads = threads_for(&[pair.left.size().area(), labels, 8]);
        share_out(first.into_iter().zip(second), threads, &|y, (first, second)| {
            let cells = if y % 2 == 0 { [first, second] } else { [second, first] };
            let pixel_rows = y << grid.level..pair.left.height().min((y + 1) << grid.level);
            let rows: Vec<_> =
                pixel_rows.map(|y| PairRow::new(self.simd, self.model, pair, y)).collect();
            let Some(parent) = parent else {
                return select::from_all_labels(self, grid, &rows, cells);
            };
            let parents = [0, 1]
                .map(|parity| parent.grid.cells(parent.colors[parity_of(parity, y / 2)], y / 2));
            dispatch!(self.simd, _simd => {
                select::from_parents(self.simd, grid, &rows, parent.grid, parents, cells);
            });
        });
    }

    fn send<T: Lane + SimdIntElement>(&self, level: &mut Volume<'_, T>, color: usize) {
        let grid = level.grid;
        let [first, second] = &mut level.colors;
        let (senders, receivers) = if color == 0 { (&**first, second) } else { (&**second, first) };
        let (lists, received) = receivers.split_at_mut(RECEIVED * grid.field_values());
        let (mut slabs, height): (Vec<_>, _) =
            (received.chunks_exact_mut(grid.slab()).collect(), grid.size.height);
        let neighbours = |y: usize| {
            let rows = [y, y, y - 1, y + 1];
            let neighbour = |side: usize| sweep::Neighbours {
                labels: &lists[rows[side] * grid.slab()..][..grid.slab()],
                // What goes to the left arrives from the right, and so on.
                received: std::mem::take(&mut slabs[(side ^ 1) * height + rows[side]]),
            };
            (y, array::from_fn(neighbour))
        };
        let threads = threads_for(&[grid.field_values(), grid.entries, 2 * SIDES]);
        share_out((1..height - 1).map(neighbours), threads, &|_, (y, neighbours)| {
            let (cells, parity) = (grid.cells(senders, y), parity_of(color, y));
            dispatch!(self.simd, simd => sweep::send(simd, self.model, grid, parity, cells, neighbours));
        });
    }

    fn decide<T: Lane>(&self, level: &Volume<'_, T>, dst: &mut RawMat) {
        RowsMut::<i16>::of(dst).par_rows(FIELDS * level.grid.entries, |y, row| {
            for (color, colored) in level.colors.iter().enumerate() {
                let cells = level.grid.cells(colored, y);
                let labels = dispatch!(self.simd, _simd => sweep::winners(level.grid, cells));
                write_labels(row, parity_of(color, y), &labels, self.model.min_disparity);
            }
        });
    }
}
