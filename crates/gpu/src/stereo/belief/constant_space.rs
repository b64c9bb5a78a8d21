//! Constant-space belief propagation: see `kernels/belief/csbp.h`.

use gpumat_core::stereo::belief::{Lists, Model, Pair, level_size};
use gpumat_core::{RawMat, Result, Size};
use gpumat_kernels::belief::{CsbpDecide, CsbpSelect, CsbpSweep};

use super::bands::{Run, Shape, Volume, runs};
use super::{matching, places_in_row, size_words};
use crate::launch::bind;
use crate::stream::GpuStream;

/// The entries of one thread.
const QUAD: usize = 4;
/// An entry's label, cost and four messages.
const FIELDS: usize = 6;
/// A cell with more pixels than this is summed by several threads.
const SLICE_PIXELS: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    model: &'a Model,
    lists: Lists,
    image: Size,
    value_bytes: u32,
}

impl<'a> Plan<'a> {
    pub(super) fn new(model: &'a Model, lists: Lists, image: Size) -> Self {
        let largest = model.max_cell_cost(model.levels - 1).max(model.max_message);
        Self { model, lists, image, value_bytes: if largest < 1 << 16 { 2 } else { 4 } }
    }

    fn quads(self, level: usize) -> usize {
        self.lists.length(self.model, level).div_ceil(QUAD)
    }

    /// Each level's cells, from level 0.
    pub(super) fn volumes(self) -> impl Iterator<Item = Shape> + Clone {
        (0..self.model.levels).map(move |level| {
            let size = level_size(self.image, level);
            let cell_bytes = FIELDS * QUAD * self.quads(level) * self.value_bytes as usize;
            Shape { row_bytes: places_in_row(size) * cell_bytes as u64, rows: size.height }
        })
    }

    pub(super) fn run(
        self,
        stream: &GpuStream,
        pair: Pair<'_>,
        dst: &mut RawMat,
        volumes: &[Volume],
    ) -> Result<()> {
        for (level, cells) in volumes.iter().enumerate().rev() {
            self.select(stream, pair, level, cells, volumes.get(level + 1))?;
            (0..self.model.iterations).try_for_each(|t| self.sweep(stream, level, cells, t % 2))?;
        }
        runs(1..self.image.height - 1, |y| [volumes[0].band(y)]).try_for_each(|run| {
            let Run { first_row, rows, buffers: [cells], bands } = run;
            let kernel = CsbpDecide {
                cells,
                dst: bind(dst),
                value_bytes: self.value_bytes,
                first_row,
                bands,
                size: size_words(self.image),
                quads: self.quads(0) as u32,
                min_disparity: self.model.min_disparity,
            };
            stream.launch(kernel, [self.image.width, rows])
        })
    }

    fn select(
        self,
        stream: &GpuStream,
        pair: Pair<'_>,
        level: usize,
        cells: &Volume,
        parents: Option<&Volume>,
    ) -> Result<()> {
        let (model, size) = (self.model, level_size(self.image, level));
        let candidates = parents.map_or(model.labels, |_| self.lists.length(model, level + 1));
        let (threads, quads) = (CsbpSelect::SPEC.group[0] as usize, candidates.div_ceil(QUAD));
        let side = 1_usize << level;
        let most_slices = (side * side / SLICE_PIXELS).min(side).min(threads / quads);
        let slices = 1 << most_slices.max(1).ilog2();
        let group_cells = (threads / (quads * slices)).max(1);
        let bands_of = |y| [parents.map_or(cells.band(y), |it| it.band(y / 2)), cells.band(y)];
        runs(0..size.height, bands_of).try_for_each(|run| {
            let kernel = CsbpSelect {
                left: bind(pair.left),
                right: bind(pair.right),
                parents: run.buffers[0],
                cells: run.buffers[1],
                value_bytes: self.value_bytes,
                coarsest: parents.is_none().into(),
                first_row: run.first_row,
                bands: run.bands,
                image_size: size_words(self.image),
                level: level as u32,
                candidates: candidates as u32,
                length: self.lists.length(model, level) as u32,
                group_cells: group_cells as u32,
                slices: slices as u32,
                local_minima_first: self.lists.local_minima_first.into(),
                matching: matching(model, pair),
            };
            stream.launch_groups(kernel, [size.width.div_ceil(group_cells), run.rows])
        })
    }

    fn sweep(self, stream: &GpuStream, level: usize, cells: &Volume, color: u32) -> Result<()> {
        let (size, quads) = (level_size(self.image, level), self.quads(level));
        runs(1..size.height - 1, |y| [y - 1, y, y + 1].map(|y| cells.band(y))).try_for_each(|run| {
            let Run { first_row, rows, buffers: [above, cells, below], bands } = run;
            let kernel = CsbpSweep {
                above,
                cells,
                below,
                value_bytes: self.value_bytes,
                first_row,
                bands,
                width: size.width as u32,
                quads: quads as u32,
                color,
                jump: self.model.jump,
                max_message: self.model.max_message,
                reach: self.model.reach(),
            };
            stream.launch(kernel, [size.width.div_ceil(2) * quads, rows])
        })
    }
}
