use glam::{DMat3, DQuat, DVec2, DVec3};

use super::{
    Camera, Lens, Matrix3, RectifiedPair, check_rotation, check_side_by_side, from_rows, to_rows,
    unusable,
};
use crate::{Error, Result, Size};

/// Two cameras side by side. A point p of the left one's frame is `rotation`·p + `translation` in
/// the right one's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StereoRig {
    /// Left and right.
    pub cameras: [Camera; 2],
    /// OpenCV's R.
    pub rotation: Matrix3,
    /// OpenCV's T, in metres. Its x is negative.
    pub translation: [f64; 3],
}

impl StereoRig {
    /// Turns both cameras, as little as it can, so that a point has the same row in both images.
    ///
    /// With no `alpha` the focal length stays. Otherwise it zooms, from 0 for no empty pixels to 1
    /// for no lost ones.
    ///
    /// # Errors
    /// If the cameras are impossible, swapped, stacked or share no view, or `alpha` is not from 0
    /// to 1.
    #[doc(alias = "stereoRectify")]
    pub fn rectify(&self, size: impl Into<Size>, alpha: Option<f64>) -> Result<RectifiedPair> {
        let size = size.into();
        self.check()?;
        if let Some(alpha) = alpha.filter(|alpha| !(0.0..=1.0).contains(alpha)) {
            return Err(Error::invalid("rectify", "alpha", alpha, "from 0 to 1"));
        }
        let whole = DQuat::from_mat3(&from_rows(&self.rotation)).normalize();
        let half = (DQuat::IDENTITY + if whole.w < 0.0 { -whole } else { whole }).normalize();
        let baseline = half.inverse() * DVec3::from(self.translation);
        let level = smallest_rotation(baseline.normalize(), DVec3::NEG_X);
        let turns = [level * half, level * half.inverse()].map(DMat3::from_quat);
        let last = DVec2::new(size.width as f64, size.height as f64) - 1.0;
        let views = [0, 1].map(|side| View { camera: self.cameras[side], turn: turns[side], last });

        let mut focal_length = (self.cameras[0].matrix[1][1] + self.cameras[1].matrix[1][1]) / 2.0;
        let centre = last / 2.0 - focal_length * (views[0].middle() + views[1].middle()) / 2.0;
        if let Some(alpha) = alpha {
            let fitting = views.iter().flat_map(|view| view.fitting_focal_lengths(centre));
            let (least, most) = fitting
                .fold((f64::INFINITY, 0.0_f64), |(least, most), it| (least.min(it), most.max(it)));
            focal_length = (1.0 - alpha) * most + alpha * least;
        }
        if !(centre.is_finite() && focal_length.is_finite()) {
            return Err(unusable(format!("its cameras share no view in frames of {size}")));
        }
        let mut pair = RectifiedPair::new(focal_length, centre.into(), baseline.length());
        (pair.rotations, pair.size) = (turns.map(to_rows), Some(size));
        Ok(pair)
    }

    pub(super) fn check(&self) -> Result<()> {
        self.cameras[0].check("the left camera")?;
        self.cameras[1].check("the right camera")?;
        check_rotation("the rotation between the cameras", &self.rotation)?;
        let [x, y, z] = self.translation;
        check_side_by_side([if z.is_finite() { x } else { z }, y])
    }
}

/// Between two unit vectors that are not opposite. It stays exact for tiny angles.
fn smallest_rotation(from: DVec3, to: DVec3) -> DQuat {
    DQuat::from_vec4(from.cross(to).extend(1.0 + from.dot(to))).normalize()
}

/// A camera, its turn, and the last column and row of its image.
struct View {
    camera: Camera,
    turn: DMat3,
    last: DVec2,
}

impl View {
    /// Where a raw pixel lands, in focal lengths. One with no ray moves inward until it has one.
    fn rectified(&self, pixel: DVec2) -> DVec2 {
        const STEPS: u32 = 100;
        let inward =
            (0..=STEPS).map(|step| pixel.lerp(self.last / 2.0, f64::from(step) / f64::from(STEPS)));
        let mut rays = inward.filter_map(|pixel| self.camera.ray(pixel.into()));
        let turned =
            rays.find_map(|ray| Some(self.turn * DVec3::from(ray)).filter(|it| it.z > 0.0));
        turned.map_or(DVec2::NAN, |ray| ray.truncate() / ray.z)
    }

    fn middle(&self) -> DVec2 {
        if matches!(self.camera.lens, Lens::Fisheye(_)) {
            return self.rectified(self.last / 2.0);
        }
        let corners = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE];
        corners.iter().map(|&corner| self.rectified(corner * self.last)).sum::<DVec2>() / 4.0
    }

    /// For nine points on each edge, the focal length that keeps the point on that edge.
    fn fitting_focal_lengths(&self, centre: DVec2) -> impl Iterator<Item = f64> {
        let edges = [(0, 0.0), (0, 1.0), (1, 0.0), (1, 1.0)];
        let points = edges.into_iter().flat_map(|edge| (0..9).map(move |step| (edge, step)));
        let fitting = points.map(move |((axis, end), step)| {
            let mut pixel = self.last * f64::from(step) / 8.0;
            pixel[axis] = end * self.last[axis];
            (pixel[axis] - centre[axis]) / self.rectified(pixel)[axis]
        });
        fitting.filter(|&focal_length| focal_length > 0.0)
    }
}
