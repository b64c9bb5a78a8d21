//! Areas of one level, where a match means nothing.

use gpumat_core::{HostMat, Result};

/// The side of the smallest square of one level that counts as blank.
const BLANK_SIDE: usize = 16;

/// Marks each square of [`BLANK_SIDE`] pixels that all have one level, of `least` or more, but
/// not its textured edges.
pub(super) fn blank_areas(
    image: &HostMat<u8>,
    textured: &HostMat<u8>,
    least: u8,
) -> Result<Option<HostMat<u8>>> {
    let (levels, width) = (image.pixels(), image.width());
    let (mut marks, mut heights) = (vec![0; levels.len()], vec![0; width]);
    for (y, row) in levels.chunks_exact(width).enumerate() {
        let mut run = 0;
        for (x, height) in heights.iter_mut().enumerate() {
            run = if x > 0 && row[x] == row[x - 1] { run + 1 } else { 1 };
            if run < BLANK_SIDE || row[x] < least {
                *height = 0;
                continue;
            }
            let end = y * width + x;
            *height = if y > 0 && row[x] == levels[end - width] { *height + 1 } else { 1 };
            let new_rows =
                if *height == BLANK_SIDE { BLANK_SIDE } else { usize::from(*height > BLANK_SIDE) };
            for up in 0..new_rows {
                marks[end + 1 - up * width - BLANK_SIDE..][..BLANK_SIDE].fill(1);
            }
        }
    }
    marks.iter_mut().zip(textured.pixels()).for_each(|(mark, textured)| *mark &= !textured);
    marks.contains(&1).then(|| HostMat::from_pixels(marks, image.size())).transpose()
}
