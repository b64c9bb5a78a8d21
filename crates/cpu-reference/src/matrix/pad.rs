use std::ops::Range;

use fearless_simd::{Level, Simd};
use gpumat_core::matrix::encode_border;
use gpumat_core::{Border, Margins, RawMat};

use super::copy_row;
use super::fill::Pattern;
use super::flip::Mirror;
use crate::rows::{Rows, RowsMut};
use crate::simd::{dispatch_shuffles, for_rows_of};

/// A part of a margin, which reads these bytes of the row.
struct Stretch {
    source: Range<usize>,
    is_mirrored: bool,
}

pub(super) fn pad(simd: Level, src: &RawMat, by: Margins, border: &Border, dst: &mut RawMat) {
    let constant = Pattern::new(&encode_border(border, src.pixel_type()), dst.width());
    let (bytes, src) = (src.pixel_type().bytes(), Rows::<u8>::of(src).primed());
    let mirror = Mirror::new(for_rows_of(by.left.max(by.right) * bytes, simd), bytes);
    let margins =
        [(-(by.left as i64), by.left), (src.width() as i64, by.right)].map(|(first, count)| {
            let columns = (first..).take(count).map_while(|x| border.locate(x, src.width()));
            stretches(columns.map(|x| x * bytes..(x + 1) * bytes), bytes)
        });
    let padder = Padder { constant, mirror, bytes };
    RowsMut::of(dst).par_bands(1, |top, mut band| {
        dispatch_shuffles!(padder.mirror.simd, simd => for y in 0..band.height() {
            let row = band.row(y);
            let Some(y) = border.locate((top + y) as i64 - by.top as i64, src.height()) else {
                padder.constant.write(row);
                continue;
            };
            let src = src.row(y);
            let (left, rest) = row.split_at_mut(by.left * bytes);
            let (middle, right) = rest.split_at_mut(src.len());
            copy_row(src, middle);
            for (margin, stretches) in [left, right].into_iter().zip(&margins) {
                padder.fill(simd, src, stretches, margin);
            }
        });
    });
}

struct Padder {
    constant: Pattern,
    mirror: Mirror,
    /// Of a pixel.
    bytes: usize,
}

impl Padder {
    #[inline(always)]
    fn fill<S: Simd>(&self, simd: S, src: &[u8], stretches: &[Stretch], mut margin: &mut [u8]) {
        match stretches {
            [] => self.constant.write(margin),
            [only] if only.source.len() == self.bytes => repeat(&src[only.source.clone()], margin),
            _ => {
                for Stretch { source, is_mirrored } in stretches {
                    let from = &src[source.clone()];
                    let to = margin.split_off_mut(..from.len()).unwrap_or_default();
                    if *is_mirrored {
                        self.mirror.row(simd, from, 0, to)
                    } else {
                        to.copy_from_slice(from)
                    }
                }
            }
        }
    }
}

/// Joins neighbouring pixels. A constant margin has no stretch, and one that repeats a pixel has one.
fn stretches(pixels: impl Iterator<Item = Range<usize>>, bytes: usize) -> Vec<Stretch> {
    let mut stretches = Vec::<Stretch>::new();
    for pixel in pixels {
        match stretches.last_mut() {
            Some(last) if !last.is_mirrored && pixel.start == last.source.end => {
                last.source.end = pixel.end
            }
            Some(last)
                if (last.is_mirrored || last.source.len() == bytes)
                    && pixel.end == last.source.start =>
            {
                (last.source.start, last.is_mirrored) = (pixel.start, true);
            }
            _ => stretches.push(Stretch { source: pixel, is_mirrored: false }),
        }
    }
    if stretches.iter().all(|it| it.source.len() == bytes && it.source == stretches[0].source) {
        stretches.truncate(1);
    }
    stretches
}

/// Writes the pixel once, and then doubles what is there.
fn repeat(pixel: &[u8], pixels: &mut [u8]) {
    let mut done = pixel.len();
    pixels[..done].copy_from_slice(pixel);
    while done < pixels.len() {
        pixels.copy_within(..done.min(pixels.len() - done), done);
        done *= 2;
    }
}
