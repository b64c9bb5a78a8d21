//! Counting the rows that a thread takes. Neighbours tend to share a bin, and counting them in separate copies spares
//! each the wait for the last.

use bytemuck::Pod;
use fearless_simd::Level;
use gpumat_core::histogram::HistogramAxis;
use gpumat_core::team::Turns;
use gpumat_core::{Depth, RawMat};

use super::cells::{Cells, Sink};
use super::shift::Shift;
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
    /// Computes that, in vectors.
    ByShift(Shift),
    Any,
}

impl<'a> Method<'a> {
    pub(super) fn choose(
        cells: &'a Cells<'_>,
        &HistogramAxis { image, bins, .. }: &HistogramAxis<'_>,
        is_masked: bool,
    ) -> Self {
        let Some(table) = cells.of_values().filter(|_| !is_masked) else { return Self::Any };
        match table.first_chunk() {
            Some(table) if cells.count <= 256 => {
                Shift::of(bins).map_or(Self::FewCells(table), Self::ByShift)
            }
            // Counting the values themselves pays where each occurs several times.
            _ if image.size().area() < 8 * table.len() => Self::Any,
            _ if image.depth() == Depth::U8 => Self::ByByte(table),
            _ => Self::ByWord(table),
        }
    }

    /// About how many a thread has to clear and to add up.
    pub(super) fn counters(self, cells: &Cells<'_>) -> usize {
        cells.count
            + if let Self::ByByte(table) | Self::ByWord(table) = self { table.len() } else { 0 }
    }

    /// Starts with the count of each cell in the rows that it takes.
    pub(super) fn count(
        self,
        cells: &Cells<'_>,
        image: &RawMat,
        mask: Option<Rows<'_, u8>>,
        rows: &Turns,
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
            Self::ByShift(shift) => count_shifted(cells.simd, shift, Rows::of(image), rows),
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

/// The count of each cell in the rows that it takes, and then that of the pixels that have none.
fn count_cells<const N: usize>(
    cells: &Cells<'_>,
    mask: Option<Rows<'_, u8>>,
    rows: &Turns,
) -> Vec<u32> {
    let mut copies = vec![[0_u32; N]; cells.count + 1];
    for y in rows.each() {
        cells.feed_row(y, &mut Counter { copies: &mut copies, mask: mask.map(|mask| mask.row(y)) });
    }
    copies.iter().map(|copies| copies.iter().sum()).collect()
}

/// The count of each key, which is less than `KEYS`, in `N` copies.
struct KeyCounts<const N: usize, const KEYS: usize>(Box<[[u32; KEYS]; N]>);

impl<const N: usize, const KEYS: usize> KeyCounts<N, KEYS> {
    fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    #[inline(always)]
    fn add<T: Pod>(&mut self, values: &[T], key: impl Fn(T) -> usize) {
        let (copies, (groups, rest)) = (&mut *self.0, values.as_chunks::<16>());
        for group in groups {
            (0..16).for_each(|index| copies[index % N][key(group[index])] += 1);
        }
        rest.iter().for_each(|&value| copies[0][key(value)] += 1);
    }

    fn totals(&self) -> Vec<u32> {
        (0..KEYS).map(|key| self.0.iter().map(|copy| copy[key]).sum()).collect()
    }
}

/// How many values have each key.
fn count_keys<T: Pod, const N: usize, const KEYS: usize>(
    image: Rows<'_, T>,
    rows: &Turns,
    key: impl Fn(T) -> usize,
) -> Vec<u32> {
    let mut counts = KeyCounts::<N, KEYS>::new();
    for y in rows.each() {
        counts.add(image.row(y), &key);
    }
    counts.totals()
}

/// The count of each of the first 256 cells.
fn count_shifted(simd: Level, shift: Shift, image: Rows<'_, u16>, rows: &Turns) -> Vec<u32> {
    let (mut counts, mut keys, mut beyond) =
        (KeyCounts::<8, { 256 + SKEW }>::new(), [0; Shift::RUN], 0);
    for y in rows.each() {
        for run in image.row(y).chunks(keys.len()) {
            beyond += u32::from(shift.narrow(simd, run, &mut keys));
            counts.add(&keys[..run.len()], usize::from);
        }
    }
    let mut totals = counts.totals();
    totals[255] -= beyond;
    totals
}

fn sort_into_cells(by_value: &[u32], table: &[u32], cells: usize) -> Vec<u32> {
    let mut counts = vec![0; cells + 1];
    for (&total, &cell) in by_value.iter().zip(table).filter(|(total, _)| **total > 0) {
        counts[cells.min(cell as usize)] += total;
    }
    counts
}
