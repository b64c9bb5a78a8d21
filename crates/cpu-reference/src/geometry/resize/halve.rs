//! Halving, as in every pyramid: each output is the mean of four inputs, in one pass.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use fearless_simd::Level;
use fearless_simd::prelude::*;
use gpumat_core::geometry::{Axis, ResizeFilter, ResizePlan, Taps};
use gpumat_core::{Depth, RawMat};

use crate::cache::{prefetch, prefetch_ahead, prefetch_all, steps_ahead};
use crate::rows::{Rows, RowsMut};
use crate::simd::{MAX_LANES, dispatch, dispatch_shuffles, load_at, put, runs, vector_bytes};

/// Whether the plan comes to that mean. With 16 bits, linear rounds twice and does not.
pub(super) fn applies(plan: &ResizePlan) -> bool {
    let halves = |axis: &Axis| {
        axis.inputs == 2 * axis.outputs
            && axis.tap_count() == 2
            && matches!(Taps::replicating(axis, 2).weights(0), [first, second] if first == second)
    };
    matches!((plan.depth(), plan.channels), (Depth::U8, ..=4) | (Depth::F32, 1))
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
        Depth::U8 if src.channels() > 1 => halve_colors(simd, src, dst),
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
    let ahead = bytes_ahead(src);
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

/// How far ahead to fetch each of a pair of rows.
fn bytes_ahead<T: Pod>(src: Rows<'_, T>) -> isize {
    2 * src.pitch() * steps_ahead(size_of_val(src.row(0))) as isize
}

/// For pixels of several u8.
fn halve_colors(simd: Level, src: &RawMat, dst: &mut RawMat) {
    let (channels, src) = (src.channels(), Rows::<u8>::of(src).primed());
    let (shuffles, ahead) = (ColorShuffles::new(vector_bytes(simd), channels), bytes_ahead(src));
    RowsMut::of(dst).par_runs(4, &|y, pixels, means| {
        let [top, bottom] = [2 * y, 2 * y + 1]
            .map(|y| &src.row(y)[2 * channels * pixels.start..][..2 * means.len()]);
        if means.len() >= MAX_LANES {
            return dispatch_shuffles!(simd, it => shuffles.halve(it, [top, bottom], ahead, means));
        }
        for (value, mean) in means.iter_mut().enumerate() {
            let left = left_input(value, channels);
            let [top, bottom] = [top, bottom].map(|row| [row[left], row[left + channels]]);
            *mean = u8::mean(&top, &bottom);
        }
    });
}

/// The place in its row of the first of an output value's two inputs.
fn left_input(value: usize, channels: usize) -> usize {
    2 * value - value % channels
}

/// A block is the largest even number of output pixels that fits a vector. Each half of it comes from one load
/// in each row, which starts or ends with the block's inputs.
struct ColorShuffles {
    block_bytes: usize,
    /// For each half, brings the two inputs of each value side by side.
    to_pairs: [[u8; MAX_LANES]; 2],
    /// From the first half's means in the even bytes, and the second's in the odd ones.
    to_pixels: [u8; MAX_LANES],
}

impl ColorShuffles {
    fn new(lanes: usize, channels: usize) -> Self {
        let half = lanes / (2 * channels) * channels;
        let ([mut first, mut second, mut to_pixels], spare) =
            ([[0; MAX_LANES]; 3], lanes - 2 * half);
        for byte in 0..2 * half {
            let input = left_input(byte / 2, channels) + byte % 2 * channels;
            (first[byte], second[byte]) = (input as u8, (input + spare) as u8);
            to_pixels[byte / 2 + byte % 2 * half] = byte as u8;
        }
        Self { block_bytes: 2 * half, to_pairs: [first, second], to_pixels }
    }

    #[inline(always)]
    fn halve<S: Simd>(&self, simd: S, rows: [&[u8]; 2], ahead: isize, means: &mut [u8]) {
        let (lanes, block_bytes) = (S::u8s::LEN, self.block_bytes);
        let to_pairs: [S::u8s; 2] =
            [load_at(simd, &self.to_pairs[0], 0), load_at(simd, &self.to_pairs[1], 0)];
        let to_pixels: S::u8s = load_at(simd, &self.to_pixels, 0);
        for x in runs(0..means.len(), block_bytes) {
            let mut sums = [S::u16s::splat(simd, 2); 2];
            for row in rows {
                let inputs = &row[2 * x..][..2 * block_bytes];
                for (half, start) in [0, inputs.len() - lanes].into_iter().enumerate() {
                    prefetch(inputs, start as isize + ahead);
                    let pairs =
                        load_at::<S, S::u8s>(simd, inputs, start).swizzle_dyn(to_pairs[half]);
                    sums[half] += pairs.pairwise_widening_add();
                }
            }
            let block = (sums[0] >> 2 | (sums[1] >> 2) << 8).to_bytes().swizzle_dyn(to_pixels);
            // The next block overwrites the bytes that are spare.
            match means.get_mut(x..x + lanes) {
                Some(bytes) => put::<S>(block, bytes),
                None => means[x..][..block_bytes].copy_from_slice(&block.as_slice()[..block_bytes]),
            }
        }
    }
}
