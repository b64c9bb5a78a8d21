//! The resizes with more than 4 taps or wide sums that still take one launch.
//! kernels/geometry/resize_taps.c describes the table.

use gpumat_core::geometry::{ResizePlan, Taps};
use gpumat_core::{Depth, RawMat, Result};
use gpumat_kernels::geometry::ResizeTaps;

use super::resize::{first_axis, levels, packed_weights};
use super::sign_bit;
use crate::launch::bind;
use crate::stream::GpuStream;
use crate::tables::TableKey;

const WINDOW_TAPS: usize = 4;
/// The source rows whose loads are in flight together.
const BATCH_ROWS: usize = 4;
/// A band's head has as many words, and so has each source row's entry.
const MAX_BAND_ROWS: usize = 4;
/// The words of the widest load.
const ALIGNED_WORDS: usize = 4;
/// With more taps along an axis, too few threads do too much each.
const MAX_TAPS: usize = 32;
/// Twice this still fits an i32.
const MAX_DIVISOR: u64 = 1 << 30;
/// Bands grow only while each multiprocessor keeps this many threads.
const BUSY_THREADS: usize = 512;

pub(super) fn can_run(plan: &ResizePlan) -> bool {
    plan.columns.tap_count().max(plan.rows.tap_count()) <= MAX_TAPS
        && !plan.is_vertical_first()
        && plan.has_narrow_rows()
        && (plan.depth().is_float() || plan.rounding().divisor <= MAX_DIVISOR)
}

/// Where the parts of the table lie, in words.
struct Shape {
    windows: usize,
    pitch: usize,
    rows: usize,
    band_words: usize,
}

impl Shape {
    fn new(plan: &ResizePlan, rows: usize) -> Self {
        let weight_words = if plan.depth() == Depth::U8 { WINDOW_TAPS / 2 } else { WINDOW_TAPS };
        let advance = ((rows - 1) * plan.rows.inputs).div_ceil(plan.rows.outputs);
        Self {
            windows: plan.columns.tap_count().div_ceil(WINDOW_TAPS),
            pitch: (weight_words * plan.columns.outputs).next_multiple_of(ALIGNED_WORDS),
            rows,
            band_words: MAX_BAND_ROWS
                * (1 + (advance + plan.rows.tap_count()).next_multiple_of(BATCH_ROWS)),
        }
    }

    fn band_entries(&self) -> usize {
        (1 + self.windows) * self.pitch
    }

    fn table(&self, plan: &ResizePlan) -> Vec<i32> {
        let (columns, outputs) =
            (Taps::inside(&plan.columns, WINDOW_TAPS * self.windows), plan.columns.outputs);
        let mut table: Vec<_> = (0..outputs).map(|column| columns.first(column)).collect();
        for window in 0..self.windows {
            table.resize((1 + window) * self.pitch, 0);
            for column in 0..outputs {
                let weights = &columns.weights(column)[WINDOW_TAPS * window..][..WINDOW_TAPS];
                table.extend(packed_weights(weights, plan.depth()));
            }
        }
        table.resize(self.band_entries(), 0);

        let taps = plan.rows.tap_count().min(plan.rows.inputs);
        let rows = Taps::inside(&plan.rows, taps);
        for top in (0..plan.rows.outputs).step_by(self.rows) {
            let start = table.len();
            table.resize(start + self.band_words, 0);
            let (head, weights) = table[start..].split_at_mut(MAX_BAND_ROWS);
            head[0] = rows.first(top);
            for (sum, y) in (top..plan.rows.outputs).take(self.rows).enumerate() {
                let window = (rows.first(y) - head[0]..).zip(rows.weights(y));
                for (row, &weight) in window.filter(|&(_, &weight)| weight != 0) {
                    weights[MAX_BAND_ROWS * row as usize + sum] = weight;
                    head[1] = head[1].max(row + 1);
                }
            }
        }
        table
    }
}

impl GpuStream {
    pub(super) fn resize_many_taps(
        &self,
        src: &RawMat,
        plan: &ResizePlan,
        dst: &mut RawMat,
    ) -> Result<()> {
        let (depth, pixel_bytes) = (src.depth(), src.pixel_type().bytes());
        let width = dst.width() * if depth == Depth::U8 { 1 } else { dst.channels() };
        let busy = BUSY_THREADS * self.device.multiprocessors();
        let shape = Shape::new(plan, (width * dst.height() / busy).clamp(1, MAX_BAND_ROWS));
        let table = self.table(TableKey::new("resize taps", plan.key()), || shape.table(plan))?;
        let copy = self.copy_if_awkward(src, WINDOW_TAPS * shape.windows)?;
        let levels = levels(depth);
        let divisor = plan.rounding().divisor as u32;
        let kernel = ResizeTaps {
            src: bind(copy.as_ref().map_or(src, |copy| copy.raw())),
            table: table.bind_rows(4 * shape.pitch),
            dst: bind(dst),
            value_bytes: depth.bytes() as u32,
            pixel_bytes: if depth == Depth::U8 { pixel_bytes as u32 } else { 0 },
            width: width as u32,
            height: dst.height() as u32,
            rows: shape.rows as u32,
            windows: shape.windows as u32,
            band_entries: shape.band_entries() as u32,
            band_words: shape.band_words as u32,
            tap_bytes: pixel_bytes as u32,
            sign: sign_bit(depth),
            first_axis: first_axis(plan),
            is_wide: (!plan.has_narrow_sums()).into(),
            least: *levels.start(),
            most: *levels.end(),
            divisor,
            inverse: (divisor as f32).recip(),
        };
        self.launch(kernel, [width, dst.height().div_ceil(shape.rows)])
    }
}
