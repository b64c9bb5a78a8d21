//! The pixels on both sides of each hole in a row, repeated along the hole.

use std::ops::Range;

use fearless_simd::prelude::*;
use gpumat_core::stereo::{DenseRule, INVALID_DISPARITY as INVALID};

use super::planes::{MARGIN, PlaneRow};
use crate::simd::{MAX_LANES, load_at, set_bits};

/// Invalid where the hole reaches the image's edge. Outside the holes it holds anything.
pub struct Side {
    pub values: Vec<i16>,
    pub colors: [Vec<u8>; 3],
}

pub struct Sides {
    pub left_and_right: [Side; 2],
    /// At this value and below, the surface to the right hides the pixel from the right camera.
    pub hidden: Vec<i16>,
}

impl Sides {
    pub fn new(width: usize) -> Self {
        let length = width + MAX_LANES;
        let side = |()| Side { values: vec![0; length], colors: [(); 3].map(|()| vec![0; length]) };
        Self { left_and_right: [(); 2].map(side), hidden: vec![0; length] }
    }

    /// Notes the holes within `columns`, which start with a row or with a valid pixel.
    #[inline(always)]
    pub fn find<S: Simd>(
        &mut self,
        simd: S,
        rule: DenseRule,
        row: PlaneRow<'_>,
        columns: Range<usize>,
    ) {
        let (lanes, mut start, mut in_hole) = (S::i16s::LEN, None, 0);
        for x in columns.clone().step_by(lanes) {
            let values: S::i16s = load_at(simd, row.values, MARGIN + x);
            let holes = values.simd_eq(INVALID).to_bitmask();
            let changes = (holes ^ (holes << 1 | in_hole)) & ((1 << lanes) - 1);
            in_hole = holes >> (lanes - 1);
            for lane in set_bits(changes) {
                match start.take() {
                    Some(start) => self.note(simd, rule, row, start..x + lane),
                    None => start = Some(x + lane),
                }
            }
        }
        if let Some(start) = start {
            self.note(simd, rule, row, start..columns.end);
        }
    }

    /// Writes whole vectors, whose excess the next hole overwrites.
    #[inline(always)]
    fn note<S: Simd>(&mut self, simd: S, rule: DenseRule, row: PlaneRow<'_>, hole: Range<usize>) {
        let lanes = S::i16s::LEN;
        let ends = [MARGIN + hole.start - 1, MARGIN + hole.end];
        for x in hole.clone().step_by(lanes) {
            for (side, end) in self.left_and_right.iter_mut().zip(ends) {
                side.values[x..][..lanes].fill(row.values[end]);
                for (to, from) in side.colors.iter_mut().zip(row.colors) {
                    to[x..][..lanes].fill(from[end]);
                }
            }
            // Further off than this, the limit is below every value anyway.
            let distance = (hole.end - x - 1).min(1 << 17) as i32;
            let steps = S::i32s::from_fn(simd, |lane| lane as i32) - distance;
            let low = steps * rule.unit + i32::from(row.values[ends[1]]);
            let high = low + rule.unit * S::i32s::LEN as i32;
            low.saturating_narrow(high).store_slice(&mut self.hidden[x..][..lanes]);
        }
    }
}
