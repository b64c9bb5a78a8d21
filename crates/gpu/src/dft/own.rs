//! Plans that run on gpumat's kernels.

use gpumat_core::Result;
use gpumat_core::dft::{DftEngine, DftKind, Plan, Transform};

use super::axis::Axis;
use super::lines::{LineScratch, Lines};
use super::real::RealRows;
use super::surface::Surface;
use super::tile::{Ends, SECTOR_POINTS};
use crate::stream::GpuStream;

pub(super) struct OwnPlan {
    transform: Transform,
    rows: Rows,
    columns: Option<Axis>,
}

enum Rows {
    Complex(Axis),
    Real(RealRows),
}

impl Plan for OwnPlan {
    fn engine(&self) -> DftEngine {
        DftEngine::Kernels
    }
}

impl OwnPlan {
    pub(super) fn new(stream: &GpuStream, transform: &Transform) -> Result<Self> {
        let Transform { kind, size, .. } = *transform;
        let rows = if kind.is_real() {
            Rows::Real(RealRows::new(stream, size.width)?)
        } else {
            Rows::Complex(Axis::new(stream, size.width, 1)?)
        };
        let adjacent = transform.spectrum_size().width.min(SECTOR_POINTS);
        let columns = (!transform.rows).then(|| Axis::new(stream, size.height, adjacent));
        Ok(Self { transform: *transform, rows, columns: columns.transpose()? })
    }

    pub(super) fn run(&self, stream: &GpuStream, src: Surface<'_>, dst: Surface<'_>) -> Result<()> {
        let src = src.cropped(self.transform.input().0);
        match &self.rows {
            Rows::Real(rows) if self.transform.kind == DftKind::RealInverse => {
                Lines::read(stream, src, |src| self.columns_first(stream, rows, src, dst))
            }
            _ => Lines::write(stream, dst, |dst| self.rows_first(stream, src, dst)),
        }
    }

    fn rows_first(&self, stream: &GpuStream, src: Surface<'_>, dst: Lines<'_>) -> Result<()> {
        let Transform { kind, scale, .. } = self.transform;
        // Rows of padding transform to zeros, which is what the columns read past their source.
        let filled = if self.columns.is_some() { dst.band(0..src.size.height) } else { dst };
        match &self.rows {
            Rows::Real(rows) => rows.forward(stream, src, filled, scale)?,
            Rows::Complex(rows) => Lines::read(stream, src, |src| {
                rows.run(stream, src, filled, Ends::of(kind.is_inverse(), scale))
            })?,
        }
        let Some(columns) = &self.columns else { return Ok(()) };
        columns.run(stream, filled.transposed(), dst.transposed(), Ends::of(kind.is_inverse(), 1.0))
    }

    fn columns_first(
        &self,
        stream: &GpuStream,
        rows: &RealRows,
        src: Lines<'_>,
        dst: Surface<'_>,
    ) -> Result<()> {
        let Some(columns) = &self.columns else {
            return rows.inverse(stream, src, dst, self.transform.scale);
        };
        let halves = LineScratch::new(stream, src.points, src.count, false)?;
        columns.run(stream, src.transposed(), halves.lines().transposed(), Ends::of(true, 1.0))?;
        rows.inverse(stream, halves.lines(), dst, self.transform.scale)
    }
}
