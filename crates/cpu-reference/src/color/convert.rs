//! Any format to any other: shuffle bytes into a word for each pixel, convert, and shuffle back.

use std::array;

use fearless_simd::{Level, prelude::*};
use gpumat_core::RawMat;
use gpumat_core::color::{ChannelOrder, ColorFormat, Decoding, Packing};

use super::pixels;
use crate::cache::{AHEAD, prefetch};
use crate::rows::{Rows, RowsMut, rows_to_join};
use crate::simd::{MAX_LANES, dispatch_shuffles, load_at, put, runs, vector_bytes};

/// The vectors that are converted together, so that the choice of conversion costs little.
const BLOCK: usize = 4;
/// As the index of a shuffle, it gives 0.
const NO_BYTE: u8 = 0xff;

type Picks = [u8; 3 * MAX_LANES];

macro_rules! picks {
    ($byte:ident => $pick:expr) => {{
        let (mut picks, mut $byte) = ([0; 3 * MAX_LANES], 0);
        while $byte < picks.len() {
            picks[$byte] = $pick as u8;
            $byte += 1;
        }
        picks
    }};
}

/// For vectors of 4, 8 and 16 words. The levels of a block are first packed into one vector, with each
/// of its four in one byte of a word.
static TO_LEVELS: [Picks; 3] = [
    picks!(byte => byte % 4 * 4 + byte / 4),
    picks!(byte => byte % 8 * 4 + byte / 8),
    picks!(byte => byte % 16 * 4 + byte / 16),
];
/// For 3 and 4 channels, with red first and with blue first.
static TO_COLORS: [[Picks; 2]; 2] = [
    [picks!(byte => byte / 3 * 4 + byte % 3), picks!(byte => byte / 3 * 4 + 2 - byte % 3)],
    [picks!(byte => byte), picks!(byte => byte / 4 * 4 + [2, 1, 0, 3][byte % 4])],
];

/// Converts rows of one frame to one format.
pub(super) struct Converter<'a> {
    simd: Level,
    pixels: Rows<'a, u8>,
    /// The plane of U and V, where they have one, and its first row.
    chroma: Option<(Rows<'a, u8>, usize)>,
    stride: usize,
    decoding: Decoding,
    coefficients: [i32; 6],
    new_alpha: i32,
    to: ColorFormat,
    channels: usize,
    /// Where in the source each byte of a word is, except for YUV.
    from_pixels: [u8; MAX_LANES],
    /// Where in a block of words each output byte is.
    to_bytes: &'static Picks,
}

impl<'a> Converter<'a> {
    pub(super) fn new(simd: Level, packing: Packing<'a>, to: ColorFormat) -> Self {
        let (stride, is_planar) = (packing.stride, packing.chroma_shift > 0);
        let coefficients = match packing.decoding {
            Decoding::Yuv(encoding) => encoding.coefficients(),
            _ => [0; 6],
        };
        let [first, second, third] = packing.offsets.map(|offset| offset as u8);
        let (alpha, step) = if stride == 4 { (3, 4) } else { (NO_BYTE, 0) };
        let steps = u32::from_le_bytes([stride as u8, stride as u8, stride as u8, step]);
        let first_pixel = u32::from_le_bytes([first, second, third, alpha]);
        let from_pixels: [_; MAX_LANES / 4] =
            array::from_fn(|pixel| (first_pixel + steps * pixel as u32).to_le_bytes());
        let (channels, is_reversed) = (to.pixel_type().bytes(), to.order() == ChannelOrder::Bgr);
        let to_bytes = match channels {
            1 => &TO_LEVELS[vector_bytes(simd) / 32],
            _ => &TO_COLORS[channels - 3][usize::from(is_reversed)],
        };
        Self {
            simd,
            pixels: Rows::of(packing.pixels),
            chroma: is_planar.then(|| (Rows::of(packing.chroma), packing.chroma_top)),
            stride,
            decoding: packing.decoding,
            coefficients,
            new_alpha: if stride == 4 { 0 } else { 0xff << 24 },
            to,
            channels,
            from_pixels: bytemuck::cast(from_pixels),
            to_bytes,
        }
    }

