//! KITTI: the raw data's calib_cam_to_cam.txt, and the benchmarks' lists of projections.

use glam::DVec3;
use gpumat_core::camera::{
    Calibration, Camera, NO_ROTATION, RectifiedPair, StereoRig, from_rows, to_rows,
};

use super::{Assumption, CalibrationOptions, Document};
use crate::error::Cause;

fn has_raw_cameras(document: &Document) -> bool {
    ["K_00", "K_02", "P_rect_00", "P_rect_02"].iter().any(|key| document.has(key))
}

pub(super) fn recognises(document: &Document) -> bool {
    has_raw_cameras(document) || document.has("P0") || document.has("P3")
}

pub(super) fn read(
    document: &Document,
    options: &CalibrationOptions,
    assumptions: &mut Vec<Assumption>,
) -> Result<Calibration, Cause> {
    let first = if options.kitti_gray { 0 } else { 2 };
    assumptions.extend((!options.kitti_gray).then_some(Assumption::KittiColor));
    if !has_raw_cameras(document) {
        let projection = |side: usize| document.matrix(&format!("P{}", first + side));
        let (projections, size) = ([projection(0)?, projection(1)?], document.stated_size()?);
        return Ok(RectifiedPair { rotations: [NO_ROTATION; 2], projections, size }.into());
    }

    let key = |name: &str, side: usize| format!("{name}_0{}", first + side);
    let pair = RectifiedPair {
        rotations: both(|side| document.matrix(&key("R_rect", side)))?,
        projections: both(|side| document.matrix(&key("P_rect", side)))?,
        size: Some(document.size(&key("S_rect", 0))?),
    };
    let cameras = both(|side| {
        let lens = document.lens(&key("D", side), false)?;
        Ok(Camera { matrix: document.matrix(&key("K", side))?, lens })
    })?;
    // Each camera's pose is given from camera 0.
    let turns = both(|side| Ok(from_rows(&document.matrix(&key("R", side))?)))?;
    let shifts = both(|side| Ok(DVec3::from(document.array::<3>(&key("T", side))?)))?;
    let turn = turns[1] * turns[0].transpose();
    let translation = (shifts[1] - turn * shifts[0]).into();
    let rig = Some(StereoRig { cameras, rotation: to_rows(turn), translation });
    let raw_size = Some(document.size(&key("S", 0))?);
    Ok(Calibration { rig, raw_size, rectified: Some(pair), disparities: None })
}

fn both<T>(read: impl Fn(usize) -> Result<T, Cause>) -> Result<[T; 2], Cause> {
    Ok([read(0)?, read(1)?])
}
