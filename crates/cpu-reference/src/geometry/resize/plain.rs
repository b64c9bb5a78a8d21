//! The area and antialiased filters in f64, for the rare sizes that vectors of 32 bits do not serve.

use gpumat_core::geometry::{Axis, ResizeFilter, ResizePlan, Taps};
use gpumat_core::{Depth, RawMat, Result, Scalar};

use crate::memory::large_vector;
use crate::rows::{Rows, RowsMut};
use crate::threads::{share_out, threads_for};

/// The work for each tap of each value.
const TAP_WORK: usize = 32;

pub(super) fn resize(src: &RawMat, plan: &ResizePlan, dst: &mut RawMat) -> Result<()> {
    match plan.depth() {
        Depth::U8 => resize_as::<u8>(src, plan, dst),
        Depth::U16 => resize_as::<u16>(src, plan, dst),
        Depth::I16 => resize_as::<i16>(src, plan, dst),
        _ => resize_as::<f32>(src, plan, dst),
    }
}

fn resize_as<T: Scalar>(src: &RawMat, plan: &ResizePlan, dst: &mut RawMat) -> Result<()> {
    let is_vertical = plan.is_vertical_first();
    let (first, second) = (Pass::new(plan, is_vertical), Pass::new(plan, !is_vertical));
    let (width, height) =
        if is_vertical { (src.width(), dst.height()) } else { (dst.width(), src.height()) };
    let (src, row_values) = (Rows::<T>::of(src), width * plan.channels);
    let rounding = plan.rounding();
    let round = |sum: f64, divisor: u64| match T::DEPTH.is_float() {
        true => T::saturate(sum),
        false => T::saturate((sum as i64 + divisor as i64 / 2).div_euclid(divisor as i64) as f64),
    };

    let mut between = large_vector(row_values * height)?;
    between.resize(row_values * height, 0.0);
    let threads = threads_for(&[row_values, height, first.taps.count(), TAP_WORK]);
    share_out(between.chunks_mut(row_values), threads, &|y, row| {
        for (x, value) in row.iter_mut().enumerate() {
            *value = first.sum(x, y, |x, y| src.row(y)[x].to_f64());
            if plan.filter() != ResizeFilter::Area {
                *value = round(*value, 1 << rounding.first_shift).to_f64();
            }
        }
    });
    RowsMut::<T>::of(dst).par_rows(second.taps.count() * TAP_WORK, |y, row| {
        for (x, value) in row.iter_mut().enumerate() {
            *value = round(second.sum(x, y, |x, y| between[y * row_values + x]), rounding.divisor);
        }
    });
    Ok(())
}

struct Pass {
    taps: Taps,
    is_vertical: bool,
    is_float: bool,
    channels: usize,
}

impl Pass {
    fn new(plan: &ResizePlan, is_vertical: bool) -> Self {
        let axis: &Axis = if is_vertical { &plan.rows } else { &plan.columns };
        let (taps, is_float) = (Taps::inside(axis, axis.tap_count()), plan.depth().is_float());
        Self { taps, is_vertical, is_float, channels: plan.channels }
    }

    /// For value `x` of row `y`.
    fn sum(&self, x: usize, y: usize, read: impl Fn(usize, usize) -> f64) -> f64 {
        let output = if self.is_vertical { y } else { x / self.channels };
        let taps = (self.taps.first(output) as usize..).zip(self.taps.weights(output));
        let product = |(input, &weight): (usize, &i32)| {
            let weight = if self.is_float {
                f32::from_bits(weight as u32).into()
            } else {
                f64::from(weight)
            };
            let along_row = input * self.channels + x % self.channels;
            weight * if self.is_vertical { read(x, input) } else { read(along_row, y) }
        };
        taps.filter(|(_, weight)| **weight != 0).map(product).sum()
    }
}
