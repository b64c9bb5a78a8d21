//! Some columns of the valid area, whose windows move down the image.

use std::ops::Range;

use bytemuck::cast_slice_mut;
use fearless_simd::Simd;
use gpumat_core::stereo::{BmParams, INVALID_DISPARITY};

use super::MAX_LANES;
use super::costs::{Costs, factors};
use super::slopes::slopes;
use crate::cache::prefetch_all;
use crate::rows::{Rows, RowsMut};
use crate::stereo::workspace::{bytes_of, split};

pub struct Tile<'a> {
    params: &'a BmParams,
    pair: [Rows<'a, u8>; 2],
    pixels: Range<usize>,
    costs: Costs<'a>,
    /// Each column's sum of the left image's slopes.
    textures: &'a mut [i32],
    /// Of the window that ends at each column: its sum of those, and its cheapest label.
    window_textures: &'a mut [u32],
    winners: &'a mut [i16],
    /// Room for a piece of the row that enters the windows, and of the row that leaves them.
    new: &'a mut [i16],
    old: &'a mut [i16],
}

impl<'a> Tile<'a> {
    /// The bytes of each part of its memory.
    pub fn parts(params: &BmParams, width: usize) -> [usize; 10] {
        let lanes = params.disparities.next_multiple_of(MAX_LANES);
        let left = (width + params.window - 1).next_multiple_of(MAX_LANES);
        let (columns, right) = ((left + params.window) * lanes, left + lanes);
        [columns, lanes, lanes, left, right, left, left, left / 2, right / 2, right / 2]
            .map(|count| bytes_of::<u32>(&[count]))
    }

    pub fn new(
        params: &'a BmParams,
        pair: [Rows<'a, u8>; 2],
        pixels: Range<usize>,
        memory: &'a mut [u8],
    ) -> Self {
        let parts = split(memory, Self::parts(params, pixels.len())).map(cast_slice_mut::<u8, u32>);
        let [columns, windows, ranks, left, right, textures, window_textures, halves @ ..] = parts;
        let (window, labels) = (params.window, params.disparities);
        for (label, rank) in ranks.iter_mut().enumerate() {
            *rank = if label < labels { label as u32 ^ 7 } else { u32::MAX };
        }
        columns.fill(0);
        textures.fill(0);
        let costs = Costs { window, labels, left, right, columns, windows, ranks };
        let ([winners, new, old], textures) =
            (halves.map(cast_slice_mut), cast_slice_mut(textures));
        Self { params, pair, pixels, costs, textures, window_textures, winners, new, old }
    }

    /// Matches the rows of the image from `top` on.
    #[inline(always)]
    pub fn match_rows<S: Simd>(&mut self, simd: S, top: usize, band: &mut RowsMut<'_, i16>) {
        let (window, radius) = (self.params.window, self.params.window / 2);
        let rows = top..top + band.height();
        for entering in rows.start - radius..rows.end + radius {
            let leaving = entering.checked_sub(window).filter(|y| y + radius >= rows.start);
            self.load(entering, leaving);
            let y = entering.checked_sub(radius).filter(|y| rows.contains(y));
            self.costs.advance(simd, y.map_or(usize::MAX, |_| window - 1), self.winners);
            if let Some(y) = y {
                self.finish(band.row(y - top));
            }
        }
    }

    /// Sets the factors of both images, and moves the textures down a row.
    #[inline(always)]
    fn load(&mut self, entering: usize, leaving: Option<usize>) {
        let (labels, count) = (self.params.disparities, self.pixels.len() + self.params.window - 1);
        let first = self.pixels.start - self.params.window / 2;
        let most = self.params.min_disparity as isize + labels as isize - 1;
        let (cap, has_texture) = (self.params.prefilter.cap(), self.params.least_texture() > 0);
        let limit = cap.map_or(i16::MAX, |cap| cap as i16);
        let unused = self.costs.left.len() - count;
        let sides = [
            (first, &mut self.costs.left[..count]),
            (
                first.wrapping_add_signed(-most),
                &mut self.costs.right[unused..][..count + labels - 1],
            ),
        ];
        for (side, (first, all_factors)) in sides.into_iter().enumerate() {
            let (image, count) = (self.pair[side], all_factors.len());
            let (new, old) = (&mut self.new[..count], &mut self.old[..count]);
            for (y, levels, sign) in [(Some(entering), &mut *new, 1), (leaving, &mut *old, -1)] {
                let Some(y) = y else {
                    levels.fill(0);
                    continue;
                };
                let is_textured = side == 0 && has_texture;
                prefetch_all(&image.row(y)[first..][..count], 3 * image.pitch());
                if is_textured || cap.is_some() {
                    slopes(image, y, first, levels);
                }
                if is_textured {
                    for (texture, slope) in self.textures.iter_mut().zip(&*levels) {
                        *texture += i32::from(sign * slope.abs());
                    }
                }
                if cap.is_none() {
                    for (level, &value) in levels.iter_mut().zip(&image.row(y)[first..]) {
                        *level = value.into();
                    }
                }
            }
            for (both, (&new, &old)) in all_factors.iter_mut().zip(new.iter().zip(&*old)) {
                *both = factors(new.max(-limit).min(limit), old.max(-limit).min(limit));
            }
            if side == 1 {
                all_factors.reverse();
            }
        }
    }

    /// Turns labels into disparities, where there is enough texture.
    #[inline(always)]
    fn finish(&mut self, dst: &mut [i16]) {
        let (before, least) = (self.params.window - 1, self.params.least_texture());
        let sums = &mut self.window_textures[..dst.len()];
        if least > 0 {
            let mut texture: i32 = self.textures[..before].iter().sum();
            let edges = self.textures[before..].iter().zip(&*self.textures);
            for (sum, (entering, leaving)) in sums.iter_mut().zip(edges) {
                *sum = (texture + entering) as u32;
                texture += entering - leaving;
            }
        }
        let lowest = self.params.min_disparity as i16;
        for (value, (&label, &sum)) in dst.iter_mut().zip(self.winners[before..].iter().zip(&*sums))
        {
            *value = if sum < least { INVALID_DISPARITY } else { label + lowest };
        }
    }
}
