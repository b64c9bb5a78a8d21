//! A disparity map as points or depths.

use bytemuck::Pod;
use fearless_simd::Level;
use gpumat_core::RawMat;
use gpumat_core::stereo::{INVALID_DISPARITY, Reprojection};

use crate::rows::{Rows, RowsMut};
use crate::simd::dispatch;

pub fn run<T: Pod + Into<i16> + Sync>(
    simd: Level,
    src: Rows<'_, T>,
    q: &Reprojection,
    dst: &mut RawMat,
) {
    match dst.channels() {
        1 => points(simd, src, q, RowsMut::of(dst), |[_, _, z]| z),
        3 => points(simd, src, q, RowsMut::of(dst), |point| point),
        _ => points(simd, src, q, RowsMut::of(dst), |[x, y, z]| [x, y, z, 1.0]),
    }
}

fn points<T: Pod + Into<i16> + Sync, P: Pod + Send>(
    simd: Level,
    src: Rows<'_, T>,
    q: &Reprojection,
    dst: RowsMut<'_, P>,
    keep: impl Fn([f32; 3]) -> P + Sync,
) {
    dst.par_rows(2, |y, row| {
        dispatch!(simd, _simd => {
            let terms =
                q.rows.map(|[per_x, per_y, per_d, one]| [per_x, per_d, per_y * y as f32 + one]);
            for (x, (pixel, &steps)) in row.iter_mut().zip(src.row(y)).enumerate() {
                *pixel = keep(point(&terms, x as i32 as f32, steps.into()));
            }
        });
    });
}

#[inline(always)]
fn point(terms: &[[f32; 3]; 4], x: f32, steps: i16) -> [f32; 3] {
    let sum = |row: usize| terms[row][0] * x + (terms[row][1] * f32::from(steps) + terms[row][2]);
    let is_point = (steps != INVALID_DISPARITY) & (sum(3).abs() >= Reprojection::LEAST_W);
    let inverse = if is_point { 1.0 / sum(3) } else { f32::NAN };
    [sum(0) * inverse, sum(1) * inverse, sum(2) * inverse]
}
