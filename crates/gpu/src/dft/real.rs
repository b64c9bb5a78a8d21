//! Transforms between real rows and their half spectra.

use gpumat_core::dft::next_fast_length;
use gpumat_core::{Result, Size};
use gpumat_kernels::dft::LineMode;

use super::axis::Axis;
use super::lines::{Lines, bands};
use super::surface::{Scratch, Surface};
use super::tile::{Ends, Pass, Tile, capacity};
use crate::stream::GpuStream;

pub(super) struct RealRows {
    width: usize,
    method: Method,
}

enum Method {
    /// One launch takes the values in pairs, as a complex row of half the width.
    Paired(Tile),
    /// The values become complex, in scratch.
    Widened(Axis),
}

impl RealRows {
    pub(super) fn new(stream: &GpuStream, width: usize) -> Result<Self> {
        let pairs = width / 2;
        let method = if 2 * next_fast_length(pairs) == width && pairs <= capacity(stream) {
            Method::Paired(Tile::new(stream, pairs)?)
        } else {
            Method::Widened(Axis::new(stream, width, 1)?)
        };
        Ok(Self { width, method })
    }

    /// Whether the half spectra can have any strides. If not, their points must be adjacent.
    pub(super) fn takes_any_strides(&self) -> bool {
        matches!(self.method, Method::Paired(_))
    }

    /// `src` is no larger than the transform.
    pub(super) fn forward(
        &self,
        stream: &GpuStream,
        src: Surface<'_>,
        dst: Lines<'_>,
        scale: f32,
    ) -> Result<()> {
        match &self.method {
            Method::Paired(tile) => Lines::read(stream, src, |src| {
                let ends = Ends::of(false, scale / 2.0);
                tile.launch(stream, Pass::whole(LineMode::FromReal, src, dst, ends))
            }),
            Method::Widened(axis) => bands(dst.count, self.width).try_for_each(|band| {
                let wide = Scratch::complex(stream, Size::new(src.size.width, band.len()))?;
                src.band(band.clone()).copy_to(stream, wide.surface())?;
                axis.run(
                    stream,
                    Lines::rows(wide.surface()),
                    dst.band(band),
                    Ends::of(false, scale),
                )
            }),
        }
    }

    /// `dst` is no larger than the transform.
    pub(super) fn inverse(
        &self,
        stream: &GpuStream,
        src: Lines<'_>,
        dst: Surface<'_>,
        scale: f32,
    ) -> Result<()> {
        let ends = Ends::of(true, scale);
        match &self.method {
            Method::Paired(tile) => Lines::write(stream, dst, |dst| {
                tile.launch(stream, Pass::whole(LineMode::ToReal, src, dst, ends))
            }),
            Method::Widened(axis) => bands(dst.size.height, self.width).try_for_each(|band| {
                let wide = Scratch::complex(stream, Size::new(self.width, band.len()))?;
                let (half, wide) = (src.band(band.clone()).surface(), wide.surface());
                half.mirror_to(stream, wide, self.width, true, 1.0)?;
                axis.run(stream, Lines::rows(wide), Lines::rows(wide), ends)?;
                wide.copy_to(stream, dst.band(band))
            }),
        }
    }
}
