//! Where the rows of a matrix lie.

use std::ops::Range;

use gpumat_core::{Layout, RawMat};

use crate::memory::CpuBuffer;

#[derive(Clone, Copy)]
pub struct Grid {
    pub start: *mut u8,
    pub pitch: usize,
    pub row_bytes: usize,
    pub width: usize,
    pub height: usize,
}

// SAFETY: it is only an address and a shape.
unsafe impl Sync for Grid {}

impl Grid {
    pub fn new<T>(start: *mut u8, layout: &Layout) -> Self {
        let (pitch, row_bytes) = (layout.pitch(), layout.span_bytes().min(layout.row_bytes()));
        let aligned = (start.addr() | pitch).is_multiple_of(align_of::<T>());
        assert!(row_bytes.is_multiple_of(size_of::<T>()) && (aligned || layout.is_empty()));
        Self { start, pitch, row_bytes, width: layout.width(), height: layout.height() }
    }

    pub fn of<T>(mat: &RawMat) -> Self {
        Self::new::<T>(mat.buffer::<CpuBuffer>().start().wrapping_add(mat.offset()), mat.layout())
    }

    pub fn band(self, rows: Range<usize>) -> Self {
        assert!(rows.end <= self.height);
        Self { start: self.start.wrapping_add(rows.start * self.pitch), height: rows.len(), ..self }
    }

    pub fn joined(self, rows: usize) -> Self {
        assert!(rows == 1 || self.pitch == self.row_bytes && self.height.is_multiple_of(rows));
        let Self { start, pitch, row_bytes, width, height } = self;
        Self {
            start,
            pitch: pitch * rows,
            row_bytes: row_bytes * rows,
            width: width * rows,
            height: height / rows,
        }
    }

    pub fn pixel_bytes(&self) -> usize {
        self.row_bytes / self.width.max(1)
    }

    pub fn strip(self, columns: Range<usize>) -> Self {
        assert!(columns.end <= self.width);
        let (bytes, width) = (self.pixel_bytes(), columns.len());
        let start = self.start.wrapping_add(columns.start * bytes);
        Self { start, width, row_bytes: width * bytes, ..self }
    }

    #[inline(always)]
    pub fn row<T>(&self, y: usize) -> (*mut T, usize) {
        assert!(y < self.height);
        if self.row_bytes == 0 {
            return (std::ptr::dangling_mut(), 0);
        }
        (self.start.wrapping_add(y * self.pitch).cast(), self.row_bytes / size_of::<T>())
    }

    #[inline(always)]
    pub fn rows<T, const N: usize>(&self, y: usize) -> impl Iterator<Item = (*mut T, usize)> {
        assert!(self.row_bytes > 0 && N <= self.height.saturating_sub(y));
        let ((start, length), pitch) = (self.row::<T>(y), self.pitch);
        (0..N).map(move |i| (start.wrapping_byte_add(i * pitch), length))
    }
}
