use std::array;

use super::check_images;
use crate::{Check, RawMat, Result, Size};

type Matrix = [[f64; 3]; 3];

/// Where a warp moves each point of its source. Whole coordinates are the centres of pixels, and
/// the matrices are those of `cv2.warpAffine` and `cv2.warpPerspective`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    matrix: Matrix,
    is_inverted: bool,
}

impl Transform {
    /// Moves (x, y) to `matrix` · (x, y, 1).
    pub fn affine(matrix: [[f64; 3]; 2]) -> Self {
        Self::perspective([matrix[0], matrix[1], [0.0, 0.0, 1.0]])
    }

    /// Moves (x, y) to (u/w, v/w), where (u, v, w) = `matrix` · (x, y, 1).
    pub fn perspective(matrix: [[f64; 3]; 3]) -> Self {
        Self { matrix, is_inverted: false }
    }

    /// Turns the picture anticlockwise about `center` and scales it, as `cv2.getRotationMatrix2D`.
    pub fn rotation(center: (f64, f64), degrees: f64, scale: f64) -> Self {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let (sin, cos, (x, y)) = (scale * sin, scale * cos, center);
        Self::affine([[cos, sin, x - cos * x - sin * y], [-sin, cos, y + sin * x - cos * y]])
    }

    /// The opposite movement. Use it for a matrix that takes output pixels to the source, as with
    /// cv2's `WARP_INVERSE_MAP`; such a matrix is used as it is, and may be singular.
    #[must_use]
    pub fn inverted(self) -> Self {
        Self { is_inverted: !self.is_inverted, ..self }
    }

    /// Checks the arguments of a warp, and gives the coordinates for
    /// [`GeometryOps::remap`](super::GeometryOps::remap).
    #[doc(hidden)]
    pub fn check(&self, check: Check<'_>, src: &RawMat, dst: &RawMat) -> Result<FixedWarp> {
        check_images(check, src, dst)?;
        for &entry in self.matrix.as_flattened() {
            check.finite("an entry of the transform", entry)?;
        }
        let backward = if self.is_inverted { self.matrix } else { inverse(&self.matrix) };
        FixedWarp::new(backward, dst.size()).ok_or_else(|| {
            let found = format_args!("{:?}", self.matrix);
            check.invalid("the transform", found, "invertible within the range of f64")
        })
    }
}

fn inverse(m: &Matrix) -> Matrix {
    let cofactor = |row: usize, column: usize| {
        let [r1, r2, c1, c2] = [row + 1, row + 2, column + 1, column + 2].map(|index| index % 3);
        m[r1][c1] * m[r2][c2] - m[r1][c2] * m[r2][c1]
    };
    let determinant: f64 = (0..3).map(|column| m[2][column] * cofactor(2, column)).sum();
    array::from_fn(|row| array::from_fn(|column| cofactor(column, row) / determinant))
}

/// A warp's coordinates in a form that every device computes alike. The three `forms` give whole
/// numbers u, v and w below 2⁶³ from (x, y, 1). Each is rounded to f32, and the coordinates are
/// u·r·`scale` and v·r·`scale` in f32, where r is the rounded 1/w. They are NaN where w is 0.
#[derive(Clone, Copy, Debug)]
pub struct FixedWarp {
    /// The factors of x, y and 1 in u, v and w.
    pub forms: [[i64; 3]; 3],
    /// A power of two.
    pub scale: f32,
}

impl FixedWarp {
    /// The w of every affine warp.
    pub const AFFINE_W: i64 = 1 << 61;

    fn new(mut matrix: Matrix, size: Size) -> Option<Self> {
        if let [0.0, 0.0, w] = matrix[2] {
            matrix = matrix.map(|row| row.map(|entry| entry / w));
        }
        let [u, v, w] = matrix.map(|[x, y, one]| {
            x.abs() * size.width as f64 + y.abs() * size.height as f64 + one.abs()
        });
        if !(u + v + w).is_finite() {
            return None;
        }
        // The most fraction bits that keep a bound below 2⁶².
        let bits = |bound: f64| (61 + 1023 - (bound.to_bits() >> 52) as i32).min(1000);
        let bits = [bits(u.max(v)), bits(u.max(v)), bits(w)];
        let fixed = |entry: f64, bits| (entry * power_of_two(bits)).round_ties_even() as i64;
        Some(Self {
            forms: array::from_fn(|row| matrix[row].map(|entry| fixed(entry, bits[row]))),
            scale: power_of_two((bits[2] - bits[0]).clamp(-60, 60)) as f32,
        })
    }

    /// Whether w is [`Self::AFFINE_W`] everywhere.
    pub fn is_affine(&self) -> bool {
        self.forms[2] == [0, 0, Self::AFFINE_W]
    }
}

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}
