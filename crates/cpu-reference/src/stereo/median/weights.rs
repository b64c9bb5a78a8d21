//! The weights of a vector of colour differences.

use fearless_simd::prelude::*;

/// The widest vector holds this much of the table.
const NEAR: usize = 64;

pub struct WeightTable {
    by_distance: [u8; 766],
    /// By the sum of the channels' differences, saturated to a byte, if that loses nothing.
    by_byte: Option<[u8; 256]>,
}

impl WeightTable {
    /// The weights never rise with the distance. A grey difference counts three times.
    pub fn new(by_distance: [u8; 766], grey: bool) -> Self {
        let scale = if grey { 3 } else { 1 };
        let fits = grey || by_distance[255] == by_distance[765];
        Self {
            by_distance,
            by_byte: fits.then(|| std::array::from_fn(|sum| by_distance[scale * sum])),
        }
    }

    #[inline(always)]
    pub fn look_up<S: Simd>(&self, simd: S, [red, green, blue]: [S::u8s; 3]) -> S::u8s {
        let mut weight = S::u8s::splat(simd, 0);
        let Some(table) = &self.by_byte else {
            for lane in 0..S::u8s::LEN {
                let distance =
                    usize::from(red[lane]) + usize::from(green[lane]) + usize::from(blue[lane]);
                weight[lane] = self.by_distance[distance];
            }
            return weight;
        };
        let mut index = red.saturating_add(green).saturating_add(blue);
        // Most neighbours are alike, so narrow vectors often need only the start of the table.
        let all_near = S::u8s::LEN < NEAR && index.simd_le(NEAR as u8 - 1).all_true();
        for part in table[..if all_near { NEAR } else { table.len() }].chunks_exact(S::u8s::LEN) {
            weight |= S::u8s::from_slice(simd, part).swizzle_dyn_precise(index);
            index -= S::u8s::LEN as u8;
        }
        weight
    }
}
