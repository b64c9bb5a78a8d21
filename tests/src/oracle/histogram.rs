//! Histograms and back projection.

use std::ops::Range;

/// The bin of a value. It is exact for multiples of 2⁻⁷⁰ below 2³⁰, and panics on other numbers
/// unless they are outside the range.
pub fn bin(value: f64, bins: usize, range: &Range<f64>) -> Option<usize> {
    let exact = |number: f64| {
        let scaled = number * 2_f64.powi(70);
        assert!(scaled.fract() == 0.0 && number.abs() < 2_f64.powi(30), "{number} is not exact");
        scaled as i128
    };
    range.contains(&value).then(|| {
        let (low, high) = (exact(range.start), exact(range.end));
        ((exact(value) - low) * bins as i128 / (high - low)) as usize
    })
}

/// The level that back projection makes of an entry.
pub fn level(entry: f32, scale: f32) -> u8 {
    let product = entry * scale;
    if product.is_nan() { 0 } else { product.round_ties_even().clamp(0.0, 255.0) as u8 }
}
