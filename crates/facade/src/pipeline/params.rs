use std::ops::Range;

use gpumat_core::{Result, Size};

use crate::{DenseParams, Device};

/// The parameters of a [`StereoPipeline`](super::StereoPipeline).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PipelineParams {
    /// How the matcher's map is made dense, or `None` to leave it as it is.
    pub dense: Option<DenseParams>,
    /// The bits of u16 frames that the sensor fills, from 8 to 16. It overrides that of `dense`. The
    /// default is 16.
    pub significant_bits: u32,
    /// The zoom of [`StereoRig::rectify`](crate::camera::StereoRig::rectify). By default the calibration's
    /// own rectification is used, if it has one.
    pub alpha: Option<f64>,
    /// Whether to make a depth map, given a calibration. The default is true.
    pub depth: bool,
    /// Whether to make a cloud, given a calibration. The default is true.
    pub cloud: bool,
    /// Whether pixels that were filled in, and not measured, go into those too. The default is false.
    pub include_filled: bool,
    /// The cloud leaves out points that are further away, in metres. The default is infinity.
    pub max_depth: f32,
    /// Whether to [survey](crate::Stream::survey_pair) every pair, so that the range follows an
    /// object that comes close, and blank areas do not count as measured. Otherwise
    /// only the first is, and no later call waits for the device. The default is true.
    pub survey_every_frame: bool,
    /// Whether a surveyed pair that is swapped or not rectified is an error. The default is true.
    pub refuse_faults: bool,
}

impl Default for PipelineParams {
    fn default() -> Self {
        Self {
            dense: Some(DenseParams::default()),
            significant_bits: 16,
            alpha: None,
            depth: true,
            cloud: true,
            include_filled: false,
            max_depth: f32::INFINITY,
            survey_every_frame: true,
            refuse_faults: true,
        }
    }
}

impl PipelineParams {
    /// Checks those that do not depend on the matcher.
    ///
    /// # Errors
    /// If one is out of range.
    pub fn check(&self, device: &Device) -> Result<()> {
        let check = device.check("pipeline");
        check.significant_bits(self.significant_bits)?;
        check.within("alpha", self.alpha.unwrap_or(0.0), 0.0..=1.0)?;
        check.positive("max_depth", self.max_depth)
    }
}

/// What a pipeline needs of a matcher. It asks for a new one when this changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatcherNeeds {
    /// The size of the rectified images.
    pub size: Size,
    /// The disparities that the calibration and the survey call for, if either can tell.
    pub disparities: Option<Range<i32>>,
    /// That of the pipeline's parameters.
    pub significant_bits: u32,
}
