//! Disparity files. In memory a disparity is f32 pixels, with NaN where it is invalid.

use std::path::Path;

use gpumat_core::{Depth, HostMat, Pixel, Scalar, with_scalar};

use crate::error::Cause;
use crate::{Error, Format, Outputs, Result};

/// KITTI's stored steps in one pixel of disparity.
const KITTI_UNIT: f32 = 256.0;

/// Reads a disparity map in pixels, with NaN where it is invalid.
///
/// Floats are pixels, and are invalid unless finite. A 16-bit PNG is KITTI's: pixels × 256, with 0
/// for invalid. Other integers are refused, since nothing says what their unit is.
pub fn read_disparity(path: impl AsRef<Path>) -> Result<HostMat<f32>> {
    let path = path.as_ref();
    let is_png = Format::from_extension(path) == Some(Format::Png);
    to_pixels(&crate::read(path)?, is_png).map_err(Error::reading(path))
}

fn to_pixels(stored: &HostMat, is_png: bool) -> Result<HostMat<f32>, Cause> {
    let pixels: Vec<f32> = match (stored.depth(), stored.channels()) {
        (Depth::U16, 1) if is_png => {
            let pixels = |&steps| if steps == 0 { f32::NAN } else { f32::from(steps) / KITTI_UNIT };
            stored.values::<u16>()?.iter().map(pixels).collect()
        }
        (depth, 1) if depth.is_float() => with_scalar!(depth, S => {
            let values = stored.values::<S>()?.iter();
            values.map(|value| finite_or(value.to_f64() as f32, f32::NAN)).collect()
        }),
        _ => {
            let expected = "one channel of floats (.pfm, .npy, .tif) or a 16-bit grey PNG";
            let found = stored.pixel_type();
            return Err(format!("it holds {found}, but a disparity map is {expected}").into());
        }
    };
    Ok(HostMat::from_pixels(pixels, stored.size())?)
}

fn finite_or(value: f32, invalid: f32) -> f32 {
    if value.is_finite() { value } else { invalid }
}

fn to_kitti(pixels: &HostMat<f32>) -> Result<HostMat<u16>, Cause> {
    let mut stored = HostMat::<u16>::zeros(pixels.size())?;
    for (index, (&value, steps)) in pixels.pixels().iter().zip(stored.pixels_mut()).enumerate() {
        if !value.is_finite() {
            continue;
        }
        let rounded = (value * KITTI_UNIT).round();
        if value < 0.0 || rounded > f32::from(u16::MAX) {
            let (x, y) = (index % pixels.width(), index / pixels.width());
            let limit = "a KITTI PNG holds 0 to under 256; .pfm and .npy hold any";
            return Err(format!("the disparity at ({x}, {y}) is {value}, but {limit}").into());
        }
        // A disparity of 0 is valid, so it takes the least step, as in KITTI's own tools.
        *steps = (rounded as u16).max(1);
    }
    Ok(stored)
}

impl Outputs {
    /// Adds a depth map, given in metres and unknown unless finite.
    ///
    /// Floats are stored as by [`Self::write_disparity`]. `.png` holds 16-bit millimetres, with 0
    /// for a depth that is unknown or does not fit, as ROS and depth cameras do.
    pub fn write_depth(&mut self, path: impl AsRef<Path>, metres: &HostMat<f32>) -> Result<()> {
        let path = path.as_ref();
        if Format::of(path)? != Format::Png {
            return self.write_disparity(path, metres);
        }
        let millimetres = |it: &f32| u16::try_from((it * 1000.0).round() as i32).unwrap_or(0);
        let stored =
            HostMat::from_pixels(metres.pixels().iter().map(millimetres).collect(), metres.size());
        self.write(path, &stored.map_err(Error::writing(path))?)
    }

    /// Adds a disparity map, given in pixels and invalid unless finite.
    ///
    /// `.npy` and `.tif` hold f32 with NaN for invalid, and `.pfm` with infinity. `.png` is KITTI's
    /// 16-bit form, which refuses disparities that are negative or reach 256.
    pub fn write_disparity(&mut self, path: impl AsRef<Path>, pixels: &HostMat<f32>) -> Result<()> {
        let path = path.as_ref();
        if Format::of(path)? == Format::Png {
            return self.write(path, &to_kitti(pixels).map_err(Error::writing(path))?);
        }
        let is_pfm = Format::for_pixels(path, f32::TYPE)? == Format::Pfm;
        let invalid = if is_pfm { f32::INFINITY } else { f32::NAN };
        let mut stored = pixels.clone();
        stored.pixels_mut().iter_mut().for_each(|value| *value = finite_or(*value, invalid));
        self.write(path, &stored)
    }
}
