//! Volumes of scratch memory that can outgrow a device's largest buffer. Each is cut into bands of
//! rows, and a pass into runs of rows in which no argument moves to another band.

use std::ops::Range;

use gpumat_core::backend::Scratch;
use gpumat_core::{Error, Result};

use crate::launch::Binding;
use crate::pool::GpuBuffer;
use crate::stream::GpuStream;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Shape {
    pub(super) row_bytes: u64,
    pub(super) rows: usize,
}

pub(super) fn total_bytes(shapes: impl Iterator<Item = Shape>) -> u64 {
    let bytes = shapes.map(|shape| shape.row_bytes.saturating_mul(shape.rows as u64));
    bytes.fold(0, u64::saturating_add)
}

pub(super) struct Volume {
    shape: Shape,
    band_rows: usize,
    bands: Vec<GpuBuffer>,
}

impl Volume {
    fn new(stream: &GpuStream, shape: Shape) -> Result<Self> {
        // Kernels address a row with 32 bits, and the pool rounds sizes up.
        let most_bytes = stream.device.limits.max_buffer_bytes & !0xff;
        let most_row_bytes = most_bytes.min(u32::MAX as usize);
        if shape.row_bytes > most_row_bytes as u64 {
            let device = &stream.device.info;
            let place =
                format!("{device}, where a row of costs has at most {most_row_bytes} bytes");
            return Err(Error::OutOfMemory { place, bytes: shape.row_bytes });
        }
        let row_bytes = shape.row_bytes as usize;
        let band_rows = shape.rows.min(most_bytes / row_bytes);
        let band = |first: usize| stream.buffer(band_rows.min(shape.rows - first) * row_bytes);
        let bands = (0..shape.rows).step_by(band_rows).map(band).collect::<Result<_>>()?;
        Ok(Self { shape, band_rows, bands })
    }

    /// The band that holds a row, or the last one for a row past the end.
    pub(super) fn band(&self, row: usize) -> Band<'_> {
        let index = row.min(self.shape.rows - 1) / self.band_rows;
        let binding = self.bands[index].bind_rows(self.shape.row_bytes as usize);
        Band { binding, first_row: (index * self.band_rows) as u32 }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Band<'a> {
    binding: Binding<'a>,
    first_row: u32,
}

/// Volumes of these shapes: those of the previous call if they are the same.
pub(super) fn kept<'a>(
    stream: &GpuStream,
    scratch: &'a mut Scratch,
    shapes: impl Iterator<Item = Shape> + Clone,
) -> Result<&'a [Volume]> {
    let volumes = scratch.get::<Vec<Volume>>();
    if !volumes.iter().map(|volume| volume.shape).eq(shapes.clone()) {
        volumes.clear();
        let (info, bytes) = (&stream.device.info, total_bytes(shapes.clone()));
        if info.total_memory.is_some_and(|total| bytes > total) {
            return Err(Error::OutOfMemory { place: info.to_string(), bytes });
        }
        *volumes = shapes.map(|shape| Volume::new(stream, shape)).collect::<Result<_>>()?;
    }
    Ok(volumes)
}

/// Rows that one launch can cover.
pub(super) struct Run<'a, const N: usize> {
    pub(super) first_row: u32,
    pub(super) rows: usize,
    pub(super) buffers: [Binding<'a>; N],
    /// The first row in each buffer.
    pub(super) bands: [u32; N],
}

/// Cuts `rows` into runs. `bands_of` gives the bands that a row uses, which never move upward.
pub(super) fn runs<'a, const N: usize>(
    mut rows: Range<usize>,
    bands_of: impl Fn(usize) -> [Band<'a>; N],
) -> impl Iterator<Item = Run<'a, N>> {
    std::iter::from_fn(move || {
        let first_row = rows.clone().next()?;
        let used = bands_of(first_row);
        let bands = used.map(|band| band.first_row);
        let moves_on = |row: usize| bands_of(row).map(|band| band.first_row) != bands;
        let cut = moves_on(rows.end - 1).then(|| rows.find(|&row| moves_on(row))).flatten();
        rows.start = cut.unwrap_or(rows.end);
        let buffers = used.map(|band| band.binding);
        Some(Run { first_row: first_row as u32, rows: rows.start - first_row, buffers, bands })
    })
}
