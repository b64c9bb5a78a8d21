//! The resizes with up to 4 taps. Their kernels' sources describe the tables.

use std::ops::RangeInclusive;

use gpumat_core::geometry::{ResizePlan, Taps};
use gpumat_core::matrix::MatrixOps;
use gpumat_core::{Depth, Mat, RawMat, Result};
use gpumat_kernels::geometry::{Resize, ResizeNearest};

use super::sign_bit;
use crate::launch::bind;
use crate::stream::GpuStream;
use crate::tables::TableKey;

/// Tables are padded for the most units that a group takes along a row, and the most runs down.
const TILE_UNITS: usize = 128;
const TILE_RUNS: usize = 16;
/// The most rows that a thread copies one source row to.
const MAX_RUN: usize = 8;

/// How a row of the result falls into units.
#[derive(Clone, Copy)]
struct Units {
    bytes: usize,
    per_pixel: usize,
    per_row: usize,
}

impl Units {
    fn new(dst: &RawMat, bytes: usize) -> Self {
        let per_pixel = dst.pixel_type().bytes() / bytes;
        Self { bytes, per_pixel, per_row: per_pixel * dst.width() }
    }

    fn padded_count(self) -> usize {
        self.per_row.next_multiple_of(TILE_UNITS)
    }

    /// Each unit's column, and its offset in the source row given the column's first input.
    fn entries(self, input: impl Fn(usize) -> usize) -> impl Iterator<Item = (usize, u32)> {
        (0..self.padded_count()).map(move |unit| {
            let unit = unit.min(self.per_row - 1);
            let (column, part) = (unit / self.per_pixel, unit % self.per_pixel);
            (column, ((input(column) * self.per_pixel + part) * self.bytes) as u32)
        })
    }
}

impl GpuStream {
    pub(super) fn resize_nearest(
        &self,
        src: &RawMat,
        plan: &ResizePlan,
        dst: &mut RawMat,
    ) -> Result<()> {
        let pixel_bytes = src.pixel_type().bytes();
        let alignment = 1 << (pixel_bytes | src.offset() | src.pitch() | 4).trailing_zeros();
        let units = Units::new(dst, if pixel_bytes == 3 { 3 } else { alignment });
        let mut key = plan.key();
        // Of the pixel's type, only the size of its units and their number matter.
        (key[4], key[7]) = (units.per_pixel as u64, units.bytes as u64);
        let (inputs, outputs) = (plan.rows.inputs, plan.rows.outputs);
        // Each source row that is used gets as many runs as the most used one needs.
        let runs_a_row = outputs.div_ceil(inputs).div_ceil(MAX_RUN);
        let run_count = inputs.min(outputs) * runs_a_row;
        let table = self.table(TableKey::new("resize nearest", key), || {
            let columns = units.entries(|column| plan.columns.nearest(column));
            let mut table: Vec<_> = columns.map(|(_, offset)| offset).collect();
            let (sources, mut first): (Vec<_>, _) =
                ((0..outputs).map(|y| plan.rows.nearest(y)).collect(), 0);
            for same in sources.chunk_by(usize::eq) {
                let edge = |run: usize| first + same.len().min(run * MAX_RUN);
                let runs = (0..runs_a_row).flat_map(|run| [same[0], edge(run), edge(run + 1), 0]);
                table.extend(runs.map(|word| word as u32));
                first += same.len();
            }
            table.resize(table.len() + 4 * TILE_RUNS, 0);
            table
        })?;
        let runs = if units.bytes == 3 { 1 } else { 2 };
        let kernel = ResizeNearest {
            src: bind(src),
            table: table.bind(),
            dst: bind(dst),
            unit_bytes: units.bytes as u32,
            runs: runs as u32,
            width: units.per_row as u32,
            run_entries: units.padded_count() as u32,
        };
        self.launch(kernel, [units.per_row.div_ceil(4), run_count.div_ceil(runs)])
    }

    /// For 2 or 4 taps, whose sums fit 32 bits.
    pub(super) fn resize_in_one_pass(
        &self,
        src: &RawMat,
        plan: &ResizePlan,
        taps: usize,
        dst: &mut RawMat,
    ) -> Result<()> {
        let (depth, pixel_bytes) = (src.depth(), src.pixel_type().bytes());
        let channels = if depth == Depth::U8 { src.channels() } else { 1 };
        let units = Units::new(dst, channels * depth.bytes());
        let shape = Shape::new(plan, taps);
        let table = self.table(TableKey::new("resize", plan.key()), || table(plan, units, taps))?;

        let copy = self.copy_if_awkward(src, taps)?;
        let (levels, rounding) = (levels(depth), plan.rounding());
        let divisor = if depth.is_float() { 2 } else { rounding.divisor as i32 };
        // Multiplying by it and shifting divides every number below 2³¹ exactly.
        let reciprocal_shift = (divisor - 1).ilog2();
        let reciprocal = (1_u64 << (32 + reciprocal_shift)).div_ceil(divisor as u64) as u32;
        let kernel = Resize {
            src: bind(copy.as_ref().map_or(src, |copy| copy.raw())),
            table: table.bind(),
            dst: bind(dst),
            value_bytes: depth.bytes() as u32,
            pixel_bytes: shape.known_pixel_bytes as u32,
            taps: taps as u32,
            units: shape.units as u32,
            method: shape.method as u32,
            width: units.per_row as u32,
            height: dst.height() as u32,
            rows: shape.rows as u32,
            row_entries: (units.padded_count() * column_words(depth, taps)) as u32,
            last_row: src.height() as i32 - 1,
            tap_bytes: pixel_bytes as u32,
            sign: sign_bit(depth),
            first_axis: first_axis(plan),
            is_coarse: rounding.is_coarse.into(),
            least: levels.start() * divisor,
            most: levels.end() * divisor,
            divisor: divisor as u32,
            reciprocal,
            reciprocal_shift,
            inverse: (divisor as f32).recip(),
        };
        self.launch(
            kernel,
            [units.per_row.div_ceil(shape.units), dst.height().div_ceil(shape.rows)],
        )
    }

