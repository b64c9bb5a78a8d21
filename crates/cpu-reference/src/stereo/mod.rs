mod belief;
mod bilateral;
mod bm;
mod dense;
mod export;
mod fill;
mod guide;
mod median;
mod reproject;
mod sgm;
mod speckles;
#[cfg(test)]
mod tests;
mod workspace;

use fearless_simd::Level;
use gpumat_core::backend::Scratch;
use gpumat_core::stereo::{
    BilateralRule, BmParams, DisparityExport, DisparityScale, Matching, MedianParams, Palette,
    Reprojection, SgmParams, StereoOps,
};
use gpumat_core::{Depth, RawMat, Result, Size};

use crate::device::CpuStream;
use crate::rows::{Rows, RowsMut};

pub(crate) fn scratch_bytes(simd: Level, matching: Matching<'_>, size: Size) -> usize {
    match matching {
        Matching::Sgm(params) => sgm::Plan::new(simd, params, size).bytes(),
        Matching::Bm(params) => bm::Plan::new(simd, params, size).bytes(),
        Matching::Bp(model) => belief::bp_scratch_bytes(simd, &model, size),
        Matching::Csbp(model, lists) => belief::csbp_scratch_bytes(simd, &model, lists, size),
    }
}

impl StereoOps for CpuStream {
    fn sgm(
        &self,
        params: &SgmParams,
        left: &RawMat,
        right: &RawMat,
        dst: &mut RawMat,
        scratch: &mut Scratch,
    ) -> Result<()> {
        let plan = sgm::Plan::new(self.simd, params, left.size());
        let (memory, dst) = (workspace::kept(self, scratch, plan.bytes())?, RowsMut::of(dst));
        let shift = params.level_shift(left.depth());
        match left.depth() {
            Depth::U8 => plan.compute([left, right].map(Rows::<u8>::of), shift, dst, memory),
            _ => plan.compute([left, right].map(Rows::<u16>::of), shift, dst, memory),
        }
        Ok(())
    }

    fn bm(
        &self,
        params: &BmParams,
        left: &RawMat,
        right: &RawMat,
        dst: &mut RawMat,
        scratch: &mut Scratch,
    ) -> Result<()> {
        let plan = bm::Plan::new(self.simd, params, left.size());
        let memory = workspace::kept(self, scratch, plan.bytes())?;
        plan.compute([left, right].map(Rows::of), RowsMut::of(dst), memory);
        Ok(())
    }

    fn bilateral_sweep(
        &self,
        rule: &BilateralRule,
        parity: usize,
        src: &RawMat,
        guide: &RawMat,
        dst: &mut RawMat,
    ) -> Result<()> {
        bilateral::sweep(self, rule, parity, [src, guide], dst);
        Ok(())
    }

    fn filter_speckles(
        &self,
        map: &mut RawMat,
        invalid: i16,
        max_size: u32,
        max_step: u32,
    ) -> Result<()> {
        let max_step = u16::try_from(max_step).unwrap_or(u16::MAX);
        let rule = speckles::Rule { invalid, max_size: max_size as usize, max_step };
        speckles::filter(self, rule, RowsMut::of(map))
    }

    fn fill_holes(&self, map: &mut RawMat) -> Result<()> {
        fill::fill_holes(self.simd, RowsMut::of(map));
        Ok(())
    }

    fn weighted_median(
        &self,
        params: &MedianParams,
        src: &RawMat,
        guide: &RawMat,
        dst: &mut RawMat,
    ) -> Result<()> {
        median::filter(self, params, guide::Guided::of(src, guide), RowsMut::of(dst))
    }

    fn color_disparity(
        &self,
        src: &RawMat,
        scale: DisparityScale,
        palette: Palette,
        dst: &mut RawMat,
    ) -> Result<()> {
        export::by_table(
            src,
            self.tables.get((palette, scale), || export::colors(palette, scale)).as_flattened(),
            dst,
        );
        Ok(())
    }

    fn disparity_to_pixels(
        &self,
        src: &RawMat,
        scale: DisparityScale,
        dst: &mut RawMat,
    ) -> Result<()> {
        match src.depth() {
            Depth::U8 => export::pixels::<u8>(self.simd, Rows::of(src), scale, RowsMut::of(dst)),
            _ => export::pixels::<i16>(self.simd, Rows::of(src), scale, RowsMut::of(dst)),
        }
        Ok(())
    }

    fn reproject(&self, src: &RawMat, q: &Reprojection, dst: &mut RawMat) -> Result<()> {
        match src.depth() {
            Depth::U8 => reproject::run::<u8>(self.simd, Rows::of(src), q, dst),
            _ => reproject::run::<i16>(self.simd, Rows::of(src), q, dst),
        }
        Ok(())
    }

    fn export_disparity(
        &self,
        src: &RawMat,
        export: &DisparityExport,
        dst: &mut RawMat,
    ) -> Result<()> {
        if export::is_exact_in_f32(src.depth(), export) {
            export::scaled(self.simd, src, export, dst);
            return Ok(());
        }
        let key = (export.per_step.to_bits(), export.invalid.to_bits(), export.depth);
        export::by_table(src, &self.tables.get(key, || export.table()), dst);
        Ok(())
    }
}
