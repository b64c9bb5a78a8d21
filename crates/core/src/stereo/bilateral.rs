use super::DisparityScale;
use crate::{Check, Result};

/// The parameters of the disparity bilateral filter, which moves a map's jumps onto the edges of a
/// guide image.
///
/// A pixel beside a jump takes whichever of its own and its four neighbours' values agrees best with
/// its window. A pixel of the window counts for more the nearer it is, in place and in the guide's
/// colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BilateralParams {
    /// The window reaches this far from its centre, from 1 to 64. The default is 3.
    pub radius: usize,
    /// How often every pixel is visited, from 1 to 1000. The default is 1.
    pub iterations: u32,
    /// The least jump that is worked on, as a share of the map's range. The default is 0.1.
    pub edge_threshold: f64,
    /// The most disagreement that counts, as a share of the map's range. The default is 0.2.
    pub max_disc_threshold: f64,
    /// The standard deviation of the weights' Gaussian over colour differences. The default is 10.
    pub sigma_range: f64,
}

impl Default for BilateralParams {
    fn default() -> Self {
        Self {
            radius: 3,
            iterations: 1,
            edge_threshold: 0.1,
            max_disc_threshold: 0.2,
            sigma_range: 10.0,
        }
    }
}

impl BilateralParams {
    /// Checks the parameters, and puts them into the stored steps of maps of this scale.
    #[doc(hidden)]
    pub fn check(&self, check: Check<'_>, scale: DisparityScale) -> Result<BilateralRule> {
        check.within("radius", self.radius, 1..=64)?;
        check.within("iterations", self.iterations, 1..=1000)?;
        check.within("edge_threshold", self.edge_threshold, 0.0..=1e6)?;
        check.within("max_disc_threshold", self.max_disc_threshold, 0.0..=1e6)?;
        check.within("sigma_range", self.sigma_range, 0.001..=1e6)?;
        let range = f64::from(scale.step_count());
        let steps = |share: f64| (range * share + 0.5).floor() as u32;
        let (radius, max_steps) = (self.radius, steps(self.max_disc_threshold));
        let limit = u32::MAX / (BilateralRule::ONE * (2 * radius as u32 + 1).pow(2));
        if max_steps > limit {
            let share = (1e4 * f64::from(limit) / range).floor() / 1e4;
            let expected = format_args!("at most {share} for radius {radius} and {scale}");
            return Err(check.invalid("max_disc_threshold", self.max_disc_threshold, expected));
        }
        let least_jump = steps(self.edge_threshold).max(1);
        Ok(BilateralRule { radius, least_jump, max_steps, sigma: self.sigma_range })
    }
}

/// [`BilateralParams`] in stored steps. A window's cost fits 32 bits.
#[derive(Clone, Copy, Debug)]
pub struct BilateralRule {
    /// How far the window reaches.
    pub radius: usize,
    /// A pixel stays as it is unless a valid neighbour differs by this much.
    pub least_jump: u32,
    /// A larger disagreement counts as this one.
    pub max_steps: u32,
    /// See [`BilateralParams::sigma_range`].
    pub sigma: f64,
}

impl BilateralRule {
    /// The full weight.
    pub const ONE: u32 = 4096;

    /// The weights of the 256 colour differences, and then those of the window's places, row by row.
    pub fn weights(&self) -> Vec<u32> {
        let (radius, reach) = (self.radius as i32, self.radius as f64 + 1.0);
        let colors = (0..256).map(|it| f64::from(it * it) / (2.0 * self.sigma * self.sigma));
        let row = |dy: i32| (-radius..=radius).map(move |dx| f64::from(dx * dx + dy * dy).sqrt());
        let places = (-radius..=radius).flat_map(row).map(|distance| distance / reach);
        let weight = |fall: f64| (f64::from(Self::ONE) * (-fall).exp()).round_ties_even() as u32;
        colors.chain(places).map(weight).collect()
    }
}
