use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use gpumat::HostMat;
use gpumat::stereo::{BilateralParams, Disparity, DisparityScale, INVALID_DISPARITY};
use gpumat_io::{Outputs, read_disparity};

use super::transform::{check_matrix_outputs, load};
use crate::arguments::check_same_size;
use crate::device::DeviceChoice;
use crate::failure::name_option;
use crate::work::Work;

/// The steps in a pixel of disparity.
const UNIT: u32 = 16;

const OPTION_NAMES: &[(&str, &str)] = &[
    ("radius", "--radius"),
    ("iterations", "--iters"),
    ("edge_threshold", "--edge-threshold"),
    ("max_disc_threshold", "--max-disc-threshold"),
    ("sigma_range", "--sigma-range"),
];

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Bilateral {
    /// The map to filter: .pfm, .npy, .tif or a KITTI 16-bit .png
    disparity: PathBuf,
    /// The left image, grey or colour, of 8 bits
    #[arg(long, value_name = "FILE")]
    guide: PathBuf,
    /// The map to write, in any of those formats
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The range that both thresholds are shares of [default: that of the map's values and 0]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=2048))]
    ndisp: Option<u16>,
    /// How far the window reaches, from 1 to 64
    #[arg(long, value_name = "N", default_value_t = BilateralParams::default().radius)]
    radius: usize,
    /// How often every pixel is visited
    #[arg(long, value_name = "N", default_value_t = BilateralParams::default().iterations)]
    iters: u32,
    /// The least jump that is worked on, as a share of the range
    #[arg(long, value_name = "X", default_value_t = BilateralParams::default().edge_threshold)]
    edge_threshold: f64,
    /// The most disagreement that counts, as a share of the range
    #[arg(long, value_name = "X", default_value_t = BilateralParams::default().max_disc_threshold)]
    max_disc_threshold: f64,
    /// The spread of the weights over colour differences
    #[arg(long, value_name = "X", default_value_t = BilateralParams::default().sigma_range)]
    sigma_range: f64,
}

impl Bilateral {
    pub fn run(&self, device: &DeviceChoice) -> Result<()> {
        check_matrix_outputs(&[&self.output])?;
        let pixels = read_disparity(&self.disparity)?;
        let (window, sweeps) = (2.0 * self.radius as f64 + 1.0, f64::from(self.iters));
        let stream =
            device.stream_for(Work::per_pixel(pixels.size(), 0.6 * window * window * sweeps))?;
        let guide = load(&stream, &self.guide)?;
        check_same_size([(&self.disparity, pixels.size()), (&self.guide, guide.size())])?;
        let name = self.disparity.display();
        let (steps, mut scale) = to_steps(&pixels).with_context(|| format!("cannot use {name}"))?;
        if let Some(count) = self.ndisp {
            scale = DisparityScale::new(0, count.into(), UNIT)?;
        }

        let Self { radius, edge_threshold, max_disc_threshold, sigma_range, .. } = *self;
        let iterations = self.iters;
        let params =
            BilateralParams { radius, iterations, edge_threshold, max_disc_threshold, sigma_range };
        let filtered = stream
            .disparity_bilateral(&Disparity::new(stream.upload(&steps)?, scale)?, &guide, &params)
            .map_err(name_option(OPTION_NAMES))
            .with_context(|| format!("cannot filter {name} by {}", self.guide.display()))?;
        let pixels = stream.download(&stream.disparity_to_pixels(&filtered)?)?;
        let mut outputs = Outputs::new();
        outputs.write_disparity(&self.output, &pixels)?;
        Ok(outputs.commit()?)
    }
}

/// The map in sixteenths of a pixel, and the range that holds its values and 0.
fn to_steps(pixels: &HostMat<f32>) -> gpumat::Result<(HostMat<i16>, DisparityScale)> {
    let values = pixels.pixels().iter().copied();
    let [least, most] = [f32::min, f32::max].map(|pick| values.clone().fold(0.0, pick));
    let (first, last) = (least.floor() as i32, most.ceil() as i32);
    let scale =
        DisparityScale::new(first, (last.abs_diff(first) as usize).saturating_add(1), UNIT)?;
    let step = |value: f32| {
        if value.is_nan() { INVALID_DISPARITY } else { (value * UNIT as f32).round() as i16 }
    };
    Ok((HostMat::from_pixels(values.map(step).collect(), pixels.size())?, scale))
}
