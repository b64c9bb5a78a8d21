//! Splitting an output into disjoint parts, and working on them in parallel.

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;
use gpumat_core::Rect;

use super::{Grid, RowsMut};
use crate::streamer::Streamer;
use crate::threads::{Grain, share_rows};

/// An output of this size, with its input, does not stay even in the cache that the cores share.
const MIN_STREAMED_BYTES: usize = if cfg!(test) { 1 << 10 } else { 16 << 20 };
const MIN_STREAMED_ROW_BYTES: usize = 512;

/// Bands of the same rows of several matrices, each with the number of its first row.
pub(crate) fn bands_of_each<'a>(
    planes: impl IntoIterator<Item = RowsMut<'a, u8>>,
    rows_per_band: usize,
) -> Vec<(usize, Vec<RowsMut<'a, u8>>)> {
    let mut bands = Vec::new();
    for plane in planes {
        for (index, (top, band)) in plane.bands(rows_per_band).into_iter().enumerate() {
            if index == bands.len() {
                bands.push((top, Vec::new()));
            }
            bands[index].1.push(band);
        }
    }
    bands
}

impl Grid {
    /// Runs `work` on disjoint bands that cover it, each with the number of its first row.
    fn share(&self, grain: Grain, cost: usize, work: &(dyn Fn(usize, Self) + Sync)) {
        if self.row_bytes > 0 {
            let row_work = self.row_bytes.saturating_mul(cost);
            share_rows(self.height, grain, row_work, &|rows| work(rows.start, self.band(rows)));
        }
    }
}

impl<T: Pod + Send> RowsMut<'_, T> {
    /// Splits it into disjoint bands, each with the number of its first row.
    pub(crate) fn bands(self, rows_per_band: usize) -> Vec<(usize, Self)> {
        let Self(grid @ Grid { height, .. }, _) = self;
        let band = |y| (y, Self(grid.band(y..height.min(y + rows_per_band)), PhantomData));
        (0..height).step_by(rows_per_band).map(band).collect()
    }

    /// A part of it.
    pub(crate) fn crop(self, Rect { x, y, width, height }: Rect) -> Self {
        Self(self.0.band(y..y + height).strip(x..x + width), PhantomData)
    }

    /// Splits it into disjoint strips of columns, each with the number of its first.
    pub(crate) fn strips(self, columns_per_strip: usize) -> Vec<(usize, Self)> {
        let Self(grid @ Grid { width, .. }, _) = self;
        let strip = |x| (x, Self(grid.strip(x..width.min(x + columns_per_strip)), PhantomData));
        (0..width).step_by(columns_per_strip).map(strip).collect()
    }

    /// Runs `work` on bands that cover it, on several threads where there is enough to do. `cost`
    /// is about how many times slower than a copy the work is.
    pub(crate) fn par_bands(self, cost: usize, work: impl Fn(usize, Self) + Sync) {
        self.par_bands_of(Grain::Required(1), cost, work);
    }

    /// [`Self::par_bands`] with bands that start at multiples of `grain`.
    pub(crate) fn par_bands_of(self, grain: Grain, cost: usize, work: impl Fn(usize, Self) + Sync) {
        self.0.share(grain, cost, &|first, band| work(first, Self(band, PhantomData)));
    }

    /// [`Self::par_bands_of`] with strips of columns.
    pub(crate) fn par_strips_of(
        self,
        grain: Grain,
        cost: usize,
        work: &(dyn Fn(usize, Self) + Sync),
    ) {
        let Self(grid @ Grid { width, height, .. }, _) = self;
        let column_work = (grid.pixel_bytes() * height).saturating_mul(cost);
        share_rows(width, grain, column_work, &|columns| {
            work(columns.start, Self(grid.strip(columns), PhantomData));
        });
    }

    /// Runs `work` on each row and its number. `cost` is as for [`Self::par_bands`].
    pub(crate) fn par_rows(self, cost: usize, work: impl Fn(usize, &mut [T]) + Sync) {
        self.par_bands(cost, |first, mut band| {
            (0..band.height()).for_each(|y| work(first + y, band.row(y)));
        });
    }
}

type RunWork<'a> = dyn Fn(usize, Range<usize>, &mut [u8]) + Sync + 'a;

impl RowsMut<'_, u8> {
    /// Runs `work(y, pixels, bytes)` on runs of pixels that cover it, and that it only writes. An output
    /// that would not stay in the caches anyway goes past them. `cost` is as for [`Self::par_bands`].
    pub(crate) fn par_runs(self, cost: usize, work: &RunWork<'_>) {
        let (width, pixel_bytes) = (self.width(), self.0.pixel_bytes());
        let run = Streamer::PIECE_BYTES / pixel_bytes.max(1) / 64 * 64;
        let is_large = self.0.row_bytes * self.height() >= MIN_STREAMED_BYTES
            && self.0.row_bytes >= MIN_STREAMED_ROW_BYTES;
        if !(cfg!(target_arch = "x86_64") && run > 0 && is_large) {
            self.as_rows().primed();
            return self.par_rows(cost, |y, row| work(y, 0..width, row));
        }
        self.par_bands(cost, |first, band| {
            let mut streamer = Streamer::new();
            for (y, row) in (first..).zip(band.into_rows()) {
                let mut x = 0;
                streamer.write(row, run * pixel_bytes, |bytes| {
                    work(y, x..width.min(x + run), bytes);
                    x += run;
                });
            }
        });
    }
}
