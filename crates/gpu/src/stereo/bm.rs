//! Block matching: one pass prepares the rows, and one matches tiles of the valid area.

use gpumat_core::stereo::BmParams;
use gpumat_core::{RawMat, Rect, Result, Size};
use gpumat_kernels::stereo::{BmMatch, BmPrepare};

use crate::launch::{Binding, bind};
use crate::pool::GpuBuffer;
use crate::stream::GpuStream;

/// The labels and the pixels of a row that one thread matches.
const BLOCK: usize = 8;
const RUN: usize = 8;
/// Threads share a wider window. Past 63 they must, as its costs leave no room for a label's rank.
const NARROW_WINDOW: usize = 47;
/// The groups that share a multiprocessor.
const RESIDENT_GROUPS: usize = 4;
/// It keeps a thread's loops within what lavapipe runs.
const MAX_BAND_ROWS: usize = 192;

/// The prefiltered left and right image, and the sums of slopes along rows, where they are wanted.
pub(super) struct Memory {
    size: Size,
    parts: [Option<GpuBuffer>; 3],
}

fn pitches(params: &BmParams, size: Size) -> [usize; 3] {
    let width = params.valid_area(size).map_or(0, |_| size.width.next_multiple_of(4));
    let filtered = params.prefilter.cap().map_or(0, |_| width);
    [filtered, filtered, if params.least_texture() > 0 { 4 * width } else { 0 }]
}

pub(super) fn scratch_bytes(params: &BmParams, size: Size) -> u64 {
    pitches(params, size).iter().sum::<usize>() as u64 * size.height as u64
}

pub(super) fn run(
    stream: &GpuStream,
    params: &BmParams,
    pair: [&RawMat; 2],
    dst: &mut RawMat,
    kept: &mut Option<Memory>,
) -> Result<()> {
    let size = dst.size();
    let pitches = pitches(params, size);
    let memory = match kept.take().filter(|memory| memory.size == size) {
        Some(memory) => kept.insert(memory),
        None => {
            let part = |pitch| (pitch > 0).then(|| stream.buffer(pitch * size.height)).transpose();
            let parts = [part(pitches[0])?, part(pitches[1])?, part(pitches[2])?];
            kept.insert(Memory { size, parts })
        }
    };
    let [filtered_left, filtered_right, textures] =
        [0, 1, 2].map(|i| memory.parts[i].as_ref().map(|part| part.bind_rows(pitches[i])));
    let ([left, right], dst) = (pair.map(bind), bind(dst));

    // A kernel does not touch a part that is not wanted, so any buffer can stand in for it.
    let columns = 4 * BmPrepare::SPEC.group[0] as usize - (params.window - 1).next_multiple_of(4);
    let kernel = BmPrepare {
        left,
        right,
        filtered_left: filtered_left.unwrap_or(dst),
        filtered_right: filtered_right.unwrap_or(dst),
        textures: textures.unwrap_or(dst),
        dst,
        width: size.width as u32,
        height: size.height as u32,
        columns: columns as u32,
        cap: filtered_left.and(params.prefilter.cap()).unwrap_or(0) as i32,
        texture_window: textures.map_or(0, |_| params.window as u32),
    };
    stream.launch_groups(kernel, [size.width.div_ceil(columns), size.height])?;

    let Some(area) = params.valid_area(size) else { return Ok(()) };
    let (left, right) = (filtered_left.unwrap_or(left), filtered_right.unwrap_or(right));
    match_area(stream, params, size, area, [left, right, textures.unwrap_or(left), dst])
}

fn match_area(
    stream: &GpuStream,
    params: &BmParams,
    size: Size,
    area: Rect,
    [left, right, textures, dst]: [Binding<'_>; 4],
) -> Result<()> {
    let threads = BmMatch::SPEC.group[0] as usize;
    // A thread also finishes one pixel of the tile, so there are no more pixels than threads.
    let runs = threads / params.disparities.div_ceil(BLOCK).max(RUN);
    let tiles = area.width.div_ceil(runs * RUN);
    // A band sums half a window's worth of rows before its first result, so bands are as few as fill
    // the device.
    let places = RESIDENT_GROUPS * stream.device.multiprocessors();
    let waves = (tiles * area.height.div_ceil(MAX_BAND_ROWS)).div_ceil(places);
    let band_rows = area.height.div_ceil(waves * places / tiles).max(params.window / 4);
    let kernel = BmMatch {
        left,
        right,
        textures,
        dst,
        wide: (params.window > NARROW_WINDOW).into(),
        width: size.width as u32,
        first_column: (area.x - area.y) as u32,
        area_width: area.width as u32,
        area_height: area.height as u32,
        runs: runs as u32,
        band_rows: band_rows as u32,
        window: params.window as u32,
        labels: params.disparities as u32,
        min_disparity: params.min_disparity,
        least_texture: params.least_texture(),
    };
    stream.launch_groups(kernel, [tiles, area.height.div_ceil(band_rows)])
}
