use glam::DVec3;

use super::{
    Camera, Matrix3, NO_ROTATION, Projection, check_intrinsics, check_rotation, check_side_by_side,
    from_rows, unusable,
};
use crate::{HostMat, Result, Size};

/// Two ideal cameras in which a point has the same row. Each array holds left and right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RectifiedPair {
    /// OpenCV's R1 and R2, which take the real cameras' rays to the ideal ones'.
    pub rotations: [Matrix3; 2],
    /// OpenCV's P1 and P2. The last column is in pixels × metres.
    pub projections: [Projection; 2],
    /// The size of their images, if it is known.
    pub size: Option<Size>,
}

impl RectifiedPair {
    /// A pair with one focal length and principal point in pixels, and a baseline in metres.
    pub fn new(focal_length: f64, [cx, cy]: [f64; 2], baseline: f64) -> Self {
        let projection = |shift: f64| {
            [[focal_length, 0.0, cx, shift], [0.0, focal_length, cy, 0.0], [0.0, 0.0, 1.0, 0.0]]
        };
        let projections = [0.0, -focal_length * baseline].map(projection);
        Self { rotations: [NO_ROTATION; 2], projections, size: None }
    }

    /// The distance between the cameras in metres.
    pub fn baseline(&self) -> f64 {
        -self.offset()[0]
    }

    /// The disparity of a point at infinity, which is 0 unless the principal points differ.
    pub fn disparity_at_infinity(&self) -> f64 {
        self.projections[0][0][2] - self.projections[1][0][2]
    }

    /// The matrix for `Stream::reproject_to_3d`. It gives metres in the frame of the left ideal camera.
    pub fn q(&self) -> [[f64; 4]; 4] {
        let [[fx, skew, cx], [_, fy, cy], _] = self.matrix(0);
        let baseline = self.baseline();
        [
            [1.0, -skew / fy, 0.0, skew / fy * cy - cx],
            [0.0, fx / fy, 0.0, -cy * (fx / fy)],
            [0.0, 0.0, 0.0, fx],
            [0.0, 0.0, 1.0 / baseline, -self.disparity_at_infinity() / baseline],
        ]
    }

    pub(super) fn matrix(&self, side: usize) -> Matrix3 {
        self.projections[side].map(|[a, b, c, _]| [a, b, c])
    }

    fn offset(&self) -> [f64; 2] {
        let [left, right] = &self.projections;
        [0, 1].map(|axis| (right[axis][3] - left[axis][3]) / left[axis][axis])
    }

    pub(super) fn check(&self) -> Result<()> {
        for (side, name) in ["left", "right"].into_iter().enumerate() {
            check_rotation(&format!("the {name} rectifying rotation"), &self.rotations[side])?;
            check_intrinsics(&format!("the {name} projection's first part"), &self.matrix(side))?;
        }
        check_side_by_side(self.offset())?;
        let [left, right] = [0, 1].map(|side| self.matrix(side));
        let shared = [(0, 0), (1, 1), (1, 2)].map(|(row, at)| (left[row][at], right[row][at]));
        if shared.iter().all(|(left, right)| (left - right).abs() < 0.1) {
            return Ok(());
        }
        let rule = "they must have the same fx, fy and cy";
        Err(unusable(format!("its projections are {left:?} and {right:?}, but {rule}")))
    }
}

/// How frames of one size become a rectified pair. [`Calibration::rectification`] gives it.
///
/// [`Calibration::rectification`]: super::Calibration::rectification
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rectification {
    /// The real cameras, or `None` if the frames are rectified already.
    pub cameras: Option<[Camera; 2]>,
    /// The ideal cameras.
    pub pair: RectifiedPair,
    /// The size of the frames.
    pub frame_size: Size,
}

impl Rectification {
    /// The size of the rectified images.
    pub fn size(&self) -> Size {
        self.pair.size.unwrap_or(self.frame_size)
    }

    /// The left and the right map for `Stream::remap`, or `None` if the frames need none.
    ///
    /// # Errors
    /// As [`Camera::map`].
    pub fn maps(&self) -> Result<Option<[HostMat<[f32; 2]>; 2]>> {
        let Some(cameras) = &self.cameras else { return Ok(None) };
        let map = |side: usize| {
            cameras[side].map(&self.pair.rotations[side], &self.pair.matrix(side), self.size())
        };
        Ok(Some([map(0)?, map(1)?]))
    }

    /// Where a pixel of the left frame and one of the right frame land, if they have rays.
    pub fn rectify_pixels(&self, pixels: [[f64; 2]; 2]) -> [Option<[f64; 2]>; 2] {
        let Some(cameras) = &self.cameras else { return pixels.map(Some) };
        [0, 1].map(|side| {
            let ray = DVec3::from(cameras[side].ray(pixels[side])?);
            let landed =
                from_rows(&self.pair.matrix(side)) * from_rows(&self.pair.rotations[side]) * ray;
            (landed.z > 0.0).then(|| (landed.truncate() / landed.z).into())
        })
    }
}
