//! What stands where, and how it is lit.

use std::sync::LazyLock;

use super::paint::Paint;
use super::shape::Shape;
use super::vector::{Vector, vector};

const TOWARD_SUN: Vector = vector(-0.48, 0.64, -0.6);
const SUNLIGHT: Vector = vector(0.95, 0.86, 0.72);
const SKYLIGHT: Vector = vector(0.38, 0.42, 0.5);
/// Things shade a surface from the sky when they are this near.
const SHADE_REACH: f32 = 0.22;

struct Object {
    shape: Shape,
    paint: Paint,
    centre: Vector,
    /// The cosine and sine of its turn about the vertical.
    turn: [f32; 2],
    bound: f32,
}

impl Object {
    fn new(shape: Shape, centre: Vector, paint: Paint) -> Self {
        Self { shape, paint, centre, turn: [1.0, 0.0], bound: shape.bound() }
    }

    fn local(&self, point: Vector) -> Vector {
        (point - self.centre).turned(self.turn)
    }

    /// `direction` has length 1.
    fn entry(&self, origin: Vector, direction: Vector) -> Option<f32> {
        let offset = self.centre - origin;
        let along = offset.dot(direction);
        if offset.dot(offset) - along * along > self.bound * self.bound {
            return None;
        }
        self.shape.entry(self.local(origin), direction.turned(self.turn))
    }
}

// These three take the middle of the object's underside.

fn ball([x, y, z]: [f32; 3], radius: f32, paint: Paint) -> Object {
    Object::new(Shape::Ball { radius }, vector(x, y + radius, z), paint)
}

fn block([x, y, z]: [f32; 3], sides: [f32; 3], paint: Paint) -> Object {
    let half = vector(sides[0], sides[1], sides[2]) * 0.5;
    Object::new(Shape::Block { half }, vector(x, y + half.y, z), paint)
}

fn post([x, y, z]: [f32; 3], radius: f32, height: f32, paint: Paint) -> Object {
    let half_height = height / 2.0;
    Object::new(Shape::Post { radius, half_height }, vector(x, y + half_height, z), paint)
}

/// The floor and walls come first, and cast no shadows.
const SHELL: usize = 4;

static OBJECTS: LazyLock<Vec<Object>> = LazyLock::new(|| {
    let white = vector(0.8, 0.78, 0.72);
    let marble = |red, green, blue| Paint::Marble(vector(red, green, blue), white);
    let (pine, oak) =
        (Paint::Planks(vector(0.68, 0.43, 0.18)), Paint::Planks(vector(0.4, 0.2, 0.08)));
    let (sage, iron) =
        (Paint::Plaster(vector(0.42, 0.56, 0.5)), Paint::Plaster(vector(0.06, 0.08, 0.11)));
    let stone = Paint::Marble(white, vector(0.5, 0.5, 0.52));
    let turned = |turn, object| Object { turn, ..object };
    let mut objects = vec![
        block([0.0, -1.0, 5.0], [12.0, 1.0, 14.0], Paint::Tiles),
        block([0.0, 0.0, 10.5], [12.0, 12.0, 1.0], Paint::Bricks),
        block([-4.3, 0.0, 5.0], [1.0, 12.0, 14.0], sage),
        block([4.7, 0.0, 5.0], [1.0, 12.0, 14.0], sage),
        post([-2.5, 0.0, 8.2], 0.26, 3.2, stone),
        post([2.9, 0.0, 8.2], 0.26, 3.2, stone),
        turned([0.8, 0.6], block([-1.55, 0.0, 5.3], [0.95, 0.9, 0.95], pine)),
        turned([0.96, -0.28], block([-1.55, 0.9, 5.3], [0.55, 0.5, 0.55], oak)),
        ball([-0.85, 0.0, 3.5], 0.34, marble(0.72, 0.07, 0.05)),
        ball([-0.1, 0.0, 7.2], 0.7, marble(0.05, 0.22, 0.62)),
        ball([0.15, 0.0, 3.0], 0.15, marble(0.85, 0.55, 0.04)),
        turned([0.6, 0.8], block([1.15, 0.0, 3.25], [0.42, 0.32, 0.42], pine)),
        // A table with a ball and a vase, and a lamp on a thin pole.
        block([1.45, 0.72, 5.2], [1.5, 0.06, 0.9], oak),
        ball([1.1, 0.78, 5.1], 0.22, marble(0.06, 0.45, 0.2)),
        post([1.8, 0.78, 5.2], 0.12, 0.5, marble(0.35, 0.1, 0.5)),
        post([0.38, 0.0, 4.3], 0.16, 0.04, iron),
        post([0.38, 0.0, 4.3], 0.022, 1.35, iron),
        ball([0.38, 1.33, 4.3], 0.14, marble(0.95, 0.7, 0.3)),
    ];
    let legs = [[0.8, 4.85], [2.1, 4.85], [0.8, 5.55], [2.1, 5.55]];
    objects.extend(legs.map(|[x, z]| post([x, 0.0, z], 0.035, 0.72, oak)));
    objects
});

/// The colour that a ray sees, and how far away that is. `direction` has length 1, and a pixel
/// covers `spread` metres at a distance of one metre.
pub(super) fn trace(origin: Vector, direction: Vector, spread: f32) -> (Vector, f32) {
    let objects = &OBJECTS[..];
    let hits = objects.iter().filter_map(|object| Some((object, object.entry(origin, direction)?)));
    let (object, distance) =
        hits.min_by(|a, b| a.1.total_cmp(&b.1)).expect("the floor and walls fill the view");
    let point = origin + direction * distance;
    let local = object.local(point);
    let normal = object.shape.normal(local).turned([object.turn[0], -object.turn[1]]);

    let lifted = point + normal * 0.002;
    let facing = normal.dot(TOWARD_SUN);
    let lit = facing > 0.0
        && objects[SHELL..].iter().all(|other| other.entry(lifted, TOWARD_SUN).is_none());
    let sun = SUNLIGHT * if lit { facing } else { 0.0 };
    let sky = SKYLIGHT * ((0.9 + 0.2 * normal.y) * openness(objects, point + normal * SHADE_REACH));

    let slant = normal.dot(direction).abs().max(0.1).sqrt();
    (object.paint.color(local, distance * spread / slant) * (sun + sky), distance)
}

/// How much of the sky's light gets past the objects around a point.
fn openness(objects: &[Object], probe: Vector) -> f32 {
    let near = objects.iter().filter(|object| {
        let (offset, reach) = (probe - object.centre, object.bound + SHADE_REACH);
        offset.dot(offset) < reach * reach
    });
    let gaps = near.map(|object| object.shape.distance(object.local(probe)) / SHADE_REACH);
    gaps.map(|gap| 0.55 + 0.45 * gap.clamp(0.0, 1.0)).product()
}
