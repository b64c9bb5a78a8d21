use fearless_simd::prelude::*;
use gpumat_core::geometry::ResizePlan;

use super::shuffles::{Lanes, Shuffles};
use crate::cache::{prefetch, steps_ahead};
use crate::rows::{Rows, RowsMut};

/// The fewest pixels that a shuffle must give on average, to beat copying them one by one.
const PIXELS_A_SHUFFLE: usize = 4;

pub(in crate::geometry) struct Nearest {
    /// The row that each output copies.
    rows: Vec<u32>,
    columns: Columns,
}

enum Columns {
    /// Copies pixels of any type as bytes, with a lane for each.
    Shuffled(Shuffles),
    /// The column that each output copies, for small pixels that lie far apart.
    Sparse { columns: Vec<u32>, copy_row: CopyRow },
}

type CopyRow = fn(&[u32], &[u8], isize, &mut [u8]);

impl Columns {
    fn new(vector_bytes: usize, plan: &ResizePlan) -> Self {
        let (axis, bytes) = (plan.columns, plan.channels * plan.depth().bytes());
        let copies: [CopyRow; 4] = [copy_row::<1>, copy_row::<2>, copy_row::<3>, copy_row::<4>];
        let is_sparse = PIXELS_A_SHUFFLE * bytes * axis.inputs > vector_bytes * axis.outputs;
        if let Some(&copy_row) = copies.get(bytes - 1).filter(|_| is_sparse) {
            let columns = (0..axis.outputs).map(|x| axis.nearest(x) as u32).collect();
            return Self::Sparse { columns, copy_row };
        }
        let offset = |byte: usize| axis.nearest(byte / bytes) * bytes + byte % bytes;
        let offsets: Vec<_> = (0..axis.outputs * bytes).map(offset).collect();
        let lanes = Lanes { vector_bytes, picks: &[0], parts: 1, part_step: 0 };
        Self::Shuffled(Shuffles::new(&offsets, lanes, vector_bytes, axis.inputs * bytes))
    }
}

impl Nearest {
    pub(super) fn new(vector_bytes: usize, plan: &ResizePlan) -> Self {
        let rows = (0..plan.rows.outputs).map(|y| plan.rows.nearest(y) as u32).collect();
        Self { rows, columns: Columns::new(vector_bytes, plan) }
    }

    #[inline(always)]
    pub(super) fn copy_band<S: Simd>(
        &self,
        simd: S,
        src: Rows<'_, u8>,
        first: usize,
        mut band: RowsMut<'_, u8>,
    ) {
        let (mut scratch, mut previous, rows) = (Vec::new(), None, &self.rows[first..]);
        let rows_ahead = steps_ahead(src.row(0).len());
        for y in 0..band.height() {
            let input = rows[y] as usize;
            // The processor does not foresee which rows are skipped.
            let later = rows[(y + rows_ahead).min(rows.len() - 1)] as usize;
            let ahead = (later - input).max(1) as isize * src.pitch();
            if previous.replace(input) == Some(input) {
                band.repeat_row(y);
                continue;
            }
            let (from, to) = (src.row(input), band.row(y));
            match &self.columns {
                Columns::Shuffled(shuffles) => {
                    shuffle_row(simd, shuffles, from, ahead, to, &mut scratch)
                }
                Columns::Sparse { columns, copy_row } => copy_row(columns, from, ahead, to),
            }
        }
    }
}

fn copy_row<const BYTES: usize>(columns: &[u32], from: &[u8], ahead: isize, to: &mut [u8]) {
    let (from, to) = (from.as_chunks::<BYTES>().0, to.as_chunks_mut::<BYTES>().0);
    let ((groups, rest), (to_groups, to_rest)) =
        (columns.as_chunks::<4>(), to.as_chunks_mut::<4>());
    for (to, columns) in to_groups.iter_mut().zip(groups) {
        for (to, &column) in to.iter_mut().zip(columns) {
            prefetch(&from[column as usize], ahead);
            *to = from[column as usize];
        }
    }
    for (to, &column) in to_rest.iter_mut().zip(rest) {
        *to = from[column as usize];
    }
}

/// Blocks that would pass the end of either row work in `scratch`.
#[inline(always)]
fn shuffle_row<S: Simd>(
    simd: S,
    shuffles: &Shuffles,
    from: &[u8],
    ahead: isize,
    to: &mut [u8],
    scratch: &mut Vec<u8>,
) {
    let (Shuffles { blocks, masks, first_padded, padded }, vector_bytes) = (shuffles, S::u8s::LEN);
    let overhanging = blocks
        .iter()
        .rev()
        .take_while(|block| block.first_output as usize + vector_bytes > to.len());
    let (plain, last_blocks) =
        blocks.split_at((blocks.len() - overhanging.count()).min(*first_padded));
    let mut masks = masks.chunks_exact(vector_bytes);
    for (block, mask) in plain.iter().zip(&mut masks) {
        prefetch(from, block.source as isize + ahead);
        let picked = pick(simd, &from[block.source as usize..], mask);
        picked.store_slice(&mut to[block.first_output as usize..][..vector_bytes]);
    }
    let done = last_blocks.first().map_or(to.len(), |block| block.first_output as usize);
    let rest = &mut to[done..];
    scratch.resize(padded.len() + rest.len() + vector_bytes, 0);
    let (copy, end) = scratch.split_at_mut(padded.len());
    let copy = shuffles.pad(from, copy);
    for (block, mask) in last_blocks.iter().zip(masks) {
        let source = block.source as usize;
        let window = source.checked_sub(padded.start).map_or(&from[source..], |at| &copy[at..]);
        pick(simd, window, mask)
            .store_slice(&mut end[block.first_output as usize - done..][..vector_bytes]);
    }
    rest.copy_from_slice(&end[..rest.len()]);
}

#[inline(always)]
fn pick<S: Simd>(simd: S, window: &[u8], mask: &[u8]) -> S::u8s {
    S::u8s::from_slice(simd, &window[..S::u8s::LEN]).swizzle_dyn(S::u8s::from_slice(simd, mask))
}
