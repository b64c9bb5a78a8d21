//! The resizes with very many taps or very wide sums, which take a launch for each axis.

use gpumat_core::geometry::{Axis, ResizeFilter, ResizePlan, Taps};
use gpumat_core::{RawMat, Result, Size};
use gpumat_kernels::geometry::ResizeAxis;

use super::sign_bit;
use crate::launch::{Binding, bind};
use crate::stream::GpuStream;
use crate::tables::TableKey;

/// The source, the result or the image between them.
#[derive(Clone, Copy)]
struct Stage<'a> {
    rows: Binding<'a>,
    size: Size,
    value_bytes: usize,
}

impl<'a> Stage<'a> {
    fn of(mat: &'a RawMat) -> Self {
        Self { rows: bind(mat), size: mat.size(), value_bytes: mat.depth().bytes() }
    }
}

impl GpuStream {
    pub(super) fn resize_by_axes(
        &self,
        src: &RawMat,
        plan: &ResizePlan,
        dst: &mut RawMat,
    ) -> Result<()> {
        let (short, narrow) =
            (Size::new(src.width(), dst.height()), Size::new(dst.width(), src.height()));
        // Area rounds only once, so its axes can go in the order that keeps less between them.
        let is_vertical_first = match plan.filter() {
            ResizeFilter::Area => short.area() < narrow.area(),
            _ => plan.is_vertical_first(),
        };
        let size = if is_vertical_first { short } else { narrow };
        let keeps_sums = plan.filter() == ResizeFilter::Area && !plan.depth().is_float();
        let value_bytes = if keeps_sums { 8 } else { plan.depth().bytes() };
        let pitch = size.width * plan.channels * value_bytes;
        let buffer = self.buffer(pitch * size.height)?;
        let between = Stage { rows: buffer.bind_rows(pitch), size, value_bytes };
        let first_divisor = 1 << plan.rounding().first_shift;
        self.resize_axis(plan, is_vertical_first, Stage::of(src), first_divisor, between)?;
        self.resize_axis(plan, !is_vertical_first, between, plan.rounding().divisor, Stage::of(dst))
    }

    fn resize_axis(
        &self,
        plan: &ResizePlan,
        is_vertical: bool,
        src: Stage<'_>,
        divisor: u64,
        dst: Stage<'_>,
    ) -> Result<()> {
        let axis = if is_vertical { &plan.rows } else { &plan.columns };
        let key = [axis.inputs, axis.outputs, plan.filter() as usize, plan.depth() as usize];
        let key = TableKey::new("resize axis", key.map(|part| part as u64));
        let table = self.table(key, || table(axis))?;
        let (width, height) = (dst.size.width * plan.channels, dst.size.height);
        let kernel = ResizeAxis {
            src: src.rows,
            table: table.bind_rows(4 * axis.outputs),
            dst: dst.rows,
            src_bytes: src.value_bytes as u32,
            width: width as u32,
            height: height as u32,
            channels: plan.channels as u32,
            is_vertical: is_vertical.into(),
            taps: axis.tap_count() as u32,
            dst_bytes: dst.value_bytes as u32,
            sign: sign_bit(plan.depth()),
            divisor: bytemuck::cast(divisor),
            divisor_shift: if divisor.is_power_of_two() { divisor.ilog2() } else { 0 },
        };
        self.launch(
            kernel,
            if is_vertical { [width.div_ceil(4), height] } else { [width, height.div_ceil(4)] },
        )
    }
}

fn table(axis: &Axis) -> Vec<i32> {
    let taps = &Taps::inside(axis, axis.tap_count());
    let outputs = || 0..axis.outputs;
    let weights = (0..taps.count()).flat_map(|tap| outputs().map(move |i| taps.weights(i)[tap]));
    outputs().map(|i| taps.first(i)).chain(weights).collect()
}
