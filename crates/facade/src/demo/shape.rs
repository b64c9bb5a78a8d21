use super::vector::{Vector, vector};

/// A solid around the origin of its own frame.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    Ball {
        radius: f32,
    },
    Block {
        half: Vector,
    },
    /// An upright cylinder.
    Post {
        radius: f32,
        half_height: f32,
    },
}

/// The stretch of a ray that is inside a solid. It is empty if it ends before it starts.
type Span = (f32, f32);

fn overlap(a: Span, b: Span) -> Span {
    (a.0.max(b.0), a.1.min(b.1))
}

fn within_slab(origin: f32, direction: f32, half: f32) -> Span {
    let (middle, reach) = (-origin / direction, half / direction.abs());
    match direction == 0.0 {
        true if origin.abs() <= half => (f32::MIN, f32::MAX),
        true => (f32::MAX, f32::MIN),
        false => (middle - reach, middle + reach),
    }
}

fn within_radius(origin: Vector, direction: Vector, radius: f32) -> Option<Span> {
    let (speed, approach) = (direction.dot(direction), -origin.dot(direction));
    let discriminant = approach * approach - speed * (origin.dot(origin) - radius * radius);
    (discriminant > 0.0).then(|| {
        let reach = discriminant.sqrt();
        ((approach - reach) / speed, (approach + reach) / speed)
    })
}

fn level(point: Vector) -> Vector {
    vector(point.x, 0.0, point.z)
}

impl Shape {
    /// The radius of a ball that holds it.
    pub fn bound(self) -> f32 {
        match self {
            Self::Ball { radius } => radius,
            Self::Block { half } => half.length(),
            Self::Post { radius, half_height } => vector(radius, half_height, 0.0).length(),
        }
    }

    /// How many times `direction` a ray from outside travels before it enters.
    pub fn entry(self, origin: Vector, direction: Vector) -> Option<f32> {
        let (enter, leave) = match self {
            Self::Ball { radius } => within_radius(origin, direction, radius)?,
            Self::Block { half } => overlap(
                within_slab(origin.x, direction.x, half.x),
                overlap(
                    within_slab(origin.y, direction.y, half.y),
                    within_slab(origin.z, direction.z, half.z),
                ),
            ),
            Self::Post { radius, half_height } => overlap(
                within_radius(level(origin), level(direction), radius)?,
                within_slab(origin.y, direction.y, half_height),
            ),
        };
        (0.0 < enter && enter < leave).then_some(enter)
    }

    /// The outward normal at a point of its surface.
    pub fn normal(self, point: Vector) -> Vector {
        let outward = match self {
            Self::Ball { .. } => point,
            Self::Block { half } => {
                let beyond = point.map(f32::abs) - half;
                point * beyond.map(|side| f32::from(side == beyond.largest()))
            }
            Self::Post { radius, half_height } => {
                let on_cap = point.y.abs() - half_height > level(point).length() - radius;
                if on_cap { vector(0.0, point.y, 0.0) } else { level(point) }
            }
        };
        outward * (1.0 / outward.length())
    }

    /// How far a point is from it, or at most 0 inside.
    pub fn distance(self, point: Vector) -> f32 {
        let beyond = match self {
            Self::Ball { radius } => return point.length() - radius,
            Self::Block { half } => point.map(f32::abs) - half,
            Self::Post { radius, half_height } => {
                vector(level(point).length() - radius, point.y.abs() - half_height, 0.0)
            }
        };
        beyond.map(|side| side.max(0.0)).length()
    }
}
