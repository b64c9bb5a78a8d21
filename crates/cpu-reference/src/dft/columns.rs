//! Work on columns. A strip of them at a time is turned into lines that stay in the cache.

use fearless_simd::Level;
use gpumat_core::{HostViewMut, Layout, PixelType, Result, Size};

use super::turn::{gather, scatter};
use super::{Aligned, CACHE_LINE_POINTS, COST, Point};
use crate::device::CpuStream;
use crate::memory::CpuBuffer;
use crate::rows::{Rows, RowsMut};
use crate::threads::{share_out, threads_for};

/// What the second-level cache holds with room to spare.
const STRIP_POINTS: usize = 64 << 10;
/// Where the columns come from. They are padded with zeros.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    /// This many rows of the target itself.
    Top(usize),
    Other(Rows<'a, Point>),
}

type ColumnWork<'a> = dyn Fn(usize, &mut [Point], &mut [Point]) + Sync + 'a;

/// Runs `work` on each column's number, its `length` values and scratch, and writes the top of each.
pub(super) fn for_each_column(
    simd: Level,
    src: Source<'_>,
    dst: RowsMut<'_, Point>,
    [length, scratch]: [usize; 2],
    work: &ColumnWork<'_>,
) {
    let threads = threads_for(&[dst.width(), length, size_of::<Point>(), COST]);
    let shares = if threads == 1 { 1 } else { 3 * threads };
    let width = (STRIP_POINTS / length).min(dst.width() / shares).clamp(1, 32);
    let width = width.next_multiple_of(CACHE_LINE_POINTS).min(dst.width());
    // Lines an odd number of cache lines apart fall in different sets of the cache.
    let stride = (length.div_ceil(CACHE_LINE_POINTS) | 1) * CACHE_LINE_POINTS;
    let run_strips = |strips: &mut [(usize, RowsMut<'_, Point>)]| {
        let (mut lines, mut scratch) = (Aligned::new(width * stride), Aligned::new(scratch));
        for (left, strip) in strips {
            let lines = &mut lines.points()[..strip.width() * stride];
            let (from, from_x, filled) = match src {
                Source::Top(rows) => (strip.as_rows(), 0, rows),
                Source::Other(rows) => (rows, *left, rows.height()),
            };
            gather(simd, from, from_x, filled, lines, stride);
            for (x, line) in lines.chunks_exact_mut(stride).enumerate() {
                line[filled..].fill(Point::ZERO);
                work(*left + x, &mut line[..length], scratch.points());
            }
            scatter(simd, lines, stride, strip);
        }
    };
    let mut strips = dst.strips(width);
    // Neighbouring strips can share cache lines, so a thread takes a run of them.
    let share = strips.len().div_ceil(shares);
    share_out(strips.chunks_mut(share), threads, &|_, strips| run_strips(strips));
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
