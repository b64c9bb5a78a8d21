use anyhow::{Result, ensure};
use clap::Args;
use gpumat::Depth;
use gpumat::stereo::SpeckleParams;

use super::transform::Transform;
use crate::device::DeviceChoice;
use crate::failure::name_option;
use crate::work::Work;

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Speckles {
    #[command(flatten)]
    files: Transform,
    /// Remove regions of up to this many pixels
    #[arg(long, value_name = "N")]
    max_size: u32,
    /// Neighbours whose values differ by up to this much are in one region
    #[arg(long, value_name = "N")]
    max_diff: f64,
    /// What removed pixels become. Pixels that already hold it belong to no region
    #[arg(long, value_name = "V", default_value_t = 0)]
    value: i32,
}

impl Speckles {
    pub fn run(&self, device: &DeviceChoice) -> Result<()> {
        let input = self.files.read()?;
        let work = Work::per_pixel(input.size(), 5.0);
        self.files.apply(device, input, work, |stream, src| {
            ensure!(
                src.channels() == 1 && matches!(src.depth(), Depth::U8 | Depth::I16),
                "{} holds {}, but speckles takes one channel of u8 or i16",
                self.files.input.display(),
                src.pixel_type()
            );
            let params = SpeckleParams { max_size: self.max_size, max_difference: self.max_diff };
            let options = [("max_difference", "--max-diff"), ("new_value", "--value")];
            let mut image = stream.copy(src)?;
            let filtered = stream.filter_speckles_in_image(&mut image, self.value, &params);
            filtered.map(|()| image).map_err(name_option(&options))
        })
    }
}
