//! The rows of a strip of columns that one row's windows reach, as planes of 16 bits with margins.

use std::ops::Range;

use bytemuck::cast_slice;
use fearless_simd::Level;
use gpumat_core::stereo::INVALID_DISPARITY as INVALID;
use gpumat_core::{Depth, RawMat};

use crate::cache::prefetch_all;
use crate::rows::Rows;
use crate::simd::MAX_LANES;
use crate::stereo::guide::split_colors;

/// The columns of a strip. The rows of a small window then stay in the first cache.
pub const STRIP: usize = 512;
/// The map's, and the guide's red, green and blue.
const PLANES: usize = 4;

pub struct Window<'a> {
    simd: Level,
    map: Rows<'a, u8>,
    guide: Rows<'a, u8>,
    is_bytes: bool,
    channels: usize,
    radius: usize,
    /// A ring of lines. Outside the image the values are invalid, and the colours anything.
    planes: Vec<i16>,
    plane_length: usize,
    /// Where each line of the window starts, from the top.
    starts: Vec<usize>,
    left: usize,
    /// The row of the top line. Like those below, it counts from a radius above the image.
    top: usize,
    /// The first rows whose values, and whose colours, are not loaded.
    next: [usize; 2],
}

impl<'a> Window<'a> {
    pub fn new(simd: Level, map: &'a RawMat, guide: &'a RawMat, radius: usize) -> Self {
        let plane_length = STRIP.min(map.width()) + 2 * radius + MAX_LANES;
        let starts: Vec<_> = (0..=2 * radius).map(|line| line * PLANES * plane_length).collect();
        Self {
            simd,
            map: Rows::of(map),
            guide: Rows::of(guide),
            is_bytes: map.depth() == Depth::U8,
            channels: guide.channels(),
            radius,
            planes: vec![0; starts.len() * PLANES * plane_length],
            plane_length,
            starts,
            left: 0,
            top: 0,
            next: [0; 2],
        }
    }

    pub fn start_strip(&mut self, left: usize) {
        (self.left, self.next) = (left, [0; 2]);
    }

    /// Centres it on the first row of a strip, or on the row below the last.
    pub fn move_to(&mut self, y: usize) {
        self.starts.rotate_left(1);
        self.top = y;
        let (columns, at) = self.columns();
        for (line, row) in self.missing_lines(0) {
            let values = &mut self.planes[self.starts[line]..][..self.plane_length];
            values.fill(INVALID);
            let (Some(y), values) = (row, &mut values[at..][..columns.len()]) else { continue };
            if self.is_bytes {
                let bytes = part(self.map, y, &columns, 1);
                values.iter_mut().zip(bytes).for_each(|(value, &byte)| *value = byte.into());
            } else {
                values.copy_from_slice(cast_slice(part(self.map, y, &columns, 2)));
            }
        }
    }

    /// Rows with no jump never need them.
    #[inline(always)]
    pub fn load_colors(&mut self) {
        if self.next[1] < self.next[0] {
            self.load_missing_colors();
        }
    }

    fn load_missing_colors(&mut self) {
        let ((columns, at), length) = (self.columns(), self.plane_length);
        for (line, row) in self.missing_lines(1) {
            let Some(y) = row else { continue };
            let pixels = part(self.guide, y, &columns, self.channels);
            let (red, rest) = self.planes[self.starts[line] + length + at..].split_at_mut(length);
            let (green, blue) = rest.split_at_mut(length);
            // For a grey guide, the other two planes stay 0.
            split_colors(self.simd, pixels, self.channels, [red, green, blue]);
        }
    }

    /// The columns of the image that are in reach, and the place of the first.
    fn columns(&self) -> (Range<usize>, usize) {
        let first = self.left.saturating_sub(self.radius);
        (first..self.map.width().min(self.left + STRIP + self.radius), self.place_of(first))
    }

    /// The lines that lack their values or their colours, each with its row if the image has that.
    fn missing_lines(
        &mut self,
        kind: usize,
    ) -> impl Iterator<Item = (usize, Option<usize>)> + use<> {
        let (top, radius, height) = (self.top, self.radius, self.map.height());
        let first = std::mem::replace(&mut self.next[kind], top + self.starts.len()).max(top);
        let inside = move |row: usize| row.checked_sub(radius).filter(|&y| y < height);
        (first..self.next[kind]).map(move |row| (row - top, inside(row)))
    }

    #[inline(always)]
    pub fn is_bytes(&self) -> bool {
        self.is_bytes
    }

    /// Where a column lies in a plane.
    #[inline(always)]
    pub fn place_of(&self, x: usize) -> usize {
        x + self.radius - self.left
    }

    #[inline(always)]
    pub fn values(&self, line: usize) -> &[i16] {
        &self.planes[self.starts[line]..]
    }

    #[inline(always)]
    pub fn colors(&self, line: usize) -> [&[i16]; 3] {
        let (planes, length) = (self.values(line), self.plane_length);
        [&planes[length..], &planes[2 * length..], &planes[3 * length..]]
    }
}

/// Some columns of a row. Starts to fetch those two rows further down.
fn part<'a>(rows: Rows<'a, u8>, y: usize, columns: &Range<usize>, bytes: usize) -> &'a [u8] {
    let part = &rows.row(y)[columns.start * bytes..columns.end * bytes];
    prefetch_all(part, 2 * rows.pitch());
    part
}
