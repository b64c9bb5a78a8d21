//! Samples single points anywhere, through the border.

use std::array;

use fearless_simd::Level;
use gpumat_core::geometry::{
    COORDINATE_BITS, MAX_COORDINATE, RemapParams, cubic_weights, linear_weights, weight_bits,
};
use gpumat_core::{Border, Depth, RawMat, Scalar};

use super::weights::cubic_weights_for;
use super::{CHUNK, with_pixel_bytes};
use crate::geometry::{lowering_bit, nearest_integer};
use crate::rows::Rows;
use crate::simd::dispatch;

pub(super) struct Edge<'a> {
    rows: Rows<'a, u8>,
    depth: Depth,
    pixel_bytes: usize,
    taps: usize,
    border: Border,
    border_pixel: [u8; 16],
}

impl<'a> Edge<'a> {
    pub(super) fn new(src: &'a RawMat, params: &RemapParams) -> Self {
        Self {
            rows: Rows::of(src),
            depth: src.depth(),
            pixel_bytes: src.pixel_type().bytes(),
            taps: params.interpolation.taps(),
            border: params.border,
            border_pixel: params.border_pixel(src.depth()),
        }
    }

    /// Writes the pixels of a chunk whose bits are set in `points`.
    pub(super) fn sample(
        &self,
        simd: Level,
        xs: &[f32; CHUNK],
        ys: &[f32; CHUNK],
        points: u128,
        out: &mut [u8],
    ) {
        let reached = dispatch!(simd, _simd => self.reached(xs, ys));
        with_pixel_bytes!(N = self.pixel_bytes => {
            let (pixels, constant) = (out.as_chunks_mut::<N>().0, array::from_fn(|byte| self.border_pixel[byte]));
            match (points & !reached, pixels.get_mut(..CHUNK)) {
                (u128::MAX, Some(all)) => all.fill(constant),
                (some, _) => each_bit(some, |point| pixels[point] = constant),
            }
        });
        let blend = match (self.taps, self.depth) {
            (1, _) => Self::copy_nearest,
            (2, Depth::U8) => Self::blend_integers::<u8, 2>,
            (_, Depth::U8) => Self::blend_integers::<u8, 4>,
            (2, Depth::F32) => Self::blend_floats::<2>,
            (_, Depth::F32) => Self::blend_floats::<4>,
            (2, _) => Self::blend_integers::<i16, 2>,
            (_, _) => Self::blend_integers::<i16, 4>,
        };
        each_bit(points & reached, |point| {
            let at =
                [xs[point], ys[point]].map(|at| at.clamp(-MAX_COORDINATE, MAX_COORDINATE).into());
            blend(self, at, &mut out[point * self.pixel_bytes..][..self.pixel_bytes]);
        });
    }

