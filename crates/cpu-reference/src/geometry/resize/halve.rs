//! Halving one channel, as in every pyramid: each output is the mean of four inputs, in one pass.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use fearless_simd::Level;
use gpumat_core::geometry::{Axis, ResizeFilter, ResizePlan, Taps};
use gpumat_core::{Depth, RawMat};

use crate::cache::{prefetch_ahead, prefetch_all, steps_ahead};
use crate::rows::{Rows, RowsMut};
use crate::simd::{MAX_LANES, dispatch, runs};

/// Whether the plan comes to that mean. With 16 bits, linear rounds twice and does not.
pub(super) fn applies(plan: &ResizePlan) -> bool {
    let halves = |axis: &Axis| {
        axis.inputs == 2 * axis.outputs
            && axis.tap_count() == 2
            && matches!(Taps::replicating(axis, 2).weights(0), [first, second] if first == second)
    };
    plan.channels == 1
        && matches!(plan.depth(), Depth::U8 | Depth::F32)
        && matches!(plan.filter(), ResizeFilter::Linear | ResizeFilter::Area)
        && halves(&plan.columns)
        && halves(&plan.rows)
}

trait Value: Pod + Send + Sync {
    /// Loops of a known length become vector code with no slow tail.
    const RUN: usize = MAX_LANES / size_of::<Self>();

    fn mean(top: &[Self; 2], bottom: &[Self; 2]) -> Self;
}

impl Value for u8 {
    #[inline(always)]
    fn mean(top: &[u8; 2], bottom: &[u8; 2]) -> u8 {
        let (top, bottom) = (u16::from_le_bytes(*top), u16::from_le_bytes(*bottom));
        (((top & 0xff) + (top >> 8) + (bottom & 0xff) + (bottom >> 8) + 2) >> 2) as u8
    }
}

impl Value for f32 {
    /// Scaled first, so that the sum cannot overflow.
    #[inline(always)]
    fn mean(top: &[f32; 2], bottom: &[f32; 2]) -> f32 {
        (0.25 * top[0] + 0.25 * top[1]) + (0.25 * bottom[0] + 0.25 * bottom[1])
    }
}

pub(super) fn halve(simd: Level, src: &RawMat, dst: &mut RawMat) {
    match src.depth() {
        Depth::U8 => halve_as::<u8>(simd, src, dst),
        _ => halve_as::<f32>(simd, src, dst),
    }
}

fn halve_as<T: Value>(simd: Level, src: &RawMat, dst: &mut RawMat) {
    /// As arguments they are known not to overlap.
    #[inline(always)]
    fn row<T: Value>(top: &[[T; 2]], bottom: &[[T; 2]], ahead: isize, means: &mut [T]) {
        prefetch_all(cast_slice(top), ahead);
        prefetch_all(cast_slice(bottom), ahead);
        prefetch_ahead(cast_slice(means));
        for ((mean, top), bottom) in means.iter_mut().zip(top).zip(bottom) {
            *mean = T::mean(top, bottom);
        }
    }
    let src = Rows::<[T; 2]>::of(src).primed();
    let ahead = 2 * src.pitch() * steps_ahead(size_of::<[T; 2]>() * src.width()) as isize;
    RowsMut::of(dst).par_runs(4, &|y, pixels, means| {
        let [top, bottom] = [2 * y, 2 * y + 1].map(|y| &src.row(y)[pixels.clone()]);
        let means = cast_slice_mut(means);
        if means.len() < T::RUN {
            return row(top, bottom, ahead, means);
        }
        dispatch!(simd, _simd => for x in runs(0..means.len(), T::RUN) {
        row(&top[x..][..T::RUN], &bottom[x..][..T::RUN], ahead, &mut means[x..][..T::RUN]);
        });
    });
}
