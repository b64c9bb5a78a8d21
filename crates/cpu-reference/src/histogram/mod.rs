mod cells;

use std::ops::Range;

use bytemuck::Pod;
use cells::{Cells, Sink};
use gpumat_core::histogram::{HistogramAxis, HistogramOps};
use gpumat_core::{Depth, RawMat, Result};

use crate::device::CpuStream;
use crate::rows::{Rows, RowsMut};
use crate::threads::{share_out, threads_for};

/// The work of counting a pixel.
const PIXEL_WORK: usize = 6;
/// Larger histograms have fewer copies, so as to stay in the cache.
const MAX_COPIED_CELLS: usize = 4096;
/// Keeps the copies of a counter from being a multiple of 4 KiB apart, where stores hold up loads.
const SKEW: usize = 16;

impl HistogramOps for CpuStream {
    fn histogram(
        &self,
        axes: &[HistogramAxis<'_>],
        mask: Option<&RawMat>,
        dst: &mut RawMat,
    ) -> Result<()> {
        let (cells, image, mask) = (Cells::new(self, axes), axes[0].image, mask.map(Rows::of));
        let size = image.size();
        // Counting the values themselves pays where each occurs several times.
        let by_value = cells.of_values().filter(|it| mask.is_none() && size.area() >= 8 * it.len());
        let count_band = |rows| match by_value {
            Some(table) if image.depth() == Depth::U8 => {
                count_values::<u8, 8, { 256 + SKEW }>(Rows::of(image), rows, table, cells.count)
            }
            Some(table) => {
                count_values::<u16, 2, { 65_536 + SKEW }>(Rows::of(image), rows, table, cells.count)
            }
            // Neighbours tend to share a bin. Counting them in separate copies spares each the wait for the last.
            None if 8 * cells.count <= MAX_COPIED_CELLS => count::<8>(&cells, mask, rows),
            None if cells.count <= MAX_COPIED_CELLS => count::<4>(&cells, mask, rows),
            None => count::<1>(&cells, mask, rows),
        };
        let counters = cells.count + by_value.map_or(0, <[u32]>::len);
        let bands = threads_for(&[size.area(), axes.len(), PIXEL_WORK]);
        let bands = bands.min(size.area() / (4 * counters)).max(1);
        let mut parts = vec![Vec::new(); bands];
        share_out(&mut parts, bands, &|band, part| {
            *part = count_band(band * size.height / bands..(band + 1) * size.height / bands);
        });
        RowsMut::<u32>::of(dst).par_rows(bands, |y, row| {
            row.fill(0);
            for part in &parts {
                let counts = &part[y * row.len()..];
                row.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
            }
        });
        Ok(())
    }

    fn back_project(
        &self,
        axes: &[HistogramAxis<'_>],
        histogram: &RawMat,
        scale: f32,
        dst: &mut RawMat,
    ) -> Result<()> {
        let (cells, entries) = (Cells::new(self, axes), Rows::<i32>::of(histogram));
        let is_float = histogram.depth() == Depth::F32;
        let level = |&entry: &i32| {
            let entry = if is_float { f32::from_bits(entry as u32) } else { entry as f32 };
            (entry * scale).round_ties_even() as u8
        };
        let entries = (0..entries.height()).flat_map(|y| entries.row(y));
        let levels: Vec<_> = entries.map(level).chain([0]).collect();
        if let Some(table) = cells.of_values().and_then(|it| <&[u32; 256]>::try_from(it).ok()) {
            let image = Rows::<u8>::of(axes[0].image);
            let levels = table.map(|cell| levels[cells.count.min(cell as usize)]);
            RowsMut::<u8>::of(dst).par_rows(1, |y, row| {
                let pixels = row.iter_mut().zip(image.row(y));
                pixels.for_each(|(level, &value)| *level = levels[usize::from(value)]);
            });
            return Ok(());
        }
        RowsMut::<u8>::of(dst).par_bands(4, |top, mut band| {
            for y in 0..band.height() {
                cells.feed_row(top + y, &mut Projector { levels: &levels, row: band.row(y) });
            }
        });
        Ok(())
    }
}

/// The last level is that of the pixels with no bin.
struct Projector<'a> {
    levels: &'a [u8],
    row: &'a mut [u8],
}

impl Sink for Projector<'_> {
    #[inline(never)]
    fn take(&mut self, x: usize, cells: impl Iterator<Item = u32>) {
        let (levels, last) =
            (self.levels, self.levels.len().checked_sub(1).expect("it has the last"));
        for (level, cell) in self.row[x..].iter_mut().zip(cells) {
            *level = levels[last.min(cell as usize)];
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
fn count<const N: usize>(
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

/// Counts the values themselves in `N` copies, and sorts them into cells afterwards.
fn count_values<T: Pod + Into<usize>, const N: usize, const LENGTH: usize>(
    image: Rows<'_, T>,
    rows: Range<usize>,
    cells: &[u32],
    count: usize,
) -> Vec<u32> {
    let mut copies = bytemuck::zeroed_box::<[[u32; LENGTH]; N]>();
    for y in rows {
        let (groups, rest) = image.row(y).as_chunks::<8>();
        for group in groups {
            (0..8).for_each(|index| copies[index % N][group[index].into()] += 1);
        }
        rest.iter().for_each(|&value| copies[0][value.into()] += 1);
    }
    let mut counts = vec![0; count + 1];
    for (value, &cell) in cells.iter().enumerate() {
        let total: u32 = copies.iter().map(|copy| copy[value]).sum();
        if total > 0 {
            counts[count.min(cell as usize)] += total;
        }
    }
    counts
}
