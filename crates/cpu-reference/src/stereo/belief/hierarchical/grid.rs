//! Where a level's costs and messages lie. Both come in slabs: a run of lanes for each label.

use std::ops::Range;

use gpumat_core::Size;

use crate::stereo::belief::lane::TILE;
use crate::stereo::belief::{SIDES, parity_of};
use crate::threads::threads_for;

#[derive(Clone, Copy)]
pub struct Grid {
    pub size: Size,
    pub lanes: usize,
    slab: usize,
}

impl Grid {
    pub fn new(size: Size, labels: usize) -> Self {
        let lanes = (size.width.div_ceil(2) + 1).next_multiple_of(TILE);
        Self { size, lanes, slab: lanes.saturating_mul(labels) }
    }

    /// The threads for a sweep.
    pub fn threads(self) -> usize {
        threads_for(&[self.size.height, self.slab, 2 * SIDES])
    }

    /// The costs of a row: a slab of its even columns, and one of its odd columns.
    pub fn row_values(self) -> usize {
        self.slab.saturating_mul(2)
    }

    pub fn costs<T>(self, costs: &[T], color: usize, y: usize) -> &[T] {
        &costs[(2 * y + parity_of(color, y)) * self.slab..][..self.slab]
    }

    /// The edges come in four sets, each with a slab for each row and one more: those left of the even
    /// columns, those left of the odd columns, those above colour 0 and those above colour 1.
    pub fn edge_values(self) -> usize {
        self.stride().saturating_mul(SIDES * (self.size.height + 1))
    }

    /// Leaves room for a slab that starts one lane later.
    fn stride(self) -> usize {
        self.slab.saturating_add(2 * TILE)
    }

    /// The edges on each side of the cells of one colour in a row.
    fn ranges(self, color: usize, y: usize) -> [Range<usize>; SIDES] {
        let parity = parity_of(color, y);
        let places =
            [(parity, y, 0), (1 - parity, y, parity), (2 + color, y, 0), (3 - color, y + 1, 0)];
        places.map(|(set, row, lane)| {
            let start = (set * (self.size.height + 1) + row) * self.stride() + lane;
            start..start + self.slab
        })
    }

    pub fn sides<T>(self, edges: &[T], color: usize, y: usize) -> [&[T]; SIDES] {
        self.ranges(color, y).map(|range| &edges[range])
    }

    /// [`Self::sides`] of each row. No two cells of one colour share an edge.
    pub fn sides_mut<T>(self, edges: &mut [T], color: usize) -> Vec<[&mut [T]; SIDES]> {
        let stride = self.stride();
        let mut slabs: Vec<_> = edges.chunks_exact_mut(stride).collect();
        let mut take = |range: Range<usize>| {
            &mut std::mem::take(&mut slabs[range.start / stride])[range.start % stride..]
                [..self.slab]
        };
        (0..self.size.height).map(|y| self.ranges(color, y).map(&mut take)).collect()
    }
}
