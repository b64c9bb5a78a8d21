//! Some columns of the valid area, whose windows move down the image.

use std::ops::Range;

use bytemuck::cast_slice_mut;
use fearless_simd::Simd;
use gpumat_core::stereo::{BmParams, INVALID_DISPARITY};

use super::MAX_LANES;
use super::costs::{Costs, Factors};
use super::slopes::slopes;
use crate::rows::{Rows, RowsMut};
use crate::stereo::workspace::{bytes_of, split};

pub struct Tile<'a> {
    params: &'a BmParams,
    pair: [Rows<'a, u8>; 2],
    pixels: Range<usize>,
    costs: Costs<'a>,
    /// Each column's sum of the left image's slopes.
    textures: &'a mut [i32],
    /// Room for a piece of the row that enters the windows, and of the row that leaves them.
    new: &'a mut [i32],
    old: &'a mut [i32],
}

impl<'a> Tile<'a> {
    /// The bytes of each part of its memory.
    pub fn parts(params: &BmParams, width: usize) -> [usize; 10] {
        let lanes = params.disparities.next_multiple_of(MAX_LANES);
        let (left, right) = (width + params.window - 1, width + params.window + lanes);
        let columns = (left + params.window) * lanes;
        [columns, lanes, lanes, left, left, right, right, left, right, right]
            .map(|count| bytes_of::<u32>(&[count]))
    }

    pub fn new(
        params: &'a BmParams,
        pair: [Rows<'a, u8>; 2],
        pixels: Range<usize>,
        memory: &'a mut [u8],
    ) -> Self {
        let parts = split(memory, Self::parts(params, pixels.len())).map(cast_slice_mut::<u8, u32>);
        let [columns, windows, ranks, differences, sums, right @ .., textures, new, old] = parts;
        let left = Factors { differences, sums };
        let [differences, sums] = right;
        let right = Factors { differences, sums };
        let (window, labels) = (params.window, params.disparities);
        for (label, rank) in ranks.iter_mut().enumerate() {
            *rank = if label < labels { label as u32 ^ 7 } else { u32::MAX };
        }
        columns.fill(0);
        textures.fill(0);
        let costs = Costs { window, labels, left, right, columns, windows, ranks };
        let [textures, new, old] = [textures, new, old].map(cast_slice_mut);
        Self { params, pair, pixels, costs, textures, new, old }
    }

    /// Matches the rows of the image from `top` on.
    #[inline(always)]
    pub fn match_rows<S: Simd>(&mut self, simd: S, top: usize, band: &mut RowsMut<'_, i16>) {
        let (window, radius) = (self.params.window, self.params.window / 2);
        let rows = top..top + band.height();
        for entering in rows.start - radius..rows.end + radius {
            let leaving = entering.checked_sub(window).filter(|y| y + radius >= rows.start);
            self.load(entering, leaving);
            let dst = match entering.checked_sub(radius).filter(|y| rows.contains(y)) {
                Some(y) => band.row(y - top),
                None => &mut [],
            };
            self.costs.advance(simd, dst);
            self.finish(dst);
        }
    }

    /// Sets the factors of both images, and moves the textures down a row.
    #[inline(always)]
    fn load(&mut self, entering: usize, leaving: Option<usize>) {
        let (labels, count) = (self.params.disparities, self.textures.len());
        let first = self.pixels.start - self.params.window / 2;
        let most = self.params.min_disparity as isize + labels as isize - 1;
        let sides = [
            (self.pair[0], first, count, &mut self.costs.left),
            (
                self.pair[1],
                first.wrapping_add_signed(-most),
                count + labels - 1,
                &mut self.costs.right,
            ),
        ];
        for (side, (image, first, count, factors)) in sides.into_iter().enumerate() {
            let (new, old) = (&mut self.new[..count], &mut self.old[..count]);
            for (y, levels) in [(Some(entering), &mut *new), (leaving, &mut *old)] {
                read_levels(image, y, first, self.params.prefilter.cap(), levels);
                if side == 1 {
                    levels.reverse();
                }
            }
            let factors = factors.differences.iter_mut().zip(&mut *factors.sums);
            for ((difference, sum), (new, old)) in factors.zip(new.iter().zip(&*old)) {
                (*difference, *sum) = ((new - old) as u32, (new + old) as u32);
            }
        }
        for (y, sign) in [(Some(entering), 1), (leaving, -1)] {
            let Some(y) = y.filter(|_| self.params.least_texture() > 0) else { continue };
            slopes(self.pair[0], y, first, &mut self.new[..count]);
            for (texture, slope) in self.textures.iter_mut().zip(&*self.new) {
                *texture += sign * slope.abs();
            }
        }
    }

    /// Turns labels into disparities, where there is enough texture.
    #[inline(always)]
    fn finish(&self, dst: &mut [i16]) {
        let (before, least) = (self.params.window - 1, self.params.least_texture());
        let mut texture: i32 = self.textures[..before].iter().sum();
        let edges = self.textures[before..].iter().zip(&*self.textures);
        for (value, (entering, leaving)) in dst.iter_mut().zip(edges) {
            let disparity = (i32::from(*value) + self.params.min_disparity) as i16;
            *value =
                if ((texture + entering) as u32) < least { INVALID_DISPARITY } else { disparity };
            texture += entering - leaving;
        }
    }
}

/// The values that are compared, from column `first` on, or zeros for no row.
#[inline(always)]
fn read_levels(
    image: Rows<'_, u8>,
    y: Option<usize>,
    first: usize,
    cap: Option<u32>,
    levels: &mut [i32],
) {
    match (y, cap) {
        (None, _) => levels.fill(0),
        (Some(y), None) => {
            for (level, &value) in levels.iter_mut().zip(&image.row(y)[first..]) {
                *level = value.into();
            }
        }
        (Some(y), Some(cap)) => {
            slopes(image, y, first, levels);
            for level in levels {
                *level = (*level).max(-(cap as i32)).min(cap as i32);
            }
        }
    }
}
