//! A matrix as lines of complex points, along either axis.

use std::ops::Range;

use gpumat_core::{Error, PixelType, Result, Size};

use super::surface::{Scratch, Surface};
use crate::launch::Binding;
use crate::pool::GpuBuffer;
use crate::stream::GpuStream;

pub(super) const POINT_BYTES: usize = 8;

/// A source reads as 0 past its points and lines, and a target drops the points past its own.
#[derive(Clone, Copy)]
pub(super) struct Lines<'a> {
    pub(super) binding: Binding<'a>,
    pub(super) points: usize,
    pub(super) count: usize,
    /// In points: from one point to the next, and from one line to the next.
    pub(super) strides: [usize; 2],
}

impl<'a> Lines<'a> {
    /// Whether a surface's rows are whole, aligned points.
    fn can_view(surface: Surface<'_>) -> bool {
        let row_bytes = surface.size.width * surface.pixel_type.bytes();
        (surface.binding.offset | surface.binding.pitch | row_bytes).is_multiple_of(POINT_BYTES)
    }

    /// The size of scratch that holds a surface as whole points.
    fn whole_size(surface: Surface<'_>) -> Size {
        let Size { width, height } = surface.size;
        Size::new(width.next_multiple_of(POINT_BYTES / surface.pixel_type.bytes()), height)
    }

    /// Runs `read` on the rows of any surface.
    pub(super) fn read(
        stream: &GpuStream,
        src: Surface<'_>,
        read: impl FnOnce(Lines<'_>) -> Result<()>,
    ) -> Result<()> {
        if Self::can_view(src) {
            return read(Lines::rows(src));
        }
        let scratch = Scratch::new(stream, Self::whole_size(src), src.pixel_type)?;
        src.copy_to(stream, scratch.surface())?;
        read(Lines::rows(scratch.surface()))
    }

    /// Runs `write` on the rows of any surface.
    pub(super) fn write(
        stream: &GpuStream,
        dst: Surface<'_>,
        write: impl FnOnce(Lines<'_>) -> Result<()>,
    ) -> Result<()> {
        let write = |dst: Surface<'_>| write(Lines::rows(dst));
        dst.write_through(stream, Self::can_view(dst), Self::whole_size(dst), write)
    }

    /// The lines as complex rows, which is how they must lie.
    pub(super) fn surface(self) -> Surface<'a> {
        let size = Size::new(self.points, self.count);
        Surface { binding: self.binding, size, pixel_type: PixelType::COMPLEX }
    }

    /// Real values count in pairs.
    pub(super) fn rows(surface: Surface<'a>) -> Self {
        let Surface { binding, size, pixel_type } = surface;
        let points = size.width * pixel_type.bytes() / POINT_BYTES;
        Self { binding, points, count: size.height, strides: [1, binding.pitch / POINT_BYTES] }
    }

    /// A table that is the same for every line.
    pub(super) fn repeated(table: &'a GpuBuffer, points: usize) -> Self {
        Self { binding: table.bind(), points, count: usize::MAX, strides: [1, 0] }
    }

    pub(super) fn transposed(self) -> Self {
        let [point, line] = self.strides;
        Self { points: self.count, count: self.points, strides: [line, point], ..self }
    }

    /// Whether the lines lie side by side, as columns do.
    pub(super) fn are_adjacent(&self) -> bool {
        self.strides[1] == 1 && self.strides[0] > 1
    }

    /// As many of these lines as it has.
    pub(super) fn band(mut self, lines: Range<usize>) -> Self {
        self.count = lines.end.min(self.count).saturating_sub(lines.start);
        if self.count > 0 {
            self.binding.offset += lines.start * self.strides[1] * POINT_BYTES;
        }
        self
    }

    /// The strides for a kernel, which counts points in 32 bits.
    pub(super) fn kernel_strides(&self, stream: &GpuStream) -> Result<[u32; 2]> {
        let [point, line] = self.strides;
        let last = self.points.saturating_sub(1) * point + self.count.saturating_sub(1) * line;
        if u32::try_from(last).is_err() {
            let (device, reason) = (stream.device.info.to_string(), "transforms at most 32 GiB");
            return Err(Error::Unsupported { operation: "dft", device, reason: reason.into() });
        }
        Ok([point as u32, line as u32])
    }
}

/// Scratch for lines.
pub(super) struct LineScratch {
    scratch: Scratch,
    adjacent: bool,
}

impl LineScratch {
    pub(super) fn new(
        stream: &GpuStream,
        points: usize,
        count: usize,
        adjacent: bool,
    ) -> Result<Self> {
        let size = if adjacent { Size::new(count, points) } else { Size::new(points, count) };
        Ok(Self { scratch: Scratch::complex(stream, size)?, adjacent })
    }

    /// For as many lines as `like` has, which lie the same way.
    pub(super) fn like(stream: &GpuStream, points: usize, like: Lines<'_>) -> Result<Self> {
        Self::new(stream, points, like.count, like.are_adjacent())
    }

    pub(super) fn lines(&self) -> Lines<'_> {
        let rows = Lines::rows(self.scratch.surface());
        if self.adjacent { rows.transposed() } else { rows }
    }
}

/// Splits lines into bands whose scratch is small, so that every device can bind it.
pub(super) fn bands(count: usize, points: usize) -> impl Iterator<Item = Range<usize>> {
    const BAND_BYTES: usize = 64 << 20;
    let most = (BAND_BYTES / (points * POINT_BYTES)).max(1);
    let even = count.div_ceil(count.div_ceil(most).max(1)).max(1);
    let step = if even < 64 { even } else { even.next_multiple_of(32) };
    (0..count).step_by(step).map(move |first| first..(first + step).min(count))
}
