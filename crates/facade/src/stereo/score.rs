use std::fmt;

use gpumat_core::{Error, HostMat, Result};

/// How close a disparity map is to the truth, over the pixels whose truth is known.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// The percentage that are off by more than 1 pixel, or invalid.
    pub bad1: f64,
    /// The percentage that are off by more than 2 pixels, or invalid.
    pub bad2: f64,
    /// The mean absolute error of the valid ones in pixels, or NaN if none is valid.
    pub mean_error: f64,
    /// The percentage that are valid.
    pub density: f64,
}

impl Score {
    /// Compares two maps of one size, in pixels. A value that is not finite is invalid or unknown.
    ///
    /// ```
    /// use gpumat::{HostMat, stereo::Score};
    ///
    /// let found = HostMat::from_pixels(vec![5.0, 6.5, 9.0, f32::NAN], (4, 1))?;
    /// let score = Score::new(&found, &HostMat::from_pixels(vec![5.0; 4], (4, 1))?)?;
    /// assert_eq!((score.bad1, score.bad2, score.density), (75.0, 50.0, 75.0));
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the sizes differ, or no truth is known.
    pub fn new(disparity: &HostMat<f32>, truth: &HostMat<f32>) -> Result<Self> {
        let (operation, found, expected) = ("score", disparity.size(), truth.size());
        if found != expected {
            return Err(Error::SizeMismatch { operation, argument: "disparity", found, expected });
        }
        let (mut known, mut valid, mut within1, mut within2) = (0_u64, 0, 0, 0);
        let mut error_sum = 0.0;
        for (&value, &truth) in disparity.pixels().iter().zip(truth.pixels()) {
            known += u64::from(truth.is_finite());
            let error = (f64::from(value) - f64::from(truth)).abs();
            if error.is_finite() {
                valid += 1;
                within1 += u64::from(error <= 1.0);
                within2 += u64::from(error <= 2.0);
                error_sum += error;
            }
        }
        if known == 0 {
            return Err(Error::invalid(
                operation,
                "truth",
                "unknown everywhere",
                "known somewhere",
            ));
        }
        let percent = |count: u64| 100.0 * count as f64 / known as f64;
        Ok(Self {
            bad1: percent(known - within1),
            bad2: percent(known - within2),
            mean_error: error_sum / valid as f64,
            density: percent(valid),
        })
    }
}

/// One line for each figure.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "bad1        {:.2} %", self.bad1)?;
        writeln!(f, "bad2        {:.2} %", self.bad2)?;
        writeln!(f, "mean_error  {:.3} px", self.mean_error)?;
        write!(f, "density     {:.2} %", self.density)
    }
}
