//! The magnitudes and the angles of complex values, in loops that become vector code.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};

use gpumat_core::dft::Polar;

use super::Point;

#[inline(always)]
pub(super) fn of_row(part: Polar, values: &[Point], results: &mut [f32]) {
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

/// In f64 the squares can neither overflow nor vanish.
#[inline(always)]
pub(super) fn magnitude(value: Point) -> f32 {
    (f64::from(value.re).powi(2) + f64::from(value.im).powi(2)).sqrt() as f32
}

/// `atan2`, from a series in f64 that is good to 1e-12.
#[inline(always)]
fn phase(Point { re, im }: Point) -> f32 {
    let (across, up) = (f64::from(re.abs()), f64::from(im.abs()));
    let (low, high) = if up > across { (across, up) } else { (up, across) };
    // From 22.5° on, the angle is taken from the diagonal.
    let is_far = low > (SQRT_2 - 1.0) * high;
    let (rise, run) = if is_far { (low - high, low + high) } else { (low, high) };
    let slope = rise / run;
    let (square, mut series) = (slope * slope, 0.0);
    for term in (0..14).rev() {
        series = 1.0 / f64::from(2 * term + 1) - square * series;
    }
    let angle = slope * series + if is_far { FRAC_PI_4 } else { 0.0 };
    // Two zeros and two infinities have no slope.
    let angle = if low != high {
        angle
    } else if high == 0.0 {
        0.0
    } else {
        FRAC_PI_4
    };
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
