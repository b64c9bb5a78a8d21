use std::array;
use std::sync::Arc;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use fearless_simd::Level;
use gpumat_core::{PixelType, RawMat};
use smallvec::SmallVec;

use super::regroup::Regrouping;
use super::squares;
use crate::cache::{prefetch_ahead, prefetch_all};
use crate::device::CpuStream;
use crate::rows::{Rows, RowsMut, bands_of_each, rows_to_join};
use crate::simd::{MAX_LANES, dispatch_narrow, runs};
use crate::threads::{band_rows, share_out, threads_for};

/// Loops of a known length become vector code with no slow tail.
const BLOCK_PIXELS: usize = 64;
/// How far ahead a merge fetches each of its streams, so that together they fit the first cache.
const BLOCKS_AHEAD: isize = 8;

/// Interleaves one run of pixels from a row of each plane, as bytes.
type Merge = fn(Level, &[&[u8]], &mut [u8]);
type Split = fn(Level, &[u8], &mut [&mut [u8]]);

fn loops_for(pixel_type: PixelType) -> (Merge, Split) {
    fn of<T: Pod>(channels: usize) -> (Merge, Split) {
        match channels {
            2 => (interleave::<T, 2>, separate::<T, 2>),
            3 => (interleave::<T, 3>, separate::<T, 3>),
            4 => (interleave::<T, 4>, separate::<T, 4>),
            _ if squares::applies(size_of::<T>(), channels) => {
                (merge_squares::<T>, split_squares::<T>)
            }
            _ => (interleave_any::<T>, separate_any::<T>),
        }
    }
    match pixel_type.depth().bytes() {
        1 => of::<u8>(pixel_type.channels()),
        2 => of::<u16>(pixel_type.channels()),
        4 => of::<u32>(pixel_type.channels()),
        _ => (interleave_any::<u64>, separate_any::<u64>),
    }
}

fn regrouping(stream: &CpuStream, merged: &RawMat, merges: bool) -> Option<Arc<Regrouping>> {
    let pixel_type = merged.pixel_type();
    let new = || Regrouping::new(stream.simd, pixel_type, merges);
    Regrouping::pays(stream.simd, pixel_type, merged.width())
        .then(|| stream.tables.get((pixel_type, merges), new))
}

pub(super) fn merge<'a>(stream: &CpuStream, planes: &[&'a RawMat], dst: &mut RawMat) {
    let joined = rows_to_join(planes.iter().copied().chain([&*dst]));
    let planes: Vec<_> =
        planes.iter().map(|plane| Rows::<u8>::of(plane).joined(joined).primed()).collect();
    let (bytes, (merge, _)) = (dst.depth().bytes(), loops_for(dst.pixel_type()));
    let regrouping = regrouping(stream, dst, true);
    RowsMut::of(dst).joined(joined).par_runs(1, &|y, pixels, run| {
        let part = |plane: &Rows<'a, u8>| &plane.row(y)[pixels.start * bytes..pixels.end * bytes];
        let parts: SmallVec<[_; 16]> = planes.iter().map(part).collect();
        match &regrouping {
            Some(regrouping) if parts[0].len() >= MAX_LANES => regrouping.merge(&parts, run),
            _ => merge(stream.simd, &parts, run),
        }
    });
}

fn interleave_any<T: Pod>(_: Level, planes: &[&[u8]], row: &mut [u8]) {
    for (channel, plane) in planes.iter().enumerate() {
        let pixels = cast_slice_mut::<u8, T>(row).chunks_exact_mut(planes.len());
        pixels.zip(cast_slice(plane)).for_each(|(pixel, value)| pixel[channel] = *value);
    }
}

fn merge_squares<T: Pod>(simd: Level, planes: &[&[u8]], row: &mut [u8]) {
    if planes[0].len() < squares::LANES {
        return interleave_any::<T>(simd, planes, row);
    }
    squares::merge(simd, size_of::<T>(), planes, row);
}

