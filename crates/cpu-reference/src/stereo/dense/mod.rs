//! The steps that only the dense chain takes.

mod fill;
mod smooth;
mod trim;

use gpumat_core::stereo::{DenseOps, DenseRule};
use gpumat_core::{RawMat, Result};

use super::guide::Guided;
use crate::device::CpuStream;
use crate::rows::{Rows, RowsMut};
pub use {fill::fill, smooth::smooth, trim::trim};

impl DenseOps for CpuStream {
    fn trim_edges(
        &self,
        rule: DenseRule,
        src: &RawMat,
        guide: &RawMat,
        dst: &mut RawMat,
    ) -> Result<()> {
        trim(self, rule, Guided::of(src, guide), RowsMut::of(dst))
    }

    fn fill_by_vote(
        &self,
        rule: DenseRule,
        src: &RawMat,
        guide: &RawMat,
        dst: &mut RawMat,
    ) -> Result<()> {
        fill(self, rule, Guided::of(src, guide), RowsMut::of(dst))
    }

    fn smooth_planes(
        &self,
        rule: DenseRule,
        src: &RawMat,
        matched: &RawMat,
        dst: &mut RawMat,
        measured: &mut RawMat,
    ) -> Result<()> {
        smooth(self.simd, rule, Rows::of(src), RowsMut::of(dst));
        smooth::mark_measured(rule, Rows::of(dst), Rows::of(matched), RowsMut::of(measured));
        Ok(())
    }
}
