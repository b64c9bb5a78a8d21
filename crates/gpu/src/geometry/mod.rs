mod remap;
mod resize;
mod resize_axes;
mod resize_taps;

use gpumat_core::geometry::{Coordinates, GeometryOps, RemapParams, ResizeFilter, ResizePlan};
use gpumat_core::{Depth, RawMat, Result};

use crate::stream::GpuStream;

impl GeometryOps for GpuStream {
    fn resize(&self, src: &RawMat, plan: &ResizePlan, dst: &mut RawMat) -> Result<()> {
        if plan.filter() == ResizeFilter::Nearest {
            return self.resize_nearest(src, plan, dst);
        }
        let taps = plan.columns.tap_count().max(plan.rows.tap_count());
        if taps <= 4 && plan.has_narrow_sums() {
            // Only the kernel for 4 taps allows for negative weights.
            let taps = if taps <= 2 && !plan.rounding().first_clamps { 2 } else { 4 };
            return self.resize_in_one_pass(src, plan, taps, dst);
        }
        if resize_taps::can_run(plan) {
            return self.resize_many_taps(src, plan, dst);
        }
        self.resize_by_axes(src, plan, dst)
    }

    fn remap(
        &self,
        src: &RawMat,
        coordinates: Coordinates<'_>,
        params: &RemapParams,
        dst: &mut RawMat,
    ) -> Result<()> {
        remap::remap(self, src, coordinates, params, dst)
    }

    fn compact_map(&self, coordinates: Coordinates<'_>, dst: &mut RawMat) -> Result<()> {
        remap::compact_map(self, coordinates, dst)
    }
}

/// The bit whose flip puts a depth's values in the order of unsigned numbers.
fn sign_bit(depth: Depth) -> u32 {
    if depth == Depth::I16 { 0x8000 } else { 0 }
}
