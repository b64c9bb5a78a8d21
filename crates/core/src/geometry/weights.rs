//! Where an output samples its input, and how much each neighbour counts.

use crate::Depth;

/// How the pixels of a resized image line up with those of its source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Alignment {
    /// Both images cover the same area, as in `cv2.resize`: of `m` outputs from `n` inputs, output
    /// `i` samples (i + ½)·n/m − ½.
    #[default]
    Center,
    /// The top left pixels coincide, as in OpenCV's CUDA module: output `i` samples i·n/m.
    Corner,
}

impl Alignment {
    /// The input at or before the point that `output` samples, which can be −1, and the fraction of
    /// a pixel from there to the point.
    #[doc(hidden)]
    pub fn position(self, output: usize, inputs: usize, outputs: usize) -> (i64, f64) {
        let (i, n, m) = (output as i64, inputs as i64, outputs as i64);
        let numerator = match self {
            Self::Center => (2 * i + 1) * n - m,
            Self::Corner => 2 * i * n,
        };
        (numerator.div_euclid(2 * m), numerator.rem_euclid(2 * m) as f64 / (2 * m) as f64)
    }

    /// The input that `output` copies when nothing is blended.
    #[doc(hidden)]
    pub fn nearest(self, output: usize, inputs: usize, outputs: usize) -> usize {
        let half_steps = 2 * output as u64 + u64::from(self == Self::Center);
        (half_steps * inputs as u64 / (2 * outputs as u64)) as usize
    }
}

/// The weights of the pixels at and after a position with this fraction.
#[inline]
pub fn linear_weights(fraction: f64) -> [f64; 2] {
    [1.0 - fraction, fraction]
}

/// The weights of the pixel before a position, the one at it and the two after it. `slope` is the
/// coefficient a of Keys' cubic.
#[inline]
pub fn cubic_weights(fraction: f64, slope: f64) -> [f64; 4] {
    let (t, u) = (fraction, 1.0 - fraction);
    let inner = |z: f64| ((slope + 2.0) * z - (slope + 3.0)) * z * z + 1.0;
    [slope * t * u * u, inner(t), inner(u), slope * u * t * t]
}

/// The fraction bits of the linear and cubic weights for an integer depth.
pub const fn weight_bits(depth: Depth) -> u32 {
    if depth.bytes() == 1 { 11 } else { 15 }
}

/// Linear or cubic weights as integers that add up to `1 << bits`. The pixel at the position
/// absorbs the rounding of the others.
#[inline]
pub fn fixed_weights<const N: usize>(weights: [f64; N], bits: u32) -> [i32; N] {
    let mut fixed = weights.map(|weight| (weight * f64::from(1 << bits)).round_ties_even() as i32);
    fixed[N / 2 - 1] += (1 << bits) - fixed.iter().sum::<i32>();
    fixed
}