fn interleave<T: Pod, const N: usize>(simd: Level, planes: &[&[u8]], row: &mut [u8]) {
    /// As an argument, the output is known to overlap no input.
    #[inline(always)]
    fn block<T: Pod, const N: usize>(mut planes: [&[T]; N], start: usize, pixels: &mut [[T; N]]) {
        prefetch_all(cast_slice(pixels), BLOCKS_AHEAD * size_of_val(pixels) as isize);
        for plane in &mut planes {
            *plane = &plane[start..][..BLOCK_PIXELS];
            prefetch_all(cast_slice(plane), BLOCKS_AHEAD * size_of_val(*plane) as isize);
        }
        for x in 0..BLOCK_PIXELS {
            for channel in 0..N {
                pixels[x][channel] = planes[channel][x];
            }
        }
    }
    if row.len() < size_of::<[[T; N]; BLOCK_PIXELS]>() {
        return interleave_any::<T>(simd, planes, row);
    }
    let (planes, pixels) =
        (array::from_fn(|channel| cast_slice(planes[channel])), cast_slice_mut::<u8, [T; N]>(row));
    dispatch_narrow!(simd, _simd => for start in runs(0..pixels.len(), BLOCK_PIXELS) {
    block(planes, start, &mut pixels[start..][..BLOCK_PIXELS]);
    });
}

pub(super) fn split(stream: &CpuStream, src: &RawMat, planes: &mut [&mut RawMat]) {
    if src.is_empty() {
        return;
    }
    let joined = rows_to_join(planes.iter().map(|plane| &**plane).chain([src]));
    let (rows, (_, split)) =
        (Rows::<u8>::of(src).joined(joined).primed(), loops_for(src.pixel_type()));
    let regrouping = regrouping(stream, src, false);
    let threads = threads_for(&[src.layout().row_bytes(), src.height()]);
    let planes = planes.iter_mut().map(|plane| RowsMut::of(plane).joined(joined));
    share_out(bands_of_each(planes, band_rows(rows.height(), threads)), threads, &|_,
                                                                                   (
        top,
        planes,
    )| {
        let height = planes[0].height();
        let mut planes: Vec<_> = planes.into_iter().map(RowsMut::into_rows).collect();
        let mut outputs = Vec::new();
        for y in top..top + height {
            outputs.clear();
            outputs.extend(planes.iter_mut().filter_map(Iterator::next));
            match &regrouping {
                Some(regrouping) => regrouping.split(rows.row(y), &mut outputs),
                None => split(stream.simd, rows.row(y), &mut outputs),
            }
        }
    });
}

fn separate_any<T: Pod>(_: Level, row: &[u8], planes: &mut [&mut [u8]]) {
    let pixels = cast_slice::<u8, T>(row).chunks_exact(planes.len());
    for (channel, plane) in planes.iter_mut().enumerate() {
        let values = cast_slice_mut::<u8, T>(plane).iter_mut();
        values.zip(pixels.clone()).for_each(|(value, pixel)| *value = pixel[channel]);
    }
}

fn split_squares<T: Pod>(simd: Level, row: &[u8], planes: &mut [&mut [u8]]) {
    if planes[0].len() < squares::LANES {
        return separate_any::<T>(simd, row, planes);
    }
    squares::split(simd, size_of::<T>(), row, planes);
}

fn separate<T: Pod, const N: usize>(simd: Level, row: &[u8], planes: &mut [&mut [u8]]) {
    /// Local blocks are known to overlap nothing.
    #[inline(always)]
    fn block<T: Pod, const N: usize>(pixels: &[[T; N]], start: usize, planes: &mut [&mut [T]; N]) {
        let mut parts = [[T::zeroed(); BLOCK_PIXELS]; N];
        prefetch_ahead(cast_slice(pixels));
        for x in 0..BLOCK_PIXELS {
            for channel in 0..N {
                parts[channel][x] = pixels[x][channel];
            }
        }
        for (plane, part) in planes.iter_mut().zip(&parts) {
            let to = &mut plane[start..][..BLOCK_PIXELS];
            prefetch_ahead(cast_slice(to));
            to.copy_from_slice(part);
        }
    }
    let pixels = cast_slice::<u8, [T; N]>(row);
    if pixels.len() < BLOCK_PIXELS {
        return separate_any::<T>(simd, row, planes);
    }
    let mut planes = planes.iter_mut();
    let mut planes =
        array::from_fn(|_| planes.next().map_or(&mut [][..], |plane| cast_slice_mut(plane)));
    dispatch_narrow!(simd, _simd => for start in runs(0..pixels.len(), BLOCK_PIXELS) {
    block(&pixels[start..][..BLOCK_PIXELS], start, &mut planes);
    });
}
