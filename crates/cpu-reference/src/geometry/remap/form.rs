//! One of a warp's linear forms along a chunk, exact in i64 and then rounded to f32.

use std::array;

use fearless_simd::prelude::*;

use super::{CHUNK, GROUP};
use crate::simd::MAX_LANES;

/// From here on, an f32 rounds away more than the lowest 13 bits.
const LARGE: i64 = 1 << 38;
/// From here on, it rounds away more than the lowest 33.
const HUGE: i64 = 1 << 57;
/// What 1 in the upper half of an i64 stands for.
const UPPER_UNIT: f32 = (1_u64 << 32) as f32;

#[repr(C, align(64))]
pub(super) struct Form {
    /// What it gains from a chunk's first pixel to each of the others.
    gains: [i64; CHUNK],
    /// Their upper and lower halves.
    high_gains: [i32; CHUNK],
    low_gains: [u32; CHUNK],
    factors: [i64; 3],
    /// The power of two that its rounded values are multiplied by.
    scale: f32,
}

impl Form {
    pub(super) fn new(factors: [i64; 3], scale: f32) -> Self {
        let gains = array::from_fn(|x| factors[0].wrapping_mul(x as i64));
        let (high_gains, low_gains) =
            (gains.map(|it| (it >> 32) as i32), gains.map(|it| it as u32));
        Self { gains, high_gains, low_gains, factors, scale }
    }

    /// Its values at `count` outputs from (`x`, `y`) on, and then any.
    #[inline(always)]
    pub(super) fn write<S: Simd>(
        &self,
        x: usize,
        y: usize,
        count: usize,
        values: &mut [f32; CHUNK],
    ) {
        let ([step, down, constant], scale) = (self.factors, self.scale);
        let start = step * x as i64 + down * y as i64 + constant;
        // A form is linear, so its ends bound it. Only the widest vectors can convert an i64.
        let stays_beyond = |bound: i64, first: i64, count: usize| {
            let last = first.saturating_add(step.saturating_mul(count as i64 - 1));
            S::u8s::LEN < MAX_LANES && (first.min(last) >= bound || first.max(last) <= -bound)
        };
        if stays_beyond(HUGE, start, count) {
            for (x, value) in values.iter_mut().enumerate() {
                *value =
                    upper_half(start, self.high_gains[x], self.low_gains[x]) * (scale * UPPER_UNIT);
            }
            return;
        }
        let groups = values.as_chunks_mut::<GROUP>().0.iter_mut();
        for (values, gains) in
            groups.zip(self.gains.as_chunks::<GROUP>().0).take(count.div_ceil(GROUP))
        {
            // Only points past the end of the row can wrap.
            let wholes = gains.map(|gain| start.wrapping_add(gain));
            let each = values.iter_mut().zip(&wholes);
            if stays_beyond(LARGE, wholes[0], GROUP) {
                each.for_each(|(value, &whole)| *value = large_to_f32(whole) * scale);
            } else {
                each.for_each(|(value, &whole)| *value = whole as f32 * scale);
            }
        }
    }
}

/// `whole as f32` for a magnitude of at least [`LARGE`]. The upper 52 bits become an f64's mantissa,
/// whose last bit is set if any below it was, so that the one rounding to f32 goes the same way.
#[inline(always)]
fn large_to_f32(whole: i64) -> f32 {
    const SIGN: u64 = 1 << 63;
    const ABOVE_U64: f64 = 2.0 * SIGN as f64;
    let raised = whole as u64 ^ SIGN;
    let mantissa = (raised | ((raised & 0xfff) + 0xfff)) >> 12;
    (f64::from_bits(ABOVE_U64.to_bits() | mantissa) - (ABOVE_U64 + SIGN as f64)) as f32
}

/// [`large_to_f32`] in units of [`UPPER_UNIT`], for a sum of at least [`HUGE`]. It needs only lanes of 32
/// bits, of which a vector has twice as many.
#[inline(always)]
fn upper_half(start: i64, high_gain: i32, low_gain: u32) -> f32 {
    let (carries, is_whole) =
        (low_gain > !(start as u32), low_gain == (start as u32).wrapping_neg());
    let high = ((start >> 32) as i32).wrapping_add(high_gain).wrapping_add(carries.into());
    (high | i32::from(!is_whole)) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Numbers of either sign from `least` on, on and beside every kind of tie.
    fn near_ties(least: i64) -> Vec<i64> {
        let mut numbers = Vec::new();
        for bits in least.ilog2()..63 {
            for halves in [0, 1, 2, 3, (1 << 24) - 1] {
                for beside in [-4096, -4095, -1, 0, 1, 4095, 4096] {
                    let whole = (1_i64 << bits) + (halves << (bits - 24)) + beside;
                    numbers.extend([whole, -whole]);
                }
            }
        }
        numbers
    }

    #[test]
    fn large_numbers_round_like_a_cast() {
        for whole in near_ties(LARGE) {
            assert_eq!(large_to_f32(whole), whole as f32);
        }
    }

    #[test]
    fn huge_sums_round_like_a_cast() {
        for whole in near_ties(HUGE).into_iter().filter(|whole| whole.abs() >= HUGE) {
            for gain in [0, 1, -1, 1 << 31, 1 << 32, 0x1234_5678_9abc_def0_i64] {
                let found = upper_half(whole.wrapping_sub(gain), (gain >> 32) as i32, gain as u32);
                assert_eq!(found * UPPER_UNIT, whole as f32);
            }
        }
    }
}
