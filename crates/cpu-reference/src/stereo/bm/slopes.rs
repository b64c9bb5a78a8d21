//! The Sobel slope along x, with replicated borders.

use crate::rows::Rows;
use crate::simd::runs;

/// Loops of a known length become vector code with no slow tail.
const RUN: usize = 32;

/// The slopes of row `y` from column `first` on.
#[inline(always)]
pub fn slopes(image: Rows<'_, u8>, y: usize, first: usize, slopes: &mut [i16]) {
    let rows = [y.saturating_sub(1), y, (y + 1).min(image.height() - 1)].map(|y| image.row(y));
    // Only the two ends can lie on a border.
    for index in [0, slopes.len() - 1] {
        let (before, after) = ((first + index).saturating_sub(1), first + index + 1);
        slopes[index] = smooth(rows, after.min(image.width() - 1)) - smooth(rows, before);
    }
    let (count, rows) = (slopes.len(), rows.map(|row| &row[first..]));
    let Some(inner) = slopes.get_mut(1..count - 1) else { return };
    if inner.len() < RUN {
        return fill(rows, 0, inner);
    }
    for start in runs(0..inner.len(), RUN) {
        let mut run = [0; RUN];
        fill(rows, start, &mut run);
        inner[start..][..RUN].copy_from_slice(&run);
    }
}

/// The slopes of the columns after `start`.
#[inline(always)]
fn fill([above, here, below]: [&[u8]; 3], start: usize, slopes: &mut [i16]) {
    let columns = start..start + slopes.len() + 2;
    let rows = [&above[columns.clone()], &here[columns.clone()], &below[columns]];
    for (x, slope) in slopes.iter_mut().enumerate() {
        *slope = smooth(rows, x + 2) - smooth(rows, x);
    }
}

#[inline(always)]
fn smooth([above, here, below]: [&[u8]; 3], x: usize) -> i16 {
    i16::from(above[x]) + 2 * i16::from(here[x]) + i16::from(below[x])
}