    /// A bit for each point that is a number, and not so far out that it reads only a constant.
    #[inline(always)]
    fn reached(&self, xs: &[f32; CHUNK], ys: &[f32; CHUNK]) -> u128 {
        let is_constant = matches!(self.border, Border::Constant(_));
        let reach = if is_constant { self.taps as f32 / 2.0 } else { f32::INFINITY };
        let sides = [self.rows.width(), self.rows.height()];
        let [right, bottom] = sides
            .map(|side| if side >> 20 == 0 { side as f32 - 1.0 + reach } else { f32::INFINITY });
        let mut is_reached = [0_u8; CHUNK];
        for (flag, (x, y)) in is_reached.iter_mut().zip(xs.iter().zip(ys)) {
            *flag = u8::from((*x >= -reach) & (*x <= right) & (*y >= -reach) & (*y <= bottom));
        }
        // The product moves eight flags into its top byte.
        let eight = |byte: usize| u64::from_le_bytes(is_reached.as_chunks().0[byte]);
        u128::from_le_bytes(array::from_fn(|byte| {
            (eight(byte).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
        }))
    }

    /// The pixels of the taps around a base pixel, row by row.
    #[inline(always)]
    fn taps<const TAPS: usize>(&self, [x, y]: [i32; 2]) -> [[&[u8]; TAPS]; TAPS] {
        let locate = |base: i32, side| -> [_; TAPS] {
            array::from_fn(|tap| {
                self.border.locate(i64::from(base) + tap as i64 - TAPS as i64 / 4, side)
            })
        };
        let columns = locate(x, self.rows.width());
        locate(y, self.rows.height()).map(|row| {
            let row = row.map(|row| self.rows.row(row));
            columns.map(|column| {
                row.zip(column)
                    .map_or(&self.border_pixel[..], |(row, x)| &row[x * self.pixel_bytes..])
            })
        })
    }

    fn copy_nearest(&self, at: [f64; 2], out: &mut [u8]) {
        out.copy_from_slice(&self.taps::<1>(at.map(nearest_integer))[0][0][..out.len()]);
    }

    /// `T` is i16 for both depths of 16 bits.
    fn blend_integers<T: Scalar + Into<i32>, const TAPS: usize>(
        &self,
        at: [f64; 2],
        out: &mut [u8],
    ) {
        let (bytes, bits, lowering) =
            (size_of::<T>(), weight_bits(T::DEPTH), lowering_bit(self.depth));
        let steps = at.map(|at| {
            nearest_integer((at - f64::from(at as i32)) * f64::from(1 << COORDINATE_BITS))
        });
        let taps = self
            .taps::<TAPS>([0, 1].map(|axis| at[axis] as i32 + (steps[axis] >> COORDINATE_BITS)));
        let [across, down] = steps.map(|steps| {
            let fraction = steps.rem_euclid(1 << COORDINATE_BITS);
            let after = fraction << (bits - COORDINATE_BITS);
            if TAPS == 2 {
                [(1 << bits) - after, after, 0, 0]
            } else {
                cubic_weights_for(T::DEPTH)[fraction as usize]
            }
        });
        for (channel, out) in out.chunks_exact_mut(bytes).enumerate() {
            let value = |pixel| value_in::<T>(pixel, channel).into() ^ -lowering;
            let row_sum = |row: [_; TAPS]| {
                let sum: i32 =
                    row.into_iter().zip(across).map(|(pixel, weight)| weight * value(pixel)).sum();
                if bytes == 1 { sum } else { (sum + (1 << 14)) >> 15 }
            };
            let sum: i32 =
                taps.into_iter().zip(down).map(|(row, weight)| weight * row_sum(row)).sum();
            let level = match bytes {
                1 => ((sum + (1 << 21)) >> 22).clamp(0, 0xff),
                _ => ((sum + (1 << 14)) >> 15).clamp(-0x8000, 0x7fff) ^ lowering,
            };
            out.copy_from_slice(&level.to_le_bytes()[..bytes]);
        }
    }

    fn blend_floats<const TAPS: usize>(&self, at: [f64; 2], out: &mut [u8]) {
        let base = at.map(|at| at as i32 - i32::from(at < f64::from(at as i32)));
        let [across, down] = [0, 1].map(|axis| {
            // In f32, as on every other path, so that the same weights are 0.
            let fraction = f64::from((at[axis] - f64::from(base[axis])) as f32);
            let [before, after] = linear_weights(fraction);
            if TAPS == 2 { [before, after, 0.0, 0.0] } else { cubic_weights(fraction, -0.75) }
        });
        let taps = self.taps::<TAPS>(base);
        let weigh = |value: f64, weight: f64| if weight == 0.0 { 0.0 } else { weight * value };
        for (channel, out) in out.chunks_exact_mut(4).enumerate() {
            let value = |pixel| value_in::<f32>(pixel, channel).into();
            let row_sum = |row: [_; TAPS]| {
                row.into_iter().zip(across).map(|(pixel, weight)| weigh(value(pixel), weight)).sum()
            };
            let sum: f64 =
                taps.into_iter().zip(down).map(|(row, weight)| weigh(row_sum(row), weight)).sum();
            out.copy_from_slice(&(sum as f32).to_ne_bytes());
        }
    }
}

#[inline(always)]
fn value_in<T: Scalar>(pixel: &[u8], channel: usize) -> T {
    bytemuck::pod_read_unaligned(&pixel[channel * size_of::<T>()..][..size_of::<T>()])
}

#[inline(always)]
fn each_bit(mask: u128, mut visit: impl FnMut(usize)) {
    for (first, mut half) in [(0, mask as u64), (64, (mask >> 64) as u64)] {
        while half != 0 {
            visit(first + half.trailing_zeros() as usize);
            half &= half - 1;
        }
    }
}
