//! Merges and splits pixels by shuffles. As many vectors as there are channels hold whole pixels
//! in either layout, so each vector of the one is put together from a shuffle of each of the other's.

use fearless_simd::Level;
use fearless_simd::prelude::*;
use gpumat_core::PixelType;

use super::squares;
use crate::cache::{AHEAD, prefetch};
use crate::simd::{MAX_LANES, dispatch_shuffles, load_at, put, runs, vector_bytes};

const MAX_CHANNELS: usize = 12;

pub(super) struct Regrouping {
    simd: Level,
    /// For each byte of a block's output: its input vector, and its byte in that.
    owners: Vec<u8>,
    picks: Vec<u8>,
}

impl Regrouping {
    /// Whether it beats the other loops.
    pub(super) fn pays(simd: Level, pixel_type: PixelType, width: usize) -> bool {
        let lanes = vector_bytes(simd);
        let is_quicker = match pixel_type.channels() {
            ..=4 => lanes == MAX_LANES,
            channels if squares::applies(pixel_type.depth().bytes(), channels) => {
                lanes == MAX_LANES
            }
            channels => channels <= MAX_CHANNELS && 2 * pixel_type.bytes() <= lanes,
        };
        is_quicker && width * pixel_type.depth().bytes() >= lanes
    }

    pub(super) fn new(simd: Level, pixel_type: PixelType, merges: bool) -> Self {
        let (lanes, channels, bytes) =
            (vector_bytes(simd), pixel_type.channels(), pixel_type.depth().bytes());
        let [mut owners, mut picks] = [(); 2].map(|()| vec![0; channels * lanes]);
        for merged in 0..channels * lanes {
            let value = merged / bytes;
            let planar = value % channels * lanes + value / channels * bytes + merged % bytes;
            let (from, to) = if merges { (planar, merged) } else { (merged, planar) };
            (owners[to], picks[to]) = ((from / lanes) as u8, (from % lanes) as u8);
        }
        Self { simd, owners, picks }
    }

    pub(super) fn merge(&self, planes: &[&[u8]], row: &mut [u8]) {
        dispatch_shuffles!(self.simd, simd => self.run(simd, planes.len(), Merge { planes, row }));
    }

    pub(super) fn split(&self, row: &[u8], planes: &mut [&mut [u8]]) {
        dispatch_shuffles!(self.simd, simd => self.run(simd, planes.len(), Split { row, planes }));
    }

    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, channels: usize, rows: impl Direction) {
        if const { S::u8s::LEN == MAX_LANES } {
            // With a known count, all shuffles stay in registers.
            match channels {
                2 => return self.blocks::<S, 2>(simd, 2, rows),
                3 => return self.blocks::<S, 3>(simd, 3, rows),
                4 => return self.blocks::<S, 4>(simd, 4, rows),
                _ => {}
            }
        }
        self.blocks::<S, MAX_CHANNELS>(simd, channels, rows);
    }

    #[inline(always)]
    fn blocks<S: Simd, const MOST: usize>(
        &self,
        simd: S,
        channels: usize,
        mut rows: impl Direction,
    ) {
        let (lanes, zero) = (S::u8s::LEN, S::u8s::splat(simd, 0));
        let (mut inputs, mut shuffles) = ([zero; MOST], [[zero; 2]; MOST]);
        let (inputs, shuffles) = (&mut inputs[..channels], &mut shuffles[..channels]);
        for (index, shuffle) in shuffles.iter_mut().enumerate() {
            *shuffle = [
                load_at(simd, &self.owners, index * lanes),
                load_at(simd, &self.picks, index * lanes),
            ];
        }
        let ahead = rows.input_ahead(channels);
        for start in runs(0..rows.plane_bytes(), lanes) {
            for (index, input) in inputs.iter_mut().enumerate() {
                let bytes = rows.input(start, channels, index, lanes);
                prefetch(bytes, ahead);
                *input = S::u8s::from_slice(simd, bytes);
            }
            for (index, &[owners, picks]) in shuffles.iter().enumerate() {
                let mut vector = inputs[0].swizzle_dyn(picks);
                for (owner, input) in inputs.iter().enumerate().skip(1) {
                    vector = owners.simd_eq(owner as u8).select(input.swizzle_dyn(picks), vector);
                }
                put::<S>(vector, rows.output(start, channels, index, lanes));
            }
        }
    }
}

/// Finds the bytes of vector `index` of the block that starts at byte `start` of the planes.
trait Direction {
    fn plane_bytes(&self) -> usize;
    /// How far ahead to fetch each input, so that together they fit the first cache.
    fn input_ahead(&self, channels: usize) -> isize;
    fn input(&self, start: usize, channels: usize, index: usize, lanes: usize) -> &[u8];
    fn output(&mut self, start: usize, channels: usize, index: usize, lanes: usize) -> &mut [u8];
}

struct Merge<'a> {
    planes: &'a [&'a [u8]],
    row: &'a mut [u8],
}

impl Direction for Merge<'_> {
    #[inline(always)]
    fn input_ahead(&self, channels: usize) -> isize {
        AHEAD / channels.min(4) as isize
    }

    fn plane_bytes(&self) -> usize {
        self.planes[0].len()
    }

    #[inline(always)]
    fn input(&self, start: usize, _: usize, index: usize, lanes: usize) -> &[u8] {
        &self.planes[index][start..start + lanes]
    }

    #[inline(always)]
    fn output(&mut self, start: usize, channels: usize, index: usize, lanes: usize) -> &mut [u8] {
        &mut self.row[start * channels..][..channels * lanes][index * lanes..][..lanes]
    }
}

struct Split<'a, 'b> {
    row: &'a [u8],
    planes: &'a mut [&'b mut [u8]],
}

impl Direction for Split<'_, '_> {
    #[inline(always)]
    fn input_ahead(&self, _: usize) -> isize {
        AHEAD
    }

    fn plane_bytes(&self) -> usize {
        self.planes[0].len()
    }

    #[inline(always)]
    fn input(&self, start: usize, channels: usize, index: usize, lanes: usize) -> &[u8] {
        &self.row[start * channels..][..channels * lanes][index * lanes..][..lanes]
    }

    #[inline(always)]
    fn output(&mut self, start: usize, _: usize, index: usize, lanes: usize) -> &mut [u8] {
        &mut self.planes[index][start..start + lanes]
    }
}
