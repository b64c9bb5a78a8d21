//! The median of one band of rows.

use bytemuck::cast_slice_mut;
use fearless_simd::prelude::*;
use gpumat_core::stereo::INVALID_DISPARITY as INVALID;

use crate::rows::RowsMut;
use crate::simd::{MAX_LANES, load_at};
use crate::stereo::fill::extend_right;
use crate::stereo::guide::{Guided, WeightTable, load_colors};
use crate::stereo::workspace::{bytes_of, split, total};

/// A band of the inputs as padded planes, so that every window is plain vector loads.
pub struct Band<'a> {
    inputs: Guided<'a>,
    radius: usize,
    pitch: usize,
    values: &'a mut [i16],
    /// Three planes of the guide, then a mask of the pixels that count.
    planes: [&'a mut [u8]; 4],
    /// For the pixels in hand, the weights at each place of the window.
    weights: &'a mut [u16],
    table: &'a WeightTable,
}

impl<'a> Band<'a> {
    pub fn bytes(inputs: Guided<'_>, rows: usize, radius: usize) -> usize {
        total(Self::pitch_and_parts(inputs, rows, radius).1)
    }

    pub fn new(
        inputs: Guided<'a>,
        rows: usize,
        radius: usize,
        table: &'a WeightTable,
        memory: &'a mut [u8],
    ) -> Self {
        let (pitch, parts) = Self::pitch_and_parts(inputs, rows, radius);
        let [values, weights, planes @ ..] = split(memory, parts);
        let (values, weights) = (cast_slice_mut(values), cast_slice_mut(weights));
        Self { inputs, radius, pitch, values, planes, weights, table }
    }

    fn pitch_and_parts(inputs: Guided<'_>, rows: usize, radius: usize) -> (usize, [usize; 6]) {
        let pitch = (inputs.map.width().next_multiple_of(MAX_LANES) + 2 * radius)
            .next_multiple_of(MAX_LANES / 2);
        let shape = [pitch, rows + 2 * radius];
        let weights = bytes_of::<u16>(&[2 * radius + 1, 2 * radius + 1, MAX_LANES]);
        let plane = bytes_of::<u8>(&shape);
        (pitch, [bytes_of::<i16>(&shape), weights, plane, plane, plane, plane])
    }

    #[inline(always)]
    pub fn filter<S: Simd>(&mut self, simd: S, top: usize, mut output: RowsMut<'_, i16>) {
        for row in 0..output.height() + 2 * self.radius {
            self.load_row(simd, row, (top + row).checked_sub(self.radius));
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
    fn load_row<S: Simd>(&mut self, simd: S, row: usize, y: Option<usize>) {
        let map = self.inputs.map;
        let (start, width, radius) = (row * self.pitch, map.width(), self.radius);
        let nearest = y.unwrap_or(0).min(map.height() - 1);
        let source = map.row(nearest);

        // Pixels of no weight repeat a neighbour, so that they do not widen the search.
        let values = &mut self.values[start..][..self.pitch];
        let first = source.iter().copied().find(|&value| value != INVALID).unwrap_or(0);
        values[..radius].fill(first);
        values[radius..][..width].copy_from_slice(source);
        values[radius + width..].fill(INVALID);
        extend_right(simd, values, first);

        let [red, green, blue, counts] = &mut self.planes;
        counts[start..][..self.pitch].fill(0);
        if y != Some(nearest) {
            return;
        }
        let inside = start + radius..start + radius + width;
        for (count, &value) in counts[inside].iter_mut().zip(source) {
            *count = if value == INVALID { 0 } else { u8::MAX };
        }
        self.inputs.split_colors(
            simd.level(),
            nearest,
            [red, green, blue].map(|plane| &mut plane[start + radius..]),
        );
    }

    /// Works out the weights of the windows whose first starts at `corner`, and their totals.
    #[inline(always)]
    fn weigh<S: Simd>(&mut self, simd: S, corner: usize) -> [S::u16s; 2] {
        let (radius, lanes) = (self.radius, S::u8s::LEN);
        let side = 2 * radius + 1;
        let centre = corner + radius * self.pitch + radius;
        let [red, green, blue, counts] = &self.planes;
        let centres = load_colors(simd, [red, green, blue], centre);
        let mut totals = [S::u16s::splat(simd, 0); 2];
        for (dy, weights) in self.weights.chunks_exact_mut(side * lanes).take(side).enumerate() {
            let row = corner + dy * self.pitch..corner + dy * self.pitch + side + lanes - 1;
            let (red, green, blue, counts) =
                (&red[row.clone()], &green[row.clone()], &blue[row.clone()], &counts[row]);
            for (dx, weights) in weights.chunks_exact_mut(lanes).enumerate() {
                let weight = self.table.weigh(simd, centres, [red, green, blue], dx)
                    & load_at::<S, S::u8s>(simd, counts, dx);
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
                let value: S::i16s = load_at(simd, values, part * half);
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
                            load_at::<S, S::i16s>(simd, values, part * half).simd_gt(middle[part]);
                        above[part] += is_above
                            .select(load_at::<S, S::u16s>(simd, weights, part * half), zero);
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

/// Rounds down, and cannot overflow.
#[inline(always)]
fn midpoint<S: Simd>(low: S::i16s, high: S::i16s) -> S::i16s {
    (low & high) + ((low ^ high) >> 1)
}
