mod cells;
mod count;
mod shift;

use cells::{Cells, Sink};
use count::Method;
use gpumat_core::histogram::{HistogramAxis, HistogramOps};
use gpumat_core::{Depth, RawMat, Result};

use crate::device::CpuStream;
use crate::rows::{Rows, RowsMut};
use crate::threads::{share_out, threads_for, turns_of_rows};

/// The work of counting a value of each axis.
const VALUE_WORK: usize = 12;

impl HistogramOps for CpuStream {
    fn histogram(
        &self,
        axes: &[HistogramAxis<'_>],
        mask: Option<&RawMat>,
        dst: &mut RawMat,
    ) -> Result<()> {
        let (cells, image, mask) = (Cells::new(self, axes), axes[0].image, mask.map(Rows::of));
        let size = image.size();
        let method = Method::choose(&cells, &axes[0], mask.is_some());
        let row_work = size.width * axes.len() * VALUE_WORK;
        let threads = threads_for(&[size.height, row_work]);
        let threads = threads.min(size.area() / (4 * method.counters(&cells))).max(1);
        let turns = turns_of_rows(size.height, row_work, threads);
        let mut parts = vec![None; threads];
        share_out(&mut parts, threads, &|_, part| {
            *part = turns.has_more().then(|| method.count(&cells, image, mask, &turns));
        });
        RowsMut::<u32>::of(dst).par_rows(threads, |y, row| {
            row.fill(0);
            for part in parts.iter().flatten() {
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
            // Unlike a cast, this makes vector code. Adding 2²³ rounds, and leaves the low bits.
            let level = if entry * scale > 0.0 { entry * scale } else { 0.0 };
            (level.min(255.0) + (1 << 23) as f32).to_bits() as u8
        };
        let mut levels = Vec::with_capacity(cells.count + 1);
        (0..entries.height()).for_each(|y| levels.extend(entries.row(y).iter().map(level)));
        levels.push(0);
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
