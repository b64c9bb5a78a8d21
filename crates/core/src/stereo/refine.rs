use super::DisparityScale;
use crate::{Check, Result};

/// The parameters of the speckle filter, which removes small islands of disparity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpeckleParams {
    /// Regions of up to this many pixels become invalid. The default is 35.
    pub max_size: u32,
    /// Neighbours that differ by up to this many pixels of disparity are in one region. The default
    /// is 2.
    pub max_difference: f64,
}

impl Default for SpeckleParams {
    fn default() -> Self {
        Self { max_size: 35, max_difference: 2.0 }
    }
}

impl SpeckleParams {
    /// Checks the parameters, and returns `max_difference` in stored steps.
    #[doc(hidden)]
    pub fn check(&self, check: Check<'_>, scale: DisparityScale) -> Result<u32> {
        check.within("max_difference", self.max_difference, 0.0..=65535.0)?;
        Ok((self.max_difference * f64::from(scale.unit())).min(65535.0) as u32)
    }
}

/// The parameters of the weighted median, which moves a map's edges onto those of a guide image.
///
/// Each valid pixel of the window weighs 127·exp(−distance/`sigma`), rounded. The distance is
/// |ΔR| + |ΔG| + |ΔB| from the centre of the window in the guide, or 3·|Δ| for grey. The result is
/// the least value that, with all smaller ones, has half of the weight; it is invalid if there is no
/// weight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MedianParams {
    /// The window reaches this far from its centre, from 1 to 7. The default is 3.
    pub radius: usize,
    /// The colour distance at which a weight has fallen to 1/e. The default is 40.
    pub sigma: f64,
}

impl Default for MedianParams {
    fn default() -> Self {
        Self { radius: 3, sigma: 40.0 }
    }
}

impl MedianParams {
    /// Checks the parameters.
    #[doc(hidden)]
    pub fn check(&self, check: Check<'_>) -> Result<()> {
        check.within("radius", self.radius, 1..=7)?;
        check.within("sigma", self.sigma, 0.001..=1e6)
    }

    /// The weight of a pixel at each colour distance.
    #[doc(hidden)]
    pub fn weights(&self) -> [u8; 766] {
        std::array::from_fn(|distance| {
            (127.0 * (-(distance as f64) / self.sigma).exp()).round_ties_even() as u8
        })
    }
}
