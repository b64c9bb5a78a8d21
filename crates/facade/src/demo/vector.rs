use std::ops::{Add, Mul, Sub};

/// A point or direction in metres (x right, y up, z away), or a linear RGB colour.
#[derive(Clone, Copy, Debug)]
pub(super) struct Vector {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

pub(super) const fn vector(x: f32, y: f32, z: f32) -> Vector {
    Vector { x, y, z }
}

impl Vector {
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    pub fn map(self, f: impl Fn(f32) -> f32) -> Self {
        vector(f(self.x), f(self.y), f(self.z))
    }

    pub fn largest(self) -> f32 {
        self.x.max(self.y).max(self.z)
    }

    pub fn mix(self, other: Self, share: f32) -> Self {
        self + (other - self) * share.clamp(0.0, 1.0)
    }

    /// Turned about the vertical, by an angle given as its cosine and sine.
    pub fn turned(self, [cos, sin]: [f32; 2]) -> Self {
        vector(cos * self.x + sin * self.z, self.y, cos * self.z - sin * self.x)
    }
}

macro_rules! elementwise {
    ($($operation:ident $method:ident),*) => {$(
        impl $operation for Vector {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                vector(self.x.$method(other.x), self.y.$method(other.y), self.z.$method(other.z))
            }
        }
    )*};
}

elementwise!(Add add, Sub sub, Mul mul);

impl Mul<f32> for Vector {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        self.map(|value| value * factor)
    }
}
