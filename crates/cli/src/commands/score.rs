use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use gpumat_io::read_disparity;
use serde_json::json;

use crate::arguments::check_same_size;
use crate::console::print;

#[derive(Args)]
pub struct Score {
    /// The map to score: .pfm, .npy, .tif or a KITTI 16-bit .png
    disparity: PathBuf,
    /// The true map, in any of those formats
    truth: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Score {
    pub fn run(&self) -> Result<()> {
        let (disparity, truth) = (read_disparity(&self.disparity)?, read_disparity(&self.truth)?);
        check_same_size([(&self.disparity, disparity.size()), (&self.truth, truth.size())])?;
        let score = gpumat::stereo::Score::new(&disparity, &truth)
            .with_context(|| format!("cannot compare with {}", self.truth.display()))?;
        if !self.json {
            return print(score);
        }
        let gpumat::stereo::Score { bad1, bad2, mean_error, density, .. } = score;
        print(json!({ "bad1": bad1, "bad2": bad2, "mean_error": mean_error, "density": density }))
    }
}
