//! A disparity map as colours or as pixels.

use bytemuck::Pod;
use gpumat_core::color::ChannelOrder;
use gpumat_core::stereo::{DisparityScale, INVALID_DISPARITY};

use crate::rows::{Rows, RowsMut};

const OPAQUE_BLACK: [u8; 4] = [0, 0, 0, 255];

pub fn color<T: Pod + Into<i16> + Sync>(
    src: Rows<'_, T>,
    scale: DisparityScale,
    order: ChannelOrder,
    dst: RowsMut<'_, [u8; 4]>,
) {
    let palette = scale.palette(order);
    dst.par_rows(|y, row| {
        let (palette, lowest) = (palette.as_slice(), scale.lowest_step());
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
    invalid: f32,
    dst: RowsMut<'_, f32>,
) {
    dst.par_rows(|y, row| {
        // Exact, since a unit is a power of two.
        let (step, invalid) = (1.0 / scale.unit() as f32, invalid);
        for (pixels, &steps) in row.iter_mut().zip(src.row(y)) {
            let steps: i16 = steps.into();
            *pixels = if steps == INVALID_DISPARITY { invalid } else { f32::from(steps) * step };
        }
    });
}
