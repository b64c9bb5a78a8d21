//! Hole filling along a row.

use fearless_simd::Level;
use fearless_simd::prelude::*;
use gpumat_core::stereo::INVALID_DISPARITY as INVALID;

use crate::rows::RowsMut;
use crate::simd::{MAX_LANES, dispatch};

pub fn fill_holes(level: Level, map: RowsMut<'_, i16>) {
    map.par_bands(2, |_, mut band| {
        let padded = band.width().next_multiple_of(MAX_LANES);
        let [mut from_left, mut from_right] = [(); 2].map(|()| vec![INVALID; padded]);
        dispatch!(level, simd => for y in 0..band.height() {
            let row = band.row(y);
            from_left[..row.len()].copy_from_slice(row);
            from_left[row.len()..].fill(INVALID);
            for (to, from) in from_right.iter_mut().rev().zip(&from_left) {
                *to = *from;
            }
            extend_right(simd, &mut from_left, INVALID);
            extend_right(simd, &mut from_right, INVALID);
            for (value, (left, right)) in row.iter_mut().zip(from_left.iter().zip(from_right.iter().rev())) {
                // Less one, an invalid value is the greatest.
                *value = left.wrapping_sub(1).min(right.wrapping_sub(1)).wrapping_add(1);
            }
        });
    });
}

/// Gives each invalid pixel of whole vectors the nearest valid value on its left, or else `first`.
#[inline(always)]
pub fn extend_right<S: Simd>(simd: S, row: &mut [i16], mut first: i16) {
    for pixels in row.chunks_exact_mut(S::i16s::LEN) {
        let mut values = S::i16s::from_slice(simd, pixels);
        macro_rules! reach {
            ($($lanes:literal)*) => {$(
                if $lanes < S::i16s::LEN {
                    let shifted = values.shift_elements_right::<$lanes>(INVALID);
                    values = values.simd_eq(INVALID).select(shifted, values);
                }
            )*};
        }
        reach!(1 2 4 8 16);
        values.simd_eq(INVALID).select(S::i16s::splat(simd, first), values).store_slice(pixels);
        let last = values[S::i16s::LEN - 1];
        first = std::hint::select_unpredictable(last == INVALID, first, last);
    }
}
