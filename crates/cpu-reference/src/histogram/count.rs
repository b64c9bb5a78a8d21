//! Counting a band of rows. Neighbours tend to share a bin, and counting them in separate copies spares
//! each the wait for the last.

use std::ops::Range;

use bytemuck::Pod;
use gpumat_core::{Depth, RawMat};

use super::cells::{Cells, Sink};
use crate::rows::Rows;

/// Larger histograms have one copy, so as to stay in the cache.
const MAX_COPIED_CELLS: usize = 4096;
/// Keeps the copies of a counter from being a multiple of 4 KiB apart, where stores hold up loads.
const SKEW: usize = 16;

#[derive(Clone, Copy)]
pub(super) enum Method<'a> {
    /// Counts the values themselves, and then sorts them into cells by this table.
    ByByte(&'a [u32]),
    ByWord(&'a [u32]),
    /// Looks up which of at most 256 cells each value is in.
    FewCells(&'a [u32; 1 << 16]),
    Any,
}

impl<'a> Method<'a> {
    pub(super) fn choose(cells: &'a Cells<'_>, image: &RawMat, is_masked: bool) -> Self {
        let Some(table) = cells.of_values().filter(|_| !is_masked) else { return Self::Any };
        match table.first_chunk() {
            Some(table) if cells.count <= 256 => Self::FewCells(table),
            // Counting the values themselves pays where each occurs several times.
            _ if image.size().area() < 8 * table.len() => Self::Any,
            _ if image.depth() == Depth::U8 => Self::ByByte(table),
            _ => Self::ByWord(table),
        }
    }

    /// About how many a band has to clear and to add up.
    pub(super) fn counters(self, cells: &Cells<'_>) -> usize {
        cells.count
            + if let Self::ByByte(table) | Self::ByWord(table) = self { table.len() } else { 0 }
    }

    /// Starts with the count of each cell in these rows.
    pub(super) fn count(
        self,
        cells: &Cells<'_>,
        image: &RawMat,
        mask: Option<Rows<'_, u8>>,
        rows: Range<usize>,
    ) -> Vec<u32> {
        match self {
            Self::ByByte(table) => {
                let counts =
                    count_keys::<u8, 8, { 256 + SKEW }>(Rows::of(image), rows, usize::from);
                sort_into_cells(&counts, table, cells.count)
            }
            Self::ByWord(table) => {
                let counts =
                    count_keys::<u16, 2, { 65_536 + SKEW }>(Rows::of(image), rows, usize::from);
                sort_into_cells(&counts, table, cells.count)
            }
            Self::FewCells(table) => {
                let cell = |value| table[usize::from(value)].min(256) as usize;
                count_keys::<u16, 8, { 256 + SKEW }>(Rows::of(image), rows, cell)
            }
            Self::Any if cells.count <= MAX_COPIED_CELLS => count_cells::<4>(cells, mask, rows),
            Self::Any => count_cells::<1>(cells, mask, rows),
        }
    }
}

/// The last counts are those of the pixels with no bin.
struct Counter<'a, const N: usize> {
    copies: &'a mut [[u32; N]],
    mask: Option<&'a [u8]>,
}

impl<const N: usize> Sink for Counter<'_, N> {
    #[inline(never)]
    fn take(&mut self, x: usize, cells: impl Iterator<Item = u32>) {
        let copies = &mut *self.copies;
        let last = copies.len().checked_sub(1).expect("it has the last");
        let mut add =
            |index: usize, cell: u32, count| copies[last.min(cell as usize)][index % N] += count;
        match self.mask {
            None => cells.enumerate().for_each(|(index, cell)| add(index, cell, 1)),
            Some(mask) => (cells.zip(&mask[x..]).enumerate())
                .for_each(|(index, (cell, &selected))| add(index, cell, u32::from(selected != 0))),
        }
    }
}

/// The count of each cell in these rows, and then that of the pixels that have none.
fn count_cells<const N: usize>(
    cells: &Cells<'_>,
    mask: Option<Rows<'_, u8>>,
    rows: Range<usize>,
) -> Vec<u32> {
    let mut copies = vec![[0_u32; N]; cells.count + 1];
    for y in rows {
        cells.feed_row(y, &mut Counter { copies: &mut copies, mask: mask.map(|mask| mask.row(y)) });
    }
    copies.iter().map(|copies| copies.iter().sum()).collect()
}

/// How many values have each key, which is less than `KEYS`. It counts in `N` copies.
fn count_keys<T: Pod, const N: usize, const KEYS: usize>(
    image: Rows<'_, T>,
    rows: Range<usize>,
    key: impl Fn(T) -> usize,
) -> Vec<u32> {
    let mut copies = bytemuck::zeroed_box::<[[u32; KEYS]; N]>();
    for y in rows {
        let (groups, rest) = image.row(y).as_chunks::<8>();
        for group in groups {
            (0..8).for_each(|index| copies[index % N][key(group[index])] += 1);
        }
        rest.iter().for_each(|&value| copies[0][key(value)] += 1);
    }
    (0..KEYS).map(|key| copies.iter().map(|copy| copy[key]).sum()).collect()
}

fn sort_into_cells(by_value: &[u32], table: &[u32], cells: usize) -> Vec<u32> {
    let mut counts = vec![0; cells + 1];
    for (&total, &cell) in by_value.iter().zip(table).filter(|(total, _)| **total > 0) {
        counts[cells.min(cell as usize)] += total;
    }
    counts
}
