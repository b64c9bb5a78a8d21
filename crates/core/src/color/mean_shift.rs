use crate::{Check, Depth, RawMat, Result};

/// How far mean shift filtering looks, and when it stops.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeanShiftParams {
    /// The window reaches this many pixels each way, from 1 to 255.
    pub spatial_radius: usize,
    /// Colours count up to this Euclidean distance from the current one.
    pub color_radius: f64,
    /// The most steps that a pixel takes, from 1 to 100.
    pub iterations: usize,
    /// A pixel stops once |Δx| + |Δy| + the squared change of its colour is at most this.
    pub epsilon: f64,
}

impl MeanShiftParams {
    /// These radii, with at most 5 iterations and an epsilon of 1.
    pub const fn new(spatial_radius: usize, color_radius: f64) -> Self {
        Self { spatial_radius, color_radius, iterations: 5, epsilon: 1.0 }
    }

    /// The greatest squared distance of a colour that counts.
    #[doc(hidden)]
    pub fn max_distance(&self) -> i32 {
        (self.color_radius * self.color_radius) as i32
    }

    /// The greatest change that ends a pixel's steps.
    #[doc(hidden)]
    pub fn settled_change(&self) -> i32 {
        self.epsilon as i32
    }

    /// Checks the arguments of [`super::ColorOps::mean_shift`].
    #[doc(hidden)]
    pub fn check(&self, check: Check<'_>, src: &RawMat, dst: &RawMat) -> Result<()> {
        check.within("spatial_radius", self.spatial_radius, 1..=255)?;
        check.within("iterations", self.iterations, 1..=100)?;
        for (name, value) in [("color_radius", self.color_radius), ("epsilon", self.epsilon)] {
            if !(0.0..f64::INFINITY).contains(&value) {
                return Err(check.invalid(name, value, "finite and at least 0"));
            }
        }
        check.typed("src", src, &[Depth::U8], &[3, 4])?;
        check.alike(src, dst)
    }
}
