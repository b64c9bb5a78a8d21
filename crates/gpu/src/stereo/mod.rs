mod belief;
mod bm;
mod dense;
mod sgm;
mod speckles;

use gpumat_core::backend::Scratch;
use gpumat_core::stereo::{
    BilateralRule, BmParams, DisparityExport, DisparityScale, Matching, MedianParams, Palette,
    Reprojection, SgmParams, StereoOps,
};
use gpumat_core::{Error, RawMat, Result, Size};
use gpumat_kernels::stereo::{
    BilateralSweep, ColorDisparity, DisparityToPixels, ExportDisparity, FillHoles, Reproject,
    WeightedMedian,
};

use crate::driver::Limits;
use crate::launch::bind;
use crate::pieces::Pieces;
use crate::stream::GpuStream;
use crate::tables::TableKey;

pub(crate) fn scratch_bytes(limits: &Limits, matching: Matching<'_>, size: Size) -> u64 {
    match matching {
        Matching::Sgm(params) => sgm::Plan::new(params, size, limits).scratch_bytes(),
        Matching::Bm(params) => bm::scratch_bytes(params, size),
        Matching::Bp(model) => belief::bp_scratch_bytes(&model, size),
        Matching::Csbp(model, lists) => belief::csbp_scratch_bytes(&model, lists, size),
    }
}

impl StereoOps for GpuStream {
    fn sgm(
        &self,
        params: &SgmParams,
        left: &RawMat,
        right: &RawMat,
        dst: &mut RawMat,
        scratch: &mut Scratch,
    ) -> Result<()> {
        sgm::run(self, params, left, right, dst, scratch.get())
    }

    fn bm(
        &self,
        params: &BmParams,
        left: &RawMat,
        right: &RawMat,
        dst: &mut RawMat,
        scratch: &mut Scratch,
    ) -> Result<()> {
        bm::run(self, params, [left, right], dst, scratch.get())
    }

    fn bilateral_sweep(
        &self,
        rule: &BilateralRule,
        parity: usize,
        src: &RawMat,
        guide: &RawMat,
        dst: &mut RawMat,
    ) -> Result<()> {
        let key = TableKey::new("bilateral weights", [rule.radius as u64, rule.sigma.to_bits()]);
        let weights = self.table(key, || rule.weights())?;
        let kernel = BilateralSweep {
            src: bind(src),
            guide: bind(guide),
            weights: weights.bind(),
            dst: bind(dst),
            value_bytes: src.depth().bytes() as u32,
            width: src.width() as u32,
            height: src.height() as u32,
            channels: guide.channels() as u32,
            parity: parity as u32,
            radius: rule.radius as u32,
            least_jump: rule.least_jump,
            max_steps: rule.max_steps,
        };
        self.launch(kernel, [src.width().div_ceil(4), src.height()])
    }

    fn filter_speckles(
        &self,
        map: &mut RawMat,
        invalid: i16,
        max_size: u32,
        max_step: u32,
    ) -> Result<()> {
        speckles::run(self, map, invalid, max_size, max_step)
    }

    fn fill_holes(&self, map: &mut RawMat) -> Result<()> {
        // 256 threads pass three times over 8 pixels each, and those in step look ahead in turn.
        // This leaves a wide margin.
        const PIXELS_PER_ROUND: usize = 12;
        let widest = self.device.limits.max_loop_rounds.map(|rounds| PIXELS_PER_ROUND * rounds);
        if let Some(widest) = widest.filter(|&widest| map.width() > widest) {
            let (device, reason) =
                (self.device.info.to_string(), format!("cannot fill rows of over {widest} pixels"));
            return Err(Error::Unsupported { operation: "fill_holes", device, reason });
        }
        let kernel = FillHoles { map: bind(map), width: map.width() as u32 };
        self.launch_groups(kernel, [map.height(), usize::from(!map.is_empty())])
    }

    fn weighted_median(
        &self,
        params: &MedianParams,
        src: &RawMat,
        guide: &RawMat,
        dst: &mut RawMat,
    ) -> Result<()> {
        let key = TableKey::new("median weights", [params.sigma.to_bits()]);
        let weights = self.table(key, || params.weights().to_vec())?;
        let radius = params.radius as u32;
        let kernel = WeightedMedian {
            src: bind(src),
            guide: bind(guide),
            weights: weights.bind(),
            dst: bind(dst),
            max_radius: [1, 2, 3, 5].into_iter().find(|&most| radius <= most).unwrap_or(7),
            width: src.width() as u32,
            height: src.height() as u32,
            radius,
            channels: guide.channels() as u32,
        };
        self.launch(kernel, [src.width(), src.height()])
    }

    fn color_disparity(
        &self,
        src: &RawMat,
        scale: DisparityScale,
        palette: Palette,
        dst: &mut RawMat,
    ) -> Result<()> {
        let key = [scale.step_count().into(), palette.map as u64, palette.order as u64];
        let palette =
            self.table(TableKey::new("disparity palette", key), || palette.colors(scale))?;
        let Pieces { groups, row_shift, row_bytes, height } = Pieces::of(dst);
        let kernel = ColorDisparity {
            src: bind(src),
            palette: palette.bind(),
            dst: bind(dst),
            value_bytes: src.depth().bytes() as u32,
            row_shift,
            row_bytes,
            height,
            lowest_step: scale.lowest_step(),
            step_count: scale.step_count() as i32,
        };
        self.launch_groups(kernel, groups)
    }

    fn disparity_to_pixels(
        &self,
        src: &RawMat,
        scale: DisparityScale,
        dst: &mut RawMat,
    ) -> Result<()> {
        let Pieces { groups, row_shift, row_bytes, height } = Pieces::of(dst);
        let kernel = DisparityToPixels {
            src: bind(src),
            dst: bind(dst),
            value_bytes: src.depth().bytes() as u32,
            pixels_per_step: 1.0 / scale.unit() as f32,
            invalid_bits: f32::NAN.to_bits(),
            row_shift,
            row_bytes,
            height,
        };
        self.launch_groups(kernel, groups)
    }

    fn reproject(&self, src: &RawMat, q: &Reprojection, dst: &mut RawMat) -> Result<()> {
        let kernel = Reproject {
            src: bind(src),
            dst: bind(dst),
            value_bytes: src.depth().bytes() as u32,
            channels: dst.channels() as u32,
            width: src.width() as u32,
            height: src.height() as u32,
            least_w: Reprojection::LEAST_W,
            q: bytemuck::cast(q.rows),
        };
        self.launch(kernel, [src.width().div_ceil(4), src.height()])
    }

    fn export_disparity(
        &self,
        src: &RawMat,
        export: &DisparityExport,
        dst: &mut RawMat,
    ) -> Result<()> {
        let key = [export.per_step.to_bits(), export.invalid.to_bits(), export.depth as u64];
        let table = self.table(TableKey::new("disparity export", key), || export.table())?;
        let Pieces { groups, row_shift, row_bytes, height } = Pieces::of(dst);
        let kernel = ExportDisparity {
            src: bind(src),
            table: table.bind(),
            dst: bind(dst),
            result_bytes: export.depth.bytes() as u32,
            value_bytes: src.depth().bytes() as u32,
            row_shift,
            row_bytes,
            height,
        };
        self.launch_groups(kernel, groups)
    }
}
