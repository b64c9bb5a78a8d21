//! Sums a window in strips that are one vector wide, with a word for each pixel.

use fearless_simd::{Level, prelude::*};
use gpumat_core::RawMat;
use gpumat_core::color::MeanShiftParams;

use crate::rows::{Rows, RowsMut};
use crate::simd::dispatch;

/// A lane's sums over this many rows fit 16 bits.
const STRIP_ROWS: i32 = 128;
const EVEN_BYTES: i32 = 0x00ff_00ff;

pub(super) fn filter(simd: Level, src: &RawMat, params: &MeanShiftParams, dst: &mut RawMat) {
    let (image, channels) = (Rows::<i32>::of(src), dst.channels());
    let cost = (2 * params.spatial_radius + 1).pow(2);
    RowsMut::<u8>::of(dst).par_bands(cost, |top, mut band| {
        dispatch!(simd, simd => {
            for y in 0..band.height() {
                for (x, pixel) in band.row(y).chunks_exact_mut(channels).enumerate() {
                    let color = settle(simd, image, params, x as i32, (top + y) as i32);
                    pixel[..3].copy_from_slice(&color.map(|level| level as u8));
                    if let Some(alpha) = pixel.get_mut(3) {
                        *alpha = (image.row(top + y)[x] >> 24) as u8;
                    }
                }
            }
        });
    });
}

#[inline(always)]
fn settle<S: Simd>(
    simd: S,
    image: Rows<'_, i32>,
    params: &MeanShiftParams,
    mut x: i32,
    mut y: i32,
) -> [i32; 3] {
    let (own, radius) = (image.row(y as usize)[x as usize], params.spatial_radius as i32);
    let mut color = [own & 0xff, (own >> 8) & 0xff, (own >> 16) & 0xff];
    for _ in 0..params.iterations {
        let (left, top) = (x - radius, y - radius);
        let [count, across, down, sums @ ..] = sum_window(simd, image, params, left, top, color);
        if count == 0 {
            break;
        }
        let mean_position = |start: i32, sum: i32| {
            ((i64::from(start) * i64::from(count) + i64::from(sum)) / i64::from(count)) as i32
        };
        let (next_x, next_y) = (mean_position(left, across), mean_position(top, down));
        let (moved, mean) = ((next_x - x).abs() + (next_y - y).abs(), sums.map(|sum| sum / count));
        let change: i32 = (0..3).map(|channel| (mean[channel] - color[channel]).pow(2)).sum();
        (x, y, color) = (next_x, next_y, mean);
        if moved == 0 || moved + change <= params.settled_change() {
            break;
        }
    }
    color
}

/// Of the pixels near `color`: their count, and the sums of their columns and rows in the window
/// and of their three channels.
#[inline(always)]
fn sum_window<S: Simd>(
    simd: S,
    image: Rows<'_, i32>,
    params: &MeanShiftParams,
    left: i32,
    top: i32,
    color: [i32; 3],
) -> [i32; 6] {
    let (side, zero) = (2 * params.spatial_radius as i32 + 1, S::i32s::splat(simd, 0));
    let (last_x, last_y) = (image.width() as i32 - 1, image.height() as i32 - 1);
    let outer_center: S::i16s = (zero + (color[0] | color[2] << 16)).bitcast();
    let green_center: S::i16s = (zero + color[1]).bitcast();
    let mut sums = [zero; 6];
    for x in (0..side).step_by(S::i32s::LEN) {
        let columns = S::i32s::from_fn(simd, |lane| lane as i32) + x;
        let limits = columns.simd_lt(side).select(zero + params.max_distance(), zero - 1);
        let start = left + x;
        let inside = start >= 0 && start + S::i32s::LEN as i32 <= last_x + 1;
        for y in (0..side).step_by(STRIP_ROWS as usize) {
            let end = side.min(y + STRIP_ROWS);
            // Green shares its word with the count.
            let (mut outer_sums, mut green_sums, mut running_counts) = (zero, zero, zero);
            for row in top + y..top + end {
                let row = image.row(row.clamp(0, last_y) as usize);
                let pixels = if inside {
                    S::i32s::from_slice(simd, &row[start as usize..][..S::i32s::LEN])
                } else {
                    S::i32s::from_fn(simd, |i| row[(start + i as i32).clamp(0, last_x) as usize])
                };
                let (outer, green) = (pixels & EVEN_BYTES, (pixels >> 8) & 0xff);
                let outer_apart = outer.bitcast::<S::i16s>() - outer_center;
                let green_apart = green.bitcast::<S::i16s>() - green_center;
                let distances = outer_apart.pairwise_dot_product(outer_apart)
                    + green_apart.pairwise_dot_product(green_apart);
                let near = distances.simd_le(limits);
                outer_sums = near.select(outer_sums + outer, outer_sums);
                green_sums = near.select(green_sums + (green | 1 << 16), green_sums);
                running_counts += green_sums >> 16;
            }
            let counts = green_sums >> 16;
            sums[0] += counts;
            sums[1] += counts * columns;
            sums[2] += counts * end - running_counts;
            sums[3] += outer_sums & 0xffff;
            sums[4] += green_sums & 0xffff;
            sums[5] += outer_sums >> 16;
        }
    }
    let mut totals = [0; 6];
    for (total, lanes) in totals.iter_mut().zip(sums) {
        *total = lanes.reduce_sum();
    }
    totals
}
