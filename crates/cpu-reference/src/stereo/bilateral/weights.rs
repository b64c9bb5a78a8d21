//! The weights of a window's places, for vectors that hold two places of each pixel.

use fearless_simd::prelude::*;
use gpumat_core::stereo::BilateralRule;

use crate::simd::load_at;

pub struct Weights {
    /// The low and the high bytes of each colour difference's weight.
    colors: [[u8; 256]; 2],
    /// The differences from this one on have no weight.
    reach: usize,
    /// Each row ends with a place that has no weight.
    places: Vec<[i32; 2]>,
    pairs_in_row: usize,
}

impl Weights {
    pub fn new(rule: &BilateralRule) -> Self {
        let weights = rule.weights();
        let (colors, places) = weights.split_at(256);
        let pair = |pair: &[u32]| [pair[0] as i32, pair.get(1).map_or(0, |&it| it as i32) << 16];
        Self {
            colors: [0, 8].map(|shift| std::array::from_fn(|it| (colors[it] >> shift) as u8)),
            reach: colors.partition_point(|&weight| weight > 0),
            places: (places.chunks(2 * rule.radius + 1).flat_map(|row| row.chunks(2)))
                .map(pair)
                .collect(),
            pairs_in_row: rule.radius + 1,
        }
    }

    /// The pairs of places in each row of the window.
    #[inline(always)]
    pub fn places(&self) -> impl Iterator<Item = &[[i32; 2]]> {
        self.places.chunks_exact(self.pairs_in_row)
    }

    /// The weights of a pair of places whose colours are this far from their centres'.
    #[inline(always)]
    pub fn of<S: Simd>(&self, simd: S, distances: S::i16s, [left, right]: [i32; 2]) -> S::i16s {
        const BITS: u32 = BilateralRule::ONE.ilog2();
        let mut indices: S::u8s = distances.bitcast();
        let [mut low, mut high] = [S::u8s::splat(simd, 0); 2];
        for start in (0..self.reach.min(256)).step_by(S::u8s::LEN) {
            low |= load_at::<S, S::u8s>(simd, &self.colors[0], start).swizzle_dyn_precise(indices);
            high |= load_at::<S, S::u8s>(simd, &self.colors[1], start).swizzle_dyn_precise(indices);
            indices -= S::u8s::LEN as u8;
        }
        let colors = low.bitcast::<S::i16s>() & 0xff | high.bitcast::<S::i16s>() << 8;
        let [left, right]: [S::i16s; 2] =
            [S::i32s::splat(simd, left).bitcast(), S::i32s::splat(simd, right).bitcast()];
        let left = colors.pairwise_dot_product(left) + (1 << (BITS - 1));
        let right = colors.pairwise_dot_product(right) + (1 << (BITS - 1));
        (left >> BITS | (right << (16 - BITS)) & !0xffff).bitcast()
    }
}
