use std::array;
use std::ops::Range;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use fearless_simd::Level;
use gpumat_core::RawMat;

use super::runs;
use crate::cache::{CACHE_LINE, prefetch};
use crate::rows::{Rows, RowsMut, bands_of_each};
use crate::simd::dispatch;
use crate::threads::{band_rows, share_out, threads_for};

/// Loops of a known length become vector code with no slow tail.
const BLOCK_PIXELS: usize = 64;

/// Evaluates `$body` with `$value` naming an integer of `$bytes` bytes.
macro_rules! with_value {
    ($bytes:expr, $value:ident => $body:expr) => {
        with_value!(@arms $bytes, $value, $body, 1 => u8, 2 => u16, 4 => u32, _ => u64)
    };
    (@arms $bytes:expr, $value:ident, $body:expr, $($size:pat => $type:ty),*) => {
        match $bytes {
            $($size => {
                type $value = $type;
                $body
            })*
        }
    };
}

pub(super) fn merge(simd: Level, planes: &[&RawMat], dst: &mut RawMat) {
    let value_bytes = dst.depth().bytes();
    let planes: Vec<_> = planes.iter().map(|plane| Rows::of(plane)).collect();
    RowsMut::<u8>::of(dst).par_runs(1, &|y, pixels, run| {
        with_value!(value_bytes, T => merge_row::<T>(simd, &planes, y, pixels, cast_slice_mut(run)));
    });
}

fn merge_row<T: Pod>(
    simd: Level,
    planes: &[Rows<'_, u8>],
    y: usize,
    pixels: Range<usize>,
    row: &mut [T],
) {
    let plane = |channel: usize| &cast_slice::<u8, T>(planes[channel].row(y))[pixels.clone()];
    match planes.len() {
        2 => interleave::<T, 2>(simd, array::from_fn(plane), row),
        3 => interleave::<T, 3>(simd, array::from_fn(plane), row),
        4 => interleave::<T, 4>(simd, array::from_fn(plane), row),
        count => (0..count).for_each(|channel| {
            let pairs = row.chunks_exact_mut(count).zip(plane(channel));
            pairs.for_each(|(pixel, value)| pixel[channel] = *value);
        }),
    }
}

fn interleave<T: Pod, const N: usize>(simd: Level, planes: [&[T]; N], row: &mut [T]) {
    /// As an argument, the output is known to overlap no input.
    #[inline(always)]
    fn block<T: Pod, const N: usize>(planes: [&[T]; N], start: usize, pixels: &mut [[T; N]]) {
        let mut planes = planes;
        planes.iter_mut().for_each(|plane| *plane = &plane[start..][..pixels.len()]);
        planes.iter().for_each(|plane| prefetch_beyond(cast_slice(plane)));
        for x in 0..pixels.len() {
            for channel in 0..N {
                pixels[x][channel] = planes[channel][x];
            }
        }
    }
    let pixels = row.as_chunks_mut::<N>().0;
    if pixels.len() < BLOCK_PIXELS {
        return block(planes, 0, pixels);
    }
    dispatch!(simd, _simd => for start in runs::<BLOCK_PIXELS>(0..pixels.len()) {
        block(planes, start, &mut pixels[start..][..BLOCK_PIXELS]);
    });
}

/// The processor is slow to follow several rows at once.
#[inline(always)]
fn prefetch_beyond(block: &[u8]) {
    block.chunks(CACHE_LINE as usize).for_each(|line| prefetch(line, 16 * CACHE_LINE));
}

pub(super) fn split(simd: Level, src: &RawMat, planes: &mut [&mut RawMat]) {
    if src.is_empty() {
        return;
    }
    let (value_bytes, rows) = (src.depth().bytes(), Rows::<u8>::of(src));
    let threads = threads_for(&[src.layout().row_bytes(), src.height()]);
    let planes = planes.iter_mut().map(|plane| RowsMut::of(plane));
    let bands = bands_of_each(planes, band_rows(src.height(), threads));
    share_out(bands, threads, &|_, (top, mut planes)| {
        for y in 0..planes[0].height() {
            with_value!(value_bytes, T => split_row::<T>(simd, cast_slice(rows.row(top + y)), y, &mut planes));
        }
    });
}

fn split_row<T: Pod>(simd: Level, row: &[T], y: usize, planes: &mut [RowsMut<'_, u8>]) {
    let count = planes.len();
    let mut planes = planes.iter_mut().map(|plane| cast_slice_mut::<u8, T>(plane.row(y)));
    let next = |_| planes.next().unwrap_or_default();
    match count {
        2 => separate::<T, 2>(simd, row, array::from_fn(next)),
        3 => separate::<T, 3>(simd, row, array::from_fn(next)),
        4 => separate::<T, 4>(simd, row, array::from_fn(next)),
        _ => planes.enumerate().for_each(|(channel, plane)| {
            let pairs = plane.iter_mut().zip(row.chunks_exact(count));
            pairs.for_each(|(value, pixel)| *value = pixel[channel]);
        }),
    }
}

fn separate<T: Pod, const N: usize>(simd: Level, row: &[T], mut planes: [&mut [T]; N]) {
    #[inline(always)]
    fn block<T: Pod, const N: usize>(pixels: &[[T; N]], start: usize, planes: &mut [&mut [T]; N]) {
        let mut parts: [&mut [T]; N] = array::from_fn(|_| Default::default());
        for (part, plane) in parts.iter_mut().zip(planes) {
            *part = &mut plane[start..][..pixels.len()];
        }
        for x in 0..pixels.len() {
            for channel in 0..N {
                parts[channel][x] = pixels[x][channel];
            }
        }
    }
    let pixels = row.as_chunks::<N>().0;
    if pixels.len() < BLOCK_PIXELS {
        return block(pixels, 0, &mut planes);
    }
    dispatch!(simd, _simd => for start in runs::<BLOCK_PIXELS>(0..pixels.len()) {
        block(&pixels[start..][..BLOCK_PIXELS], start, &mut planes);
    });
}
