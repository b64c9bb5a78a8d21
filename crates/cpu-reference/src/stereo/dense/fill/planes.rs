//! A map and its guide as padded planes, so that a vector of voters is plain loads.

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::Level;
use gpumat_core::stereo::INVALID_DISPARITY as INVALID;

use crate::simd::MAX_LANES;
use crate::stereo::guide::Guided;
use crate::stereo::workspace::bytes_of;
use crate::threads::{share_out, threads_for};

/// The invalid pixels before a row. At least as many follow any vector that starts in it.
pub const MARGIN: usize = MAX_LANES;

pub struct Planes<'a> {
    /// For each row: its values, and then each colour.
    bytes: &'a [u8],
    pitch: usize,
    pub height: usize,
    pub is_grey: bool,
}

/// One row, margins included. Grey has the same plane three times.
#[derive(Clone, Copy)]
pub struct PlaneRow<'a> {
    pub values: &'a [i16],
    pub colors: [&'a [u8]; 3],
}

fn pitch_of(inputs: Guided<'_>) -> usize {
    inputs.map.width().next_multiple_of(MAX_LANES) + 2 * MARGIN + MAX_LANES
}

const fn pixel_bytes(is_grey: bool) -> usize {
    size_of::<i16>() + if is_grey { 1 } else { 3 }
}

impl<'a> Planes<'a> {
    pub fn bytes(inputs: Guided<'_>) -> usize {
        bytes_of::<u8>(&[pitch_of(inputs), inputs.map.height(), pixel_bytes(inputs.channels == 1)])
    }

    pub fn new(level: Level, inputs: Guided<'_>, bytes: &'a mut [u8]) -> Self {
        let (pitch, is_grey) = (pitch_of(inputs), inputs.channels == 1);
        let threads = threads_for(&[bytes.len()]);
        share_out(bytes.chunks_exact_mut(pitch * pixel_bytes(is_grey)), threads, &|y, row| {
            let ((values, colors), source) = (row.split_at_mut(2 * pitch), inputs.map.row(y));
            let values: &mut [i16] = cast_slice_mut(values);
            values[..MARGIN].fill(INVALID);
            values[MARGIN..][..source.len()].copy_from_slice(source);
            values[MARGIN + source.len()..].fill(INVALID);
            let mut colors = colors.chunks_exact_mut(pitch).map(|plane| &mut plane[MARGIN..]);
            let colors = [(); 3].map(|()| colors.next().unwrap_or_default());
            inputs.split_colors(level, y, colors);
        });
        Self { bytes, pitch, height: inputs.map.height(), is_grey }
    }

    #[inline(always)]
    pub fn row(&self, y: usize) -> PlaneRow<'a> {
        let Self { bytes, pitch, is_grey, .. } = *self;
        let (values, colors) = bytes[y * pitch * pixel_bytes(is_grey)..].split_at(2 * pitch);
        let step = if is_grey { 0 } else { pitch };
        let colors = [&colors[..pitch], &colors[step..][..pitch], &colors[2 * step..][..pitch]];
        PlaneRow { values: cast_slice(values), colors }
    }
}
