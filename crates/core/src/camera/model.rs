use glam::DVec3;

use super::{Lens, Matrix3, NO_ROTATION, check_intrinsics, check_rotation, from_rows, unusable};
use crate::{HostMat, Result, Size};

/// One camera. Its x axis points right, y down and z forward, and whole coordinates are the centres
/// of pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// `[[fx, skew, cx], [0, fy, cy], [0, 0, 1]]`, in pixels.
    pub matrix: Matrix3,
    /// Its distortion.
    pub lens: Lens,
}

impl Camera {
    /// A camera with these focal lengths and this principal point, and no skew.
    pub fn new([fx, fy]: [f64; 2], [cx, cy]: [f64; 2], lens: Lens) -> Self {
        Self { matrix: [[fx, 0.0, cx], [0.0, fy, cy], [0.0, 0.0, 1.0]], lens }
    }

    /// The pixel that shows a point, or NaN if the point is not in front of the camera.
    #[inline]
    pub fn project(&self, [x, y, z]: [f64; 3]) -> [f64; 2] {
        let inverse = if z > 0.0 { 1.0 / z } else { f64::NAN };
        let [x, y] = self.lens.distort([x * inverse, y * inverse]);
        let [[fx, skew, cx], [_, fy, cy], _] = self.matrix;
        [fx * x + skew * y + cx, fy * y + cy]
    }

    /// The ray (x, y, 1) that a pixel sees, if the lens model has one.
    pub fn ray(&self, [column, row]: [f64; 2]) -> Option<[f64; 3]> {
        let [[fx, skew, cx], [_, fy, cy], _] = self.matrix;
        let y = (row - cy) / fy;
        self.lens.undistort([(column - cx - skew * y) / fx, y]).map(|[x, y]| [x, y, 1.0])
    }

    /// The map for `Stream::remap` that takes the distortion out of an image of this size, and keeps
    /// the camera's matrix.
    ///
    /// # Errors
    /// If the camera's matrix or lens is impossible, or the size is past a matrix's limits.
    #[doc(alias = "undistort")]
    pub fn undistortion_map(&self, size: impl Into<Size>) -> Result<HostMat<[f32; 2]>> {
        self.map(&NO_ROTATION, &self.matrix, size)
    }

    /// The map for `Stream::remap` that shows what an ideal camera with `new_matrix` would see from
    /// the same place. `rotation` takes this camera's rays to that one's.
    ///
    /// # Errors
    /// As [`Self::undistortion_map`], or if `rotation` is no rotation or `new_matrix` no camera.
    #[doc(alias = "initUndistortRectifyMap")]
    pub fn map(
        &self,
        rotation: &Matrix3,
        new_matrix: &Matrix3,
        size: impl Into<Size>,
    ) -> Result<HostMat<[f32; 2]>> {
        self.check("the camera")?;
        check_rotation("the rotation", rotation)?;
        check_intrinsics("the new matrix", new_matrix)?;
        let to_ray = (from_rows(new_matrix) * from_rows(rotation)).inverse();
        HostMat::from_fn(size, |x, y| {
            self.project((to_ray * DVec3::new(x as f64, y as f64, 1.0)).into()).map(|it| it as f32)
        })
    }

    pub(super) fn check(&self, name: &str) -> Result<()> {
        check_intrinsics(&format!("{name}'s matrix"), &self.matrix)?;
        if self.lens.coefficients().iter().all(|it| it.is_finite()) {
            return Ok(());
        }
        Err(unusable(format!("{name}'s lens is {:?}, but must be finite", self.lens)))
    }
}
