//! Block matching by running sums. A thread takes a band of rows, a tile of columns at a time.

mod costs;
mod slopes;
mod tile;

use fearless_simd::{Level, dispatch};
use gpumat_core::stereo::{BmParams, INVALID_DISPARITY};
use gpumat_core::{Rect, Size};

use super::workspace::{share_out, total, workers_for};
use crate::rows::{Rows, RowsMut};
use tile::Tile;

/// The costs that a tile keeps, which should stay in the second-level cache.
const TILE_COSTS: usize = 64 << 10;
/// The 32-bit lanes of the widest vector.
const MAX_LANES: usize = 16;

pub struct Plan {
    simd: Level,
    params: BmParams,
    area: Rect,
    tile_width: usize,
    band_rows: usize,
    workers: usize,
}

impl Plan {
    pub fn new(simd: Level, params: &BmParams, size: Size) -> Self {
        let area = params.valid_area(size).unwrap_or(Rect::new(0, 0, 0, 0));
        let (window, workers) = (params.window, workers_for(area.height / 8));
        // Each tile and each band sums a window's worth before its first result.
        let widest = (TILE_COSTS / params.disparities.next_multiple_of(MAX_LANES)).max(4 * window);
        let tile_width = area.width.div_ceil(area.width.div_ceil(widest).max(1));
        let bands_each = (size.height / (workers * 8 * window)).clamp(1, 4);
        let band_rows = size.height.div_ceil(workers * bands_each).max(1);
        Self { simd, params: *params, area, tile_width, band_rows, workers }
    }

    pub fn bytes(&self) -> usize {
        self.workers * total(Tile::parts(&self.params, self.tile_width))
    }

    pub fn compute(&self, pair: [Rows<'_, u8>; 2], dst: RowsMut<'_, i16>, memory: &mut [u8]) {
        let (Rect { x, y, width, height }, bands) = (self.area, dst.bands(self.band_rows));
        let work = |(top, mut band): (usize, RowsMut<'_, i16>), memory: &mut [u8]| {
            (0..band.height()).for_each(|row| band.row(row).fill(INVALID_DISPARITY));
            let rows = top.max(y)..(top + band.height()).min(y + height);
            if rows.is_empty() {
                return;
            }
            for first in (x..x + width).step_by(self.tile_width) {
                let columns = first..(first + self.tile_width).min(x + width);
                let mut tile = Tile::new(&self.params, pair, columns, memory);
                dispatch!(self.simd, simd => tile.match_rows(simd, rows.clone(), top, &mut band));
            }
        };
        share_out(bands.into_iter(), &mut memory[..self.bytes()], self.workers, work);
    }
}
