use std::ops::Range;

use fearless_simd::Level;
use gpumat_core::matrix::encode_border;
use gpumat_core::{Border, Margins, RawMat};

use super::copy_row;
use super::fill::Pattern;
use super::flip::Mirror;
use crate::rows::{Rows, RowsMut};
use crate::simd::for_rows_of;

/// A part of a margin, which reads these bytes of the row.
struct Stretch {
    source: Range<usize>,
    is_mirrored: bool,
}

pub(super) fn pad(simd: Level, src: &RawMat, by: Margins, border: &Border, dst: &mut RawMat) {
    let constant = Pattern::new(&encode_border(border, src.pixel_type()), dst.width());
    let (bytes, src) = (src.pixel_type().bytes(), Rows::<u8>::of(src));
    let mirror = Mirror::new(for_rows_of(by.left.max(by.right) * bytes, simd), bytes);
    let margins =
        [(-(by.left as i64), by.left), (src.width() as i64, by.right)].map(|(first, count)| {
            let columns = (first..).take(count).map_while(|x| border.locate(x, src.width()));
            stretches(columns.map(|x| x * bytes..(x + 1) * bytes), bytes)
        });
    let fill_margin = |src: &[u8], mut margin: &mut [u8], stretches: &[Stretch]| match stretches {
        [] => constant.write(margin),
        [only] if only.source.len() == bytes => repeat(&src[only.source.clone()], margin),
        _ => {
            for Stretch { source, is_mirrored } in stretches {
                let (from, to) = (
                    &src[source.clone()],
                    margin.split_off_mut(..source.len()).unwrap_or_default(),
                );
                if *is_mirrored { mirror.row(from, 0, to) } else { to.copy_from_slice(from) }
            }
        }
    };
    RowsMut::of(dst).par_rows(1, |y, row| {
        let Some(y) = border.locate(y as i64 - by.top as i64, src.height()) else {
            return constant.write(row);
        };
        let src = src.row(y);
        let (left, rest) = row.split_at_mut(by.left * bytes);
        let (middle, right) = rest.split_at_mut(src.len());
        copy_row(src, middle);
        fill_margin(src, left, &margins[0]);
        fill_margin(src, right, &margins[1]);
    });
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
