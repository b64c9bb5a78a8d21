use glam::{DMat2, DVec2};

/// How a lens bends rays, with OpenCV's coefficients in OpenCV's order.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Lens {
    /// k1, k2, p1, p2 and k3. It is also called radial-tangential, or Brown–Conrady.
    PlumbBob([f64; 5]),
    /// k1, k2, p1, p2, k3, k4, k5 and k6.
    Rational([f64; 8]),
    /// k1 to k4. It is also called equidistant, or Kannala–Brandt.
    Fisheye([f64; 4]),
}

impl Lens {
    /// A lens that bends nothing.
    pub const IDEAL: Self = Self::PlumbBob([0.0; 5]);

    /// Its coefficients.
    pub fn coefficients(&self) -> &[f64] {
        match self {
            Self::PlumbBob(all) => all,
            Self::Rational(all) => all,
            Self::Fisheye(all) => all,
        }
    }

    /// Where the ray (x, y, 1) lands, in focal lengths from the principal point.
    #[inline]
    pub fn distort(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let r2 = x * x + y * y;
        let [k1, k2, p1, p2, k3, k4, k5, k6] = match *self {
            Self::PlumbBob([k1, k2, p1, p2, k3]) => [k1, k2, p1, p2, k3, 0.0, 0.0, 0.0],
            Self::Rational(all) => all,
            Self::Fisheye(_) if r2 == 0.0 => return [x, y],
            Self::Fisheye([k1, k2, k3, k4]) => {
                let angle = r2.sqrt().atan();
                let a2 = angle * angle;
                let gain = angle * (1.0 + a2 * (k1 + a2 * (k2 + a2 * (k3 + a2 * k4)))) / r2.sqrt();
                return [gain * x, gain * y];
            }
        };
        let gain =
            (1.0 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1.0 + r2 * (k4 + r2 * (k5 + r2 * k6)));
        [
            gain * x + 2.0 * p1 * x * y + p2 * (r2 + 2.0 * x * x),
            gain * y + p1 * (r2 + 2.0 * y * y) + 2.0 * p2 * x * y,
        ]
    }

    /// The ray (x, y, 1) that lands on a point, or `None` if none does. A fitted model often has no
    /// ray for the corners of its image.
    pub fn undistort(&self, point: [f64; 2]) -> Option<[f64; 2]> {
        const ROUNDS: usize = 100;
        const LONGEST_STEP: f64 = 0.25;
        let distort = |ray: DVec2| DVec2::from(self.distort(ray.into()));
        // Newton's method, in short steps from the axis, so that it meets a fold before a false root.
        let mut ray = DVec2::ZERO;
        for _ in 0..ROUNDS {
            let miss = DVec2::from(point) - distort(ray);
            if miss.length() < 1e-13 {
                return Some(ray.into());
            }
            let slope = |along: DVec2| (distort(ray + along) - distort(ray - along)) / 2e-6;
            let slopes = DMat2::from_cols(slope(1e-6 * DVec2::X), slope(1e-6 * DVec2::Y));
            if !(slopes.is_finite() && slopes.determinant() > 0.0) {
                return None;
            }
            ray += (slopes.inverse() * miss).clamp_length_max(LONGEST_STEP * ray.length().max(1.0));
        }
        None
    }
}
