//! The speckle filter: union-find over runs of joined pixels.
//!
//! Bands of rows are labelled in parallel, and then joined in pairs until one is left.

mod regions;
mod runs;

use std::hint::select_unpredictable;

use bytemuck::cast_slice_mut;
use gpumat_core::Result;

use super::workspace::{bytes_of, split, total};
use crate::device::CpuStream;
use crate::rows::RowsMut;
use crate::simd::dispatch;
use crate::threads::{band_rows, share_out, threads_for};
use regions::Regions;
use runs::{Runs, WORD, mark_runs};

/// The work for a run, counted low: each step finds the runs in the caches of other threads.
const RUN_WORK: usize = 32;
/// The work for a pixel of a seam.
const SEAM_WORK: usize = 128;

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
    let threads = threads_for(&[width, height]);
    let rows = starts.chunks_exact_mut(words).zip(&mut first_runs[1..]);
    share_out(rows, threads, &|y, (starts, count)| {
        *count = dispatch!(level, simd => mark_runs(simd, rule, pixels.row(y), starts));
    });
    first_runs[0] = 0;
    for y in 0..height {
        first_runs[y + 1] += first_runs[y];
    }
    let runs = Runs { width, starts, first_runs };
    let threads = threads_for(&[width * height + RUN_WORK * first_runs[height]]);
    // Rounding up lets the pool serve the next frame, which has about as many runs.
    let mut nodes =
        stream.buffer(bytes_of::<isize>(&[runs.first_runs[height].next_power_of_two()]))?;
    let nodes = cast_slice_mut(nodes.bytes_mut());
    let join = |y, regions: &mut Regions<'_>| {
        dispatch!(level, simd => runs.join_to_row_above(simd, rule, pixels, y, regions));
    };

    let first_rows = band_rows(height, threads);
    share_out(runs.bands(nodes, first_rows), threads, &|_, (rows, mut regions)| {
        for y in rows.clone() {
            let row = pixels.row(y);
            runs.for_each(y, |run, columns| {
                // Invalid pixels need no erasing, so they count as a large region.
                let size = select_unpredictable(
                    row[columns.start] == rule.invalid,
                    isize::MAX as usize,
                    columns.len(),
                );
                regions.add(run, size);
            });
            if y > rows.start {
                join(y, &mut regions);
            }
        }
    });
    let mut band_rows = first_rows;
    while band_rows < height {
        let bands = runs.bands(nodes, 2 * band_rows);
        let threads = threads.min(threads_for(&[bands.len(), width, SEAM_WORK]));
        share_out(bands, threads, &|_, (rows, mut regions)| {
            if rows.len() > band_rows {
                join(rows.start + band_rows, &mut regions);
            }
        });
        band_rows *= 2;
    }

    let regions = Regions { nodes, first: 0 };
    share_out(map.bands(first_rows), threads, &|_, (top, mut band)| {
        for y in 0..band.height() {
            dispatch!(level, simd => runs.erase_small(simd, rule, &regions, top + y, band.row(y)));
        }
    });
    Ok(())
}
