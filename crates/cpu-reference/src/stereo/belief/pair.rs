//! What pixels pay for their matches.

use std::ops::Range;

use gpumat_core::stereo::belief::{Model, Pair, PixelCost};

use crate::rows::Rows;

/// One row of both images, with the colour channels apart.
pub struct PairRow {
    left: Vec<u8>,
    right: Vec<u8>,
    width: usize,
    cost: PixelCost,
    max_cost: u32,
    min_disparity: isize,
    first_column: isize,
}

impl PairRow {
    pub fn new(model: &Model, pair: Pair<'_>, y: usize) -> Self {
        let channels = pair.left.channels();
        let [left, right] = [pair.left, pair.right].map(|image| {
            let row = Rows::<u8>::of(image).row(y);
            if channels == 1 {
                return row.to_vec();
            }
            let mut planes = Vec::with_capacity(3 * image.width());
            (0..3).for_each(|c| planes.extend(row.chunks_exact(channels).map(|pixel| pixel[c])));
            planes
        });
        Self {
            left,
            right,
            width: pair.left.width(),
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
                    *sum += PixelCost::weigh(color_difference([red, green, blue]), cap, weight);
                }
            }
        }
    }

    /// Adds the costs of cells that are `1 << level` pixels wide, each for a label of its own, to the
    /// lanes of their parity. Cells 2i and 2i + 1 both have label i.
    pub fn add_cell_costs(
        &self,
        level: usize,
        labels: impl Iterator<Item = u32>,
        sums: [&mut [u32]; 2],
    ) {
        let steps = |x: usize, column: usize| u32::from(self.left[x].abs_diff(self.right[column]));
        match self.cost {
            PixelCost::Linear { slope, limit } => {
                self.gather(level, labels, sums, |x, column| slope * steps(x, column).min(limit))
            }
            PixelCost::Rounded { cap, weight } if self.is_grey() => {
                self.gather(level, labels, sums, |x, column| {
                    PixelCost::weigh(1000 * steps(x, column), cap, weight)
                });
            }
            PixelCost::Rounded { cap, weight } => self.gather(level, labels, sums, |x, column| {
                let steps = [0, self.width, 2 * self.width].map(|at| steps(at + x, at + column));
                PixelCost::weigh(color_difference(steps), cap, weight)
            }),
        }
    }

    #[inline(always)]
    fn gather(
        &self,
        level: usize,
        labels: impl Iterator<Item = u32>,
        [even, odd]: [&mut [u32]; 2],
        cost: impl Fn(usize, usize) -> u32,
    ) {
        let (side, inside) = (1 << level, self.first_column..self.width as isize);
        for (lane, (label, (even, odd))) in labels.zip(even.iter_mut().zip(odd)).enumerate() {
            let disparity = self.min_disparity + label as isize;
            let sum = |pixels: Range<usize>| {
                let mut sum = 0;
                for x in pixels.start..pixels.end.min(self.width) {
                    let column = x as isize - disparity;
                    let is_inside = inside.contains(&column);
                    sum += if is_inside { cost(x, column as usize) } else { self.max_cost };
                }
                sum
            };
            let x = 2 * lane * side;
            *even += sum(x..x + side);
            *odd += sum(x + side..x + 2 * side);
        }
    }

    fn is_grey(&self) -> bool {
        self.left.len() == self.width
    }
}

#[inline(always)]
fn color_difference([red, green, blue]: [u32; 3]) -> u32 {
    let weights = PixelCost::COLOR_WEIGHTS;
    weights[0] * red + weights[1] * green + weights[2] * blue
}
