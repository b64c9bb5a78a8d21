//! The magnitudes and the angles of complex values, in loops that become vector code.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};

use bytemuck::cast_slice;
use gpumat_core::dft::Polar;

use super::Point;
use crate::cache::prefetch_ahead;

/// The values between two requests for the memory ahead.
const RUN: usize = 64;

#[inline(always)]
pub(super) fn of_row(part: Polar, values: &[Point], results: &mut [f32]) {
    for (values, results) in values.chunks(RUN).zip(results.chunks_mut(RUN)) {
        prefetch_ahead(cast_slice(values));
        prefetch_ahead(cast_slice(results));
        let pairs = results.iter_mut().zip(values);
        match part {
            Polar::Magnitude => {
                for (to, &from) in pairs {
                    *to = magnitude(from);
                }
            }
            Polar::Phase => {
                for (to, &from) in pairs {
                    *to = phase(from);
                }
            }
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

/// `atan2`. All that is exact in f32 stays there, where a vector holds twice as many values.
#[inline(always)]
fn phase(Point { re, im }: Point) -> f32 {
    let (across, up) = (re.abs(), im.abs());
    let (low, high) = if up > across { (across, up) } else { (up, across) };
    // Two zeros and two infinities have no slope.
    let (low, high) =
        if low == high { (if high == 0.0 { 0.0 } else { 1.0 }, 1.0) } else { (low, high) };
    // From 22.5° on, the angle is taken from the diagonal.
    let (low, high) = (f64::from(low), f64::from(high));
    let is_far = low > (SQRT_2 - 1.0) * high;
    let (rise, run) = if is_far { (low - high, low + high) } else { (low, high) };
    let (slope, terms) = (rise / run, ARC_TANGENT);
    // In pairs, the steps need not wait for each other.
    let square = slope * slope;
    let (fourth, pair) = (square * square, |first: usize| terms[first] + terms[first + 1] * square);
    let (near, far) =
        (pair(0) + pair(2) * fourth, pair(4) + (pair(6) + terms[8] * fourth) * fourth);
    let angle = slope * (near + far * (fourth * fourth));
    let angle = if is_far { angle + FRAC_PI_4 } else { angle };
    let angle = if up > across { FRAC_PI_2 - angle } else { angle };
    let angle = if re.is_sign_negative() { PI - angle } else { angle };
    (angle as f32).copysign(im)
}

#[test]
fn the_phase_is_the_rounded_angle() {
    let special = [0.0, 1e-45, 1e-20, 1.0, f32::MAX, f32::INFINITY, f32::NAN];
    let sizes = special.into_iter().chain((1..200).map(|step| step as f32 / 7.0));
    let parts: Vec<_> = sizes.flat_map(|size| [size, -size]).collect();
    for (&re, &im) in parts.iter().flat_map(|re| parts.iter().map(move |im| (re, im))) {
        let (found, exact) = (phase(Point { re, im }), f64::from(im).atan2(re.into()) as f32);
        assert!(
            found.to_bits() == exact.to_bits() || found.is_nan() && exact.is_nan(),
            "{re} {im}"
        );
    }
}
