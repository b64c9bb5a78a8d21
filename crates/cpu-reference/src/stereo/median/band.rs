//! The median of one band of rows.

use bytemuck::cast_slice_mut;
use fearless_simd::prelude::*;
use gpumat_core::stereo::INVALID_DISPARITY as INVALID;

use super::weights::WeightTable;
use super::{BAND_ROWS, Inputs};
use crate::rows::RowsMut;
use crate::stereo::workspace::{bytes_of, split, total};

/// The lanes of the widest vector of bytes.
const MAX_LANES: usize = 64;

/// A band of the inputs as padded planes, so that every window is plain vector loads.
pub struct Band<'a> {
    inputs: Inputs<'a>,
    radius: usize,
    pitch: usize,
    values: &'a mut [i16],
    /// Three planes of the guide, then how many times each pixel counts: 0, 1 or 2.
    planes: [&'a mut [u8]; 4],
    /// For the pixels in hand, the weights at each place of the window.
    weights: &'a mut [u16],
    table: &'a WeightTable,
}

impl<'a> Band<'a> {
    pub fn bytes(inputs: Inputs<'_>, radius: usize) -> usize {
        total(Self::pitch_and_parts(inputs, radius).1)
    }

    pub fn new(
        inputs: Inputs<'a>,
        radius: usize,
        table: &'a WeightTable,
        memory: &'a mut [u8],
    ) -> Self {
        let (pitch, parts) = Self::pitch_and_parts(inputs, radius);
        let [values, weights, planes @ ..] = split(memory, parts);
        let (values, weights) = (cast_slice_mut(values), cast_slice_mut(weights));
        Self { inputs, radius, pitch, values, planes, weights, table }
    }

    fn pitch_and_parts(inputs: Inputs<'_>, radius: usize) -> (usize, [usize; 6]) {
        let pitch = inputs.map.width().next_multiple_of(MAX_LANES) + 2 * radius;
        let shape = [pitch, BAND_ROWS.min(inputs.map.height()) + 2 * radius];
        let weights = bytes_of::<u16>(&[2 * radius + 1, 2 * radius + 1, MAX_LANES]);
        let plane = bytes_of::<u8>(&shape);
        (pitch, [bytes_of::<i16>(&shape), weights, plane, plane, plane, plane])
    }

    #[inline(always)]
    pub fn filter<S: Simd>(&mut self, simd: S, top: usize, mut output: RowsMut<'_, i16>) {
        for row in 0..output.height() + 2 * self.radius {
            self.load_row(row, (top + row).checked_sub(self.radius));
        }
        let mut medians = [0; MAX_LANES];
        for row in 0..output.height() {
            for (block, output) in output.row(row).chunks_mut(S::u8s::LEN).enumerate() {
                let corner = row * self.pitch + block * S::u8s::LEN;
                let totals = self.weigh(simd, corner);
                let [low, high] = self.bisect(simd, corner, totals);
                low.store_slice(&mut medians[..S::i16s::LEN]);
                high.store_slice(&mut medians[S::i16s::LEN..S::u8s::LEN]);
                output.copy_from_slice(&medians[..output.len()]);
            }
        }
    }

    /// Copies in row `y`, which may be outside the image.
    #[inline(always)]
    fn load_row(&mut self, row: usize, y: Option<usize>) {
        let Inputs { map, measured, guide, channels } = self.inputs;
        let (start, width, radius) = (row * self.pitch, map.width(), self.radius);
        let nearest = y.unwrap_or(0).min(map.height() - 1);
        let source = map.row(nearest);

        // Pixels of no weight repeat a neighbour, so that they do not widen the search.
        let values = &mut self.values[start..][..self.pitch];
        let mut last = source.iter().copied().find(|&value| value != INVALID).unwrap_or(0);
        values[..radius].fill(last);
        for (padded, &value) in values[radius..].iter_mut().zip(source) {
            last = if value == INVALID { last } else { value };
            *padded = last;
        }
        values[radius + width..].fill(last);

        let [red, green, blue, counts] = &mut self.planes;
        counts[start..][..self.pitch].fill(0);
        if y != Some(nearest) {
            return;
        }
        let inside = start + radius..start + radius + width;
        let measured = measured.row(nearest);
        for ((count, &value), &measured) in
            counts[inside.clone()].iter_mut().zip(source).zip(measured)
        {
            *count = if value == INVALID { 0 } else { 1 + u8::from(measured != INVALID) };
        }
        let colours = [&mut red[inside.clone()], &mut green[inside.clone()], &mut blue[inside]];
        match channels {
            1 => colours[0].copy_from_slice(guide.row(nearest)),
            3 => split_channels::<3>(guide.row(nearest), colours),
            _ => split_channels::<4>(guide.row(nearest), colours),
        }
    }

