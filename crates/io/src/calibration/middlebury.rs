//! Middlebury's calib.txt, whose images are rectified.

use gpumat_core::camera::{Calibration, Matrix3, NO_ROTATION, RectifiedPair};

use super::Document;
use crate::error::Cause;

pub(super) fn read(document: &Document) -> Result<Calibration, Cause> {
    let [left, right]: [Matrix3; 2] = [document.matrix("cam0")?, document.matrix("cam1")?];
    let mut projections = [left, right].map(|rows| rows.map(|[a, b, c]| [a, b, c, 0.0]));
    projections[1][0][3] = -left[0][0] * document.array::<1>("baseline")?[0];
    if document.has("doffs") {
        let ([stated], found) = (document.array("doffs")?, right[0][2] - left[0][2]);
        if (stated - found).abs() > 0.1 {
            let fault = format!("doffs is {stated}, but cam1's cx is {found:.3} more than cam0's");
            return Err(format!("{fault}, as if the cameras were swapped or scaled apart").into());
        }
    }
    let size = document.stated_size()?;
    let pair = RectifiedPair { rotations: [NO_ROTATION; 2], projections, size };
    let count = document.has("ndisp").then(|| document.counts("ndisp")).transpose()?;
    Ok(Calibration { disparities: count.map(|[count]| count), ..pair.into() })
}
