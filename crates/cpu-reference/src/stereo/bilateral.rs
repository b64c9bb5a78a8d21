//! One sweep of the disparity bilateral filter.

use bytemuck::Pod;
use fearless_simd::{Level, prelude::*, u32x8};
use gpumat_core::RawMat;
use gpumat_core::stereo::{BilateralRule, INVALID_DISPARITY};

use crate::rows::{Rows, RowsMut};
use crate::simd::dispatch_narrow;

/// The pixels that are searched for jumps together.
const PIECE: usize = 64;

/// Copies the map, and refines the pixels for which x + y has this parity.
pub fn sweep<T: Pod + Into<i16> + Send + Sync>(
    simd: Level,
    rule: &BilateralRule,
    weights: &[u32],
    parity: usize,
    src: &RawMat,
    guide: &RawMat,
    dst: &mut RawMat,
) {
    let (map, channels) = (Rows::<T>::of(src), guide.channels());
    let sweep = Sweep { rule, weights, map, guide: Rows::of(guide), channels };
    RowsMut::<T>::of(dst).par_bands(8, |top, mut band| {
        for y in top..top + band.height() {
            let row = band.row(y - top);
            row.copy_from_slice(map.row(y));
            if (1..map.height() - 1).contains(&y) {
                dispatch_narrow!(simd, simd => sweep.refine_row(simd, parity, y, row));
            }
        }
    });
}

struct Sweep<'a, T> {
    rule: &'a BilateralRule,
    weights: &'a [u32],
    map: Rows<'a, T>,
    guide: Rows<'a, u8>,
    channels: usize,
}

impl<T: Pod + Into<i16>> Sweep<'_, T> {
    #[inline(always)]
    fn refine_row<S: Simd>(&self, simd: S, parity: usize, y: usize, dst: &mut [T]) {
        let [above, here, below] = [y - 1, y, y + 1].map(|y| self.map.row(y));
        for first in (1..here.len() - 1).step_by(PIECE) {
            let count = PIECE.min(here.len() - 1 - first);
            let starts = [
                (here, first),
                (above, first),
                (here, first - 1),
                (below, first),
                (here, first + 1),
            ];
            let candidates = starts.map(|(row, start)| &row[start..][..count]);
            let mut at_jump = [false; PIECE];
            for neighbours in &candidates[1..] {
                for (flag, (&own, &other)) in
                    at_jump.iter_mut().zip(candidates[0].iter().zip(*neighbours))
                {
                    let (own, other): (i16, i16) = (own.into(), other.into());
                    let is_far = u32::from(own.abs_diff(other)) >= self.rule.least_jump;
                    *flag |= is_far & (own.min(other) != INVALID_DISPARITY);
                }
            }
            if at_jump == [false; PIECE] {
                continue;
            }
            for i in ((first + y + parity) % 2..count).step_by(2).filter(|&i| at_jump[i]) {
                dst[first + i] =
                    self.choose(simd, candidates.map(|values| values[i]), first + i, y);
            }
        }
    }

    /// The first valid candidate that disagrees least with the window around (x, y).
    #[inline(always)]
    fn choose<S: Simd>(&self, simd: S, candidates: [T; 5], x: usize, y: usize) -> T {
        let (radius, channels) = (self.rule.radius, self.channels);
        let (colors, places) = self.weights.split_at(256);
        let unsigned = |value: T| u32::from(value.into().abs_diff(INVALID_DISPARITY));
        let values =
            u32x8::from_slice(simd, &[0, 1, 2, 3, 4, 0, 0, 0].map(|i| unsigned(candidates[i])));
        let most = u32x8::splat(simd, self.rule.max_steps);
        let color = |pixel: &[u8]| {
            if channels == 1 { [pixel[0]; 3] } else { [pixel[0], pixel[1], pixel[2]] }
        };
        let centre = color(&self.guide.row(y)[channels * x..]);
        let columns = x.saturating_sub(radius)..self.map.width().min(x + radius + 1);

        let mut costs = u32x8::splat(simd, 0);
        for row in y.saturating_sub(radius)..self.map.height().min(y + radius + 1) {
            let places =
                &places[(row + radius - y) * (2 * radius + 1) + columns.start + radius - x..];
            let pixels = self.guide.row(row)[channels * columns.start..].chunks(channels);
            for ((&value, place), pixel) in
                self.map.row(row)[columns.clone()].iter().zip(places).zip(pixels)
            {
                let [red, green, blue] = color(pixel);
                let difference = red
                    .abs_diff(centre[0])
                    .max(green.abs_diff(centre[1]))
                    .max(blue.abs_diff(centre[2]));
                let weight = (colors[usize::from(difference)] * place + BilateralRule::ONE / 2)
                    / BilateralRule::ONE;
                let weight = if value.into() == INVALID_DISPARITY { 0 } else { weight };
                let value = u32x8::splat(simd, unsigned(value));
                costs += (values.max(value) - values.min(value)).min(most) * weight;
            }
        }
        let valid = (0..5).filter(|&i| candidates[i].into() != INVALID_DISPARITY);
        candidates[valid.min_by_key(|&i| costs.as_slice()[i]).unwrap_or(0)]
    }
}
