//! The speckle filter: union-find over runs of joined pixels.
//!
//! Bands of rows are labelled in parallel, then joined along their seams.

mod regions;
mod runs;

use bytemuck::cast_slice_mut;
use gpumat_core::Result;

use super::workspace::{bytes_of, split, total};
use crate::device::CpuStream;
use crate::rows::RowsMut;
use crate::simd::dispatch;
use crate::threads::{share_out, threads_for};
use regions::Regions;
use runs::{Runs, WORD, mark_runs};

const PIXEL_WORK: usize = 16;

#[derive(Clone, Copy)]
pub struct Rule {
    pub invalid: i16,
    pub max_size: usize,
    pub max_step: u16,
}

pub fn filter(stream: &CpuStream, rule: Rule, map: RowsMut<'_, i16>) -> Result<()> {
    let (level, pixels) = (stream.simd, map.as_rows());
    let (width, height) = (pixels.width(), pixels.height());
    if width == 0 || height == 0 {
        return Ok(());
    }
    let words = width.div_ceil(WORD);
    let parts = [bytes_of::<u64>(&[words, height]), bytes_of::<usize>(&[height + 1])];
    let mut memory = stream.buffer(total(parts))?;
    let [starts, first_runs] = split(memory.bytes_mut(), parts);
    let (starts, first_runs): (&mut [u64], &mut [usize]) =
        (cast_slice_mut(starts), cast_slice_mut(first_runs));
    let threads = threads_for(&[width, height, PIXEL_WORK]);
    let rows = starts.chunks_exact_mut(words).zip(&mut first_runs[1..]);
    share_out(rows, threads, &|y, (starts, count)| {
        *count = dispatch!(level, simd => mark_runs(simd, rule, pixels.row(y), starts));
    });
    first_runs[0] = 0;
    for y in 0..height {
        first_runs[y + 1] += first_runs[y];
    }
    let runs = Runs { width, starts, first_runs };
    // Rounding up lets the pool serve the next frame, which has about as many runs.
    let mut nodes =
        stream.buffer(bytes_of::<isize>(&[runs.first_runs[height].next_power_of_two()]))?;
    let nodes = cast_slice_mut(nodes.bytes_mut());

    // One thread joins all the seams, so there are few.
    let band_rows = height.div_ceil(2 * threads);
    let mut rest = &mut *nodes;
    let bands = (0..height).step_by(band_rows).map(|top| {
        let (rows, first) = (top..height.min(top + band_rows), runs.first_runs[top]);
        let nodes;
        (nodes, rest) = std::mem::take(&mut rest).split_at_mut(runs.first_runs[rows.end] - first);
        (rows, Regions { nodes, first })
    });
    share_out(bands, threads, &|_, (rows, mut regions)| {
        for y in rows.clone() {
            runs.for_each(y, |run, columns| regions.add(run, columns.len()));
            if y > rows.start {
                dispatch!(level, simd => runs.join_to_row_above(simd, rule, pixels, y, &mut regions));
            }
        }
    });
    let mut regions = Regions { nodes, first: 0 };
    for y in (band_rows..height).step_by(band_rows) {
        dispatch!(level, simd => runs.join_to_row_above(simd, rule, pixels, y, &mut regions));
    }

    map.par_bands(8, |top, mut band| {
        for y in 0..band.height() {
            let row = band.row(y);
            runs.for_each(top + y, |run, columns| {
                if columns.len() <= rule.max_size && regions.size(run) <= rule.max_size {
                    row[columns].fill(rule.invalid);
                }
            });
        }
    });
    Ok(())
}
