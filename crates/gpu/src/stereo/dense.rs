//! The steps that only the dense chain takes.

use std::sync::Arc;

use gpumat_core::stereo::{DenseOps, DenseRule};
use gpumat_core::{RawMat, Result};
use gpumat_kernels::stereo::{DenseFill, DenseSmooth, DenseSurvey, DenseTrim};

use crate::launch::bind;
use crate::pool::GpuBuffer;
use crate::stream::GpuStream;
use crate::tables::TableKey;

/// The bytes that the survey writes for each 32 pixels of a row.
const SIDES_BYTES: usize = 12;
/// The bytes of a row's rise and run.
const SLOPE_BYTES: usize = 8;

impl GpuStream {
    fn likeness(&self) -> Result<Arc<GpuBuffer>> {
        self.table(TableKey::new("likeness", []), || DenseRule::likeness().to_vec())
    }
}

impl DenseOps for GpuStream {
    fn trim_edges(
        &self,
        rule: DenseRule,
        src: &RawMat,
        guide: &RawMat,
        dst: &mut RawMat,
    ) -> Result<()> {
        let likeness = self.likeness()?;
        let kernel = DenseTrim {
            src: bind(src),
            guide: bind(guide),
            likeness: likeness.bind(),
            dst: bind(dst),
            width: src.width() as u32,
            height: src.height() as u32,
            channels: guide.channels() as u32,
            jump: rule.jump,
        };
        self.launch(kernel, [src.width(), src.height()])
    }

    fn fill_by_vote(
        &self,
        rule: DenseRule,
        src: &RawMat,
        guide: &RawMat,
        dst: &mut RawMat,
    ) -> Result<()> {
        let DenseRule { unit, jump, lowest, highest, .. } = rule;
        let (width, height) = (src.width() as u32, src.height() as u32);
        let pitch = SIDES_BYTES * src.width().div_ceil(32);
        let sides = self.buffer(pitch * src.height())?;
        let slopes = self.buffer(SLOPE_BYTES * src.height())?;
        let (sides, slopes) = (sides.bind_rows(pitch), slopes.bind_rows(SLOPE_BYTES));
        let survey = DenseSurvey { src: bind(src), sides, slopes, width, height, jump };
        self.launch_groups(survey, [src.height(), 1])?;

        let likeness = self.likeness()?;
        let kernel = DenseFill {
            src: bind(src),
            guide: bind(guide),
            likeness: likeness.bind(),
            sides,
            slopes,
            dst: bind(dst),
            width,
            height,
            channels: guide.channels() as u32,
            unit,
            lowest,
            highest,
        };
        self.launch(kernel, [src.width(), src.height()])
    }

    fn smooth_planes(
        &self,
        rule: DenseRule,
        src: &RawMat,
        matched: &RawMat,
        dst: &mut RawMat,
        measured: &mut RawMat,
    ) -> Result<()> {
        let kernel = DenseSmooth {
            src: bind(src),
            matched: bind(matched),
            dst: bind(dst),
            measured: bind(measured),
            width: src.width() as u32,
            height: src.height() as u32,
            jump: rule.jump,
            near: rule.near,
        };
        self.launch(kernel, [src.width(), src.height()])
    }
}
