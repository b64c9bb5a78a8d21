//! Hole filling along a row.

use std::ops::Range;

use gpumat_core::stereo::INVALID_DISPARITY;

/// The first run of invalid pixels at or after `from`.
pub fn next_hole(row: &[i16], from: usize) -> Option<Range<usize>> {
    let start = from + row[from..].iter().position(|&value| value == INVALID_DISPARITY)?;
    Some(
        start..start + row[start..].iter().take_while(|&&value| value == INVALID_DISPARITY).count(),
    )
}

pub fn fill_row(row: &mut [i16]) {
    let mut end = 0;
    while let Some(hole) = next_hole(row, end) {
        end = hole.end;
        let sides = row[..hole.start].last().into_iter().chain(row.get(end));
        if let Some(&farther) = sides.min() {
            row[hole].fill(farther);
        }
    }
}
