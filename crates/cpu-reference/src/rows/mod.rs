//! A matrix as rows of values that split into bands, so that no operation deals with pitches,
//! views or threads. The gaps between rows may be another thread's, so no slice ever spans one.
#![allow(unsafe_code, reason = "this is the CPU's driver: it turns raw memory into slices")]

mod bands;
mod grid;

use std::marker::PhantomData;
use std::ops::Range;
use std::slice;

use bytemuck::Pod;
use gpumat_core::{Dyn, HostView, HostViewMut, Layout, RawMat};

pub(crate) use self::bands::bands_of_each;
use self::grid::Grid;
use crate::cache::{AHEAD, CACHE_LINE, prefetch};
use crate::simd::runs;

/// The rows of a matrix that can be read. `T` is its depth, its whole pixel, or `u8` for its bytes.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a, T>(Grid, PhantomData<&'a [T]>);

/// The rows of a matrix that can be written.
pub(crate) struct RowsMut<'a, T>(Grid, PhantomData<&'a mut [T]>);

// SAFETY: it stands for shared slices of plain data.
unsafe impl<T: Sync> Send for Rows<'_, T> {}
// SAFETY: it stands for exclusive slices of plain data.
unsafe impl<T: Send> Send for RowsMut<'_, T> {}

/// How many rows of these equally high matrices can be taken as one, by an operation that works pixel
/// by pixel. It spares small images most of what it costs to start and end a row.
pub(crate) fn rows_to_join<'a>(mats: impl IntoIterator<Item = &'a RawMat>) -> usize {
    const LONG_ROW_BYTES: usize = 8 << 10;
    let most = |layout: &Layout| match layout.pitch() == layout.row_bytes() && !layout.is_empty() {
        true => {
            (LONG_ROW_BYTES / layout.pitch()).max(1).ilog2().min(layout.height().trailing_zeros())
        }
        false => 0,
    };
    1 << mats.into_iter().map(|mat| most(mat.layout())).min().unwrap_or(0)
}

impl<'a, T: Pod> Rows<'a, T> {
    pub(crate) fn of(mat: &'a RawMat) -> Self {
        Self(Grid::of::<T>(mat), PhantomData)
    }

    pub(crate) fn of_host(view: HostView<'a, Dyn>) -> Self {
        Self(Grid::new::<T>(view.bytes().as_ptr().cast_mut(), view.layout()), PhantomData)
    }

    /// See [`rows_to_join`].
    pub(crate) fn joined(self, rows: usize) -> Self {
        Self(self.0.joined(rows), PhantomData)
    }

    pub(crate) fn band(self, rows: Range<usize>) -> Self {
        Self(self.0.band(rows), PhantomData)
    }

    /// Starts to fetch its first bytes, which nothing lies [`AHEAD`] of. They are much of a small image.
    pub(crate) fn primed(self) -> Self {
        let bytes = (self.0.pitch * self.0.height).min(AHEAD as usize);
        if bytes > 0 {
            let first = bytemuck::cast_slice(self.row(0));
            (0..bytes as isize).step_by(CACHE_LINE as usize).for_each(|line| prefetch(first, line));
        }
        self
    }

    /// Equal rows of `width` pixels that make up `values`.
    pub(crate) fn packed(values: &'a [T], width: usize, height: usize) -> Self {
        let (start, row_bytes) =
            (values.as_ptr().cast_mut().cast(), values.len() / height * size_of::<T>());
        Self(Grid { start, pitch: row_bytes, row_bytes, width, height }, PhantomData)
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

    /// See [`rows_to_join`].
    pub(crate) fn joined(self, rows: usize) -> Self {
        Self(self.0.joined(rows), PhantomData)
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

    pub(crate) fn into_rows(self) -> impl Iterator<Item = &'a mut [T]> {
        let rows = (0..self.height()).map(move |y| self.0.row(y));
        // SAFETY: as in `row`, and each row is taken once.
        rows.map(|(start, length)| unsafe { slice::from_raw_parts_mut(start, length) })
    }

    /// Copies the row above row `y` into it.
    pub(crate) fn repeat_row(&mut self, y: usize) {
        const LINE: usize = CACHE_LINE as usize;
        const PAGE: usize = 4096;
        // The system's copy is several times slower to a place just past its source within a page.
        let is_just_past = self.0.pitch > PAGE && (1..LINE).contains(&(self.0.pitch % PAGE));
        let above: &[u8] = bytemuck::cast_slice(Rows::<T>(self.0, PhantomData).row(y - 1));
        let row: &mut [u8] = bytemuck::cast_slice_mut(self.row(y));
        if !is_just_past || row.len() < LINE {
            return row.copy_from_slice(above);
        }
        for start in runs(0..row.len(), LINE) {
            row[start..][..LINE].copy_from_slice(&above[start..][..LINE]);
        }
    }
}
