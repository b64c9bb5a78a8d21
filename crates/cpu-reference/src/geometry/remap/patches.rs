//! Blends points of integers at the border. Their taps are copied side by side into a small image,
//! inside which they are then blended like any others.

use fearless_simd::Level;
use gpumat_core::geometry::{COORDINATE_BITS, MAX_COORDINATE};

use super::CHUNK;
use super::blend::{Blend, OVERRUN};
use super::edge::{Edge, each_bit};
use super::spots::{Inside, Spots};
use crate::geometry::nearest_integer;
use crate::pixel_copy::with_pixel_copy;
use crate::rows::Rows;

const STEPS: i32 = 1 << COORDINATE_BITS;
/// The pixels in a row of patches, with room for reads past the last.
const WIDTH: usize = 4 * (CHUNK + 2);

/// Writes the pixels of a chunk whose bits are set in `points`.
pub(super) fn blend(
    simd: Level,
    edge: &Edge<'_>,
    [xs, ys]: [&[f32; CHUNK]; 2],
    points: u128,
    (blend, memory): (&mut Blend, &mut Vec<u8>),
    out: &mut [u8],
) {
    let (bytes, taps) = (edge.pixel_type.bytes(), edge.taps);
    let patch_bytes = (taps + 1) * WIDTH * bytes;
    memory.resize(patch_bytes + CHUNK * bytes + OVERRUN, 0);
    let (patches, blended) = memory.split_at_mut(patch_bytes);
    let (mut places, mut count) = ([[0.0; CHUNK]; 2], 0);
    each_bit(points, |point| {
        let [(x, across), (y, down)] = [split(xs[point]), split(ys[point])];
        let patch = &mut patches[count * taps * bytes..];
        if taps == 2 {
            copy_taps::<2>(edge, x, y, patch)
        } else {
            copy_taps::<4>(edge, x, y, patch)
        }
        places[0][count] = (count * taps + taps / 4) as f32 + across;
        places[1][count] = (taps / 4) as f32 + down;
        count += 1;
    });
    let patches = Rows::packed(patches, WIDTH, taps + 1);
    let inside =
        Inside::new(patches, edge.pixel_type, taps).expect("the patches have room for all reads");
    let mut spots = Spots::new(&inside);
    spots.locate(simd, &places[0], &places[1], count);
    blend.run(simd, &spots, blended);
    let mut pixels = &*blended;
    with_pixel_copy!(bytes, copy => each_bit(points, |point| {
        copy(pixels, &mut out[point * bytes..]);
        pixels = &pixels[bytes..];
    }));
}

/// A coordinate's base pixel, and its fraction rounded to whole steps.
#[inline(always)]
fn split(at: f32) -> (i32, f32) {
    let at = f64::from(at.clamp(-MAX_COORDINATE, MAX_COORDINATE));
    let steps = nearest_integer((at - f64::from(at as i32)) * f64::from(STEPS));
    (at as i32 + (steps >> COORDINATE_BITS), (steps & (STEPS - 1)) as f32 / STEPS as f32)
}

fn copy_taps<const TAPS: usize>(edge: &Edge<'_>, x: i32, y: i32, patch: &mut [u8]) {
    let bytes = edge.pixel_type.bytes();
    let columns = edge.locate_taps::<TAPS>(x, edge.rows.width());
    let rows = edge.locate_taps::<TAPS>(y, edge.rows.height());
    with_pixel_copy!(bytes, copy => for (index, row) in rows.into_iter().enumerate() {
        let (row, patch) = (row.map(|y| edge.rows.row(y)), &mut patch[index * WIDTH * bytes..]);
        for (tap, &column) in columns.iter().enumerate() {
            let pixel = row.zip(column).map_or(&edge.border_pixel[..], |(row, x)| &row[x * bytes..]);
            copy(pixel, &mut patch[tap * bytes..]);
        }
    }; 1, 2, 4);
}
