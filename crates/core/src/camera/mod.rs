//! Cameras, stereo rigs and their rectification. All of it runs on the host, in f64.

mod calibration;
mod lens;
mod model;
mod rectification;
mod rig;

pub use calibration::Calibration;
pub use lens::Lens;
pub use model::Camera;
pub use rectification::{Rectification, RectifiedPair};
pub use rig::StereoRig;

use glam::DMat3;

use crate::{Error, Result};

/// A 3×3 matrix, row by row.
pub type Matrix3 = [[f64; 3]; 3];
/// A 3×4 projection matrix, row by row.
pub type Projection = [[f64; 4]; 3];

/// The rotation that turns nothing.
pub const NO_ROTATION: Matrix3 = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

/// The matrix with these rows.
pub fn from_rows(rows: &Matrix3) -> DMat3 {
    DMat3::from_cols_array_2d(rows).transpose()
}

/// The rows of a matrix.
pub fn to_rows(matrix: DMat3) -> Matrix3 {
    matrix.transpose().to_cols_array_2d()
}

/// The error for a calibration that cannot be used.
fn unusable(reason: impl Into<String>) -> Error {
    Error::Calibration { reason: reason.into() }
}

fn check_rotation(name: &str, rows: &Matrix3) -> Result<()> {
    // It leaves room for files with three or four decimals.
    const TOLERANCE: f64 = 5e-3;
    let matrix = from_rows(rows);
    let is_orthogonal = (matrix * matrix.transpose()).abs_diff_eq(DMat3::IDENTITY, TOLERANCE);
    if is_orthogonal && matrix.determinant() > 0.0 {
        return Ok(());
    }
    Err(unusable(format!("{name} is {rows:?}, which is no rotation matrix")))
}

fn check_intrinsics(name: &str, rows: &Matrix3) -> Result<()> {
    let [[fx, _, _], [below, fy, _], last] = *rows;
    if from_rows(rows).is_finite() && fx > 0.0 && fy > 0.0 && below == 0.0 && last == NO_ROTATION[2]
    {
        return Ok(());
    }
    let expected = "[[fx, skew, cx], [0, fy, cy], [0, 0, 1]] with fx and fy above 0";
    Err(unusable(format!("{name} is {rows:?}, but must be {expected}")))
}

/// `offset` is the left camera's place as the right one sees it.
fn check_side_by_side(offset: [f64; 2]) -> Result<()> {
    let [x, y] = offset;
    let fault = if !(x.is_finite() && y.is_finite()) || offset == [0.0; 2] {
        "it gives no distance between the cameras, as when each was calibrated alone"
    } else if y.abs() > x.abs() {
        "one camera is above the other, but they must be side by side"
    } else if x > 0.0 {
        "its cameras are swapped: the second one is to the left of the first"
    } else {
        return Ok(());
    };
    Err(unusable(fault))
}
