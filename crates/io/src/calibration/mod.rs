//! Calibration files. Each becomes a tree of keys, and the keys say which tool wrote it.

mod document;
mod kalibr;
mod kitti;
mod middlebury;
mod opencv;
mod ros;
mod syntax;

use std::path::Path;

use document::Document;
use gpumat_core::camera::{Calibration, Camera};

use crate::error::Cause;
use crate::{Error, Result};

/// What a calibration file may leave open.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CalibrationOptions {
    /// The length of the files' unit in metres. The default is 0.001 for Middlebury, and else 1.
    pub unit: Option<f64>,
    /// Whether an OpenCV file that names no model holds the coefficients of `cv::fisheye`.
    pub fisheye: bool,
    /// Whether to take KITTI's grey cameras 0 and 1, and not its colour cameras 2 and 3.
    pub kitti_gray: bool,
}

/// A calibration that was read from files.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CalibrationFiles {
    /// With lengths in metres.
    pub calibration: Calibration,
    /// What the files and the options left open. Show these to the user.
    pub assumptions: Vec<Assumption>,
}

/// A choice that had to be made. [`CalibrationOptions`] overrides each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assumption {
    /// OpenCV's lengths are in whatever unit the board's squares were given. Metres were assumed.
    Metres,
    /// Four coefficients were read as k1, k2, p1 and p2, though a fisheye has as many.
    NotFisheye,
    /// KITTI's colour cameras were taken.
    KittiColor,
}

/// Reads a stereo calibration of OpenCV (YAML or XML), ROS, Kalibr, EuRoC, KITTI or Middlebury.
///
/// ROS and EuRoC have a file for each camera, of which the left comes first. OpenCV's keys may be
/// spread over several files. The content decides the format.
///
/// ```no_run
/// let files = gpumat_io::read_calibration(["intrinsics.yml", "extrinsics.yml"], &Default::default())?;
/// println!("{:?} m, assuming {:?}", files.calibration.baseline(), files.assumptions);
/// # Ok::<(), gpumat_io::Error>(())
/// ```
pub fn read_calibration(
    paths: impl IntoIterator<Item = impl AsRef<Path>>,
    options: &CalibrationOptions,
) -> Result<CalibrationFiles> {
    let paths: Vec<_> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
    let documents = paths.iter().map(|path| syntax::read(path)).collect::<Result<Vec<_>>>()?;
    interpret(&documents, options).map_err(|cause| Error::Calibration { paths, cause })
}

/// Reads the one camera of an OpenCV, ROS or EuRoC file, to undistort its images.
pub fn read_camera(path: impl AsRef<Path>, options: &CalibrationOptions) -> Result<Camera> {
    let (path, document) = (path.as_ref(), syntax::read(path.as_ref())?);
    let camera = if document.has("intrinsics") {
        kalibr::camera(&document)
    } else {
        ros::camera(&document, options)
    };
    camera.map_err(Error::reading(path))
}

fn interpret(
    documents: &[Document],
    options: &CalibrationOptions,
) -> Result<CalibrationFiles, Cause> {
    if let Some(unit) = options.unit.filter(|unit| !(unit.is_finite() && *unit > 0.0)) {
        return Err(format!("the unit is {unit} m, but must be above 0").into());
    }
    let first = documents.first().ok_or("no file was given")?;
    let merged = || Document::merge(documents);
    let (mut assumptions, mut usual_unit) = (Vec::new(), 1.0);
    let mut calibration = if opencv::has_first_camera(documents) {
        opencv::read(&merged()?, options, &mut assumptions)?
    } else if first.has("camera_matrix") || first.has("projection_matrix") {
        ros::read(one_for_each_camera(documents)?, options)?
    } else if first.has("T_BS") || first.has("intrinsics") {
        kalibr::read_euroc(one_for_each_camera(documents)?)?
    } else if first.part("cam0").is_ok() || first.part("cam1").is_ok() {
        kalibr::read_chain(&merged()?)?
    } else if first.has("cam0") || first.has("doffs") {
        usual_unit = 0.001;
        middlebury::read(&merged()?)?
    } else if kitti::recognises(first) {
        kitti::read(&merged()?, options, &mut assumptions)?
    } else if opencv::recognises(first) {
        opencv::read(&merged()?, options, &mut assumptions)?
    } else {
        return Err("it has none of the keys of OpenCV (M1), ROS (camera_matrix), Kalibr or \
            Middlebury (cam0), EuRoC (T_BS) or KITTI (P_rect_02, P2)"
            .into());
    };
    scale_lengths(&mut calibration, options.unit.unwrap_or(usual_unit));
    match calibration.check() {
        Err(gpumat_core::Error::Calibration { reason }) => Err(reason.into()),
        checked => Ok(checked.map(|()| CalibrationFiles { calibration, assumptions })?),
    }
}

fn one_for_each_camera(documents: &[Document]) -> Result<&[Document; 2], Cause> {
    let count = documents.len();
    let rule = "a file describes one camera, so give two: the left camera's, then the right one's";
    documents.try_into().map_err(|_| format!("{rule} (not {count})").into())
}

fn scale_lengths(calibration: &mut Calibration, unit: f64) {
    if let Some(rig) = &mut calibration.rig {
        rig.translation = rig.translation.map(|length| length * unit);
    }
    if let Some(pair) = &mut calibration.rectified {
        pair.projections.as_flattened_mut().iter_mut().for_each(|row| row[3] *= unit);
    }
}
