//! Resizing, remapping and warping.

mod remap;
mod resize;

use gpumat::{Depth, HostMat, Scalar, Size, with_scalar};
pub use remap::{compact_point, remap, warp_point};
pub use resize::resize;

/// An image with every value as an f64.
#[derive(Clone, Debug)]
pub struct Image {
    /// Its width and height.
    pub size: Size,
    /// The values in a pixel.
    pub channels: usize,
    /// The depth that they stand for.
    pub depth: Depth,
    /// Row by row, with the channels interleaved.
    pub values: Vec<f64>,
}

impl Image {
    /// The values of a matrix.
    pub fn of(mat: &HostMat) -> Self {
        let values = with_scalar!(mat.depth(), S => {
            mat.values::<S>().unwrap().iter().map(|value| value.to_f64()).collect()
        });
        Self { size: mat.size(), channels: mat.channels(), depth: mat.depth(), values }
    }

    fn at(&self, x: usize, y: usize, channel: usize) -> f64 {
        self.values[(y * self.size.width + x) * self.channels + channel]
    }

    /// An image of the same type with `value(x, y, channel)`.
    fn like(&self, size: Size, value: impl Fn(usize, usize, usize) -> f64) -> Self {
        let pixels = (0..size.height).flat_map(|y| (0..size.width).map(move |x| (x, y)));
        let places = pixels.flat_map(|(x, y)| (0..self.channels).map(move |c| (x, y, c)));
        Self { size, values: places.map(|(x, y, c)| value(x, y, c)).collect(), ..*self }
    }
}

fn saturate(value: f64, depth: Depth) -> f64 {
    with_scalar!(depth, S => S::saturate(value).to_f64())
}

/// `sum / divisor` with halves rounded up.
fn up(sum: f64, divisor: f64) -> f64 {
    (2 * sum as i128 + divisor as i128).div_euclid(2 * divisor as i128) as f64
}

/// An input and its weight.
type Tap = (i64, f64);

fn weighted_sum(taps: &[Tap], value: impl Fn(i64) -> f64) -> f64 {
    taps.iter().filter(|tap| tap.1 != 0.0).map(|&(input, weight)| weight * value(input)).sum()
}

/// The linear taps, or with a coefficient the cubic ones, at the fraction `t` past `base`.
fn interpolating_taps(base: i64, t: f64, cubic: Option<f64>, depth: Depth) -> Vec<Tap> {
    let u = 1.0 - t;
    let mut taps = match cubic {
        None => vec![(base, u), (base + 1, t)],
        Some(a) => {
            let g = |z: f64| (a + 2.0) * z * z * z - (a + 3.0) * z * z + 1.0;
            let outer = [(base - 1, a * t * u * u), (base + 2, a * u * t * t)];
            vec![(base, g(t)), (base + 1, g(u)), outer[0], outer[1]]
        }
    };
    if !depth.is_float() {
        let one = if depth == Depth::U8 { 2048.0 } else { 32768.0 };
        taps.iter_mut().for_each(|tap| tap.1 = (tap.1 * one).round_ties_even());
        taps[0].1 = one - taps[1..].iter().map(|tap| tap.1).sum::<f64>();
    }
    taps
}

/// The linear or cubic blend of `value(column, row)`.
fn blend(columns: &[Tap], rows: &[Tap], depth: Depth, value: impl Fn(i64, i64) -> f64) -> f64 {
    let along_row = |row| weighted_sum(columns, |column| value(column, row));
    let blended = match depth {
        Depth::F32 => return weighted_sum(rows, along_row),
        Depth::U8 => up(weighted_sum(rows, along_row), 2048.0 * 2048.0),
        _ => up(weighted_sum(rows, |row| up(along_row(row), 32768.0)), 32768.0),
    };
    saturate(blended, depth)
}
