//! Real or complex matrices, the user's or scratch, and the copies that bring them into the form that
//! an engine takes.

use std::ops::Range;

use gpumat_core::dft::Roll;
use gpumat_core::{Layout, PixelType, RawMat, Result, Size};
use gpumat_kernels::dft::{DftMirror, DftRoll};

use crate::launch::{Binding, bind};
use crate::pool::GpuBuffer;
use crate::stream::GpuStream;

/// The threads of a kernel that works value by value.
pub(super) fn threads(size: Size) -> [usize; 2] {
    [size.width, size.height.div_ceil(4)]
}

pub(super) fn sides(size: Size) -> [u32; 2] {
    [size.width as u32, size.height as u32]
}

#[derive(Clone, Copy)]
pub(super) struct Surface<'a> {
    pub(super) binding: Binding<'a>,
    pub(super) size: Size,
    pub(super) pixel_type: PixelType,
}

impl<'a> Surface<'a> {
    pub(super) fn of(mat: &'a RawMat) -> Self {
        Self { binding: bind(mat), size: mat.size(), pixel_type: mat.pixel_type() }
    }

    /// As much of the top left as fits in `size`.
    pub(super) fn cropped(self, size: Size) -> Self {
        let (width, height) = (size.width.min(self.size.width), size.height.min(self.size.height));
        Self { size: Size::new(width, height), ..self }
    }

    /// As many of these rows as it has.
    pub(super) fn band(mut self, rows: Range<usize>) -> Self {
        self.size.height = rows.end.min(self.size.height).saturating_sub(rows.start);
        if self.size.height > 0 {
            self.binding.offset += rows.start * self.binding.pitch;
        }
        self
    }

    /// Copies it to `dst`, padding or cropping. Real values gain an imaginary part of 0, and complex
    /// ones lose theirs, as the types require.
    pub(super) fn copy_to(self, stream: &GpuStream, dst: Surface<'_>) -> Result<()> {
        self.roll_to(stream, dst, Roll::default(), 1.0)
    }

    pub(super) fn roll_to(
        self,
        stream: &GpuStream,
        dst: Surface<'_>,
        roll: Roll,
        scale: f32,
    ) -> Result<()> {
        let kernel = DftRoll {
            src: self.binding,
            dst: dst.binding,
            src_size: sides(self.cropped(dst.size).size),
            src_channels: self.pixel_type.channels() as u32,
            size: sides(dst.size),
            channels: dst.pixel_type.channels() as u32,
            shift: roll.shift.map(|shift| shift as u32),
            reversed: roll.reversed.into(),
            scaled_bits: if scale == 1.0 { 0 } else { u32::MAX },
            scale,
        };
        stream.launch(kernel, threads(dst.size))
    }

    /// Writes the first columns of the symmetric spectrum that this half spectrum stands for.
    pub(super) fn mirror_to(
        self,
        stream: &GpuStream,
        dst: Surface<'_>,
        real_width: usize,
        rows: bool,
        scale: f32,
    ) -> Result<()> {
        let (size, real_width, rows) = (sides(dst.size), real_width as u32, rows.into());
        let kernel =
            DftMirror { src: self.binding, dst: dst.binding, size, real_width, rows, scale };
        stream.launch(kernel, threads(dst.size))
    }

    /// Runs `write` on it, or if it is not `usable` on scratch that is then copied to it.
    pub(super) fn write_through(
        self,
        stream: &GpuStream,
        usable: bool,
        scratch_size: Size,
        write: impl FnOnce(Surface<'_>) -> Result<()>,
    ) -> Result<()> {
        if usable {
            return write(self);
        }
        let scratch = Scratch::new(stream, scratch_size, self.pixel_type)?;
        write(scratch.surface())?;
        scratch.surface().copy_to(stream, self)
    }
}

/// A matrix from the pool.
pub(super) struct Scratch {
    buffer: GpuBuffer,
    layout: Layout,
}

impl Scratch {
    /// With the layout of a new matrix, which vendors' plans are made for.
    pub(super) fn new(stream: &GpuStream, size: Size, pixel_type: PixelType) -> Result<Self> {
        Self::with_layout(stream, Layout::aligned(size, pixel_type)?)
    }

    /// Complex values in rows that start on cache lines, where that wastes little.
    pub(super) fn complex(stream: &GpuStream, size: Size) -> Result<Self> {
        let pitch = 8 * size.width.next_multiple_of(if size.width < 128 { 1 } else { 16 });
        let fits = pitch * size.height <= stream.device.limits.max_buffer_bytes;
        let pitch = if fits { pitch } else { 8 * size.width };
        Self::with_layout(stream, Layout::new(size, PixelType::COMPLEX, pitch)?)
    }

    fn with_layout(stream: &GpuStream, layout: Layout) -> Result<Self> {
        let buffer = stream.rows_buffer(layout.row_bytes(), layout.pitch(), layout.height())?;
        Ok(Self { buffer, layout })
    }

    pub(super) fn surface(&self) -> Surface<'_> {
        let binding = self.buffer.bind_rows(self.layout.pitch());
        Surface { binding, size: self.layout.size(), pixel_type: self.layout.pixel_type() }
    }
}
