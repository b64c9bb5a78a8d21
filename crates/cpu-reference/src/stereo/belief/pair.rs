//! What pixels pay for their matches.

use gpumat_core::stereo::belief::{Model, Pair, PixelCost};

use crate::rows::Rows;

/// One row of both images.
pub struct PairRow {
    /// One colour channel after another.
    left: Vec<u8>,
    right: Vec<u8>,
    /// Left and right again, pixel by pixel. Empty for grey images.
    colors: [Vec<[u8; 3]>; 2],
    width: usize,
    cost: PixelCost,
    max_cost: u32,
    min_disparity: isize,
    first_column: isize,
}

impl PairRow {
    pub fn new(model: &Model, pair: Pair<'_>, y: usize) -> Self {
        let channels = pair.left.channels();
        let rows = [pair.left, pair.right].map(|image| Rows::<u8>::of(image).row(y));
        let colors: [Vec<_>; 2] = rows.map(|row| match channels {
            1 => Vec::new(),
            _ => row.chunks_exact(channels).map(|it| [it[0], it[1], it[2]]).collect(),
        });
        let [left, right] = [0, 1].map(|side| match channels {
            1 => rows[side].to_vec(),
            _ => {
                [0, 1, 2].map(|c| colors[side].iter().map(|it| it[c]).collect::<Vec<_>>()).concat()
            }
        });
        Self {
            left,
            right,
            colors,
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
        let grey = [&self.left[..], &self.right];
        let steps = |left: u8, right: u8| u32::from(left.abs_diff(right));
        match self.cost {
            PixelCost::Linear { slope, limit } => {
                self.gather(grey, level, labels, sums, |a, b| slope * steps(a, b).min(limit));
            }
            PixelCost::Rounded { cap, weight } if self.is_grey() => {
                let cost = |a, b| PixelCost::weigh(1000 * steps(a, b), cap, weight);
                self.gather(grey, level, labels, sums, cost);
            }
            PixelCost::Rounded { cap, weight } => {
                self.gather([&self.colors[0], &self.colors[1]], level, labels, sums, |a, b| {
                    let steps = [steps(a[0], b[0]), steps(a[1], b[1]), steps(a[2], b[2])];
                    PixelCost::weigh(color_difference(steps), cap, weight)
                });
            }
        }
    }

    #[inline(always)]
    fn gather<P: Copy>(
        &self,
        [left, right]: [&[P]; 2],
        level: usize,
        labels: impl Iterator<Item = u32>,
        [even, odd]: [&mut [u32]; 2],
        cost: impl Fn(P, P) -> u32,
    ) {
        let right = &right[self.first_column as usize..];
        // Left of the image the index wraps around, and is outside too.
        let shift = self.min_disparity + self.first_column;
        let pixel_cost = |x: usize, label: u32| {
            let Some(&pixel) = left.get(x) else { return 0 };
            let column = x.wrapping_add_signed(-shift - label as isize);
            right.get(column).map_or(self.max_cost, |&matched| cost(pixel, matched))
        };
        let side = 1 << level;
        for (lane, (label, (even, odd))) in labels.zip(even.iter_mut().zip(odd)).enumerate() {
            let (mut even_sum, mut odd_sum) = (0, 0);
            for x in 2 * lane * side..(2 * lane + 1) * side {
                even_sum += pixel_cost(x, label);
                odd_sum += pixel_cost(x + side, label);
            }
            *even += even_sum;
            *odd += odd_sum;
        }
    }

    fn is_grey(&self) -> bool {
        self.colors[0].is_empty()
    }
}

#[inline(always)]
fn color_difference([red, green, blue]: [u32; 3]) -> u32 {
    let weights = PixelCost::COLOR_WEIGHTS;
    weights[0] * red + weights[1] * green + weights[2] * blue
}
