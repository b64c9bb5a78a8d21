//! A row is made in chunks. Every point is first pulled inside the source and sampled with no branch.
//! Those that had to move are then sampled again, with the border. Linear grey on the widest vectors
//! takes [`grey`] instead, whose misses also go to the border's code.

mod blend;
mod edge;
mod form;
mod grey;
mod patches;
mod points;
mod spots;
mod weights;

use blend::Blend;
use edge::Edge;
use fearless_simd::Level;
use gpumat_core::geometry::{COMPACT_BITS, COMPACT_NAN, Coordinates, RemapParams};
use gpumat_core::{Pixel, RawMat};
use patches::Patches;
use points::{PointSource, Points};
use spots::{Inside, Spots};

use super::nearest_integer;
use crate::cache::{CACHE_LINE, prefetch};
use crate::rows::{Rows, RowsMut};
use crate::simd::{MAX_LANES, dispatch, vector_bytes};
use crate::threads::Grain;

/// The pixels of a chunk.
const CHUNK: usize = 128;
/// A chunk is cut short at a multiple of this many pixels, which the widest vector holds.
const GROUP: usize = 16;

/// The work for each tap along one axis of a pixel.
const PIXEL_WORK: usize = 12;

/// A word for each pixel of a chunk.
type Plane = [i32; CHUNK];

/// Evaluates `$body` with the constant `$n` equal to the size of a pixel.
macro_rules! with_pixel_bytes {
    ($n:ident = $bytes:expr => $body:expr) => {
        with_pixel_bytes!($n = $bytes => $body, 1 2 3 4 6 8 12 16)
    };
    ($n:ident = $bytes:expr => $body:expr, $($size:literal)*) => {
        match $bytes {
            $($size => {
                const $n: usize = $size;
                $body
            })*
            _ => unreachable!("a pixel has 1 to 4 values of 1, 2 or 4 bytes"),
        }
    };
}
use with_pixel_bytes;

pub(super) fn remap(
    simd: Level,
    src: &RawMat,
    coordinates: Coordinates<'_>,
    params: &RemapParams,
    dst: &mut RawMat,
) {
    let (map, edge) = (PointSource::new(coordinates), Edge::new(src, params));
    let (pixel_type, taps) = (src.pixel_type(), params.interpolation.taps());
    let inside = Inside::new(Rows::of(src), pixel_type, taps);
    // A map is best read along its rows, but a turned source is best read in tiles.
    let is_turned =
        |[across, down, _]: [[i64; 3]; 3]| down[0].unsigned_abs() > across[0].unsigned_abs() / 4;
    let tile_rows = if matches!(coordinates, Coordinates::Warp(warp) if is_turned(warp.forms)) {
        16
    } else {
        1
    };
    let (pitch, bytes) = (dst.pitch() as isize, pixel_type.bytes());
    let is_grey = pixel_type == u8::TYPE && taps == 2 && vector_bytes(simd) == MAX_LANES;
    let cost = (PIXEL_WORK * taps).div_ceil(bytes);
    RowsMut::<u8>::of(dst).par_bands_of(Grain::Required(tile_rows), cost, |first, mut band| {
        let (mut points, mut patches) = (Points::new(), Patches::new(simd, &edge));
        let (mut spots, mut blend) =
            (inside.as_ref().map(Spots::new), Blend::new(pixel_type, taps));
        let (width, height) = (band.width(), band.height());
        for top in (0..height).step_by(tile_rows) {
            for x in (0..width).step_by(CHUNK) {
                let count = CHUNK.min(width - x);
                for y in top..height.min(top + tile_rows) {
                    let out = &mut band.row(y)[x * bytes..];
                    prefetch_chunk(out, bytes, pitch);
                    let [xs, ys] = map.find(simd, x, first + y, count, &mut points);
                    let mut left = u128::MAX >> (CHUNK - count);
                    if is_grey && let Some(missed) = grey::sample(simd, edge.rows, [xs, ys], out) {
                        left &= missed;
                    } else if let Some(spots) = &mut spots {
                        let moved = spots.locate(simd, xs, ys, count);
                        if left & !moved != 0 {
                            spots.prefetch_below();
                            blend.run(simd, spots, out);
                        }
                        left &= moved;
                    }
                    if left != 0 {
                        let to_blend = edge.sample(simd, xs, ys, left, out);
                        if !patches.has_room_for(to_blend) {
                            patches.blend(&mut blend, &mut band);
                        }
                        patches.add([xs, ys], to_blend, [x, y]);
                    }
                }
            }
        }
        patches.blend(&mut blend, &mut band);
    });
}

/// Starts to fetch a chunk of the next row. The processor would fetch only while it is being used.
#[inline(always)]
fn prefetch_chunk(chunk: &[u8], pixel_bytes: usize, pitch: isize) {
    for line in (0..CHUNK * pixel_bytes).step_by(CACHE_LINE as usize) {
        prefetch(chunk, pitch + line as isize);
    }
}

pub(super) fn compact_map(simd: Level, coordinates: Coordinates<'_>, dst: &mut RawMat) {
    let map = PointSource::new(coordinates);
    RowsMut::<[i16; 3]>::of(dst).par_rows(4, |y, row| {
        let mut points = Points::new();
        for (chunk, out) in row.chunks_mut(CHUNK).enumerate() {
            let [xs, ys] = map.find(simd, chunk * CHUNK, y, out.len(), &mut points);
            dispatch!(simd, _simd => {
                for ((packed, &x), &y) in out.iter_mut().zip(xs).zip(ys) {
                    *packed = compact(x, y);
                }
            });
        }
    });
}

#[inline(always)]
fn compact(x: f32, y: f32) -> [i16; 3] {
    let (limit, scale) = (f32::from(i16::MAX), (1 << COMPACT_BITS) as f32);
    let [column, row] = [x, y].map(|at| nearest_integer((at.clamp(-limit, limit) * scale).into()));
    let packed = [column >> COMPACT_BITS, row >> COMPACT_BITS, column & 0xff | row << COMPACT_BITS];
    if x.is_nan() || y.is_nan() { [COMPACT_NAN, 0, 0] } else { packed.map(|part| part as i16) }
}
