use gpumat::geometry::{Interpolation, RemapParams};
use gpumat::{Border, Size};

use super::{Image, blend, interpolating_taps, saturate};

/// `src` at `point(x, y)`.
pub fn remap(
    src: &Image,
    size: Size,
    params: RemapParams,
    point: impl Fn(usize, usize) -> [f32; 2],
) -> Image {
    let taps = |coordinate: f32| {
        let p = f64::from(coordinate).clamp(-16_777_216.0, 16_777_216.0);
        if params.interpolation == Interpolation::Nearest {
            return vec![(p.round_ties_even() as i64, 1.0)];
        }
        let p = if src.depth.is_float() { p } else { (p * 2048.0).round_ties_even() / 2048.0 };
        let cubic = (params.interpolation == Interpolation::Cubic).then_some(-0.75);
        interpolating_taps(p.floor() as i64, p - p.floor(), cubic, src.depth)
    };
    src.like(size, |x, y, channel| {
        let outside = match params.border {
            Border::Constant(values) => saturate(values[channel], src.depth),
            _ => 0.0,
        };
        let point = point(x, y);
        if point.iter().any(|coordinate| coordinate.is_nan()) {
            return outside;
        }
        let value = |column, row| {
            let column = inside(column, src.size.width as i64, params.border);
            let row = inside(row, src.size.height as i64, params.border);
            column.zip(row).map_or(outside, |(x, y)| src.at(x as usize, y as usize, channel))
        };
        let [columns, rows] = point.map(taps);
        match params.interpolation {
            Interpolation::Nearest => value(columns[0].0, rows[0].0),
            _ => blend(&columns, &rows, src.depth, value),
        }
    })
}

fn inside(i: i64, n: i64, border: Border) -> Option<i64> {
    let mirrored = |period: i64, sum: i64| i.rem_euclid(period).min(sum - i.rem_euclid(period));
    match border {
        Border::Constant(_) => (0..n).contains(&i).then_some(i),
        Border::Replicate => Some(i.clamp(0, n - 1)),
        Border::Reflect => Some(mirrored(2 * n, 2 * n - 1)),
        Border::Reflect101 => Some(if n == 1 { 0 } else { mirrored(2 * n - 2, 2 * n - 2) }),
        Border::Wrap => Some(i.rem_euclid(n)),
    }
}

/// What a compact map stores for a point, and the point that this stands for.
pub fn compact_point(point: [f32; 2]) -> ([i16; 3], [f32; 2]) {
    if point.iter().any(|coordinate| coordinate.is_nan()) {
        return ([i16::MIN, 0, 0], [f32::NAN; 2]);
    }
    let [x, y] = point.map(|p| (p.clamp(-32767.0, 32767.0) * 256.0).round_ties_even() as i32);
    let stored =
        [x.div_euclid(256), y.div_euclid(256), x.rem_euclid(256) + 256 * y.rem_euclid(256)];
    (stored.map(|part| part as i16), [x as f32 / 256.0, y as f32 / 256.0])
}

/// The source point of an output, for a matrix that takes outputs of `size` to the source.
pub fn warp_point(matrix: [[f64; 3]; 3], size: Size, x: usize, y: usize) -> [f32; 2] {
    let bound =
        |[a, b, c]: [f64; 3]| a.abs() * size.width as f64 + b.abs() * size.height as f64 + c.abs();
    let unit = |bound: f64| 2.0_f64.powi(61 - bound.log2().floor() as i32);
    let (upper, lower) = (unit(bound(matrix[0]).max(bound(matrix[1]))), unit(bound(matrix[2])));
    let form = |row: usize, unit: f64| {
        let [a, b, c] = matrix[row].map(|entry| (entry * unit).round_ties_even() as i128);
        (a * x as i128 + b * y as i128 + c) as f32
    };
    let w = form(2, lower);
    [0, 1].map(|row| {
        if w == 0.0 { f32::NAN } else { form(row, upper) * (1.0 / w) * (lower / upper) as f32 }
    })
}
