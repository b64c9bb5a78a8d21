use std::array;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use fearless_simd::{Level, dispatch};
use gpumat_core::RawMat;
use rayon::prelude::*;

use crate::rows::{Rows, RowsMut, rows_per_band};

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
    RowsMut::<u8>::of(dst).par_rows(|y, row| {
        with_value!(value_bytes, T => merge_row::<T>(simd, &planes, y, cast_slice_mut(row)));
    });
}

fn merge_row<T: Pod>(simd: Level, planes: &[Rows<'_, u8>], y: usize, row: &mut [T]) {
    let plane = |channel: usize| cast_slice::<u8, T>(planes[channel].row(y));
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
    dispatch!(simd, _simd => {
        let pixels = row.as_chunks_mut::<N>().0;
        let planes = planes.map(|plane| &plane[..pixels.len()]);
        for x in 0..pixels.len() {
            for channel in 0..N {
                pixels[x][channel] = planes[channel][x];
            }
        }
    });
}

pub(super) fn split(simd: Level, src: &RawMat, planes: &mut [&mut RawMat]) {
    if src.is_empty() {
        return;
    }
    let (value_bytes, rows) = (src.depth().bytes(), Rows::<u8>::of(src));
    let split_band = |first: usize, planes: &mut [RowsMut<'_, u8>]| {
        for y in 0..planes[0].height() {
            with_value!(value_bytes, T => split_row::<T>(simd, cast_slice(rows.row(first + y)), y, planes));
        }
    };
    let planes = planes.iter_mut().map(|plane| RowsMut::of(plane));
    let Some(band_rows) = rows_per_band(src.layout().row_bytes(), src.height()) else {
        return split_band(0, &mut planes.collect::<Vec<_>>());
    };
    let mut bands: Vec<_> = (0..src.height().div_ceil(band_rows)).map(|_| Vec::new()).collect();
    for plane in planes {
        bands.iter_mut().zip(plane.bands(band_rows)).for_each(|(all, (_, band))| all.push(band));
    }
    bands.par_iter_mut().enumerate().for_each(|(index, band)| split_band(index * band_rows, band));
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

fn separate<T: Pod, const N: usize>(simd: Level, row: &[T], planes: [&mut [T]; N]) {
    dispatch!(simd, _simd => {
        let pixels = row.as_chunks::<N>().0;
        let planes = planes.map(|plane| &mut plane[..pixels.len()]);
        for x in 0..pixels.len() {
            for channel in 0..N {
                planes[channel][x] = pixels[x][channel];
            }
        }
    });
}
