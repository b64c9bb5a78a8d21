//! Samples single points anywhere, through the border.

use std::array;

use fearless_simd::Level;
use gpumat_core::geometry::{MAX_COORDINATE, RemapParams, cubic_weights, linear_weights};
use gpumat_core::{Border, Depth, PixelType, RawMat};

use super::{CHUNK, with_pixel_bytes};
use crate::geometry::nearest_integer;
use crate::rows::Rows;
use crate::simd::{dispatch, set_bits};

pub(super) struct Edge<'a> {
    pub(super) rows: Rows<'a, u8>,
    pub(super) pixel_type: PixelType,
    pub(super) pixel_bytes: usize,
    pub(super) taps: usize,
    border: Border,
    border_pixel: [u8; 16],
}

impl<'a> Edge<'a> {
    pub(super) fn new(src: &'a RawMat, params: &RemapParams) -> Self {
        Self {
            rows: Rows::of(src),
            pixel_type: src.pixel_type(),
            pixel_bytes: src.pixel_type().bytes(),
            taps: params.interpolation.taps(),
            border: params.border,
            border_pixel: params.border_pixel(src.depth()),
        }
    }

    /// Writes the pixels of a chunk whose bits are set in `points`. Returns those that it leaves to
    /// [`Patches`](super::Patches).
    pub(super) fn sample(
        &self,
        simd: Level,
        xs: &[f32; CHUNK],
        ys: &[f32; CHUNK],
        points: u128,
        out: &mut [u8],
    ) -> u128 {
        let reached = dispatch!(simd, _simd => self.reached(xs, ys));
        with_pixel_bytes!(N = self.pixel_bytes => {
            let (pixels, constant) = (out.as_chunks_mut::<N>().0, array::from_fn(|byte| self.border_pixel[byte]));
            match (points & !reached, pixels.get_mut(..CHUNK)) {
                (u128::MAX, Some(all)) => all.fill(constant),
                (some, _) => {
                    set_bits(some as u64).for_each(|point| pixels[point] = constant);
                    set_bits((some >> 64) as u64).for_each(|point| pixels[64 + point] = constant);
                }
            }
        });
        let blend = match (self.taps, self.pixel_type.depth()) {
            (1, _) => Self::copy_nearest,
            (2, Depth::F32) => Self::blend_floats::<2>,
            (_, Depth::F32) => Self::blend_floats::<4>,
            _ => return points & reached,
        };
        set_bits_of(points & reached).for_each(|point| {
            let at =
                [xs[point], ys[point]].map(|at| at.clamp(-MAX_COORDINATE, MAX_COORDINATE).into());
            blend(self, at, &mut out[point * self.pixel_bytes..][..self.pixel_bytes]);
        });
        0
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

    /// The columns or the rows of the taps around a base pixel. A constant border has none.
    #[inline(always)]
    pub(super) fn locate_taps<const TAPS: usize>(
        &self,
        base: i32,
        side: usize,
    ) -> [Option<usize>; TAPS] {
        let mut taps = [None; TAPS];
        for (tap, index) in taps.iter_mut().zip(i64::from(base) - TAPS as i64 / 4..) {
            *tap = self.border.locate(index, side);
        }
        taps
    }

    /// The pixels of the taps around a base pixel, row by row.
    #[inline(always)]
    fn taps<const TAPS: usize>(&self, [x, y]: [i32; 2]) -> [[&[u8]; TAPS]; TAPS] {
        let locate = |base, side| -> [_; TAPS] { self.locate_taps(base, side) };
        let columns = locate(x, self.rows.width());
        locate(y, self.rows.height()).map(|y| columns.map(|x| self.pixel(x, y)))
    }

    /// The bytes from a tap's pixel on.
    #[inline(always)]
    pub(super) fn pixel(&self, x: Option<usize>, y: Option<usize>) -> &[u8] {
        x.zip(y).map_or(&self.border_pixel, |(x, y)| &self.rows.row(y)[x * self.pixel_bytes..])
    }

    fn copy_nearest(&self, at: [f64; 2], out: &mut [u8]) {
        out.copy_from_slice(&self.taps::<1>(at.map(nearest_integer))[0][0][..out.len()]);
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
            let value = |pixel| value_in(pixel, channel).into();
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
fn value_in(pixel: &[u8], channel: usize) -> f32 {
    bytemuck::pod_read_unaligned(&pixel[4 * channel..][..4])
}

#[inline(always)]
pub(super) fn set_bits_of(mut points: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let point = (points != 0).then(|| points.trailing_zeros() as usize % CHUNK);
        points &= points.wrapping_sub(1);
        point
    })
}
