//! A map with a guide image, and the weights of a vector of the guide's colours.

use std::sync::Arc;

use fearless_simd::Level;
use fearless_simd::prelude::*;
use gpumat_core::RawMat;
use gpumat_core::stereo::{DenseRule, MedianParams};

use crate::device::CpuStream;
use crate::rows::Rows;
use crate::simd::{dispatch, load_at};
use crate::threads::{band_rows, threads_for};

/// The widest vector holds this much of the table.
const NEAR: usize = 64;

#[derive(Clone, Copy)]
pub struct Guided<'a> {
    pub map: Rows<'a, i16>,
    pub guide: Rows<'a, u8>,
    pub channels: usize,
}

impl<'a> Guided<'a> {
    pub fn of(map: &'a RawMat, guide: &'a RawMat) -> Self {
        Self { map: Rows::of(map), guide: Rows::of(guide), channels: guide.channels() }
    }

    /// The threads for this much work on each pixel, and the height of their bands. Those are low enough
    /// to stay in the cache, and high enough to repay copying the rows around them.
    pub fn threads_and_band_rows(&self, pixel_work: usize) -> (usize, usize) {
        let threads = threads_for(&[self.map.width(), self.map.height(), pixel_work]);
        let rows = band_rows(self.map.height(), threads).clamp(12, 48).min(self.map.height());
        (threads.min(self.map.height().div_ceil(rows)), rows)
    }

    /// Copies a row of the guide to the start of three planes, or of the first if it is grey.
    pub fn split_colors(&self, level: Level, y: usize, planes: [&mut [u8]; 3]) {
        split_colors(level, self.guide.row(y), self.channels, planes);
    }
}

/// Copies pixels to the start of three planes, or of the first if they are grey.
pub fn split_colors<T: From<u8>>(level: Level, row: &[u8], channels: usize, planes: [&mut [T]; 3]) {
    dispatch!(level, _simd => match channels {
        1 => planes[0].iter_mut().zip(row).for_each(|(to, &grey)| *to = grey.into()),
        3 => split_channels::<3, _>(row, planes),
        _ => split_channels::<4, _>(row, planes),
    });
}

pub struct WeightTable {
    grey: bool,
    by_distance: [u8; 766],
    /// By the sum of the channels' differences, saturated to a byte, if that loses nothing.
    by_byte: Option<[u8; 256]>,
}

impl WeightTable {
    /// The table of the dense chain's own steps.
    pub fn of_likeness(stream: &CpuStream, inputs: Guided<'_>) -> Arc<Self> {
        let grey = inputs.channels == 1;
        stream.tables.get(grey, || Self::new(DenseRule::likeness(), grey))
    }

    pub fn of_median(stream: &CpuStream, params: &MedianParams, inputs: Guided<'_>) -> Arc<Self> {
        let grey = inputs.channels == 1;
        stream.tables.get((grey, params.sigma), || Self::new(params.weights(), grey))
    }

    /// The weights never rise with the distance. A grey difference counts three times.
    fn new(by_distance: [u8; 766], grey: bool) -> Self {
        let scale = if grey { 3 } else { 1 };
        let fits = grey || by_distance[255] == by_distance[765];
        Self {
            grey,
            by_distance,
            by_byte: fits.then(|| std::array::from_fn(|sum| by_distance[scale * sum])),
        }
    }

    /// The weights of the colours from `start` in three planes, as seen from `centres`.
    #[inline(always)]
    pub fn weigh<S: Simd>(
        &self,
        simd: S,
        centres: [S::u8s; 3],
        planes: [&[u8]; 3],
        start: usize,
    ) -> S::u8s {
        self.weigh_colors(simd, centres, load_colors(simd, planes, start))
    }

    #[inline(always)]
    pub fn weigh_colors<S: Simd>(
        &self,
        simd: S,
        centres: [S::u8s; 3],
        colors: [S::u8s; 3],
    ) -> S::u8s {
        let zero = S::u8s::splat(simd, 0);
        let mut differences = [difference(centres[0], colors[0]), zero, zero];
        if !self.grey {
            differences[1] = difference(centres[1], colors[1]);
            differences[2] = difference(centres[2], colors[2]);
        }
        self.look_up(simd, differences)
    }

    #[inline(always)]
    fn look_up<S: Simd>(&self, simd: S, [red, green, blue]: [S::u8s; 3]) -> S::u8s {
        let mut weight = S::u8s::splat(simd, 0);
        let Some(table) = &self.by_byte else {
            let (copies, mut weights) = ([red, green, blue], weight);
            self.look_up_far(copies.each_ref().map(SimdBase::as_slice), weights.as_mut_slice());
            return weights;
        };
        let mut index = red.saturating_add(green).saturating_add(blue);
        // Most neighbours are alike, so narrow vectors often need only the start of the table.
        let all_near = S::u8s::LEN < NEAR && index.simd_le(NEAR as u8 - 1).all_true();
        for part in table[..if all_near { NEAR } else { table.len() }].chunks_exact(S::u8s::LEN) {
            weight |= S::u8s::from_slice(simd, part).swizzle_dyn_precise(index);
            index -= S::u8s::LEN as u8;
        }
        weight
    }

    #[inline(never)]
    fn look_up_far(&self, [red, green, blue]: [&[u8]; 3], weights: &mut [u8]) {
        for (lane, weight) in weights.iter_mut().enumerate() {
            let distance =
                usize::from(red[lane]) + usize::from(green[lane]) + usize::from(blue[lane]);
            *weight = self.by_distance[distance];
        }
    }
}

#[inline(always)]
fn split_channels<const CHANNELS: usize, T: From<u8>>(
    pixels: &[u8],
    [red, green, blue]: [&mut [T]; 3],
) {
    let planes = red.iter_mut().zip(green).zip(blue);
    for (((red, green), blue), pixel) in planes.zip(pixels.as_chunks::<CHANNELS>().0) {
        (*red, *green, *blue) = (pixel[0].into(), pixel[1].into(), pixel[2].into());
    }
}

#[inline(always)]
pub fn load_colors<S: Simd>(simd: S, planes: [&[u8]; 3], start: usize) -> [S::u8s; 3] {
    [
        load_at(simd, planes[0], start),
        load_at(simd, planes[1], start),
        load_at(simd, planes[2], start),
    ]
}

#[inline(always)]
pub fn difference<S: Simd, V: SimdBase<S>>(a: V, b: V) -> V {
    a.max(b) - a.min(b)
}
