//! The options of making a map dense.

use clap::Args;
use gpumat::stereo::{DenseParams, MedianParams, SpeckleParams};

#[derive(Args, Clone)]
#[command(next_help_heading = "Making the map dense")]
pub struct DenseOptions {
    /// Give the matcher's own output, with its holes
    #[arg(long, conflicts_with_all = ["speckle_size", "speckle_diff", "median_radius", "median_sigma"])]
    raw: bool,
    /// Remove islands of up to this many pixels
    #[arg(long, value_name = "N", default_value_t = SpeckleParams::default().max_size)]
    speckle_size: u32,
    /// Neighbours that differ by up to this disparity are in one island
    #[arg(long, value_name = "X", default_value_t = SpeckleParams::default().max_difference)]
    speckle_diff: f64,
    /// How far the weighted median reaches, from 1 to 7
    #[arg(long, value_name = "N", default_value_t = MedianParams::default().radius)]
    median_radius: usize,
    /// The colour distance at which its weights have fallen to 1/e
    #[arg(long, value_name = "X", default_value_t = MedianParams::default().sigma)]
    median_sigma: f64,
}

impl DenseOptions {
    /// One CPU thread's nanoseconds for each pixel.
    pub fn nanoseconds(&self) -> f64 {
        if self.raw { 0.0 } else { 30.0 + 2.5 * (self.median_radius as f64).powi(2) }
    }

    /// `None` for `--raw`.
    pub fn params(&self) -> Option<DenseParams> {
        (!self.raw).then_some(DenseParams {
            speckles: SpeckleParams {
                max_size: self.speckle_size,
                max_difference: self.speckle_diff,
            },
            median: MedianParams { radius: self.median_radius, sigma: self.median_sigma },
            ..DenseParams::default()
        })
    }
}
