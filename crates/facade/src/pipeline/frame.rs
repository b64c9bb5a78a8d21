use std::sync::Arc;

use gpumat_core::cloud::Point;
use gpumat_core::stereo::Disparity;
use gpumat_core::{Error, HostMat, Mat, Result};

use crate::stereo::{PointCloud, Survey};
use crate::{Event, Stream};

/// What a [`StereoPipeline`](super::StereoPipeline) makes of one pair. It is on the device, and its
/// work may still be running. Drop it to give its memory to a later frame.
#[derive(Debug)]
#[non_exhaustive]
pub struct StereoFrame {
    /// The rectified left and right image. All maps line up with the left one.
    pub rectified: [Mat; 2],
    /// The disparities, filled-in ones included.
    pub disparity: Disparity,
    /// 255 where the disparity was measured, and 0 elsewhere.
    pub measured: Mat<u8>,
    /// The distance along the optical axis in metres, with NaN where none was measured.
    pub depth: Option<Mat<f32>>,
    /// The measured points in metres, in the frame of the rectified left camera.
    pub cloud: Option<PointCloud>,
    /// The survey that its range came from, which may be that of an earlier pair.
    pub survey: Survey,
    /// It is done when all of the above is.
    pub done: Event,
    pub(super) downloads: Arc<Stream>,
}

impl StereoFrame {
    /// A stream for downloading its parts while the pipeline works on later frames.
    pub fn stream(&self) -> &Stream {
        &self.downloads
    }

    /// Waits for the depth map, and copies it to the host.
    ///
    /// # Errors
    /// If the pipeline had no calibration or was told not to make it, or the driver fails.
    pub fn download_depth(&self) -> Result<HostMat<f32>> {
        self.downloads.download(self.depth.as_ref().ok_or_else(|| missing("depth"))?)
    }

    /// Waits for the cloud, and copies its points to the host.
    ///
    /// # Errors
    /// If the pipeline had no calibration or was told not to make it, or the driver fails.
    pub fn download_cloud(&self) -> Result<Vec<Point>> {
        self.downloads.download_cloud(self.cloud.as_ref().ok_or_else(|| missing("cloud"))?)
    }
}

fn missing(part: &'static str) -> Error {
    Error::invalid("pipeline", part, "not made", "on in the parameters, with a calibration")
}
