//! The Sobel slope along x, with replicated borders.

use crate::rows::Rows;

/// The slopes of row `y` from column `first` on.
#[inline(always)]
pub fn slopes(image: Rows<'_, u8>, y: usize, first: usize, slopes: &mut [i32]) {
    let rows = [y.saturating_sub(1), y, (y + 1).min(image.height() - 1)].map(|y| image.row(y));
    let smooth = |[above, here, below]: [&[u8]; 3], x: usize| {
        i32::from(above[x]) + 2 * i32::from(here[x]) + i32::from(below[x])
    };
    // Only the two ends can lie on a border.
    for index in [0, slopes.len() - 1] {
        let (before, after) = ((first + index).saturating_sub(1), first + index + 1);
        slopes[index] = smooth(rows, after.min(image.width() - 1)) - smooth(rows, before);
    }
    let count = slopes.len();
    let rows = rows.map(|row| &row[first..][..count]);
    for x in 2..count {
        slopes[x - 1] = smooth(rows, x) - smooth(rows, x - 2);
    }
}
