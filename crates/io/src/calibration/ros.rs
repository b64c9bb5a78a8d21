//! ROS camera_info, one file for each camera.

use glam::DVec3;
use gpumat_core::Size;
use gpumat_core::camera::{Calibration, Camera, RectifiedPair, StereoRig, from_rows, to_rows};

use super::{CalibrationOptions, Document};
use crate::error::Cause;

/// OpenCV's sample for one camera writes the same keys.
pub(super) fn camera(document: &Document, options: &CalibrationOptions) -> Result<Camera, Cause> {
    let matrix = document.matrix("camera_matrix")?;
    Ok(Camera { matrix, lens: document.lens("distortion_coefficients", options.fisheye)? })
}

pub(super) fn shared_size([left, right]: [&Document; 2]) -> Result<Option<Size>, Cause> {
    match (left.stated_size()?, right.stated_size()?) {
        (Some(left), Some(right)) if left != right => {
            Err(format!("the left camera is {left} and the right one {right}").into())
        }
        (left, right) => Ok(left.or(right)),
    }
}

pub(super) fn read(
    [left, right]: &[Document; 2],
    options: &CalibrationOptions,
) -> Result<Calibration, Cause> {
    let cameras = [camera(left, options)?, camera(right, options)?];
    let rotations = [left.matrix("rectification_matrix")?, right.matrix("rectification_matrix")?];
    let projections = [left.matrix("projection_matrix")?, right.matrix("projection_matrix")?];
    let pair = RectifiedPair { rotations, projections, size: None };

    let to_right = from_rows(&rotations[1]).transpose();
    let rotation = to_rows(to_right * from_rows(&rotations[0]));
    let translation = (to_right * DVec3::NEG_X * pair.baseline()).into();
    let rig = Some(StereoRig { cameras, rotation, translation });
    let raw_size = shared_size([left, right])?;
    Ok(Calibration { rig, raw_size, rectified: Some(pair), disparities: None })
}