    /// A copy of `src` from which windows of `taps` can be read, if they cannot from `src` itself.
    pub(super) fn copy_if_awkward(&self, src: &RawMat, taps: usize) -> Result<Option<Mat>> {
        if src.width() >= taps && (src.depth() != Depth::U8 || src.pitch().is_multiple_of(4)) {
            return Ok(None);
        }
        let mut copy = self.scratch_mat(src.size(), src.pixel_type(), taps)?;
        self.copy(src, copy.raw_mut())?;
        Ok(Some(copy))
    }
}

/// The kernels lower 16 bits to the range of i16, so that sums fit an i32.
pub(super) fn levels(depth: Depth) -> RangeInclusive<i32> {
    if depth == Depth::U8 { 0..=255 } else { -32768..=32767 }
}

/// What is added to a horizontal sum, the bits that it then loses, and its bounds after that.
pub(super) fn first_axis(plan: &ResizePlan) -> [i32; 4] {
    let (rounding, levels) = (plan.rounding(), levels(plan.depth()));
    let bias = match plan.depth().is_float() {
        true => 0,
        false => rounding.first_half + levels.start() * plan.columns.weight_sum() as i32,
    };
    let (least, most) =
        if rounding.first_clamps { levels.into_inner() } else { (i32::MIN, i32::MAX) };
    [bias, rounding.first_shift as i32, least, most]
}

/// A word for each weight, or for u8 for each two.
pub(super) fn packed_weights(weights: &[i32], depth: Depth) -> impl Iterator<Item = i32> {
    weights.chunks(if depth == Depth::U8 { 2 } else { 1 }).map(|word| match *word {
        [low, high] => low & 0xffff | high << 16,
        _ => word[0],
    })
}

/// As kernels/geometry/resize.c numbers them.
#[derive(Clone, Copy)]
enum Method {
    OneRow,
    TwoRows,
    Walk,
}

/// The variant of [`Resize`], and a thread's share of the work.
struct Shape {
    method: Method,
    known_pixel_bytes: usize,
    units: usize,
    rows: usize,
}

impl Shape {
    fn new(plan: &ResizePlan, taps: usize) -> Self {
        let (depth, channels) = (plan.depth(), plan.channels);
        let (is_grey, is_float) = ((depth, channels) == (Depth::U8, 1), depth == Depth::F32);
        let is_float_plane = is_float && channels == 1 && taps == 4;
        let known_pixel_bytes =
            if depth == Depth::U8 || is_float_plane { channels * depth.bytes() } else { 0 };
        let (inputs, outputs) = (plan.rows.inputs, plan.rows.outputs);
        // A walk reuses source rows, but its loads wait for each other, so it pays only when enlarging.
        if outputs > inputs {
            let units = if taps == 2 || is_grey || depth.bytes() == 2 { 4 } else { 2 };
            let rows = if known_pixel_bytes >= 3 { 10 } else { 8 };
            return Self { method: Method::Walk, known_pixel_bytes, units, rows };
        }
        let units = match taps {
            2 if is_grey => 4,
            _ if is_float_plane => 1,
            _ => 2,
        };
        let shares_rows =
            taps == 4 && inputs <= 2 * outputs && (is_float_plane || known_pixel_bytes == 3);
        let (method, rows) = if shares_rows { (Method::TwoRows, 2) } else { (Method::OneRow, 1) };
        Self { method, known_pixel_bytes, units, rows }
    }
}

fn column_words(depth: Depth, taps: usize) -> usize {
    if depth == Depth::U8 { taps } else { 2 * taps }
}

fn table(plan: &ResizePlan, units: Units, taps: usize) -> Vec<i32> {
    let (columns, rows) = (Taps::inside(&plan.columns, taps), Taps::replicating(&plan.rows, taps));
    let mut table = Vec::new();
    for (column, offset) in units.entries(|column| columns.first(column) as usize) {
        let (weights, end) =
            (columns.weights(column), table.len() + column_words(plan.depth(), taps));
        table.push(offset as i32);
        table.extend(packed_weights(weights, plan.depth()));
        table.resize(end, 0);
    }
    for row in (0..plan.rows.outputs).chain([0]) {
        table.push(rows.first(row));
        table.extend(rows.weights(row));
        table.resize(table.len() + taps - 1, 0);
    }
    table
}
