//! Census and slope codes, stored as one plane of bytes for each byte of a code.

use bytemuck::Pod;

use super::Plan;
use super::lanes::TILE;
use crate::rows::Rows;
use crate::simd::dispatch;
use crate::stereo::workspace::{bytes_of, split};
use crate::threads::share_out;

/// Three bytes of census bits, then the slope plus 128.
pub const PLANES: usize = 4;
/// Pixels coded at a time, so that their windows fit on the stack.
const STRETCH: usize = 256;
const RADIUS: usize = 2;

/// A grey value that can be matched.
pub trait Grey: Pod + Ord + Into<u16> + Sync {}
impl Grey for u8 {}
impl Grey for u16 {}

/// The codes of a pair. The right rows are mirrored, so that rising labels read rising addresses.
#[derive(Clone, Copy)]
pub struct Codes<'a> {
    pub width: usize,
    left: &'a [u8],
    right: &'a [u8],
    /// 255 along a right row and 0 in its margins.
    pub inside: &'a [u8],
}

impl<'a> Codes<'a> {
    /// The right codes have a margin at each end, as wide as all that a tile reads.
    pub fn parts(plan: &Plan) -> [usize; 3] {
        let image = bytes_of::<u8>(&[PLANES, plan.size.width, plan.size.height]);
        let margins = 2 * (TILE + plan.lanes);
        [image.saturating_add(TILE), image.saturating_add(margins), plan.size.width + margins]
    }

    pub fn new<T: Grey>(
        plan: &Plan,
        [left, right]: [Rows<'_, T>; 2],
        level_shift: u32,
        memory: &'a mut [u8],
    ) -> Self {
        let (width, height, margin) = (left.width(), left.height(), TILE + plan.lanes);
        let row_bytes = PLANES * width;
        let [left_codes, right_codes, inside] = split(memory, Self::parts(plan));
        inside.fill(0);
        inside[margin..][..width].fill(u8::MAX);

        let rows = left_codes[..row_bytes * height].chunks_exact_mut(row_bytes);
        let rows = rows.zip(right_codes[margin..].chunks_exact_mut(row_bytes));
        share_out(rows, plan.threads, &|y, (left_row, right_row)| {
            dispatch!(plan.simd, _ => {
                for (image, codes) in [(left, &mut *left_row), (right, &mut *right_row)] {
                    code_row(image, y, level_shift, codes);
                }
                for plane in right_row.chunks_exact_mut(width) {
                    plane.reverse();
                }
            })
        });
        Self { width, left: left_codes, right: right_codes, inside }
    }

    /// A row, followed by a tile of bytes that mean nothing.
    #[inline(always)]
    pub fn left(&self, y: usize, plane: usize) -> &'a [u8] {
        &self.left[(y * PLANES + plane) * self.width..][..self.width + TILE]
    }

    /// A mirrored row with its margins, whose bytes mean nothing.
    #[inline(always)]
    pub fn right(&self, y: usize, plane: usize) -> &'a [u8] {
        &self.right[(y * PLANES + plane) * self.width..][..self.inside.len()]
    }
}

/// The 8-bit level that slopes and edges read.
#[inline(always)]
pub fn top_bits<T: Grey>(value: T, shift: u32) -> u8 {
    if size_of::<T>() == 1 { value.into() as u8 } else { (value.into() >> shift).min(255) as u8 }
}

#[inline(always)]
fn code_row<T: Grey>(image: Rows<'_, T>, y: usize, level_shift: u32, codes: &mut [u8]) {
    let width = image.width();
    let mut window = [[T::zeroed(); STRETCH + 2 * RADIUS]; 2 * RADIUS + 1];
    for start in (0..width).step_by(STRETCH) {
        let count = STRETCH.min(width - start);
        for (dy, padded) in window.iter_mut().enumerate() {
            let row = image.row((y + dy).saturating_sub(RADIUS).min(image.height() - 1));
            padded[RADIUS..][..count].copy_from_slice(&row[start..][..count]);
            for i in 0..RADIUS {
                padded[i] = row[(start + i).saturating_sub(RADIUS)];
                padded[RADIUS + count + i] = row[(start + count + i).min(width - 1)];
            }
        }
        let stretch = code_stretch(&window, level_shift);
        for (plane, bytes) in codes.chunks_exact_mut(width).zip(&stretch) {
            plane[start..][..count].copy_from_slice(&bytes[..count]);
        }
    }
}

#[inline(always)]
fn code_stretch<T: Grey>(
    window: &[[T; STRETCH + 2 * RADIUS]; 2 * RADIUS + 1],
    level_shift: u32,
) -> [[u8; STRETCH]; PLANES] {
    let mut stretch = [[0; STRETCH]; PLANES];
    for bit in 0..24 {
        // The centre is place 12 of the window.
        let place = if bit < 12 { bit } else { bit + 1 };
        let neighbours = &window[place / 5][place % 5..][..STRETCH];
        let centres = &window[RADIUS][RADIUS..][..STRETCH];
        for ((bits, neighbour), centre) in stretch[bit / 8].iter_mut().zip(neighbours).zip(centres)
        {
            *bits = *bits << 1 | u8::from(neighbour < centre);
        }
    }
    for (x, slope) in stretch[3].iter_mut().enumerate() {
        let level = |row: usize, x: usize| i16::from(top_bits(window[row][x], level_shift));
        let column = |x| level(1, x) + 2 * level(2, x) + level(3, x);
        *slope = (column(x + 3) - column(x + 1) + 128).clamp(0, 255) as u8;
    }
    stretch
}
