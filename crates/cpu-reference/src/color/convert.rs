//! Any format to any other: shuffle bytes into a word for each pixel, convert, and shuffle back.

use std::array;

use fearless_simd::{Level, prelude::*};
use gpumat_core::color::{ColorFormat, Decoding, Frame};

use super::pixels;
use crate::rows::Rows;
use crate::simd::{MAX_LANES, dispatch_shuffles};

/// The vectors that are converted together, so that the choice of conversion costs little.
const BLOCK: usize = 4;
/// As the index of a shuffle, it gives 0.
const NO_BYTE: u8 = 0xff;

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
    to_bytes: [u8; 3 * MAX_LANES],
}

impl<'a> Converter<'a> {
    pub(super) fn new(simd: Level, src: &Frame<'a>, to: ColorFormat) -> Self {
        let packing = src.packing();
        let (stride, is_planar) = (packing.stride, packing.chroma_shift > 0);
        let coefficients = match packing.decoding {
            Decoding::Yuv(encoding) => encoding.coefficients(),
            _ => [0; 6],
        };
        let source_byte = |byte: usize| match byte % 4 {
            3 if stride == 4 => byte as u8,
            3 => NO_BYTE,
            channel => (byte / 4 * stride + packing.offsets[channel]) as u8,
        };
        let (channels, [first, _, third]) =
            (to.pixel_type().bytes(), to.order().arrange([0, 1, 2]));
        let word_byte = |byte| (byte / channels * 4 + [first, 1, third, 3][byte % channels]) as u8;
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
            from_pixels: array::from_fn(source_byte),
            to_bytes: array::from_fn(word_byte),
        }
    }

    /// Fills `dst` with the pixels of row `y` from `x` on, which is even.
    pub(super) fn convert(&self, x: usize, y: usize, dst: &mut [u8]) {
        let pixels = &self.pixels.row(y)[x * self.stride..];
        let chroma = self.chroma.map(|(rows, top)| &rows.row(top + y / 2)[x..]);
        dispatch_shuffles!(self.simd, simd => self.convert_row(simd, pixels, chroma, dst));
    }

    #[inline(always)]
    fn convert_row<S: Simd>(&self, simd: S, row: &[u8], chroma: Option<&[u8]>, dst: &mut [u8]) {
        let (length, lanes) = (S::u8s::LEN, S::i32s::LEN);
        let from_pixels = S::u8s::from_slice(simd, &self.from_pixels[..length]);
        let to_bytes = S::u8s::from_slice(simd, &self.to_bytes[..length]);
        let mut to_triples = [to_bytes; 3];
        for (index, picks) in to_triples.iter_mut().enumerate() {
            let start = index * length;
            *picks = S::u8s::from_slice(simd, &self.to_bytes[start..][..length]) - start as u8;
        }
        let (stride, channels) = (self.stride, self.channels);
        // The bytes that a block touches. Its last vector can reach past its pixels.
        let reach = |pixel_bytes: usize, whole_vectors: bool| {
            if whole_vectors {
                pixel_bytes * length
            } else {
                (BLOCK - 1) * lanes * pixel_bytes + length
            }
        };
        let is_yuv = matches!(self.decoding, Decoding::Yuv(_));
        let (read, written) = (reach(stride, is_yuv), reach(channels, channels == 3));
        let (mut spare, coefficients) = ([0; BLOCK * MAX_LANES], self.coefficients);
        for x in (0..dst.len() / channels).step_by(BLOCK * lanes) {
            let mut words = [S::i32s::splat(simd, 0); BLOCK];
            let bytes = window(&row[x * stride..], &mut spare[..read]);
            if is_yuv {
                let first = S::u8s::from_slice(simd, &bytes[..length]);
                let (first, second) = if let Some(chroma) = chroma {
                    first.interleave(S::u8s::from_slice(
                        simd,
                        window(&chroma[x..], &mut spare[..length]),
                    ))
                } else {
                    (first, S::u8s::from_slice(simd, &bytes[length..][..length]))
                };
                [words[0], words[1]] = pixels::from_yuyv::<S>(first, &coefficients);
                [words[2], words[3]] = pixels::from_yuyv::<S>(second, &coefficients);
            } else {
                for (index, word) in words.iter_mut().enumerate() {
                    let stored =
                        S::u8s::from_slice(simd, &bytes[index * lanes * stride..][..length]);
                    *word = stored.swizzle_dyn_precise(from_pixels).bitcast();
                }
            }
            self.convert_block(simd, &mut words);
            let rest = &mut dst[x * channels..];
            let fits = rest.len() >= written;
            let bytes = if fits { &mut *rest } else { &mut spare };
            if channels == 3 {
                // Whole vectors that do not overlap reach memory the fastest.
                for (index, picks) in to_triples.into_iter().enumerate() {
                    let (low, high) = (words[index].bitcast::<S::u8s>(), words[index + 1]);
                    let stored = low.concat_swizzle_dyn(high.bitcast::<S::u8s>(), picks);
                    stored.store_slice(&mut bytes[index * length..][..length]);
                }
            } else {
                // Each store overwrites the bytes of the one before that are no pixel's.
                for (index, word) in words.iter().enumerate() {
                    let stored = word.bitcast::<S::u8s>().swizzle_dyn(to_bytes);
                    stored.store_slice(&mut bytes[index * lanes * channels..][..length]);
                }
            }
            if !fits {
                copy_end(&spare, rest);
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
            ColorFormat::Gray => each!(word => pixels::to_gray::<S>(word)),
            ColorFormat::Rgba | ColorFormat::Bgra => each!(word => word | self.new_alpha),
            ColorFormat::Rgb | ColorFormat::Bgr => {}
        }
    }
}

/// As many of the bytes as `spare` holds, which stands in for them where there are fewer.
#[inline(always)]
fn window<'a>(bytes: &'a [u8], spare: &'a mut [u8]) -> &'a [u8] {
    if let Some(whole) = bytes.get(..spare.len()) {
        return whole;
    }
    copy_end(bytes, spare);
    spare
}

/// Copies what fits. Being cold keeps the loop's constants in registers.
#[cold]
#[inline(never)]
fn copy_end(from: &[u8], to: &mut [u8]) {
    let count = from.len().min(to.len());
    to[..count].copy_from_slice(&from[..count]);
}
