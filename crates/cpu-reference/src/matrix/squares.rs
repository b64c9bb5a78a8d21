//! Merges and splits 5 to 8 channels of one or two bytes, by transposing squares of 16-bit words. A
//! square has a vector for each channel on one side, and one for each word of the planes on the other.

use fearless_simd::prelude::*;
use fearless_simd::{Level, u8x16, u16x8};

use super::transpose::transposed;
use crate::cache::{CACHE_LINE, prefetch, prefetch_ahead};
use crate::simd::{dispatch_shuffles, load_at, runs};

/// The bytes of a vector, which the planes' rows must at least have.
pub(super) const LANES: usize = 16;
const SIDE: usize = 8;
const FEWEST: usize = 5;
/// How far ahead to fetch each plane, so that together they fit the first cache.
const PLANE_AHEAD: isize = 1024;

/// Between a vector with a word of each channel, and the pixels that those words make up.
#[derive(Clone, Copy)]
struct Picks {
    to_pixels: [u8; LANES],
    to_words: [u8; LANES],
}

impl Picks {
    const fn new(value_bytes: usize, channels: usize) -> Self {
        let (used, mut byte) = (2 * channels, 0);
        let mut picks = Self { to_pixels: [0; _], to_words: [0; _] };
        while byte < used {
            let in_words =
                if value_bytes == 1 { byte % channels * 2 + byte / channels } else { byte };
            picks.to_pixels[byte] = in_words as u8;
            picks.to_words[in_words] = byte as u8;
            byte += 1;
        }
        picks
    }

    fn of(value_bytes: usize, channels: usize) -> &'static Self {
        const fn each(bytes: usize) -> [Picks; SIDE + 1 - FEWEST] {
            [Picks::new(bytes, 5), Picks::new(bytes, 6), Picks::new(bytes, 7), Picks::new(bytes, 8)]
        }
        static PICKS: [[Picks; SIDE + 1 - FEWEST]; 2] = [each(1), each(2)];
        &PICKS[value_bytes - 1][channels - FEWEST]
    }
}

pub(super) fn applies(value_bytes: usize, channels: usize) -> bool {
    value_bytes <= 2 && (FEWEST..=SIDE).contains(&channels)
}

pub(super) fn merge(simd: Level, value_bytes: usize, planes: &[&[u8]], row: &mut [u8]) {
    let picks = Picks::of(value_bytes, planes.len());
    dispatch_shuffles!(simd, simd => merge_row(simd, picks, planes, row));
}

#[inline(always)]
fn merge_row<S: Simd>(simd: S, picks: &Picks, planes: &[&[u8]], row: &mut [u8]) {
    // With repeated planes, and room for the largest square, the loop needs few checks.
    let (channels, length) = (planes.len().min(SIDE), planes[0].len());
    let mut sources = [planes[0]; SIDE];
    for (channel, source) in sources.iter_mut().enumerate() {
        *source = &planes[channel.min(channels - 1)][..length];
    }
    let (mut spare, to_pixels) = ([0; SIDE * LANES], u8x16::simd_from(simd, picks.to_pixels));
    for start in runs(0..length, LANES) {
        let mut square = [u16x8::splat(simd, 0); SIDE];
        for (words, plane) in square.iter_mut().zip(sources) {
            *words = load_at::<_, u8x16<_>>(simd, plane, start).bitcast();
        }
        if start.is_multiple_of(CACHE_LINE as usize) {
            sources.iter().for_each(|plane| prefetch(plane, start as isize + PLANE_AHEAD));
        }
        let rest = &mut row[start * channels..];
        let has_room = rest.len() >= spare.len();
        let pixels = rest.first_chunk_mut().unwrap_or(&mut spare);
        prefetch_ahead(pixels);
        // Each store overwrites what the one before had to spare.
        for (index, words) in transposed(square).into_iter().enumerate() {
            let bytes = words.to_bytes().swizzle_dyn(to_pixels);
            bytes.store_slice(&mut pixels[2 * channels * index..][..LANES]);
        }
        if !has_room {
            rest[..LANES * channels].copy_from_slice(&spare[..LANES * channels]);
        }
    }
}

pub(super) fn split(simd: Level, value_bytes: usize, row: &[u8], planes: &mut [&mut [u8]]) {
    let (channels, picks) = (planes.len(), Picks::of(value_bytes, planes.len()));
    dispatch_shuffles!(simd, simd => for start in runs(0..planes[0].len(), LANES) {
        let (mut square, pixels) = ([u16x8::splat(simd, 0); SIDE], &row[start * channels..][..LANES * channels]);
        prefetch_ahead(pixels);
        for (index, words) in square.iter_mut().enumerate() {
            // The last load starts early, so as to end with the pixels.
            let early = if index == SIDE - 1 { LANES - 2 * channels } else { 0 };
            let bytes: u8x16<_> = load_at(simd, pixels, 2 * channels * index - early);
            *words = bytes.swizzle_dyn(u8x16::simd_from(simd, picks.to_words) + early as u8).bitcast();
        }
        for (words, plane) in transposed(square).into_iter().zip(planes.iter_mut()) {
            prefetch(plane, start as isize + PLANE_AHEAD);
            words.to_bytes().store_slice(&mut plane[start..][..LANES]);
        }
    });
}
