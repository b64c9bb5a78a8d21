//! The table of inputs and weights along one axis of a resize.

use super::{Alignment, Axis, ResizeFilter, cubic_weights, fixed_weights, linear_weights};

/// For each output, a window of consecutive inputs and their weights. An input with a weight of 0
/// contributes nothing, not even a NaN, and need not exist.
#[derive(Clone, Debug)]
pub struct Taps {
    count: usize,
    firsts: Vec<i32>,
    weights: Vec<i32>,
}

impl Taps {
    /// Windows of `count` inputs, which is at least [`Axis::tap_count`]. An input outside the axis
    /// stands for the nearest one inside.
    pub fn replicating(axis: &Axis, count: usize) -> Self {
        Self::new(axis, count, false)
    }

    /// Likewise, but the windows stay inside the axis, or start at 0 if it is too short. Weights of
    /// inputs outside are added to the edge's.
    pub fn inside(axis: &Axis, count: usize) -> Self {
        Self::new(axis, count, true)
    }

    fn new(axis: &Axis, count: usize, stays_inside: bool) -> Self {
        let (mut firsts, mut weights) = (Vec::new(), Vec::with_capacity(count * axis.outputs));
        let (mut footprint, mut window) = (Vec::new(), vec![0.0; count]);
        let (last, last_first) = (axis.inputs as i64 - 1, axis.inputs.saturating_sub(count) as i64);
        for output in 0..axis.outputs {
            footprint.clear();
            let start = axis.footprint(output, &mut footprint);
            let first = if stays_inside { start.clamp(0, last_first) } else { start };
            window.fill(0.0);
            for (input, weight) in (start..).zip(&footprint) {
                let input = if stays_inside { input.clamp(0, last) } else { input };
                window[(input - first) as usize] += weight;
            }
            firsts.push(first as i32);
            weights.extend(window.iter().map(|&weight| match axis.depth.is_float() {
                true => (weight as f32).to_bits() as i32,
                false => weight as i32,
            }));
        }
        Self { count, firsts, weights }
    }

    /// The length of each window.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The first input of an output's window. It never decreases from one output to the next.
    #[inline]
    pub fn first(&self, output: usize) -> i32 {
        self.firsts[output]
    }

    /// An output's weights: integers that add up to [`Axis::weight_sum`], or for a float depth the
    /// bits of f32 numbers that add up to 1.
    #[inline]
    pub fn weights(&self, output: usize) -> &[i32] {
        &self.weights[output * self.count..][..self.count]
    }
}

impl Axis {
    /// Returns an output's first input, and puts the weights from there on into the empty `weights`.
    fn footprint(&self, output: usize, weights: &mut Vec<f64>) -> i64 {
        let alignment = self.params.alignment;
        let (base, fraction) = alignment.position(output, self.inputs, self.outputs);
        match self.params.filter {
            ResizeFilter::Nearest => {
                weights.push(1.0);
                self.nearest(output) as i64
            }
            ResizeFilter::Linear => {
                weights.extend(self.for_depth(linear_weights(fraction)));
                base
            }
            ResizeFilter::Cubic => {
                let slope = if alignment == Alignment::Center { -0.75 } else { -0.5 };
                weights.extend(self.for_depth(cubic_weights(fraction, slope)));
                base - 1
            }
            ResizeFilter::Area => self.overlaps(output as i64, weights),
            ResizeFilter::AntialiasedLinear => {
                self.widened(output as i64, 1, weights, |distance| 1.0 - distance)
            }
            ResizeFilter::AntialiasedCubic => self.widened(output as i64, 2, weights, |distance| {
                cubic_weights(distance.fract(), -0.5)[usize::from(distance < 1.0)]
            }),
        }
    }

    fn for_depth<const N: usize>(&self, weights: [f64; N]) -> [f64; N] {
        match self.depth.is_float() {
            true => weights,
            false => fixed_weights(weights, self.weight_sum().ilog2()).map(f64::from),
        }
    }

    /// Output i covers i·n to (i + 1)·n, and input j covers j·m to (j + 1)·m.
    fn overlaps(&self, i: i64, weights: &mut Vec<f64>) -> i64 {
        let (n, m) = (self.ratio.0 as i64, self.ratio.1 as i64);
        let unit = if self.depth.is_float() { n as f64 } else { 1.0 };
        let (start, end) = (i * n, (i + 1) * n);
        let shared = |j: i64| (end.min((j + 1) * m) - start.max(j * m)) as f64 / unit;
        weights.extend((start / m..=(end - 1) / m).map(shared));
        start / m
    }

    /// A filter that reaches `radius` pixels of the coarser image, over the inputs that exist.
    fn widened(&self, i: i64, radius: i64, weights: &mut Vec<f64>, filter: fn(f64) -> f64) -> i64 {
        // Lengths are in units of 1/2m of an input, which makes them whole.
        let (n, m) = (self.inputs as i64, self.outputs as i64);
        let (center, pixel) = ((2 * i + 1) * n, 2 * n.max(m));
        let edge = |at: i64| (at + m).div_euclid(2 * m).clamp(0, n);
        let inputs = edge(center - radius * pixel)..edge(center + radius * pixel);
        let distance = |j: i64| ((2 * j + 1) * m - center).abs() as f64 / pixel as f64;
        weights.extend(inputs.clone().map(|j| filter(distance(j))));
        let total: f64 = weights.iter().sum();
        // Rounding the running sum keeps many small weights from adding up their errors.
        let (mut sum, mut rounded) = (0.0, 0.0);
        for weight in weights {
            sum += *weight;
            let next = (sum / total * f64::from(self.weight_sum())).round_ties_even();
            *weight = if self.depth.is_float() { *weight / total } else { next - rounded };
            rounded = next;
        }
        inputs.start
    }
}
