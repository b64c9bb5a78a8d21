//! Block matching by running sums. A thread takes a tile of the valid area at a time.

mod costs;
mod slopes;
mod tile;

use fearless_simd::Level;
use gpumat_core::stereo::{BmParams, INVALID_DISPARITY};
use gpumat_core::{Rect, Size};

use super::workspace::total;
use crate::rows::{Rows, RowsMut};
use crate::simd::dispatch;
use crate::threads::{share_out_with, threads_for};
use tile::Tile;

/// The costs that a tile keeps, which should stay in the second-level cache.
const TILE_COSTS: usize = 64 << 10;
/// The 32-bit lanes of the widest vector.
const MAX_LANES: usize = 16;
/// The work for each label of each pixel.
const LANE_WORK: usize = 4;
/// Starting a row of a tile takes as long as this many columns.
const ROW_START_COLUMNS: usize = 24;

pub struct Plan {
    simd: Level,
    params: BmParams,
    area: Rect,
    tile: Size,
    threads: usize,
}

impl Plan {
    pub fn new(simd: Level, params: &BmParams, size: Size) -> Self {
        let area = params.valid_area(size).unwrap_or(Rect::new(0, 0, 0, 0));
        let lanes = params.disparities.next_multiple_of(MAX_LANES);
        let threads = threads_for(&[area.width, area.height, lanes, LANE_WORK]);
        let tile = best_tile(
            Size::new(area.width.max(1), area.height.max(1)),
            params.window,
            lanes,
            threads,
        );
        Self { simd, params: *params, area, tile, threads }
    }

    pub fn bytes(&self) -> usize {
        self.threads * total(Tile::parts(&self.params, self.tile.width))
    }

    pub fn compute(&self, pair: [Rows<'_, u8>; 2], mut dst: RowsMut<'_, i16>, memory: &mut [u8]) {
        let Rect { x, y, width, height } = self.area;
        for index in 0..dst.height() {
            let valid = if (y..y + height).contains(&index) { x..x + width } else { 0..0 };
            dst.row(index)[..valid.start].fill(INVALID_DISPARITY);
            dst.row(index)[valid.end..].fill(INVALID_DISPARITY);
        }
        let tiles =
            dst.crop(self.area).bands(self.tile.height).into_iter().flat_map(|(top, band)| {
                band.strips(self.tile.width)
                    .into_iter()
                    .map(move |(left, tile)| (x + left, y + top, tile))
            });
        let memory = &mut memory[..self.bytes()];
        share_out_with(tiles, memory, self.threads, &|_, (left, top, mut dst), memory| {
            let mut tile = Tile::new(&self.params, pair, left..left + dst.width(), memory);
            dispatch!(self.simd, simd => tile.match_rows(simd, top, &mut dst));
        });
    }
}

/// The size of tile with which the threads are done soonest. Each tile sums a window's worth of rows
/// and columns before its first result.
fn best_tile(area: Size, window: usize, lanes: usize, threads: usize) -> Size {
    let fewest = area.width.div_ceil((TILE_COSTS / lanes).max(4 * window));
    let tiles = (fewest..fewest + threads).flat_map(|across| {
        let width = area.width.div_ceil(across);
        (1..=4).map(move |turns| {
            Size::new(width, area.height.div_ceil((turns * threads / across).max(1)))
        })
    });
    let time = |tile: &Size| {
        let count = area.width.div_ceil(tile.width) * area.height.div_ceil(tile.height);
        // Threads differ in speed, so the last tile ends somewhat after the others.
        let quarter_turns = 4 * count.div_ceil(threads) + usize::from(threads > 1);
        quarter_turns * (tile.width + window + ROW_START_COLUMNS) * (tile.height + window)
    };
    tiles.min_by_key(time).unwrap_or(area)
}