    /// Works out the weights of the windows whose first starts at `corner`, and their totals.
    #[inline(always)]
    fn weigh<S: Simd>(&mut self, simd: S, corner: usize) -> [S::u16s; 2] {
        let (radius, lanes) = (self.radius, S::u8s::LEN);
        let side = 2 * radius + 1;
        let grey = self.inputs.channels == 1;
        let centre = corner + radius * self.pitch + radius;
        let [red, green, blue, counts] = &self.planes;
        let centres: [S::u8s; 3] =
            [load(simd, red, centre), load(simd, green, centre), load(simd, blue, centre)];
        let zero = S::u8s::splat(simd, 0);
        let mut totals = [S::u16s::splat(simd, 0); 2];
        for (dy, weights) in self.weights.chunks_exact_mut(side * lanes).take(side).enumerate() {
            let row = corner + dy * self.pitch..corner + dy * self.pitch + side + lanes - 1;
            let (red, green, blue, counts) =
                (&red[row.clone()], &green[row.clone()], &blue[row.clone()], &counts[row]);
            for (dx, weights) in weights.chunks_exact_mut(lanes).enumerate() {
                let mut differences = [difference(centres[0], load(simd, red, dx)), zero, zero];
                if !grey {
                    differences[1] = difference(centres[1], load(simd, green, dx));
                    differences[2] = difference(centres[2], load(simd, blue, dx));
                }
                let weight = self.table.look_up(simd, differences);
                let count: S::u8s = load(simd, counts, dx);
                let weight =
                    count.simd_eq(0).select(zero, weight) + count.simd_eq(2).select(weight, zero);
                let (low, high) = weight.widen();
                low.store_slice(&mut weights[..lanes / 2]);
                high.store_slice(&mut weights[lanes / 2..]);
                totals = [totals[0] + low, totals[1] + high];
            }
        }
        totals
    }

    /// Halves the range of each window's values until only its median is left.
    #[inline(always)]
    fn bisect<S: Simd>(&self, simd: S, corner: usize, totals: [S::u16s; 2]) -> [S::i16s; 2] {
        let (side, lanes, half) = (2 * self.radius + 1, S::u8s::LEN, S::i16s::LEN);
        let rows =
            self.values[corner..].chunks(self.pitch).take(side).map(|row| &row[..side + lanes - 1]);
        let mut low = [S::i16s::splat(simd, i16::MAX); 2];
        let mut high = [S::i16s::splat(simd, i16::MIN); 2];
        for values in rows.clone().flat_map(|row| row.windows(lanes)) {
            for part in 0..2 {
                let value: S::i16s = load(simd, values, part * half);
                (low[part], high[part]) = (low[part].min(value), high[part].max(value));
            }
        }
        let zero = S::u16s::splat(simd, 0);
        while (low[0].simd_lt(high[0]) | low[1].simd_lt(high[1])).any_true() {
            let middle = [midpoint::<S>(low[0], high[0]), midpoint::<S>(low[1], high[1])];
            let mut above = [zero; 2];
            for (row, weights) in rows.clone().zip(self.weights.chunks_exact(side * lanes)) {
                for (values, weights) in row.windows(lanes).zip(weights.chunks_exact(lanes)) {
                    for part in 0..2 {
                        let is_above =
                            load::<S, S::i16s>(simd, values, part * half).simd_gt(middle[part]);
                        above[part] +=
                            is_above.select(load::<S, S::u16s>(simd, weights, part * half), zero);
                    }
                }
            }
            for part in 0..2 {
                let too_low = above[part].simd_gt(totals[part] >> 1);
                low[part] = too_low.select(middle[part] + 1, low[part]);
                high[part] = too_low.select(high[part], middle[part]);
            }
        }
        let invalid = S::i16s::splat(simd, INVALID);
        [totals[0].simd_eq(0).select(invalid, low[0]), totals[1].simd_eq(0).select(invalid, low[1])]
    }
}

#[inline(always)]
fn split_channels<const CHANNELS: usize>(pixels: &[u8], [red, green, blue]: [&mut [u8]; 3]) {
    let planes = red.iter_mut().zip(green).zip(blue);
    for (((red, green), blue), pixel) in planes.zip(pixels.as_chunks::<CHANNELS>().0) {
        (*red, *green, *blue) = (pixel[0], pixel[1], pixel[2]);
    }
}

#[inline(always)]
fn load<S: Simd, V: SimdBase<S>>(simd: S, values: &[V::Element], start: usize) -> V {
    V::from_slice(simd, &values[start..start + V::LEN])
}

#[inline(always)]
fn difference<S: Simd, V: SimdBase<S>>(a: V, b: V) -> V {
    a.max(b) - a.min(b)
}

/// Rounds down, and cannot overflow.
#[inline(always)]
fn midpoint<S: Simd>(low: S::i16s, high: S::i16s) -> S::i16s {
    (low & high) + ((low ^ high) >> 1)
}
