//! The source point of each output, from a map or as [`FixedWarp`] defines it.

use bytemuck::Pod;
use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x16};
use gpumat_core::geometry::{COMPACT_BITS, COMPACT_NAN, Coordinates, FixedWarp};

use super::{CHUNK, GROUP, prefetch_chunk};
use crate::rows::Rows;
use crate::simd::{MAX_LANES, dispatch};

#[repr(align(64))]
pub(super) struct Points {
    x: [f32; CHUNK],
    y: [f32; CHUNK],
}

impl Points {
    pub(super) fn new() -> Self {
        Self { x: [0.0; CHUNK], y: [0.0; CHUNK] }
    }
}

pub(super) enum PointSource<'a> {
    Planes(Rows<'a, f32>, Rows<'a, f32>),
    Pairs(Rows<'a, [f32; 2]>),
    Compact(Rows<'a, [i16; 3]>),
    /// With what each form gains from a chunk's first pixel to each of the others.
    Warp(&'a FixedWarp, Box<[[i64; CHUNK]; 3]>),
}

impl<'a> PointSource<'a> {
    pub(super) fn new(coordinates: Coordinates<'a>) -> Self {
        match coordinates {
            Coordinates::Planes(x, y) => Self::Planes(Rows::of(x), Rows::of(y)),
            Coordinates::Pairs(points) => Self::Pairs(Rows::of(points)),
            Coordinates::Compact(points) => Self::Compact(Rows::of(points)),
            Coordinates::Warp(warp) => {
                let gains =
                    |form: [i64; 3]| std::array::from_fn(|x| form[0].wrapping_mul(x as i64));
                Self::Warp(warp, Box::new(warp.forms.map(gains)))
            }
        }
    }

    /// The x and the y of `count` outputs from (`x`, `y`) on, and then of any points.
    #[inline(always)]
    pub(super) fn find<'b>(
        &'b self,
        simd: Level,
        x: usize,
        y: usize,
        count: usize,
        points: &'b mut Points,
    ) -> [&'b [f32; CHUNK]; 2] {
        match self {
            Self::Planes(columns, rows) => {
                [columns, rows].into_iter().for_each(|map| prefetch_below(map, x, y))
            }
            Self::Pairs(pairs) => prefetch_below(pairs, x, y),
            Self::Compact(packed) => prefetch_below(packed, x, y),
            Self::Warp(..) => {}
        }
        if let Self::Planes(columns, rows) = self
            && let [Some(xs), Some(ys)] = [columns, rows].map(|map| map.row(y)[x..].first_chunk())
        {
            return [xs, ys];
        }
        dispatch!(simd, simd => self.write(simd, x, y, count, points));
        [&points.x, &points.y]
    }

    #[inline(always)]
    fn write<S: Simd>(&self, simd: S, x: usize, y: usize, count: usize, points: &mut Points) {
        let each = points.x.iter_mut().zip(&mut points.y);
        match self {
            Self::Planes(columns, rows) => {
                let stored = columns.row(y)[x..][..count].iter().zip(&rows.row(y)[x..]);
                each.zip(stored).for_each(|((x, y), stored)| (*x, *y) = (*stored.0, *stored.1));
            }
            Self::Pairs(pairs) => {
                each.zip(&pairs.row(y)[x..][..count]).for_each(|((x, y), pair)| [*x, *y] = *pair);
            }
            Self::Compact(packed) => {
                for ((x, y), &[column, row, fractions]) in each.zip(&packed.row(y)[x..][..count]) {
                    let join = |whole: i16, fraction: i16| {
                        f32::from(whole) + f32::from(fraction & 0xff) / (1 << COMPACT_BITS) as f32
                    };
                    *x = if column == COMPACT_NAN { f32::NAN } else { join(column, fractions) };
                    *y = join(row, fractions >> COMPACT_BITS);
                }
            }
            Self::Warp(warp, gains) => {
                let starts =
                    warp.forms.map(|form| form[0] * x as i64 + form[1] * y as i64 + form[2]);
                let (is_affine, scale) = (warp.is_affine(), warp.scale);
                for group in 0..count.min(CHUNK).div_ceil(GROUP) {
                    let mut reciprocal = f32x16::splat(simd, 1.0 / FixedWarp::AFFINE_W as f32);
                    if !is_affine {
                        let w = form_values(simd, starts[2], &gains[2], group);
                        reciprocal = w
                            .simd_eq(0.0)
                            .select(f32x16::splat(simd, f32::NAN), f32x16::splat(simd, 1.0) / w);
                    }
                    (form_values(simd, starts[0], &gains[0], group) * reciprocal * scale)
                        .store_slice(&mut points.x[group * GROUP..][..GROUP]);
                    (form_values(simd, starts[1], &gains[1], group) * reciprocal * scale)
                        .store_slice(&mut points.y[group * GROUP..][..GROUP]);
                }
            }
        }
    }
}

/// One of a warp's forms at a group of a chunk's pixels.
#[inline(always)]
fn form_values<S: Simd>(simd: S, start: i64, gains: &[i64; CHUNK], group: usize) -> f32x16<S> {
    let (mut values, step, gains) = ([0.0; GROUP], gains[1], &gains.as_chunks::<GROUP>().0[group]);
    // Only points past the end of the row can wrap.
    let each = values.iter_mut().zip(gains.iter().map(|gain| start.wrapping_add(*gain)));
    // A form is linear, so its ends bound it. Only the widest vectors can convert an i64.
    let first = start.wrapping_add(gains[0]);
    let last = first.saturating_add(step.saturating_mul(GROUP as i64 - 1));
    if S::u8s::LEN < MAX_LANES && (first.min(last) >= LARGE || first.max(last) <= -LARGE) {
        each.for_each(|(value, whole)| *value = large_to_f32(whole));
    } else {
        each.for_each(|(value, whole)| *value = whole as f32);
    }
    f32x16::simd_from(simd, values)
}

/// From here on, an f32 rounds away more than the lowest 13 bits.
const LARGE: i64 = 1 << 38;

/// `whole as f32` for a magnitude of at least [`LARGE`]. The upper 52 bits become an f64's mantissa,
/// whose last bit is set if any below it was, so that the one rounding to f32 goes the same way.
#[inline(always)]
fn large_to_f32(whole: i64) -> f32 {
    const SIGN: u64 = 1 << 63;
    const ABOVE_U64: f64 = 2.0 * SIGN as f64;
    let raised = whole as u64 ^ SIGN;
    let mantissa = (raised | ((raised & 0xfff) + 0xfff)) >> 12;
    (f64::from_bits(ABOVE_U64.to_bits() | mantissa) - (ABOVE_U64 + SIGN as f64)) as f32
}

#[inline(always)]
fn prefetch_below<T: Pod>(map: &Rows<'_, T>, x: usize, y: usize) {
    prefetch_chunk(bytemuck::cast_slice(&map.row(y)[x..]), size_of::<T>(), map.pitch());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_numbers_round_like_a_cast_on_and_beside_every_kind_of_tie() {
        for bits in LARGE.ilog2()..63 {
            for halves in [0, 1, 2, 3, (1 << 24) - 1] {
                for beside in [-4096, -4095, -1, 0, 1, 4095, 4096] {
                    let whole = (1_i64 << bits) + (halves << (bits - 24)) + beside;
                    assert_eq!([whole, -whole].map(large_to_f32), [whole as f32, -whole as f32]);
                }
            }
        }
    }
}
