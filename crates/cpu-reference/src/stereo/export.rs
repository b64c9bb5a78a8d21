//! A disparity map as colours or as numbers.

use bytemuck::Pod;
use gpumat_core::RawMat;
use gpumat_core::stereo::{DisparityScale, INVALID_DISPARITY};

use crate::rows::{Rows, RowsMut};

const OPAQUE_BLACK: [u8; 4] = [0, 0, 0, 255];

pub fn color<T: Pod + Into<i16> + Sync>(
    src: Rows<'_, T>,
    scale: DisparityScale,
    palette: &[[u8; 4]],
    dst: RowsMut<'_, [u8; 4]>,
) {
    dst.par_rows(3, |y, row| {
        let (palette, lowest) = (palette, scale.lowest_step());
        for (color, &steps) in row.iter_mut().zip(src.row(y)) {
            let steps: i16 = steps.into();
            let index = ((i32::from(steps) - lowest).max(0) as usize).min(palette.len() - 1);
            *color = if steps == INVALID_DISPARITY { OPAQUE_BLACK } else { palette[index] };
        }
    });
}

pub fn pixels<T: Pod + Into<i16> + Sync>(
    src: Rows<'_, T>,
    scale: DisparityScale,
    dst: RowsMut<'_, f32>,
) {
    dst.par_rows(1, |y, row| {
        // Exact, since a unit is a power of two.
        let step = 1.0 / scale.unit() as f32;
        for (pixels, &steps) in row.iter_mut().zip(src.row(y)) {
            let steps: i16 = steps.into();
            *pixels = if steps == INVALID_DISPARITY { f32::NAN } else { f32::from(steps) * step };
        }
    });
}

/// `table` has a pixel of `dst` for each of the 65,536 values.
pub fn by_table<T: Pod + Into<i16> + Sync>(src: Rows<'_, T>, table: &[u8], dst: &mut RawMat) {
    match dst.depth().bytes() {
        1 => look_up::<T, 1>(src, table, dst),
        2 => look_up::<T, 2>(src, table, dst),
        4 => look_up::<T, 4>(src, table, dst),
        _ => look_up::<T, 8>(src, table, dst),
    }
}

fn look_up<T: Pod + Into<i16> + Sync, const N: usize>(
    src: Rows<'_, T>,
    table: &[u8],
    dst: &mut RawMat,
) {
    RowsMut::<[u8; N]>::of(dst).par_rows(8_usize.div_ceil(N), |y, row| {
        let table = &table.as_chunks().0[..1 << 16];
        for (result, &steps) in row.iter_mut().zip(src.row(y)) {
            *result = table[usize::from(steps.into().cast_unsigned())];
        }
    });
}
