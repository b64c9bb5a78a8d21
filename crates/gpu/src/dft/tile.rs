//! Transforms short enough for group memory: their tables, and the launch of their kernel.

use gpumat_core::dft::next_fast_length;
use gpumat_core::{BackendKind, Result};
use gpumat_kernels::dft::{DftLines, HALF_TILE_POINTS, LineMode, MAX_STAGES};

use super::lines::{Lines, POINT_BYTES};
use super::stages::{Stages, threads_of_butterfly};
use crate::launch::Binding;
use crate::pool::GpuBuffer;
use crate::stream::GpuStream;

const GROUP_THREADS: usize = DftLines::SPEC.group[0] as usize;
/// The points that group memory can serve at once.
const BANKS: usize = 16;
/// The adjacent points that fill the smallest access to device memory.
pub(super) const SECTOR_POINTS: usize = 4;

/// The points that a group can hold on this stream's device.
pub(super) fn capacity(stream: &GpuStream) -> usize {
    stream.device.limits.group_bytes / POINT_BYTES
}

/// The points that a group holds where its lines leave a choice. wgpu is faster with smaller groups.
pub(super) fn best_capacity(stream: &GpuStream) -> usize {
    if stream.device.info.backend == BackendKind::Wgpu {
        HALF_TILE_POINTS
    } else {
        capacity(stream)
    }
}

/// What happens to points on their way in and out.
#[derive(Clone, Copy)]
pub(super) struct Ends<'a> {
    pub(super) conjugate_src: bool,
    /// A factor for each point that is loaded.
    pub(super) before: Option<Binding<'a>>,
    /// A factor for the conjugate of each result.
    pub(super) after: Option<Lines<'a>>,
    /// Then factors for the real and the imaginary part.
    pub(super) scale: [f32; 2],
}

impl Ends<'_> {
    pub(super) const PLAIN: Self =
        Self { conjugate_src: false, before: None, after: None, scale: [1.0; 2] };

    /// The inverse transform is the forward one between two conjugations.
    pub(super) fn of(inverse: bool, scale: f32) -> Self {
        let scale = [scale, if inverse { -scale } else { scale }];
        Self { conjugate_src: inverse, scale, ..Self::PLAIN }
    }
}

/// One launch. kernels/dft/dft_lines.c explains `parts` and `done`.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub(super) mode: LineMode,
    pub(super) src: Lines<'a>,
    pub(super) dst: Lines<'a>,
    pub(super) middle: Option<Lines<'a>>,
    pub(super) ends: Ends<'a>,
    pub(super) parts: usize,
    pub(super) done: usize,
}

impl<'a> Pass<'a> {
    /// For lines that fit the tile.
    pub(super) fn whole(mode: LineMode, src: Lines<'a>, dst: Lines<'a>, ends: Ends<'a>) -> Self {
        Self { mode, src, dst, middle: None, ends, parts: 1, done: 1 }
    }
}

/// The tables for one length.
pub(super) struct Tile {
    pub(super) length: usize,
    radices: Vec<usize>,
    has_primes: bool,
    stages: [u32; MAX_STAGES],
    pairs_start: u32,
    turns: GpuBuffer,
    places: GpuBuffer,
}

impl Tile {
    pub(super) fn new(stream: &GpuStream, length: usize) -> Result<Self> {
        let Stages { radices, codes, turns, places } = Stages::new(length);
        Ok(Self {
            length,
            has_primes: next_fast_length(length) != length,
            stages: codes,
            pairs_start: places.len() as u32,
            turns: stream.buffer_with(bytemuck::cast_slice(&turns))?,
            places: stream.buffer_with(bytemuck::cast_slice(&places))?,
            radices,
        })
    }

    /// How many of `across` lines or parts one group takes, if it holds this many points and there are
    /// `down` rows of groups.
    fn lines_per_group(&self, points: usize, across: usize, down: usize) -> usize {
        // Smaller groups spread a small transform over more of the device.
        const ENOUGH_GROUPS: usize = 128;
        let spread = (across * down / ENOUGH_GROUPS).max(SECTOR_POINTS);
        let threads = self.radices.iter().copied().map(threads_of_butterfly).fold(1, usize::max);
        let most = (points / self.length).min(GROUP_THREADS / threads).min(spread);
        (1 << most.ilog2()).min(across.next_power_of_two())
    }

    pub(super) fn launch(&self, stream: &GpuStream, pass: Pass<'_>) -> Result<()> {
        let Pass { mode, src, dst, middle, ends, parts, done } = pass;
        // Neighbouring threads take whichever are neighbours in memory: columns, or a row's parts.
        let parts_across = parts > 1 && (!src.are_adjacent() || dst.count < SECTOR_POINTS);
        let (across, down) = if parts_across { (parts, dst.count) } else { (dst.count, parts) };
        let side_by_side = match parts_across {
            true => [true, done > 1],
            false => [src.are_adjacent(), dst.are_adjacent()],
        };
        let least_lines = if side_by_side == [true; 2] { SECTOR_POINTS } else { 1 };
        let fits_best = least_lines * self.length <= best_capacity(stream) && !self.has_primes;
        let points = if fits_best { best_capacity(stream) } else { capacity(stream) };
        let lines = self.lines_per_group(points, across, down);
        let lanes = match side_by_side {
            [true, true] => lines.min(32),
            [false, false] => 1,
            _ => lines.min(SECTOR_POINTS),
        };
        let aligned = 1 << (self.length / self.radices[0]).trailing_zeros();
        let strides =
            |lines: Option<Lines<'_>>| lines.map_or(Ok([0; 2]), |it| it.kernel_strides(stream));
        let unused = self.turns.bind();
        let kernel = DftLines {
            src: src.binding,
            turns: self.turns.bind(),
            places: self.places.bind(),
            before: ends.before.unwrap_or(unused),
            middle: middle.map_or(unused, |it| it.binding),
            after: ends.after.map_or(unused, |it| it.binding),
            dst: dst.binding,
            mode: mode as u32,
            primes: self.has_primes.into(),
            half_tile: (points == HALF_TILE_POINTS && !self.has_primes).into(),
            length: self.length as u32,
            stage_count: self.radices.len() as u32,
            stages: self.stages,
            pairs_start: self.pairs_start,
            lanes_log: lanes.ilog2(),
            threads_log: (GROUP_THREADS / lines).ilog2(),
            swizzle: (BANKS / lanes).clamp(1, aligned) as u32 - 1,
            across: across as u32,
            parts_across: parts_across.into(),
            parts: parts as u32,
            done: done as u32,
            src_points: src.points as u32,
            src_lines: src.count as u32,
            src_strides: strides(Some(src))?,
            conjugate_src: ends.conjugate_src.into(),
            has_before: ends.before.is_some().into(),
            middle_strides: strides(middle)?,
            has_after: ends.after.is_some().into(),
            after_strides: strides(ends.after)?,
            dst_points: dst.points as u32,
            dst_strides: strides(Some(dst))?,
            scale: ends.scale,
        };
        stream.launch_groups(kernel, [across.div_ceil(lines), down])
    }
}
