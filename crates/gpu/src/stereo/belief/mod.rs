//! Both belief propagations. The headers in `kernels/belief` explain the memory's layout.

mod bands;
mod constant_space;
mod hierarchical;

use gpumat_core::backend::Scratch;
use gpumat_core::stereo::belief::{BeliefOps, DataTerm, Lists, Model, Pair, PixelCost};
use gpumat_core::{RawMat, Result, Size};

use self::bands::total_bytes;
use crate::stream::GpuStream;

pub(super) fn bp_scratch_bytes(model: &Model, size: Size) -> u64 {
    total_bytes(hierarchical::Plan::new(model, size).volumes())
}

pub(super) fn csbp_scratch_bytes(model: &Model, lists: Lists, size: Size) -> u64 {
    total_bytes(constant_space::Plan::new(model, lists, size).volumes())
}

impl BeliefOps for GpuStream {
    fn bp(
        &self,
        model: &Model,
        data: DataTerm<'_>,
        dst: &mut RawMat,
        scratch: &mut Scratch,
    ) -> Result<()> {
        let plan = hierarchical::Plan::new(model, dst.size());
        plan.run(self, data, dst, bands::kept(self, scratch, plan.volumes())?)
    }

    fn csbp(
        &self,
        model: &Model,
        lists: Lists,
        pair: Pair<'_>,
        dst: &mut RawMat,
        scratch: &mut Scratch,
    ) -> Result<()> {
        let plan = constant_space::Plan::new(model, lists, dst.size());
        plan.run(self, pair, dst, bands::kept(self, scratch, plan.volumes())?)
    }
}

/// See `Matching` in `matching.h`.
fn matching(model: &Model, pair: Pair<'_>) -> [i32; 8] {
    let [is_linear, limit, factor] = match pair.cost {
        PixelCost::Linear { slope, limit } => [1, limit, slope],
        PixelCost::Rounded { cap, weight } => [0, cap, weight],
    };
    let [width, channels] = [pair.left.width(), pair.left.channels()].map(|it| it as u32);
    let min_disparity = model.min_disparity.cast_unsigned();
    [width, min_disparity, pair.first_column, channels, model.max_cost, is_linear, limit, factor]
        .map(u32::cast_signed)
}

fn size_words(size: Size) -> [u32; 2] {
    [size.width as u32, size.height as u32]
}

/// A row holds its even columns, and then as many odd ones.
fn places_in_row(size: Size) -> u64 {
    size.width.next_multiple_of(2) as u64
}