    /// Converts all of a frame.
    pub(super) fn convert_all(
        simd: Level,
        packing: Packing<'a>,
        to: ColorFormat,
        dst: &mut RawMat,
    ) {
        let joined = if packing.chroma_shift > 0 { 1 } else { rows_to_join([packing.pixels, dst]) };
        let mut converter = Self::new(simd, packing, to);
        converter.pixels = converter.pixels.joined(joined).primed();
        converter.convert_into(RowsMut::of(dst).joined(joined));
    }

    fn convert_into(&self, dst: RowsMut<'_, u8>) {
        let is_shuffle = self.decoding == Decoding::None && self.to != ColorFormat::Hsv;
        let cost = (if is_shuffle { 1 } else { 2 } * self.stride.max(self.channels))
            .div_ceil(self.channels);
        // Going past the caches pays only where memory is what takes the time.
        if !is_shuffle {
            return dst.par_rows(cost, |y, row| self.convert(0, y, AHEAD, row));
        }
        dst.par_runs(cost, &|y, pixels, run| self.convert(pixels.start, y, AHEAD, run));
    }

    pub(super) fn pitch(&self) -> isize {
        self.pixels.pitch()
    }

    /// The end of the columns to convert so that they reach `end`. YUV comes in pairs of pixels.
    pub(super) fn whole_end(&self, end: usize) -> usize {
        if self.has_separate_pixels() { end } else { end.next_multiple_of(2) }
    }

    /// Fills `dst` with the pixels of row `y` from `x` on, which is even, up to a [`Self::whole_end`].
    /// Starts to fetch what lies `ahead` bytes after them.
    pub(super) fn convert(&self, x: usize, y: usize, ahead: isize, dst: &mut [u8]) {
        let count = dst.len() / self.channels;
        let pixels = &self.pixels.row(y)[x * self.stride..][..count * self.stride];
        let chroma =
            self.chroma.map_or(&[][..], |(rows, top)| &rows.row(top + y / 2)[x..][..count]);
        self.convert_run(pixels, chroma, ahead, dst);
    }

    /// Whether a pixel can be converted without its neighbours.
    pub(super) fn has_separate_pixels(&self) -> bool {
        !matches!(self.decoding, Decoding::Yuv(_))
    }

    /// [`Self::convert`] for the two pixels at each of `starts`, counted from `x`, if it
    /// [has separate pixels](Self::has_separate_pixels). One past the row's end is black. `picked`
    /// has a word for each pair.
    pub(super) fn convert_pairs(
        &self,
        (x, starts): (usize, &[u32]),
        y: usize,
        ahead: isize,
        picked: &mut [u8],
        dst: &mut [u8],
    ) {
        const WORD: usize = size_of::<u64>();
        let (stride, row) = (self.stride, &self.pixels.row(y)[x * self.stride..]);
        for (index, &start) in starts.iter().enumerate() {
            let (from, to) =
                (&row[start as usize * stride..], &mut picked[2 * stride * index..][..WORD]);
            prefetch(from, ahead);
            match from.first_chunk::<WORD>() {
                Some(word) => to.copy_from_slice(word),
                None => to.copy_from_slice(&array::from_fn::<_, WORD, _>(|at| {
                    from.get(at).copied().unwrap_or(0)
                })),
            }
        }
        self.convert_run(&picked[..2 * stride * starts.len()], &[], 0, dst);
    }

    fn convert_run(&self, pixels: &[u8], chroma: &[u8], ahead: isize, dst: &mut [u8]) {
        if dst.len() >= MAX_LANES * self.channels {
            return self.convert_blocks(pixels, chroma, ahead, dst);
        }
        let [mut padded, mut padded_chroma, mut converted] = [[0; 4 * MAX_LANES]; 3];
        padded[..pixels.len()].copy_from_slice(pixels);
        padded_chroma[..chroma.len()].copy_from_slice(chroma);
        self.convert_blocks(
            &padded,
            &padded_chroma,
            0,
            &mut converted[..MAX_LANES * self.channels],
        );
        dst.copy_from_slice(&converted[..dst.len()]);
    }

