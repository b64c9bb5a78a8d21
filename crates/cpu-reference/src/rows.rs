//! A matrix as rows of values that split into bands, so that no operation deals with pitches,
//! views or threads. The gaps between rows may be another thread's, so no slice ever spans one.
#![allow(unsafe_code, reason = "this is the CPU's driver: it turns raw memory into slices")]

use std::marker::PhantomData;
use std::ops::Range;
use std::slice;

use bytemuck::Pod;
use gpumat_core::{Dyn, HostView, HostViewMut, Layout, RawMat, Rect};

use crate::cache::Streamer;
use crate::memory::CpuBuffer;
use crate::threads::share_rows;

/// An output of this size does not stay in the caches of the core that writes it.
const MIN_STREAMED_BYTES: usize = 4 << 20;

#[derive(Clone, Copy)]
struct Grid {
    start: *mut u8,
    pitch: usize,
    row_bytes: usize,
    width: usize,
    height: usize,
}

impl Grid {
    fn new<T>(start: *mut u8, layout: &Layout) -> Self {
        let (pitch, row_bytes) = (layout.pitch(), layout.span_bytes().min(layout.row_bytes()));
        let aligned = (start.addr() | pitch).is_multiple_of(align_of::<T>());
        assert!(row_bytes.is_multiple_of(size_of::<T>()) && (aligned || layout.is_empty()));
        Self { start, pitch, row_bytes, width: layout.width(), height: layout.height() }
    }

    fn of<T>(mat: &RawMat) -> Self {
        Self::new::<T>(mat.buffer::<CpuBuffer>().start().wrapping_add(mat.offset()), mat.layout())
    }

    fn band(self, rows: Range<usize>) -> Self {
        assert!(rows.end <= self.height);
        Self { start: self.start.wrapping_add(rows.start * self.pitch), height: rows.len(), ..self }
    }

    fn strip<T>(self, columns: Range<usize>) -> Self {
        assert!(self.row_bytes == self.width * size_of::<T>() && columns.end <= self.width);
        let (start, width) =
            (self.start.wrapping_add(columns.start * size_of::<T>()), columns.len());
        Self { start, width, row_bytes: width * size_of::<T>(), ..self }
    }

    /// Runs `work` on disjoint bands that cover it, each with the number of its first row.
    fn share(&self, grain: usize, cost: usize, work: &(dyn Fn(usize, Self) + Sync)) {
        if self.row_bytes > 0 {
            let row_work = self.row_bytes.saturating_mul(cost);
            share_rows(self.height, grain, row_work, &|rows| work(rows.start, self.band(rows)));
        }
    }

    #[inline(always)]
    fn row<T>(&self, y: usize) -> (*mut T, usize) {
        assert!(y < self.height);
        if self.row_bytes == 0 {
            return (std::ptr::dangling_mut(), 0);
        }
        (self.start.wrapping_add(y * self.pitch).cast(), self.row_bytes / size_of::<T>())
    }

    #[inline(always)]
    fn rows<T, const N: usize>(&self, y: usize) -> impl Iterator<Item = (*mut T, usize)> {
        assert!(self.row_bytes > 0 && N <= self.height.saturating_sub(y));
        let ((start, length), pitch) = (self.row::<T>(y), self.pitch);
        (0..N).map(move |i| (start.wrapping_byte_add(i * pitch), length))
    }
}

/// The rows of a matrix that can be read. `T` is its depth, its whole pixel, or `u8` for its bytes.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a, T>(Grid, PhantomData<&'a [T]>);

/// The rows of a matrix that can be written.
pub(crate) struct RowsMut<'a, T>(Grid, PhantomData<&'a mut [T]>);

// SAFETY: it is only an address and a shape.
unsafe impl Sync for Grid {}
// SAFETY: it stands for shared slices of plain data.
unsafe impl<T: Sync> Send for Rows<'_, T> {}
// SAFETY: it stands for exclusive slices of plain data.
unsafe impl<T: Send> Send for RowsMut<'_, T> {}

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

impl<'a, T: Pod> Rows<'a, T> {
    pub(crate) fn of(mat: &'a RawMat) -> Self {
        Self(Grid::of::<T>(mat), PhantomData)
    }

    pub(crate) fn of_host(view: HostView<'a, Dyn>) -> Self {
        Self(Grid::new::<T>(view.bytes().as_ptr().cast_mut(), view.layout()), PhantomData)
    }

    /// In pixels.
    pub(crate) fn width(&self) -> usize {
        self.0.width
    }

    pub(crate) fn height(&self) -> usize {
        self.0.height
    }

    /// In bytes.
    pub(crate) fn pitch(&self) -> isize {
        self.0.pitch as isize
    }

    /// The first byte, for gathers. Only the rows' own bytes may be read.
    pub(crate) fn start(&self) -> *const u8 {
        self.0.start
    }

