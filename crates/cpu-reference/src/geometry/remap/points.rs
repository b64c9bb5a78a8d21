//! The source point of each output, from a map or as [`FixedWarp`] defines it.

use bytemuck::Pod;
use fearless_simd::Level;
use fearless_simd::prelude::*;
use gpumat_core::geometry::{COMPACT_BITS, COMPACT_NAN, Coordinates, FixedWarp};

use super::form::Form;
use super::{CHUNK, prefetch_chunk};
use crate::rows::Rows;
use crate::simd::dispatch;

#[repr(align(64))]
pub(super) struct Points {
    x: [f32; CHUNK],
    y: [f32; CHUNK],
    /// The divisors of a perspective warp.
    w: [f32; CHUNK],
}

impl Points {
    pub(super) fn new() -> Self {
        Self { x: [0.0; CHUNK], y: [0.0; CHUNK], w: [0.0; CHUNK] }
    }
}

pub(super) enum PointSource<'a> {
    Planes(Rows<'a, f32>, Rows<'a, f32>),
    Pairs(Rows<'a, [f32; 2]>),
    Compact(Rows<'a, [i16; 3]>),
    /// The forms u and v, and w unless it is constant.
    Warp(Vec<Form>),
}

impl<'a> PointSource<'a> {
    pub(super) fn new(coordinates: Coordinates<'a>) -> Self {
        match coordinates {
            Coordinates::Planes(x, y) => Self::Planes(Rows::of(x), Rows::of(y)),
            Coordinates::Pairs(points) => Self::Pairs(Rows::of(points)),
            Coordinates::Compact(points) => Self::Compact(Rows::of(points)),
            Coordinates::Warp(warp) => {
                let [u, v, w] = warp.forms;
                // Powers of two, which give the same before a division as after it.
                let (w, scale) = match warp.is_affine() {
                    true => (None, warp.scale / FixedWarp::AFFINE_W as f32),
                    false => (Some(Form::new(w, 1.0)), warp.scale),
                };
                Self::Warp(
                    [Form::new(u, scale), Form::new(v, scale)].into_iter().chain(w).collect(),
                )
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
    fn write<S: Simd>(&self, _: S, x: usize, y: usize, count: usize, points: &mut Points) {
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
            Self::Warp(forms) => {
                let Points { x: us, y: vs, w: ws } = points;
                for (form, values) in forms.iter().zip([&mut *us, &mut *vs, &mut *ws]) {
                    form.write::<S>(x, y, count, values);
                }
                if forms.len() > 2 {
                    for ((u, v), &w) in us.iter_mut().zip(vs).zip(&*ws) {
                        let reciprocal = if w == 0.0 { f32::NAN } else { 1.0 / w };
                        (*u, *v) = (*u * reciprocal, *v * reciprocal);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn prefetch_below<T: Pod>(map: &Rows<'_, T>, x: usize, y: usize) {
    prefetch_chunk(bytemuck::cast_slice(&map.row(y)[x..]), size_of::<T>(), map.pitch());
}
