//! Hierarchical belief propagation: see `kernels/belief/bp.h`.

use gpumat_core::stereo::belief::{DataTerm, Model, level_size};
use gpumat_core::{RawMat, Result, Size};
use gpumat_kernels::belief::{BpCosts, BpHalve, BpPlanes, BpSweep};

use super::bands::{Run, Shape, Volume, runs};
use super::{matching, places_in_row, size_words};
use crate::launch::{Binding, bind};
use crate::stream::GpuStream;

/// The labels of one thread.
const PART: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    model: &'a Model,
    image: Size,
    parts: usize,
    message_bytes: u32,
}

/// One level's memory.
struct Level<'a> {
    index: usize,
    size: Size,
    costs: &'a Volume,
    edges: &'a Volume,
}

/// What the cells of one colour do in a launch.
#[derive(Clone, Copy)]
struct Sweep {
    number: u32,
    sends: bool,
    decides: bool,
}

fn bytes_for(value: u32) -> u32 {
    (value.max(1).ilog2() / 8 + 1).next_power_of_two()
}

/// The planes of edges from one colour's to the other's.
fn color_step(level: usize) -> u32 {
    if level == 0 { 0 } else { 2 }
}

impl<'a> Plan<'a> {
    pub(super) fn new(model: &'a Model, image: Size) -> Self {
        // Centring needs a spare top bit.
        let message_bytes = bytes_for(model.max_message << u32::from(model.centres));
        Self { model, image, parts: model.labels.div_ceil(PART), message_bytes }
    }

    fn cost_bytes(self, level: usize) -> u32 {
        bytes_for(self.model.max_cell_cost(level))
    }

    /// Each level's costs and then its edges, from level 0.
    pub(super) fn volumes(self) -> impl Iterator<Item = Shape> + Clone {
        (0..self.model.levels).flat_map(move |level| {
            let size = level_size(self.image, level);
            let values = places_in_row(size) * (PART * self.parts) as u64;
            [self.cost_bytes(level), (2 + color_step(level)) * self.message_bytes]
                .map(|bytes| Shape { row_bytes: values * u64::from(bytes), rows: size.height })
        })
    }

    pub(super) fn run(
        self,
        stream: &GpuStream,
        data: DataTerm<'_>,
        dst: &mut RawMat,
        volumes: &[Volume],
    ) -> Result<()> {
        let Model { levels, iterations, .. } = *self.model;
        let level = |index: usize| Level {
            index,
            size: level_size(self.image, index),
            costs: &volumes[2 * index],
            edges: &volumes[2 * index + 1],
        };
        self.pixel_costs(stream, data, &level(0))?;
        (1..levels).try_for_each(|index| self.halve(stream, &level(index - 1), &level(index)))?;
        let dst = bind(dst);
        for index in (0..levels).rev() {
            let parent = (index + 1 < levels).then(|| level(index + 1));
            for number in 0..iterations {
                // The last senders replace what they received, so they must decide as they send.
                let decides = index == 0 && number == iterations - 1;
                let sweep = Sweep { number, sends: true, decides };
                self.sweep(stream, &level(index), parent.as_ref(), sweep, dst)?;
            }
        }
        let rest = Sweep { number: iterations, sends: false, decides: true };
        self.sweep(stream, &level(0), None, rest, dst)
    }

    fn pixel_costs(self, stream: &GpuStream, data: DataTerm<'_>, level: &Level<'_>) -> Result<()> {
        let [width, height] = size_words(self.image);
        let (parts, cost_bytes) = (self.parts as u32, self.cost_bytes(0));
        for run in runs(0..self.image.height, |y| [level.costs.band(y)]) {
            let Run { first_row, rows, buffers: [costs], bands } = run;
            let threads = [self.image.width * self.parts, rows];
            match data {
                DataTerm::Pair(pair) => {
                    let (left, right) = (bind(pair.left), bind(pair.right));
                    let matching = matching(self.model, pair);
                    let kernel = BpCosts {
                        left,
                        right,
                        costs,
                        first_row,
                        bands,
                        width,
                        parts,
                        cost_bytes,
                        matching,
                    };
                    stream.launch(kernel, threads)?;
                }
                DataTerm::Planes { planes, scale } => {
                    let kernel = BpPlanes {
                        planes: bind(planes),
                        costs,
                        first_row,
                        bands,
                        width,
                        parts,
                        cost_bytes,
                        height,
                        labels: self.model.labels as u32,
                        value_bytes: planes.depth().bytes() as u32,
                        scale,
                        max_cost: self.model.max_cost,
                    };
                    stream.launch(kernel, threads)?;
                }
            }
        }
        Ok(())
    }

    fn halve(self, stream: &GpuStream, child: &Level<'_>, level: &Level<'_>) -> Result<()> {
        let bands_of =
            |y| [child.costs.band(2 * y), child.costs.band(2 * y + 1), level.costs.band(y)];
        runs(0..level.size.height, bands_of).try_for_each(|run| {
            let Run { first_row, rows, buffers: [upper, lower, costs], bands } = run;
            let kernel = BpHalve {
                upper,
                lower,
                costs,
                first_row,
                bands,
                width: level.size.width as u32,
                parts: self.parts as u32,
                cost_bytes: self.cost_bytes(level.index),
                child_size: size_words(child.size),
                child_bytes: self.cost_bytes(child.index),
            };
            stream.launch(kernel, [level.size.width * self.parts, rows])
        })
    }

    fn sweep(
        self,
        stream: &GpuStream,
        level: &Level<'_>,
        parent: Option<&Level<'_>>,
        sweep: Sweep,
        dst: Binding<'_>,
    ) -> Result<()> {
        let (model, enters) = (self.model, sweep.number == 0);
        let source = parent.filter(|_| enters).unwrap_or(level);
        let shift = source.index - level.index;
        // A source with no cells sends zeros.
        let source_size = if enters && parent.is_none() { [0; 2] } else { size_words(source.size) };
        let bands_of = |y: usize| {
            let above = y.saturating_sub(1);
            let from = [y >> shift, above >> shift, ((y + 1) >> shift).saturating_sub(1)];
            let [a, b, c] = from.map(|row| source.edges.band(row));
            [level.costs.band(y), a, b, c, level.edges.band(y), level.edges.band(above)]
        };
        let group_cells = BpSweep::SPEC.group[0] as usize / self.parts;
        let reach_parts = (model.reach().saturating_sub(1) as usize).div_ceil(PART);
        runs(0..level.size.height, bands_of).try_for_each(|run| {
            let [costs, from_beside, from_above, from_below, edges, edges_above] = run.buffers;
            let kernel = BpSweep {
                costs,
                from_beside,
                from_above,
                from_below,
                edges,
                edges_above,
                dst,
                message_bytes: self.message_bytes,
                first_row: run.first_row,
                bands: run.bands,
                size: size_words(level.size),
                parts: self.parts as u32,
                cost_bytes: self.cost_bytes(level.index),
                labels: model.labels as u32,
                min_disparity: model.min_disparity,
                jump: model.jump,
                max_message: model.max_message,
                reach_parts: reach_parts.min(self.parts - 1) as u32,
                color: sweep.number % 2,
                color_step: color_step(level.index),
                source_size,
                source_shift: shift as u32,
                source_color_step: color_step(source.index),
                keeps: (model.iterations == 1 && level.index > 0).into(),
                sends: sweep.sends.into(),
                centres: model.centres.into(),
                decides: sweep.decides.into(),
            };
            stream.launch_groups(kernel, [level.size.width.div_ceil(2 * group_cells), run.rows])
        })
    }
}
