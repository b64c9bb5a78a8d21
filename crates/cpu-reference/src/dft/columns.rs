//! Work on columns. A strip of them at a time is turned into lines that stay in the cache.

use bytemuck::zeroed_vec;
use gpumat_core::{HostViewMut, Layout, PixelType, Result, Size};
use rayon::prelude::*;

use super::Point;
use crate::device::CpuStream;
use crate::memory::CpuBuffer;
use crate::rows::{Rows, RowsMut};

const CACHE_LINE_POINTS: usize = 8;
/// What the second-level cache holds with room to spare.
const STRIP_POINTS: usize = 64 << 10;
/// Less is not worth waking another thread for.
const MIN_PARALLEL_POINTS: usize = 8 << 10;
/// The rows that are turned at once.
const BLOCK: usize = 4;

/// Where the columns come from. They are padded with zeros.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    /// This many rows of the target itself.
    Top(usize),
    Other(Rows<'a, Point>),
}

/// Runs `work` on each column's number, its `length` values and scratch, and writes the top of each.
pub(super) fn for_each_column(
    src: Source<'_>,
    dst: RowsMut<'_, Point>,
    [length, scratch]: [usize; 2],
    work: impl Fn(usize, &mut [Point], &mut [Point]) + Sync,
) {
    let is_small = dst.width() * length < MIN_PARALLEL_POINTS;
    let shares = if is_small { 1 } else { 2 * rayon::current_num_threads() };
    let width = (STRIP_POINTS / length).min(dst.width() / shares).clamp(1, 32);
    let width = width.next_multiple_of(CACHE_LINE_POINTS).min(dst.width());
    // Lines an odd number of cache lines apart fall in different sets of the cache.
    let stride = (length.div_ceil(CACHE_LINE_POINTS) | 1) * CACHE_LINE_POINTS;
    let run_strips = |strips: &mut [(usize, RowsMut<'_, Point>)]| {
        let (mut lines, mut scratch) = (zeroed_vec(width * stride), zeroed_vec(scratch));
        for (left, strip) in strips {
            let lines = &mut lines[..strip.width() * stride];
            let (from, from_x, filled) = match src {
                Source::Top(rows) => (strip.as_rows(), 0, rows),
                Source::Other(rows) => (rows, *left, rows.height()),
            };
            gather(from, from_x, filled, lines, stride);
            for (x, line) in lines.chunks_exact_mut(stride).enumerate() {
                line[filled..].fill(Point::ZERO);
                work(*left + x, &mut line[..length], &mut scratch);
            }
            scatter(lines, stride, strip);
        }
    };
    let mut strips = dst.strips(width);
    if is_small || rayon::current_num_threads() == 1 {
        return run_strips(&mut strips);
    }
    let share = strips.len().div_ceil(shares);
    strips.par_chunks_mut(share).for_each(run_strips);
}

fn gather(src: Rows<'_, Point>, left: usize, height: usize, lines: &mut [Point], stride: usize) {
    let width = lines.len() / stride;
    for top in (0..height).step_by(BLOCK) {
        // The last block repeats the last row, into the padding.
        let rows: [_; BLOCK] =
            std::array::from_fn(|i| &src.row((top + i).min(height - 1))[left..][..width]);
        for x in 0..width {
            lines[x * stride + top..][..BLOCK].copy_from_slice(&rows.map(|row| row[x]));
        }
    }
}

fn scatter(lines: &[Point], stride: usize, dst: &mut RowsMut<'_, Point>) {
    for y in 0..dst.height() {
        let (blocks, rest) = dst.row(y).as_chunks_mut::<BLOCK>();
        let mut at = y;
        for block in blocks {
            let from = &lines[at..=at + (BLOCK - 1) * stride];
            *block = std::array::from_fn(|i| from[i * stride]);
            at += BLOCK * stride;
        }
        rest.iter_mut().enumerate().for_each(|(i, to)| *to = lines[at + i * stride]);
    }
}

/// A complex matrix from the pool.
pub(super) struct Scratch {
    buffer: CpuBuffer,
    width: usize,
}

impl Scratch {
    pub(super) fn new(stream: &CpuStream, size: Size) -> Result<Self> {
        Ok(Self { buffer: stream.buffer(size.area() * size_of::<Point>())?, width: size.width })
    }

    /// Its first rows.
    pub(super) fn top(&mut self, rows: usize) -> Result<RowsMut<'_, Point>> {
        let layout = Layout::packed(Size::new(self.width, rows), PixelType::COMPLEX)?;
        let bytes = &mut self.buffer.bytes_mut()[..layout.span_bytes()];
        Ok(RowsMut::of_host(HostViewMut::from_bytes(bytes, layout)?))
    }
}
