//! The magnitudes and the angles of complex values, in loops that become vector code.

use std::f32::consts::SQRT_2;
use std::f64::consts::FRAC_PI_4;

use bytemuck::cast_slice;
use gpumat_core::dft::Polar;

use super::Point;
use crate::cache::prefetch_ahead;

/// The values between two requests for the memory ahead.
const RUN: usize = 64;

#[inline(always)]
pub(super) fn of_row(part: Polar, values: &[Point], results: &mut [f32]) {
    let mut steps = Steps { rise: [[0.0; RUN]; 2], run: [[0.0; RUN]; 2], slopes: [0.0; RUN] };
    for (values, results) in values.chunks(RUN).zip(results.chunks_mut(RUN)) {
        prefetch_ahead(cast_slice(values));
        prefetch_ahead(cast_slice(results));
        match part {
            Polar::Magnitude => {
                for (to, &from) in results.iter_mut().zip(values) {
                    *to = magnitude(from);
                }
            }
            Polar::Phase => phases(values, &mut steps, results),
        }
    }
}

/// In f64 the squares can neither overflow nor vanish.
#[inline(always)]
pub(super) fn magnitude(value: Point) -> f32 {
    (f64::from(value.re).powi(2) + f64::from(value.im).powi(2)).sqrt() as f32
}

/// The polynomial in x² that gives atan(x) / x to 1e-12, up to 22.5°. It interpolates at Chebyshev's nodes.
const ARC_TANGENT: [f64; 9] = [
    1.0,
    -0.333_333_333_332_661_5,
    0.199_999_999_498_224_5,
    -0.142_857_081_069_918_8,
    0.111_108_195_866_037_5,
    -0.090_840_995_224_930_8,
    0.076_047_780_035_556_8,
    -0.060_272_065_701_111_6,
    0.032_954_991_143_053_2,
];

/// What the loops of [`phases`] hand on.
#[repr(align(64))]
struct Steps {
    /// Two terms each, whose sum f32 would round.
    rise: [[f32; RUN]; 2],
    run: [[f32; RUN]; 2],
    slopes: [f64; RUN],
}

/// `atan2` of up to [`RUN`] values. As one loop, its chain of steps would be too long for the
/// processor to overlap with the next.
#[inline(always)]
fn phases(values: &[Point], Steps { rise, run, slopes }: &mut Steps, results: &mut [f32]) {
    let count = values.len().min(results.len()).min(RUN);
    for i in 0..count {
        (results[i], [rise[0][i], rise[1][i]], [run[0][i], run[1][i]]) =
            from_nearest_ray(values[i]);
    }
    for i in 0..count {
        let sum = |terms: &[[f32; RUN]; 2]| f64::from(terms[0][i]) + f64::from(terms[1][i]);
        slopes[i] = sum(rise) / sum(run);
    }
    for i in 0..count {
        results[i] = (f64::from(results[i]) * FRAC_PI_4 + arc_tangent(slopes[i])) as f32;
    }
}

/// The nearest axis or diagonal, in eighths of a turn, and the terms of the rise and the run from it.
/// All this is exact in f32, where a vector holds twice as many values.
#[inline(always)]
fn from_nearest_ray(Point { re, im }: Point) -> (f32, [f32; 2], [f32; 2]) {
    let (across, up) = (re.abs(), im.abs());
    let is_steep = up > across;
    let (low, high) = if is_steep { (across, up) } else { (up, across) };
    // Two zeros and two infinities have no slope.
    let (low, high) =
        if low == high { (if high == 0.0 { 0.0 } else { 1.0 }, 1.0) } else { (low, high) };
    let is_diagonal = low > (SQRT_2 - 1.0) * high;
    let if_diagonal = |value: f32| if is_diagonal { value } else { 0.0 };
    let eighths = if is_steep { 2.0 - if_diagonal(1.0) } else { if_diagonal(1.0) };
    let eighths = if re.is_sign_negative() { 4.0 - eighths } else { eighths };
    // Each mirroring turns the slope round.
    let sign = (re.to_bits() ^ im.to_bits() ^ u32::from(is_steep) << 31) & 1 << 31;
    let signed = |value: f32| f32::from_bits(value.to_bits() ^ sign);
    (eighths.copysign(im), [signed(low), signed(if_diagonal(-high))], [high, if_diagonal(low)])
}

#[inline(always)]
fn arc_tangent(slope: f64) -> f64 {
    // In pairs, the steps need not wait for each other.
    let (square, terms) = (slope * slope, ARC_TANGENT);
    let (fourth, pair) = (square * square, |first: usize| terms[first] + terms[first + 1] * square);
    let (near, far) =
        (pair(0) + pair(2) * fourth, pair(4) + (pair(6) + terms[8] * fourth) * fourth);
    slope * (near + far * (fourth * fourth))
}

#[test]
fn the_phase_is_the_rounded_angle() {
    let special = [0.0, 1e-45, 1e-20, 1.0, f32::MAX, f32::INFINITY, f32::NAN];
    let sizes = special.into_iter().chain((1..200).map(|step| step as f32 / 7.0));
    let parts: Vec<_> = sizes.flat_map(|size| [size, -size]).collect();
    for (&re, &im) in parts.iter().flat_map(|re| parts.iter().map(move |im| (re, im))) {
        let mut found = [0.0];
        of_row(Polar::Phase, &[Point { re, im }], &mut found);
        let ([found], exact) = (found, f64::from(im).atan2(re.into()) as f32);
        assert!(
            found.to_bits() == exact.to_bits() || found.is_nan() && exact.is_nan(),
            "{re} {im}"
        );
    }
}
