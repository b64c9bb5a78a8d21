//! Procedural textures. Each has detail at every scale, so a matcher finds some at any image size.

use super::vector::{Vector, vector};

#[derive(Clone, Copy)]
pub(super) enum Paint {
    Tiles,
    Bricks,
    Plaster(Vector),
    Planks(Vector),
    /// Veins of the second colour in the first.
    Marble(Vector, Vector),
}

/// A number from -1 to 1 that depends only on the three integers.
pub(super) fn hash(x: i32, y: i32, z: i32) -> f32 {
    let mut bits = (x as u32).wrapping_mul(0x8da6_b343)
        ^ (y as u32).wrapping_mul(0xd816_3841)
        ^ (z as u32).wrapping_mul(0xcb1a_b31f);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ (bits >> 13)).wrapping_mul(0x297a_2d39);
    (bits >> 8) as f32 / (1 << 23) as f32 - 1.0
}

/// The whole part, rounded down, and the rest.
fn split(value: f32) -> (i32, f32) {
    let whole = value as i32 - i32::from(value < value as i32 as f32);
    (whole, value - whole as f32)
}

/// Smooth noise from -1 to 1, with features one unit apart.
fn noise(point: Vector) -> f32 {
    let [(x, u), (y, v), (z, w)] = [point.x, point.y, point.z].map(split);
    let blend = |a: f32, b: f32, t: f32| a + (b - a) * t * t * (3.0 - 2.0 * t);
    let row = |y, z| blend(hash(x, y, z), hash(x + 1, y, z), u);
    let plane = |z| blend(row(y, z), row(y + 1, z), v);
    blend(plane(z), plane(z + 1), w)
}

/// Noise from coarse to fine. Octaves fade as they near the `footprint` of a pixel, or they would
/// alias differently in the two cameras.
fn grain(point: Vector, footprint: f32) -> f32 {
    let (mut sum, mut frequency) = (0.0, 6.0);
    while frequency * footprint < 0.9 && frequency < 2000.0 {
        let fade = (2.0 - frequency * footprint / 0.45).min(1.0);
        sum += fade * noise(point.turned([0.8, 0.6]) * frequency);
        frequency *= 2.7;
    }
    sum
}

/// The cell of a grid that a position is in, and how much of it is joint, from 0 to 1.
fn course(position: f32, pitch: f32, joint: f32, footprint: f32) -> (i32, f32) {
    let (cell, within) = split(position / pitch);
    let from_edge = within.min(1.0 - within) * pitch;
    (cell, (0.5 + (joint - from_edge) / footprint).clamp(0.0, 1.0))
}

impl Paint {
    /// The colour at a point in its object's frame, where a pixel covers `footprint` metres.
    pub fn color(self, point: Vector, footprint: f32) -> Vector {
        let base = match self {
            Self::Tiles => {
                let point = point.turned([0.96, 0.28]);
                let (column, across) = course(point.x, 0.55, 0.007, footprint);
                let (row, along) = course(point.z, 0.55, 0.007, 2.0 * footprint);
                let dark = f32::from((column + row) % 2 != 0);
                let tile = vector(0.72, 0.66, 0.55).mix(vector(0.25, 0.31, 0.35), dark);
                (tile * (1.0 + 0.12 * hash(column, row, 1)))
                    .mix(vector(0.13, 0.12, 0.11), across.max(along))
            }
            Self::Bricks => {
                let (row, bed) = course(point.y, 0.16, 0.009, footprint);
                let shifted = point.x + 0.2 * row as f32 + 0.08 * hash(row, 0, 2);
                let (column, head) = course(shifted, 0.42, 0.009, footprint);
                let firing = 0.5 + 0.5 * hash(column, row, 3);
                let brick = vector(0.36, 0.10, 0.06).mix(vector(0.62, 0.27, 0.14), firing);
                brick.mix(vector(0.62, 0.57, 0.5), bed.max(head))
            }
            Self::Plaster(color) => color,
            Self::Planks(color) => {
                let (plank, gap) = course(point.y + 0.07, 0.15, 0.004, footprint);
                let streaks = noise(point * vector(3.0, 45.0, 3.0));
                color * ((1.0 + 0.22 * hash(plank, 0, 4) + 0.2 * streaks) * (1.0 - 0.75 * gap))
            }
            Self::Marble(stone, vein) => {
                let swirl = noise(point * 4.0) + 0.5 * noise(point * 9.0);
                let (_, phase) = split(2.5 * (point.y + 0.5 * point.x) + 0.9 * swirl);
                stone.mix(vein, 1.3 - 6.0 * (phase - 0.5).abs())
            }
        };
        base * (1.0 + 0.13 * grain(point, footprint))
    }
}