    #[inline(never)]
    fn convert_blocks(&self, pixels: &[u8], chroma: &[u8], ahead: isize, dst: &mut [u8]) {
        dispatch_shuffles!(self.simd, simd => self.convert_row(simd, pixels, chroma, ahead, dst));
    }

    /// A block has as many pixels as a vector has bytes, so it is whole vectors in every format.
    #[inline(always)]
    fn convert_row<S: Simd>(
        &self,
        simd: S,
        row: &[u8],
        chroma: &[u8],
        ahead: isize,
        dst: &mut [u8],
    ) {
        let (length, stride, channels) = (S::u8s::LEN, self.stride, self.channels);
        let (mut starts, mut to_words) =
            ([0; BLOCK], [load_at::<S, S::u8s>(simd, &self.from_pixels, 0); BLOCK]);
        for (index, (start, picks)) in starts.iter_mut().zip(&mut to_words).enumerate() {
            let first = index * S::i32s::LEN * stride;
            *start = first.min((stride - 1) * length);
            *picks = picks.saturating_add((first - *start) as u8);
        }
        let mut to_bytes = [to_words[0]; 3];
        for (index, picks) in to_bytes.iter_mut().enumerate() {
            *picks =
                load_at::<S, S::u8s>(simd, self.to_bytes, index * length) - (index * length) as u8;
        }
        let coefficients = self.coefficients;
        for x in runs(0..dst.len() / channels, length) {
            let mut words = [S::i32s::splat(simd, 0); BLOCK];
            let bytes = &row[x * stride..][..length * stride];
            if matches!(self.decoding, Decoding::Yuv(_)) {
                let first: S::u8s = fetch(simd, bytes, 0, ahead);
                let (first, second) = match stride {
                    1 => first.interleave(fetch(simd, chroma, x, ahead)),
                    _ => (first, fetch(simd, bytes, length, ahead)),
                };
                [words[0], words[1]] = pixels::from_yuyv::<S>(first, &coefficients);
                [words[2], words[3]] = pixels::from_yuyv::<S>(second, &coefficients);
            } else {
                for (index, word) in words.iter_mut().enumerate() {
                    *word = fetch(simd, bytes, starts[index], ahead)
                        .swizzle_dyn_precise(to_words[index])
                        .bitcast();
                }
            }
            self.convert_block(simd, &mut words);
            let bytes = &mut dst[x * channels..];
            match channels {
                1 => {
                    let [a, b, c, d] = words;
                    let levels = (a | b << 8) | (c << 16 | d << 24);
                    put::<S>(levels.bitcast::<S::u8s>().swizzle_dyn(to_bytes[0]), bytes);
                }
                3 => {
                    for (index, picks) in to_bytes.into_iter().enumerate() {
                        let [low, high] =
                            [words[index].bitcast::<S::u8s>(), words[index + 1].bitcast()];
                        put::<S>(low.concat_swizzle_dyn(high, picks), &mut bytes[index * length..]);
                    }
                }
                _ => {
                    for (index, word) in words.into_iter().enumerate() {
                        put::<S>(
                            word.bitcast::<S::u8s>().swizzle_dyn(to_bytes[0]),
                            &mut bytes[index * length..],
                        );
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn convert_block<S: Simd>(&self, simd: S, words: &mut [S::i32s; BLOCK]) {
        macro_rules! each {
            ($word:ident => $converted:expr) => {
                for slot in &mut *words {
                    let $word = *slot;
                    *slot = $converted;
                }
            };
        }
        if self.decoding == Decoding::Hsv {
            each!(word => pixels::from_hsv::<S>(word));
        }
        match self.to {
            ColorFormat::Hsv => each!(word => pixels::to_hsv(simd, word)),
            ColorFormat::Gray => each!(word => pixels::to_grey(simd, word)),
            ColorFormat::Rgba | ColorFormat::Bgra => each!(word => word | self.new_alpha),
            ColorFormat::Rgb | ColorFormat::Bgr => {}
        }
    }
}

#[inline(always)]
fn fetch<S: Simd>(simd: S, bytes: &[u8], start: usize, ahead: isize) -> S::u8s {
    prefetch(bytes, start as isize + ahead);
    load_at(simd, bytes, start)
}
