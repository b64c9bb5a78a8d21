//! The edges of bins, found without rounding. So a value on an edge is in the same bin everywhere.

use std::ops::Range;

use crate::{Check, Depth, Result};

/// Stands for the bin of a value that is outside the range. Two of them add up without overflow.
pub const NO_BIN: u32 = 1 << 30;

/// Equal bins from `low` up to, but without, `high`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the sentence above explains them")]
pub struct Bins {
    pub count: usize,
    pub low: f64,
    pub high: f64,
}

impl Bins {
    pub(super) fn check_range(&self, check: Check<'_>) -> Result<()> {
        let Self { low, high, count } = *self;
        let products_fit = ((low.abs() + high.abs()) * 2.0 * count as f64).is_finite();
        if low < high && products_fit && self.slope().is_finite() {
            return Ok(());
        }
        let expected = "finite, with its start below its end";
        Err(check.invalid("range", format_args!("{low:?}..{high:?}"), expected))
    }

    /// The bins per unit of value.
    pub fn slope(&self) -> f64 {
        self.count as f64 / (self.high - self.low)
    }

    /// The bin of each value of u8 or u16, or [`NO_BIN`].
    pub fn table(&self, depth: Depth) -> Vec<u32> {
        let values = 1 << (8 * depth.bytes());
        let mut table = Vec::with_capacity(values);
        for edge in 0..=self.count {
            let guess = self.estimate(edge) as i32;
            let first = first_key(0..values as i32, guess, |key| self.reaches(key as f32, edge));
            table.resize(first as usize, edge.checked_sub(1).map_or(NO_BIN, |bin| bin as u32));
        }
        table.resize(values, NO_BIN);
        table
    }

    /// The least f32 that is not below each edge, of which there is one more than bins.
    pub fn edges(&self) -> Vec<f32> {
        let finite = ordered_key(f32::MIN)..ordered_key(f32::INFINITY);
        let value = |key: i32| f32::from_bits(key.unsigned_abs()).copysign(key as f32);
        let edge = |edge| {
            let guess = ordered_key(self.estimate(edge) as f32);
            value(first_key(finite.clone(), guess, |key| self.reaches(value(key), edge)))
        };
        (0..=self.count).map(edge).collect()
    }

    fn estimate(&self, edge: usize) -> f64 {
        self.low + edge as f64 * (self.high - self.low) / self.count as f64
    }

    /// Whether value·count ≥ low·(count − edge) + high·edge.
    fn reaches(&self, value: f32, edge: usize) -> bool {
        let scaled = f64::from(value) * self.count as f64;
        let (low, low_error) = exact_product(self.low, (self.count - edge) as f64);
        let (high, high_error) = exact_product(self.high, edge as f64);
        let (sum, sum_error) = exact_sum(low, high);
        if [low_error, high_error, sum_error] == [0.0; 3] {
            return scaled >= sum;
        }
        // Shewchuk's expansion: the parts keep their sum, and come to share no bits, least first.
        let mut parts = [scaled, -sum, -sum_error, -low_error, -high_error];
        for next in 1..parts.len() {
            for earlier in 0..next {
                (parts[next], parts[earlier]) = exact_sum(parts[next], parts[earlier]);
            }
        }
        parts.into_iter().rfind(|&part| part != 0.0).is_none_or(|greatest| greatest > 0.0)
    }
}

/// An integer that is ordered as the floats are. Both zeros give 0, and NaNs lie past the infinities.
pub fn ordered_key(value: f32) -> i32 {
    let magnitude = value.abs().to_bits() as i32;
    if value.is_sign_negative() { -magnitude } else { magnitude }
}

/// The first of the keys for which `holds`, or their end. It is usually `guess` or the next.
fn first_key(keys: Range<i32>, guess: i32, holds: impl Fn(i32) -> bool) -> i32 {
    let Range { mut start, mut end } = keys;
    let mut likely = [guess, guess.saturating_add(1), guess.saturating_sub(1)].into_iter();
    while start < end {
        let middle = || ((i64::from(start) + i64::from(end)) >> 1) as i32;
        let key = likely.next().unwrap_or_else(middle).clamp(start, end - 1);
        if holds(key) { end = key } else { start = key + 1 }
    }
    start
}

/// The rounded result, and what the rounding lost.
fn exact_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let from_b = sum - a;
    (sum, (a - (sum - from_b)) + (b - from_b))
}

fn exact_product(a: f64, b: f64) -> (f64, f64) {
    (a * b, a.mul_add(b, -(a * b)))
}
