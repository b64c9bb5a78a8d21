//! The weights of a vector of points along one axis, as integers or as the bits of f32.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use gpumat_core::Depth;
use gpumat_core::geometry::{COORDINATE_BITS, cubic_table, weight_bits};

use crate::geometry::load_words;

/// For each fraction.
pub(super) type CubicTable = [[i32; 4]; 1 << COORDINATE_BITS];

pub(super) fn cubic_weights_for(depth: Depth) -> &'static CubicTable {
    static TABLES: LazyLock<[Vec<[i32; 4]>; 2]> =
        LazyLock::new(|| [Depth::U8, Depth::U16].map(cubic_table));
    TABLES[usize::from(depth != Depth::U8)].first_chunk().expect("it has every fraction")
}

#[inline(always)]
pub(super) fn weights<S: Simd, const BYTES: usize, const TAPS: usize>(
    simd: S,
    fractions: &[i32],
    cubic: &CubicTable,
) -> [S::i32s; TAPS] {
    let vector = load_words(simd, fractions, 0);
    let t: S::f32s = vector.bitcast();
    let u = -t + 1.0;
    let weights = match (BYTES, TAPS) {
        (4, 2) => [u.bitcast(), vector, vector, vector],
        (4, _) => {
            let outer = t * u * -0.75;
            let inner = [u * (t + 1.0 - t * t * 1.25), t * (u + 1.0 - u * u * 1.25)];
            [(outer * u).bitcast(), inner[0].bitcast(), inner[1].bitcast(), (outer * t).bitcast()]
        }
        (_, 2) => {
            let bits = weight_bits(if BYTES == 1 { Depth::U8 } else { Depth::U16 });
            let after = vector << (bits - COORDINATE_BITS);
            [-after + (1 << bits), after, after, after]
        }
        _ => {
            let mut entries = [[0; 4]; 16];
            for (entry, &fraction) in entries.iter_mut().zip(&fractions[..S::i32s::LEN]) {
                *entry = cubic[fraction as usize % cubic.len()];
            }
            split_words::<S>(simd, entries.as_flattened(), 4)
        }
    };
    std::array::from_fn(|tap| weights[tap])
}

/// From records of 1, 2 or 4 words, a vector of each record's first word, one of its second, and so on.
#[inline(always)]
pub(super) fn split_words<S: Simd>(simd: S, records: &[i32], words: usize) -> [S::i32s; 4] {
    let first = load_words(simd, records, 0);
    if words == 1 {
        return [first; 4];
    }
    let low = first.deinterleave(load_words(simd, records, 1));
    if words == 2 {
        return [low.0, low.1, first, first];
    }
    let high = load_words(simd, records, 2).deinterleave(load_words(simd, records, 3));
    let (even, odd) = (low.0.deinterleave(high.0), low.1.deinterleave(high.1));
    [even.0, odd.0, even.1, odd.1]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn negated_weights_of_16_bits_fit_an_i16() {
        let weights = cubic_weights_for(Depth::U16).as_flattened();
        assert!(weights.iter().all(|weight| i16::try_from(-weight).is_ok()));
    }
}
