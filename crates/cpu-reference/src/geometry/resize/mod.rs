//! Source rows are blended horizontally into a ring, and each output row is a blend of the ring's.

mod halve;
mod horizontal;
mod nearest;
mod plain;
mod shuffles;
mod vertical;

use fearless_simd::Level;
use gpumat_core::geometry::{ResizeFilter, ResizePlan, Taps};
use gpumat_core::{RawMat, Result};
use horizontal::{BATCH, Horizontal};
use nearest::Nearest;
use smallvec::SmallVec;

use crate::cache::steps_ahead;
use crate::memory::check_available;
use crate::rows::{Rows, RowsMut};
use crate::simd::dispatch_shuffles;
use crate::threads::{Grain, threads_for};

pub(super) enum Prepared {
    Nearest(Nearest),
    Halve,
    Blend(Horizontal, RowTaps),
    Plain,
}

impl Prepared {
    pub(super) fn new(vector_bytes: usize, plan: &ResizePlan) -> Self {
        // The vertical blend divides exactly up to here.
        const MAX_DIVISOR: u64 = 1 << 32;
        // Longer sums of f32 could lose more than 1e-5.
        const MAX_FLOAT_TAPS: usize = 256;
        let taps = plan.columns.tap_count().max(plan.rows.tap_count());
        if plan.filter() == ResizeFilter::Nearest {
            Self::Nearest(Nearest::new(vector_bytes, plan))
        } else if halve::applies(plan) {
            Self::Halve
        } else if plan.is_vertical_first()
            || !plan.has_narrow_rows()
            || plan.rounding().divisor > MAX_DIVISOR
            || plan.depth().is_float() && taps > MAX_FLOAT_TAPS
        {
            Self::Plain
        } else {
            Self::Blend(Horizontal::new(vector_bytes, plan), RowTaps::new(plan))
        }
    }

    pub(super) fn run(
        &self,
        simd: Level,
        src: &RawMat,
        plan: &ResizePlan,
        dst: &mut RawMat,
    ) -> Result<()> {
        let cost = src.size().area().div_ceil(dst.size().area());
        let src_rows = Rows::<u8>::of(src);
        match self {
            Self::Nearest(nearest) => {
                let cost = 2 * src.width().div_ceil(plan.columns.outputs);
                RowsMut::of(dst).par_bands(cost, |first, band| {
                    dispatch_shuffles!(simd, it => nearest.copy_band(it, src_rows, first, band));
                });
            }
            Self::Blend(horizontal, rows) => {
                let ring_bytes = 4 * horizontal.row_words() * rows.ring_length;
                let threads = threads_for(&[dst.layout().row_bytes(), dst.height(), 2 * cost]);
                check_available(ring_bytes * threads.min(dst.height()))?;
                // Each band blends a ring's worth of rows that the band above has blended too.
                let grain = (4 * rows.ring_length * dst.height()).div_ceil(rows.needed.len());
                RowsMut::of(dst).par_bands_of(Grain::Preferred(grain), 2 * cost, |first, band| {
                    blend_band(simd, horizontal, rows, src_rows, plan, first, band);
                });
            }
            Self::Halve => halve::halve(simd, src, dst),
            Self::Plain => plain::resize(src, plan, dst)?,
        }
        Ok(())
    }
}

/// The vertical taps that have a weight.
pub(super) struct RowTaps {
    /// The source rows that any output needs, in order.
    needed: Vec<u32>,
    /// Each output's places in `needed`, and their weights.
    outputs: Vec<Vec<(u32, i32)>>,
    ring_length: usize,
}

impl RowTaps {
    fn new(plan: &ResizePlan) -> Self {
        let (taps, last) =
            (Taps::replicating(&plan.rows, plan.rows.tap_count()), plan.rows.inputs - 1);
        let weighted = |output| {
            let taps = (taps.first(output)..).zip(taps.weights(output));
            taps.filter(|(_, weight)| **weight != 0)
                .map(|(row, &weight)| (row.clamp(0, last as i32) as u32, weight))
                .collect()
        };
        let mut outputs: Vec<Vec<_>> = (0..plan.rows.outputs).map(weighted).collect();
        let mut needed: Vec<_> = outputs.iter().flatten().map(|tap| tap.0).collect();
        needed.sort_unstable();
        needed.dedup();
        for (row, _) in outputs.iter_mut().flatten() {
            *row = needed.partition_point(|other| other < row) as u32;
        }
        Self { needed, outputs, ring_length: (taps.count() + BATCH - 1).next_multiple_of(BATCH) }
    }
}

fn blend_band(
    simd: Level,
    horizontal: &Horizontal,
    rows: &RowTaps,
    src: Rows<'_, u8>,
    plan: &ResizePlan,
    first: usize,
    mut band: RowsMut<'_, u8>,
) {
    const LINE_WORDS: usize = 16;
    let (outputs, row_words) = (&rows.outputs[first..][..band.height()], horizontal.row_words());
    let mut memory = vec![0_i32; rows.ring_length * row_words + LINE_WORDS];
    let skipped = memory.as_ptr().align_offset(4 * LINE_WORDS).min(LINE_WORDS);
    let ring = &mut memory[skipped..];
    let start = outputs.iter().map(|taps| taps[0].0 as usize).min().unwrap_or(0);
    let (finish, mut slots) = (vertical::Finish::new(plan), SmallVec::<[_; 16]>::new());
    let rows_ahead = BATCH * steps_ahead(BATCH * src.row(0).len());
    let (mut padding, mut spare) = (horizontal.padding(), [0; _]);
    // The next place to blend, and its slot in the ring.
    let (mut next, mut free) = (start, 0);
    for (y, taps) in outputs.iter().enumerate() {
        if y > 0 && *taps == outputs[y - 1] {
            band.repeat_row(y);
            continue;
        }
        while next <= taps[taps.len() - 1].0 as usize {
            let row = |index: usize| rows.needed[(next + index).min(rows.needed.len() - 1)];
            let batch = std::array::from_fn(|index| src.row(row(index) as usize));
            let ahead = (row(rows_ahead) - row(0)) as isize * src.pitch();
            let blended = &mut ring[free * row_words..][..BATCH * row_words];
            horizontal.blend(simd, batch, &mut padding, ahead, blended);
            (next, free) =
                (next + BATCH, if free + BATCH < rows.ring_length { free + BATCH } else { 0 });
        }
        slots.clear();
        for &(place, weight) in taps {
            let age = next - place as usize;
            let slot = if age <= free { free - age } else { free + rows.ring_length - age };
            slots.push((slot * row_words, weight));
        }
        finish.blend(simd, ring, &slots, &mut spare, band.row(y));
    }
}
