//! What pixels pay for their matches.

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::Level;
use gpumat_core::stereo::belief::{Model, Pair, PixelCost};

use crate::pixel_copy::with_pixel_copy;
use crate::rows::Rows;
use crate::simd::dispatch;
use crate::stereo::guide::split_colors;

/// In place of a pixel, for a match that lies outside the image.
const OUTSIDE: u32 = 1 << 31;

/// One row of both images.
pub struct PairRow {
    /// One colour channel after another.
    left: Vec<u8>,
    right: Vec<u8>,
    width: usize,
    cost: PixelCost,
    max_cost: u32,
    min_disparity: isize,
    first_column: isize,
}

impl PairRow {
    pub fn new(simd: Level, model: &Model, pair: Pair<'_>, y: usize) -> Self {
        let (width, channels) = (pair.left.width(), pair.left.channels());
        let rows = [pair.left, pair.right].map(|image| Rows::<u8>::of(image).row(y));
        let [left, right] = rows.map(|row| match channels {
            1 => row.to_vec(),
            _ => {
                let mut planes = vec![0; 3 * width];
                let (red, rest) = planes.split_at_mut(width);
                let (green, blue) = rest.split_at_mut(width);
                split_colors(simd, row, channels, [red, green, blue]);
                planes
            }
        });
        Self {
            left,
            right,
            width,
            cost: pair.cost,
            max_cost: model.max_cost,
            min_disparity: model.min_disparity as isize,
            first_column: pair.first_column as isize,
        }
    }

    /// Adds each pixel's cost for one label to `sums`.
    #[inline(always)]
    pub fn add_costs(&self, label: usize, sums: &mut [u32]) {
        let (disparity, width) = (self.min_disparity + label as isize, self.width as isize);
        let [start, end] =
            [self.first_column, width].map(|column| (column + disparity).clamp(0, width) as usize);
        for outside in [0..start, end..self.width] {
            sums[outside].iter_mut().for_each(|sum| *sum += self.max_cost);
        }
        if start == end {
            return;
        }
        let (sums, matches) = (&mut sums[start..end], start.wrapping_add_signed(-disparity));
        let steps = |channel: usize| {
            let [left, right] = [(&self.left, start), (&self.right, matches)]
                .map(|(planes, x)| &planes[channel * self.width + x..][..end - start]);
            left.iter().zip(right).map(|(left, &right)| u32::from(left.abs_diff(right)))
        };
        let sums = sums.iter_mut();
        match self.cost {
            PixelCost::Linear { slope, limit } => {
                for (sum, steps) in sums.zip(steps(0)) {
                    *sum += slope * steps.min(limit);
                }
            }
            PixelCost::Rounded { cap, weight } if self.is_grey() => {
                for (sum, steps) in sums.zip(steps(0)) {
                    *sum += PixelCost::weigh(1000 * steps, cap, weight);
                }
            }
            PixelCost::Rounded { cap, weight } => {
                for ((sum, red), (green, blue)) in sums.zip(steps(0)).zip(steps(1).zip(steps(2))) {
                    let difference = color_difference(PixelCost::COLOR_WEIGHTS, [red, green, blue]);
                    *sum += PixelCost::weigh(difference, cap, weight);
                }
            }
        }
    }

    fn is_grey(&self) -> bool {
        self.left.len() == self.width
    }
}

/// One row of both images with a word for each pixel, for runs of pixels that each have their own label.
pub struct RunRow<'a> {
    row: &'a PairRow,
    /// The pixels of a run.
    run: usize,
    left: Vec<u32>,
    /// With a run of [`OUTSIDE`] at each end.
    right: Vec<u32>,
}

impl<'a> RunRow<'a> {
    pub fn new(simd: Level, row: &'a PairRow, run: usize) -> Self {
        let first = (row.first_column as usize).min(row.width);
        let (mut left, mut right) = (vec![0; row.width], vec![0; row.width - first + 2 * run]);
        for (words, planes, first) in
            [(&mut left[..], &row.left, 0), (&mut right[run..], &row.right, first)]
        {
            for (plane, shift) in planes.chunks_exact(row.width).zip([0, 8, 16]) {
                dispatch!(simd, _simd => for (word, &level) in words.iter_mut().zip(&plane[first..]) {
                    *word |= u32::from(level) << shift;
                });
            }
        }
        right[..run].fill(OUTSIDE);
        right[run + row.width - first..].fill(OUTSIDE);
        Self { row, run, left, right }
    }

    /// Adds each pixel's cost for the label of its run to `sums`. `matches` has room for whole runs.
    pub fn add_costs(&self, simd: Level, labels: &[u32], matches: &mut [u32], sums: &mut [u32]) {
        let (run, PairRow { cost, max_cost, min_disparity, first_column, .. }) =
            (self.run, self.row);
        let (right, last) = (cast_slice(&self.right), (self.right.len() - run) as isize);
        let runs = cast_slice_mut(matches).chunks_exact_mut(4 * run).zip(labels);
        let starts = (run as isize - min_disparity - first_column..).step_by(run);
        with_pixel_copy!(4 * run, copy => for ((matches, &label), start) in runs.zip(starts) {
            copy(&right[4 * (start - label as isize).max(0).min(last) as usize..], matches);
        }; 8, 16, 32);

        let steps = |left: u32, right: u32, shift: u32| {
            (left >> shift & 0xff).abs_diff(right >> shift & 0xff)
        };
        let pixels = [&self.left[..], matches];
        dispatch!(simd, _simd => match *cost {
            PixelCost::Linear { slope, limit } => {
                add_each(pixels, *max_cost, sums, |a, b| slope * steps(a, b, 0).min(limit));
            }
            PixelCost::Rounded { cap, weight } => {
                let weights = if self.row.is_grey() { [1000, 0, 0] } else { PixelCost::COLOR_WEIGHTS };
                add_each(pixels, *max_cost, sums, |a, b| {
                    let steps = [steps(a, b, 0), steps(a, b, 8), steps(a, b, 16)];
                    PixelCost::weigh(color_difference(weights, steps), cap, weight)
                });
            }
        });
    }
}

/// As arguments they are known not to overlap.
#[inline(always)]
fn add_each(
    [left, right]: [&[u32]; 2],
    max_cost: u32,
    sums: &mut [u32],
    cost: impl Fn(u32, u32) -> u32,
) {
    for ((sum, &left), &right) in sums.iter_mut().zip(left).zip(right) {
        let cost = cost(left, right);
        *sum += if right == OUTSIDE { max_cost } else { cost };
    }
}

#[inline(always)]
fn color_difference(weights: [u32; 3], [red, green, blue]: [u32; 3]) -> u32 {
    weights[0] * red + weights[1] * green + weights[2] * blue
}
