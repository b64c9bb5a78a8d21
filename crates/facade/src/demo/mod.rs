//! A rendered stereo pair with known depth, for trying and testing the library with no files.
//!
//! ```
//! let scene = gpumat::demo::Scene::render((160, 90))?;
//! assert_eq!(scene.left.size(), scene.truth.size());
//! # Ok::<(), gpumat::Error>(())
//! ```
//!
//! The renderer uses only arithmetic and square roots, which every machine rounds alike.

mod camera;
mod paint;
mod room;
mod shape;
mod vector;

use camera::Camera;
use gpumat_core::camera::{Calibration, RectifiedPair};
use gpumat_core::{Error, HostMat, Result, Size};

/// A furnished room, seen by two rectified cameras whose principal point is the image's centre.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scene {
    /// The left camera's RGB image.
    pub left: HostMat<[u8; 3]>,
    /// The right camera's RGB image.
    pub right: HostMat<[u8; 3]>,
    /// The true disparity at the centre of each left pixel, in pixels.
    pub truth: HostMat<f32>,
    /// How many disparities from 0 a matcher must try.
    pub disparities: usize,
    /// The focal length in pixels.
    pub focal_length: f64,
    /// The distance between the cameras in metres.
    pub baseline: f64,
}

impl Scene {
    /// The size that `gpumat demo` renders.
    pub const DEFAULT_SIZE: Size = Size::new(960, 540);

    /// Its cameras, for a [`StereoPipeline`](crate::stereo::StereoPipeline).
    pub fn calibration(&self) -> Calibration {
        let size = self.left.size();
        let centre = [size.width, size.height].map(|length| (length - 1) as f64 / 2.0);
        let pair = RectifiedPair::new(self.focal_length, centre, self.baseline);
        RectifiedPair { size: Some(size), ..pair }.into()
    }

    /// Renders it at any size. The same size gives the same bytes on every machine.
    ///
    /// # Errors
    /// If the size is empty or past a matrix's limits, or memory runs out.
    pub fn render(size: impl Into<Size>) -> Result<Self> {
        let size = size.into();
        if size.is_empty() {
            return Err(Error::invalid("demo scene", "size", size, "at least 1x1"));
        }
        let [left_camera, right_camera] = Camera::pair(size);
        let (left, truth) = left_camera.photograph()?;
        let (right, _) = right_camera.photograph()?;
        let nearest = truth.pixels().iter().copied().fold(0.0, f32::max);
        Ok(Self {
            left,
            right,
            truth,
            disparities: (nearest as usize + 2).next_multiple_of(16),
            focal_length: left_camera.focal_length.into(),
            baseline: camera::BASELINE.into(),
        })
    }
}
