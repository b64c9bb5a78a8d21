use fearless_simd::prelude::*;
use gpumat_core::geometry::ResizePlan;

use super::shuffles::{Lanes, Shuffles};
use crate::rows::{Rows, RowsMut};

/// Copies pixels of any type as bytes, with a lane for each.
pub(in crate::geometry) struct Nearest(Shuffles);

impl Nearest {
    pub(super) fn new(vector_bytes: usize, plan: &ResizePlan) -> Self {
        let bytes = plan.channels * plan.depth().bytes();
        let offset = |byte: usize| plan.columns.nearest(byte / bytes) * bytes + byte % bytes;
        let offsets: Vec<_> = (0..plan.columns.outputs * bytes).map(offset).collect();
        let lanes = Lanes { vector_bytes, picks: &[0], parts: 1, part_step: 0 };
        Self(Shuffles::new(&offsets, lanes, vector_bytes, plan.columns.inputs * bytes))
    }

    #[inline(always)]
    pub(super) fn copy_band<S: Simd>(
        &self,
        simd: S,
        src: Rows<'_, u8>,
        plan: &ResizePlan,
        first: usize,
        mut band: RowsMut<'_, u8>,
    ) {
        let (Shuffles { blocks, masks, first_padded, padded }, vector_bytes) =
            (&self.0, S::u8s::LEN);
        let row_bytes = band.row(0).len();
        let fitting =
            blocks.partition_point(|block| block.first_output as usize + vector_bytes <= row_bytes);
        let (plain, last_blocks) = blocks.split_at(fitting.min(*first_padded));
        let (mut copy, mut previous) = (vec![0; padded.len()], None);
        for y in 0..band.height() {
            let input = plan.rows.nearest(first + y);
            if previous.replace(input) == Some(input) {
                band.repeat_row(y);
                continue;
            }
            let (from, to) = (src.row(input), band.row(y));
            let mut masks = masks.chunks_exact(vector_bytes);
            for (block, mask) in plain.iter().zip(&mut masks) {
                let picked = pick(simd, &from[block.source as usize..], mask);
                picked.store_slice(&mut to[block.first_output as usize..][..vector_bytes]);
            }
            let copy = self.0.pad(from, &mut copy);
            for (block, mask) in last_blocks.iter().zip(masks) {
                let (source, to) = (block.source as usize, &mut to[block.first_output as usize..]);
                let window =
                    source.checked_sub(padded.start).map_or(&from[source..], |at| &copy[at..]);
                let bytes = to.len().min(vector_bytes);
                to[..bytes].copy_from_slice(&pick(simd, window, mask).as_slice()[..bytes]);
            }
        }
    }
}

#[inline(always)]
fn pick<S: Simd>(simd: S, window: &[u8], mask: &[u8]) -> S::u8s {
    S::u8s::from_slice(simd, &window[..S::u8s::LEN]).swizzle_dyn(S::u8s::from_slice(simd, mask))
}
