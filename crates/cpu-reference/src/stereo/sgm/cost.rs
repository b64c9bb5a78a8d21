//! Matching costs, computed whenever they are needed and never kept.

use fearless_simd::prelude::*;

use super::codes::{Codes, PLANES};
use super::lanes::{MAX_LABELS, TILE};
use crate::cache::{prefetch, prefetch_all};
use crate::simd::load_at;

const SLOPE: usize = PLANES - 1;
const SLOPE_CAP: u8 = 7;
const OUTSIDE_COST: u8 = 13;

/// The number of bits in which two nibbles differ.
static NIBBLE_DISTANCES: [[u8; 16]; 16] = {
    let mut distances = [[0; 16]; 16];
    let mut pair: usize = 0;
    while pair < 256 {
        distances[pair / 16][pair % 16] = ((pair / 16) ^ (pair % 16)).count_ones() as u8;
        pair += 1;
    }
    distances
};

/// AVX2 cannot count bits, and looking up ready-split nibbles halves the work of emulating it.
const fn splits_nibbles<S: Simd>() -> bool {
    S::u8s::LEN == 32
}

/// The codes that a tile of one row compares. A copy on the stack needs neither pointers nor
/// bounds checks in the inner loops, and fetches its cache lines all at once.
#[repr(C, align(64))]
pub struct TileCodes {
    left: [[u8; TILE]; PLANES],
    right: [[u8; TILE + MAX_LABELS]; PLANES],
    /// The upper halves of the right census bytes, where those are split.
    right_upper: [[u8; TILE + MAX_LABELS]; SLOPE],
    inside: [u8; TILE + MAX_LABELS],
    all_inside: bool,
}

impl TileCodes {
    pub const EMPTY: Self = Self {
        left: [[0; TILE]; PLANES],
        right: [[0; TILE + MAX_LABELS]; PLANES],
        right_upper: [[0; TILE + MAX_LABELS]; SLOPE],
        inside: [0; TILE + MAX_LABELS],
        all_inside: false,
    };

    /// Fetches the tile that starts at (x, y), and starts to fetch the one `rows_ahead` below it.
    #[inline(always)]
    pub fn fetch<S: Simd>(
        &mut self,
        codes: &Codes<'_>,
        x: usize,
        (y, rows_ahead): (usize, isize),
        min_disparity: i32,
        lanes: usize,
    ) {
        let span = TILE + lanes;
        // Where label 0 of the tile's last column lies in the mirrored row.
        let start = (codes.width + lanes - x).saturating_add_signed(min_disparity as isize);
        let start = start.min(codes.width + span);
        let ahead = rows_ahead * (PLANES * codes.width) as isize;
        for plane in 0..PLANES {
            let (left, right) = (&codes.left(y, plane)[x..], &codes.right(y, plane)[start..]);
            self.left[plane].copy_from_slice(&left[..TILE]);
            self.right[plane][..span].copy_from_slice(&right[..span]);
            for bytes in [&left[..TILE], &right[..span]] {
                prefetch_all(bytes, ahead);
                prefetch(bytes, ahead + bytes.len() as isize - 1);
            }
        }
        if splits_nibbles::<S>() {
            for (lower, upper) in self.right.iter_mut().zip(&mut self.right_upper) {
                for (lower, upper) in lower[..span].iter_mut().zip(upper) {
                    (*lower, *upper) = (*lower & 15, *lower >> 4);
                }
            }
        }
        self.all_inside = span <= start && start <= codes.width;
        if !self.all_inside {
            self.inside[..span].copy_from_slice(&codes.inside[start..][..span]);
        }
    }

    /// One of the tile's columns.
    #[inline(always)]
    pub fn column<S: Simd>(&self, simd: S, column: usize) -> Column<'_, S> {
        // The remainders here and below change nothing, but spare the checks of bounds.
        let column = column % TILE;
        let mut left = [[S::u8s::splat(simd, 0); 2]; PLANES];
        for (plane, left) in left.iter_mut().enumerate() {
            let byte = self.left[plane][column];
            *left = if plane != SLOPE && splits_nibbles::<S>() {
                [nibble_distances(simd, byte & 15), nibble_distances(simd, byte >> 4)]
            } else {
                [S::u8s::splat(simd, byte); 2]
            };
        }
        Column { simd, tile: self, start: TILE - 1 - column, left }
    }
}

pub struct Column<'a, S: Simd> {
    simd: S,
    tile: &'a TileCodes,
    /// Where label 0 lies in the right codes.
    start: usize,
    /// Each byte of the left code in every lane or, where they are split, the tables of its nibbles.
    left: [[S::u8s; 2]; PLANES],
}

impl<S: Simd> Column<'_, S> {
    /// The costs of a block of labels.
    #[inline(always)]
    pub fn costs(&self, block: usize) -> S::u8s {
        let Self { simd, tile, .. } = *self;
        let start = self.start + block % (MAX_LABELS / S::u8s::LEN) * S::u8s::LEN;
        let mut cost = S::u8s::splat(simd, 0);
        for (plane, &[left, upper_left]) in self.left.iter().enumerate() {
            let right: S::u8s = load_at(simd, &tile.right[plane], start);
            cost += if plane == SLOPE {
                (left.max(right) - left.min(right)).min(SLOPE_CAP)
            } else if splits_nibbles::<S>() {
                let upper: S::u8s = load_at(simd, &tile.right_upper[plane], start);
                left.swizzle_dyn_within_blocks(right) + upper_left.swizzle_dyn_within_blocks(upper)
            } else {
                (left ^ right).count_ones()
            };
        }
        if tile.all_inside {
            return cost;
        }
        let inside: S::u8s = load_at(simd, &tile.inside, start);
        (cost & inside) | (!inside & OUTSIDE_COST)
    }
}

#[inline(always)]
fn nibble_distances<S: Simd>(simd: S, nibble: u8) -> S::u8s {
    S::u8s::block_splat(NIBBLE_DISTANCES[usize::from(nibble)].simd_into(simd))
}
