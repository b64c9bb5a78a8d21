//! OpenCV's FileStorage, with the keys of its stereo sample or of its function's arguments.

use gpumat_core::camera::{Calibration, Camera, RectifiedPair, StereoRig};

use super::{Assumption, CalibrationOptions, Document};
use crate::error::Cause;

const MATRIX_KEYS: [&[&str]; 2] = [&["M1", "K1", "cameraMatrix1"], &["M2", "K2", "cameraMatrix2"]];
const LENS_KEYS: [&[&str]; 2] = [&["D1", "distCoeffs1"], &["D2", "distCoeffs2"]];

pub(super) fn has_first_camera(documents: &[Document]) -> bool {
    documents.iter().any(|document| document.has(document.spelling(MATRIX_KEYS[0])))
}

pub(super) fn recognises(document: &Document) -> bool {
    ["M2", "D1", "R", "T", "P1"].iter().any(|key| document.has(key))
}

pub(super) fn read(
    document: &Document,
    options: &CalibrationOptions,
    assumptions: &mut Vec<Assumption>,
) -> Result<Calibration, Cause> {
    let lens_key = |side: usize| document.spelling(LENS_KEYS[side]);
    let camera = |side: usize| -> Result<_, Cause> {
        let matrix = document.matrix(document.spelling(MATRIX_KEYS[side]))?;
        Ok(Camera { matrix, lens: document.lens(lens_key(side), options.fisheye)? })
    };
    let also_give = |has_its_keys: bool, file: &'static str| {
        move |cause: Cause| match has_its_keys {
            true => cause,
            false => format!("{cause}; give the file with the {file} too").into(),
        }
    };
    let has_cameras = MATRIX_KEYS.iter().any(|keys| document.has(document.spelling(keys)));
    let cameras = [camera(0).map_err(also_give(has_cameras, "intrinsics"))?, camera(1)?];
    let rotation = document.rotation("R").map_err(also_give(document.has("T"), "extrinsics"))?;
    let rig = StereoRig { cameras, rotation, translation: document.array("T")? };

    let mut rectified = None;
    if ["R1", "R2", "P1", "P2"].iter().all(|key| document.has(key)) {
        let rotations = [document.matrix("R1")?, document.matrix("R2")?];
        let projections = [document.matrix("P1")?, document.matrix("P2")?];
        rectified = Some(RectifiedPair { rotations, projections, size: None });
    }
    assumptions.extend(options.unit.is_none().then_some(Assumption::Metres));
    let model_is_known = options.fisheye || document.has("distortion_model");
    if !model_is_known && document.numbers(lens_key(0))?.len() == 4 {
        assumptions.push(Assumption::NotFisheye);
    }
    let raw_size = document.stated_size()?;
    Ok(Calibration { rig: Some(rig), raw_size, rectified, disparities: None })
}
