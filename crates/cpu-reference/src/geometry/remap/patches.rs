//! Blends points of integers at the border. Their taps are copied side by side into a small image,
//! inside which they are then blended like any others. Those of many rows share one.

use fearless_simd::Level;
use gpumat_core::geometry::{COORDINATE_BITS, MAX_COORDINATE};

use super::CHUNK;
use super::blend::{Blend, OVERRUN};
use super::edge::{Edge, set_bits_of};
use super::spots::{Inside, Spots};
use crate::pixel_copy::with_pixel_copy;
use crate::rows::{Rows, RowsMut};

const STEPS: i32 = 1 << COORDINATE_BITS;
/// The pixels in a row of patches, with room for reads past the last.
const WIDTH: usize = 4 * (CHUNK + 2);

pub(super) struct Patches<'a> {
    simd: Level,
    edge: &'a Edge<'a>,
    /// The small image, and then room for its blends. Empty until a point comes.
    memory: Vec<u8>,
    /// The x and the y of each point in the small image.
    places: [[f32; CHUNK]; 2],
    /// The column and the row of each point's pixel.
    targets: Vec<[usize; 2]>,
}

impl<'a> Patches<'a> {
    pub(super) fn new(simd: Level, edge: &'a Edge<'a>) -> Self {
        Self { simd, edge, memory: Vec::new(), places: [[0.0; CHUNK]; 2], targets: Vec::new() }
    }

    pub(super) fn has_room_for(&self, points: u128) -> bool {
        self.targets.len() + points.count_ones() as usize <= CHUNK
    }

    /// Takes the points whose bits are set, of the chunk that starts at pixel (`left`, `row`).
    pub(super) fn add(
        &mut self,
        [xs, ys]: [&[f32; CHUNK]; 2],
        points: u128,
        [left, row]: [usize; 2],
    ) {
        let (bytes, taps) = (self.edge.pixel_bytes, self.edge.taps);
        if points != 0 && self.memory.is_empty() {
            self.memory.resize(((taps + 1) * WIDTH + CHUNK) * bytes + OVERRUN, 0);
            self.targets.reserve(CHUNK);
        }
        if taps == 2 {
            self.add_as::<2>([xs, ys], points, [left, row]);
        } else {
            self.add_as::<4>([xs, ys], points, [left, row]);
        }
    }

    fn add_as<const TAPS: usize>(
        &mut self,
        [xs, ys]: [&[f32; CHUNK]; 2],
        points: u128,
        [left, row]: [usize; 2],
    ) {
        let (edge, bytes) = (self.edge, self.edge.pixel_bytes);
        with_pixel_copy!(bytes, copy => for point in set_bits_of(points) {
            let ((x, across), (y, down)) = (split(xs[point]), split(ys[point]));
            let columns = edge.locate_taps::<TAPS>(x, edge.rows.width());
            let count = self.targets.len();
            for (line, y) in edge.locate_taps::<TAPS>(y, edge.rows.height()).into_iter().enumerate() {
                let patch = &mut self.memory[(line * WIDTH + count * TAPS) * bytes..];
                for (tap, x) in columns.into_iter().enumerate() {
                    copy(edge.pixel(x, y), &mut patch[tap * bytes..]);
                }
            }
            self.places[0][count] = (count * TAPS + TAPS / 4) as f32 + across;
            self.places[1][count] = (TAPS / 4) as f32 + down;
            self.targets.push([left + point, row]);
        }; 1, 2, 4);
    }

    /// Writes the pixels of all points that it has taken.
    pub(super) fn blend(&mut self, blend: &mut Blend, band: &mut RowsMut<'_, u8>) {
        if self.targets.is_empty() {
            return;
        }
        let Edge { pixel_type, taps, pixel_bytes: bytes, .. } = *self.edge;
        let (patches, blended) = self.memory.split_at_mut((taps + 1) * WIDTH * bytes);
        let inside = Inside::new(Rows::packed(patches, WIDTH, taps + 1), pixel_type, taps);
        let mut spots = Spots::new(&inside.expect("the patches have room for all reads"));
        spots.locate(self.simd, &self.places[0], &self.places[1], self.targets.len());
        blend.run(self.simd, &spots, blended);
        with_pixel_copy!(bytes, copy => for (index, [x, y]) in self.targets.drain(..).enumerate() {
            copy(&blended[index * bytes..], &mut band.row(y)[x * bytes..]);
        }; 1, 2, 4);
    }
}

/// A coordinate's base pixel, and its fraction rounded to whole steps.
#[inline(always)]
fn split(at: f32) -> (i32, f32) {
    // Adding it rounds to an integer, by which the sum's bits then exceed its own.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    let steps = f64::from(at.clamp(-MAX_COORDINATE, MAX_COORDINATE)) * f64::from(STEPS) + ROUNDER;
    let steps = steps.to_bits() as i64 - ROUNDER.to_bits() as i64;
    ((steps >> COORDINATE_BITS) as i32, (steps as i32 & (STEPS - 1)) as f32 / STEPS as f32)
}