    #[inline(always)]
    pub(crate) fn row(&self, y: usize) -> &'a [T] {
        let (start, length) = self.0.row(y);
        // SAFETY: the row is aligned, initialised and inside a matrix that is borrowed for 'a.
        unsafe { slice::from_raw_parts(start, length) }
    }

    /// `N` rows from `y` on, for one check.
    #[inline(always)]
    pub(crate) fn rows<const N: usize>(&self, y: usize) -> impl Iterator<Item = &'a [T]> {
        // SAFETY: as in `row`.
        self.0
            .rows::<T, N>(y)
            .map(|(start, length)| unsafe { slice::from_raw_parts(start, length) })
    }
}

impl<'a, T: Pod + Send> RowsMut<'a, T> {
    pub(crate) fn of(mat: &'a mut RawMat) -> Self {
        Self(Grid::of::<T>(mat), PhantomData)
    }

    pub(crate) fn of_host(view: HostViewMut<'a, Dyn>) -> Self {
        let layout = *view.layout();
        Self(Grid::new::<T>(view.into_bytes().as_mut_ptr(), &layout), PhantomData)
    }

    /// In pixels.
    pub(crate) fn width(&self) -> usize {
        self.0.width
    }

    pub(crate) fn height(&self) -> usize {
        self.0.height
    }

    pub(crate) fn as_rows(&self) -> Rows<'_, T> {
        Rows(self.0, PhantomData)
    }

    #[inline(always)]
    pub(crate) fn row(&mut self, y: usize) -> &mut [T] {
        let (start, length) = self.0.row(y);
        // SAFETY: the row is aligned, initialised and inside a matrix that is exclusively borrowed.
        unsafe { slice::from_raw_parts_mut(start, length) }
    }

    /// `N` rows from `y` on, for one check.
    #[inline(always)]
    pub(crate) fn rows<const N: usize>(&mut self, y: usize) -> impl Iterator<Item = &mut [T]> {
        // SAFETY: as in `row`, and rows do not overlap.
        self.0
            .rows::<T, N>(y)
            .map(|(start, length)| unsafe { slice::from_raw_parts_mut(start, length) })
    }

    /// Copies the row above row `y` into it.
    pub(crate) fn repeat_row(&mut self, y: usize) {
        let above = Rows::<T>(self.0, PhantomData).row(y - 1);
        self.row(y).copy_from_slice(above);
    }

    /// Splits it into disjoint bands, each with the number of its first row.
    pub(crate) fn bands(self, rows_per_band: usize) -> Vec<(usize, Self)> {
        let Self(grid @ Grid { height, .. }, _) = self;
        let band = |y| (y, Self(grid.band(y..height.min(y + rows_per_band)), PhantomData));
        (0..height).step_by(rows_per_band).map(band).collect()
    }

    /// A part of it. `T` is its pixel.
    pub(crate) fn crop(self, Rect { x, y, width, height }: Rect) -> Self {
        Self(self.0.band(y..y + height).strip::<T>(x..x + width), PhantomData)
    }

    /// Splits it into disjoint strips of columns, each with the number of its first. `T` is its pixel.
    pub(crate) fn strips(self, columns_per_strip: usize) -> Vec<(usize, Self)> {
        let Self(grid @ Grid { width, .. }, _) = self;
        let strip =
            |x| (x, Self(grid.strip::<T>(x..width.min(x + columns_per_strip)), PhantomData));
        (0..width).step_by(columns_per_strip).map(strip).collect()
    }

    /// Runs `work` on bands that cover it, on several threads where there is enough to do. `cost`
    /// is about how many times slower than a copy the work is.
    pub(crate) fn par_bands(self, cost: usize, work: impl Fn(usize, Self) + Sync) {
        self.par_bands_of(1, cost, work);
    }

    /// [`Self::par_bands`] with bands that start at multiples of `grain` rows.
    pub(crate) fn par_bands_of(self, grain: usize, cost: usize, work: impl Fn(usize, Self) + Sync) {
        self.0.share(grain, cost, &|first, band| work(first, Self(band, PhantomData)));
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
        let (width, pixel_bytes) = (self.width(), self.0.row_bytes / self.width().max(1));
        let run = Streamer::PIECE_BYTES / pixel_bytes.max(1) / 64 * 64;
        let streams = run > 0 && self.0.row_bytes * self.height() >= MIN_STREAMED_BYTES;
        self.par_bands(cost, |first, mut band| {
            if !streams {
                return (0..band.height()).for_each(|y| work(first + y, 0..width, band.row(y)));
            }
            let mut streamer = Streamer::new();
            for y in 0..band.height() {
                let (start, length) = band.0.row(y);
                // SAFETY: as in `row`, and each row is taken once.
                let row = unsafe { slice::from_raw_parts_mut(start, length) };
                for (x, bytes) in (0..).step_by(run).zip(row.chunks_mut(run * pixel_bytes)) {
                    streamer.write(bytes, |piece| work(first + y, x..width.min(x + run), piece));
                }
            }
        });
    }
}
