use std::sync::Arc;

use gpumat_core::dft::{DftEngine, DftKind, Plan, Transform};
use gpumat_core::{RawMat, Result, Size};
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use rustfft::{Fft, FftDirection, FftPlanner};

use super::columns::{Scratch, Source, for_each_column};
use super::{Point, row_fft, row_pairs};
use crate::device::CpuStream;
use crate::memory::check_available;
use crate::rows::{Rows, RowsMut};

pub(super) struct CpuPlan {
    scale: f32,
    rows: RowFft,
    columns: Option<Arc<dyn Fft<f32>>>,
}

enum RowFft {
    Complex(Arc<dyn Fft<f32>>),
    FromReal(Arc<dyn RealToComplex<f32>>),
    ToReal(Arc<dyn ComplexToReal<f32>>),
    FromRealPairs(Arc<dyn Fft<f32>>),
    ToRealPairs(Arc<dyn Fft<f32>>),
}

impl Plan for CpuPlan {
    fn engine(&self) -> DftEngine {
        DftEngine::RustFft
    }
}

/// Refuses a size whose tables and lines would not fit. A prime length needs the most.
pub(super) fn check_memory(size: Size) -> Result<()> {
    check_available(12 * (size.width + size.height) * size_of::<Point>())
}

impl CpuPlan {
    pub(super) fn new(transform: &Transform) -> Result<Self> {
        let Transform { kind, size, scale, .. } = *transform;
        check_memory(size)?;
        let direction =
            if kind.is_inverse() { FftDirection::Inverse } else { FftDirection::Forward };
        let mut planner = FftPlanner::new();
        let in_pairs = size.width % 2 == 1 && !transform.rows;
        let rows = match kind {
            DftKind::RealForward if in_pairs => {
                RowFft::FromRealPairs(planner.plan_fft_forward(size.width))
            }
            DftKind::RealInverse if in_pairs => {
                RowFft::ToRealPairs(planner.plan_fft_inverse(size.width))
            }
            DftKind::RealForward => {
                RowFft::FromReal(RealFftPlanner::new().plan_fft_forward(size.width))
            }
            DftKind::RealInverse => {
                RowFft::ToReal(RealFftPlanner::new().plan_fft_inverse(size.width))
            }
            _ => RowFft::Complex(planner.plan_fft(size.width, direction)),
        };
        let columns = (!transform.rows).then(|| planner.plan_fft(size.height, direction));
        Ok(Self { scale, rows, columns })
    }

    pub(super) fn run(&self, stream: &CpuStream, src: &RawMat, dst: &mut RawMat) -> Result<()> {
        match &self.rows {
            RowFft::Complex(fft) => {
                row_fft::complex(&**fft, Rows::of(src), self.scale, RowsMut::of(dst))
            }
            RowFft::FromReal(fft) => {
                row_fft::from_real(&**fft, Rows::of(src), self.scale, RowsMut::of(dst));
            }
            RowFft::FromRealPairs(fft) => {
                row_pairs::from_real(&**fft, Rows::of(src), self.scale, RowsMut::of(dst));
            }
            RowFft::ToReal(fft) => {
                return self.after_columns(stream, src, &mut |halves| {
                    row_fft::to_real(&**fft, halves, self.scale, RowsMut::of(dst));
                });
            }
            RowFft::ToRealPairs(fft) => {
                return self.after_columns(stream, src, &mut |halves| {
                    row_pairs::to_real(&**fft, halves, self.scale, RowsMut::of(dst));
                });
            }
        }
        if self.columns.is_some() {
            self.transform_columns(stream, Source::Top(dst.height()), RowsMut::of(dst));
        }
        Ok(())
    }

    /// Gives `finish` the input with its columns transformed, if they are to be.
    fn after_columns(
        &self,
        stream: &CpuStream,
        src: &RawMat,
        finish: &mut dyn FnMut(Rows<'_, Point>),
    ) -> Result<()> {
        if self.columns.is_none() {
            finish(Rows::of(src));
            return Ok(());
        }
        let mut halves = Scratch::new(stream, src.size())?;
        self.transform_columns(stream, Source::Other(Rows::of(src)), halves.top(src.height())?);
        finish(halves.top(src.height())?.as_rows());
        Ok(())
    }

    fn transform_columns(&self, stream: &CpuStream, src: Source<'_>, dst: RowsMut<'_, Point>) {
        let Some(fft) = &self.columns else { return };
        let lengths = [fft.len(), fft.get_inplace_scratch_len()];
        for_each_column(stream.simd, src, dst, lengths, &|_, line, scratch| {
            fft.process_with_scratch(line, scratch)
        });
    }
}
