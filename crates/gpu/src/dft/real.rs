//! Transforms between real rows and their half spectra.

use gpumat_core::{Result, Size};
use gpumat_kernels::dft::{DftUntangle, LineMode};

use super::axis::Axis;
use super::lines::{LineScratch, Lines, bands};
use super::stages::{is_smooth, root};
use super::surface::{Scratch, Surface, threads};
use super::tile::{Ends, Pass, Tile, capacity};
use crate::pool::GpuBuffer;
use crate::stream::GpuStream;

pub(super) struct RealRows {
    width: usize,
    method: Method,
}

enum Method {
    /// One launch takes the values in pairs, as a complex row of half the width.
    Paired(Tile),
    /// The same in several launches, with the roots of unity that untangle the pairs.
    PairedInSteps(Axis, GpuBuffer),
    /// The values become complex, in scratch.
    Widened(Axis),
}

impl RealRows {
    pub(super) fn new(stream: &GpuStream, width: usize) -> Result<Self> {
        let pairs = width / 2;
        let method = if 2 * pairs != width {
            Method::Widened(Axis::new(stream, width, 1)?)
        } else if is_smooth(pairs) && pairs <= capacity(stream) {
            Method::Paired(Tile::new(stream, pairs)?)
        } else {
            let roots: Vec<_> = (0..=pairs / 2).map(|k| root(k, width)).collect();
            let roots = stream.buffer_with(bytemuck::cast_slice(&roots))?;
            Method::PairedInSteps(Axis::new(stream, pairs, 1)?, roots)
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
            Method::PairedInSteps(axis, roots) => Lines::read(stream, src, |src| {
                let tangled = Lines { points: self.width / 2, ..dst };
                axis.run(stream, src, tangled, Ends::of(false, scale / 2.0))?;
                self.untangle(stream, roots, [dst, dst], false)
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
            Method::PairedInSteps(axis, roots) => Lines::write(stream, dst, |dst| {
                bands(dst.count, self.width / 2).try_for_each(|band| {
                    let tangled = LineScratch::new(stream, self.width / 2, band.len(), false)?;
                    self.untangle(stream, roots, [src.band(band.clone()), tangled.lines()], true)?;
                    let ends = Ends { conjugate_src: false, ..ends };
                    axis.run(stream, tangled.lines(), dst.band(band), ends)
                })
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

    fn untangle(
        &self,
        stream: &GpuStream,
        roots: &GpuBuffer,
        [src, dst]: [Lines<'_>; 2],
        inverse: bool,
    ) -> Result<()> {
        let kernel = DftUntangle {
            src: src.binding,
            roots: roots.bind(),
            dst: dst.binding,
            pairs: (self.width / 2) as u32,
            height: dst.count as u32,
            inverse: inverse.into(),
        };
        stream.launch(kernel, threads(Size::new(self.width / 4 + 1, dst.count)))
    }
}
