//! Kalibr's camera chains, and EuRoC's sensor files, which describe a camera alike.

use glam::{DMat3, DMat4};
use gpumat_core::camera::{Calibration, Camera, StereoRig, to_rows};

use super::Document;
use super::ros::shared_size;
use crate::error::Cause;

pub(super) fn camera(document: &Document) -> Result<Camera, Cause> {
    if let Some(model) =
        document.text("camera_model").filter(|it| !it.eq_ignore_ascii_case("pinhole"))
    {
        return Err(format!("camera_model is {model}, but only pinhole is supported").into());
    }
    let [fx, fy, cx, cy] = document.array("intrinsics")?;
    // Four coefficients fit both models, so the name is needed.
    document.text("distortion_model").ok_or("a camera lacks the key distortion_model")?;
    let key = document.spelling(&["distortion_coeffs", "distortion_coefficients"]);
    Ok(Camera::new([fx, fy], [cx, cy], document.lens(key, false)?))
}

pub(super) fn read_chain(document: &Document) -> Result<Calibration, Cause> {
    let (left, right) = (document.part("cam0")?, document.part("cam1")?);
    calibration([&left, &right], pose(&right, "T_cn_cnm1")?)
}

pub(super) fn read_euroc([left, right]: &[Document; 2]) -> Result<Calibration, Cause> {
    calibration([left, right], pose(right, "T_BS")?.inverse() * pose(left, "T_BS")?)
}

fn pose(document: &Document, key: &str) -> Result<DMat4, Cause> {
    Ok(DMat4::from_cols_array_2d(&document.matrix(key)?).transpose())
}

fn calibration(documents: [&Document; 2], left_to_right: DMat4) -> Result<Calibration, Cause> {
    let rig = StereoRig {
        cameras: [camera(documents[0])?, camera(documents[1])?],
        rotation: to_rows(DMat3::from_mat4(left_to_right)),
        translation: left_to_right.w_axis.truncate().into(),
    };
    Ok(Calibration { raw_size: shared_size(documents)?, ..rig.into() })
}
