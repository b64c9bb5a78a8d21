//! Averaging along planes, and marking the measured pixels.

use fearless_simd::Level;
use gpumat_core::stereo::{DenseRule, INVALID_DISPARITY as INVALID};

use crate::rows::{Rows, RowsMut};
use crate::simd::dispatch;

const REACH: usize = DenseRule::REACH;
/// The pixels of a row that are summed together.
const PIECE: usize = 1024;

pub fn smooth(simd: Level, rule: DenseRule, src: Rows<'_, i16>, dst: RowsMut<'_, i16>) {
    dst.par_bands(16, |top, mut band| {
        for row in 0..band.height() {
            for (piece, output) in band.row(row).chunks_mut(PIECE).enumerate() {
                dispatch!(simd, _ => smooth_piece(rule, src, piece * PIECE, top + row, output));
            }
        }
    });
}

#[inline(always)]
fn smooth_piece(rule: DenseRule, src: Rows<'_, i16>, start: usize, y: usize, output: &mut [i16]) {
    let (jump, near) = (rule.jump as i16, rule.near as i16);
    let (mut sums, mut counts) = ([0_i16; PIECE], [1_i16; PIECE]);
    let centres = src.row(y);
    for dy in (0..=REACH.min(y).min(src.height() - 1 - y)).step_by(2) {
        for dx in (if dy == 0 { 2 } else { -(REACH as isize) }..=REACH as isize).step_by(2) {
            let margin = dx.unsigned_abs();
            let first = start.max(margin);
            let end = (start + output.len()).min(src.width().saturating_sub(margin));
            if first >= end {
                continue;
            }
            let length = end - first;
            let ahead = &src.row(y + dy)[first.wrapping_add_signed(dx)..][..length];
            let behind = &src.row(y - dy)[first.wrapping_add_signed(-dx)..][..length];
            let centres = &centres[first..][..length];
            let sums = &mut sums[first - start..][..length];
            let counts = &mut counts[first - start..][..length];
            for x in 0..length {
                let (low, high) = (ahead[x].min(behind[x]), ahead[x].max(behind[x]));
                let (down, up) = (low.saturating_sub(centres[x]), high.saturating_sub(centres[x]));
                let bend = down.wrapping_add(up);
                let is_near = (low != INVALID) & (down >= -near) & (up <= near);
                // A mask, since a branch would keep the loop from being vectorised.
                let in_line = -i16::from(is_near & (bend >= -jump) & (bend <= jump));
                sums[x] = sums[x].wrapping_add(bend & in_line);
                counts[x] = counts[x].wrapping_add(2 & in_line);
            }
        }
    }
    for ((output, &centre), (&sum, &count)) in
        output.iter_mut().zip(&centres[start..]).zip(sums.iter().zip(&counts))
    {
        // A count is odd, so no mean is near a tie. Adding 1.5 × 2²³ leaves it, rounded, in the low bits.
        let change = (f32::from(sum) / f32::from(count) + 12_582_912.0).to_bits() as i16;
        *output = if centre == INVALID { INVALID } else { centre.wrapping_add(change) };
    }
}

pub fn mark_measured(
    rule: DenseRule,
    dense: Rows<'_, i16>,
    matched: Rows<'_, i16>,
    dst: RowsMut<'_, u8>,
) {
    let near = rule.near as u16;
    dst.par_rows(4, |y, row| {
        for ((mark, &dense), &matched) in row.iter_mut().zip(dense.row(y)).zip(matched.row(y)) {
            let agrees = (dense.min(matched) != INVALID) & (dense.abs_diff(matched) <= near);
            *mark = if agrees { 255 } else { 0 };
        }
    });
}
