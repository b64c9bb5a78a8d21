//! Hole filling along a row.

use gpumat_core::stereo::INVALID_DISPARITY;

pub fn fill_row(row: &mut [i16]) {
    let mut end = 0;
    while let Some(offset) = row[end..].iter().position(|&value| value == INVALID_DISPARITY) {
        let start = end + offset;
        end = start + row[start..].iter().take_while(|&&value| value == INVALID_DISPARITY).count();
        let sides = row[..start].last().into_iter().chain(row.get(end));
        if let Some(&farther) = sides.min() {
            row[start..end].fill(farther);
        }
    }
}
