use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use gpumat::Size;
use gpumat::camera::Calibration;
use gpumat::stereo::PipelineParams;
use gpumat_io::{Assumption, CalibrationOptions, read_calibration};

use crate::console::note;

#[derive(Args)]
#[command(next_help_heading = "Camera")]
pub struct CameraOptions {
    /// A calibration of OpenCV, ROS, Kalibr, EuRoC, KITTI or Middlebury. Repeat it for two files,
    /// with the left camera's first
    #[arg(long, value_name = "FILE")]
    pub calib: Vec<PathBuf>,
    /// The calibration's unit of length: m, cm, mm, in, or a number of metres, such as a chessboard
    /// square's side [default: mm for Middlebury, else m]
    #[arg(long, value_name = "UNIT", requires = "calib", value_parser = parse_unit)]
    calib_unit: Option<f64>,
    /// An OpenCV calibration is that of cv::fisheye
    #[arg(long, requires = "calib")]
    fisheye: bool,
    /// The frames are of KITTI's grey cameras 0 and 1, and not of its colour cameras 2 and 3
    #[arg(long, alias = "kitti-grey", requires = "calib")]
    kitti_gray: bool,
    /// The camera's driver has rectified the frames, as for ROS's image_rect
    #[arg(long, requires = "calib")]
    already_rectified: bool,
    /// Zoom the rectified images, from 0 for no empty pixels to 1 for no lost ones [default: the
    /// calibration's own rectification, or else the same focal length]
    #[arg(long, value_name = "X", requires = "calib", conflicts_with = "already_rectified")]
    alpha: Option<f64>,
    /// Put pixels that were filled in, and not measured, into the depth map and the cloud too
    #[arg(long, requires = "calib")]
    include_filled: bool,
    /// Leave points that are further away out of the cloud
    #[arg(long, value_name = "METRES", requires = "calib")]
    max_depth: Option<f32>,
    /// Match a pair even if it seems to be swapped or not rectified
    #[arg(long)]
    force: bool,
}

fn parse_unit(text: &str) -> Result<f64, &'static str> {
    let named = [("m", 1.0), ("cm", 0.01), ("mm", 0.001), ("in", 0.0254)];
    let metres = named.iter().find(|it| it.0 == text).map(|it| it.1).or_else(|| text.parse().ok());
    let metres = metres.filter(|&metres: &f64| metres.is_finite() && metres > 0.0);
    metres.ok_or("it must be m, cm, mm, in, or a number of metres above 0")
}

/// Frames that are a little larger or smaller than those of a calibration with no stated size still
/// match, but every depth is wrong by that ratio.
pub fn size_warning(calibration: &Calibration, frames: Size) -> Option<String> {
    const TOLERANCE: f64 = 0.1;
    if calibration.raw_size.or(calibration.rectified.and_then(|pair| pair.size)).is_some() {
        return None;
    }
    let of_pair = calibration.rectified.map(|pair| pair.projections[0].map(|row| row[2]));
    let of_rig = calibration.rig.map(|rig| rig.cameras[0].matrix.map(|row| row[2]));
    let [width, height, _] = of_rig.or(of_pair)?.map(|centre| 2.0 * centre);
    let ratios = [width / frames.width as f64, height / frames.height as f64];
    ratios.iter().any(|ratio| (ratio - 1.0).abs() > TOLERANCE).then(|| {
        format!(
            "the calibration states no image size, and its principal point suggests about \
             {width:.0}x{height:.0}; depths are wrong unless it was made for {frames}, which \
             image_width and image_height in it can confirm"
        )
    })
}

impl CameraOptions {
    /// The pipeline's parameters that these options set.
    pub fn params(&self) -> PipelineParams {
        let usual = PipelineParams::default();
        PipelineParams {
            alpha: self.alpha,
            include_filled: self.include_filled,
            max_depth: self.max_depth.unwrap_or(usual.max_depth),
            refuse_faults: !self.force,
            ..usual
        }
    }

    /// Reads the calibration, and says what had to be assumed.
    pub fn read(&self) -> Result<Option<Calibration>> {
        if self.calib.is_empty() {
            return Ok(None);
        }
        let Self { calib_unit: unit, fisheye, kitti_gray, .. } = *self;
        let files =
            read_calibration(&self.calib, &CalibrationOptions { unit, fisheye, kitti_gray })?;
        let mut calibration = files.calibration;
        if self.already_rectified {
            calibration = calibration.for_rectified_frames().context("--already-rectified")?;
        }
        let baseline = calibration.baseline().unwrap_or(f64::NAN);
        for assumption in files.assumptions {
            match assumption {
                Assumption::Metres => note(format_args!(
                    "note: the calibration states no unit; in metres, the cameras are {baseline:.4} m \
                     apart (--calib-unit sets another)"
                )),
                Assumption::NotFisheye => note(
                    "note: four distortion coefficients are read as k1, k2, p1, p2 (--fisheye reads \
                     them as cv::fisheye's)",
                ),
                Assumption::KittiColor => {
                    note("note: using KITTI's colour cameras 2 and 3 (--kitti-gray takes 0 and 1)");
                }
            }
        }
        Ok(Some(calibration))
    }
}
