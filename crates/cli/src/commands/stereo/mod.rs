mod outputs;
mod pair;
mod params;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use gpumat::Sgm;
use outputs::OutputOptions;
pub use outputs::picture;
use pair::Pair;
use params::{DenseOptions, MatchOptions, OPTION_NAMES};

use crate::device::DeviceChoice;
use crate::failure::name_option;

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Stereo {
    /// The left image: grey or colour, 8 or 16 bits
    left: PathBuf,
    /// The right image, of the same size
    right: PathBuf,
    #[command(flatten)]
    outputs: OutputOptions,
    #[command(flatten)]
    matching: MatchOptions,
    #[command(flatten)]
    dense: DenseOptions,
}

impl Stereo {
    pub fn run(&self, device: &DeviceChoice) -> Result<()> {
        self.outputs.check([&self.left, &self.right])?;
        let stream = device.stream()?;
        let prepare = |bits| -> gpumat::Result<_> {
            let sgm = Sgm::new(stream.device(), self.matching.sgm(bits))?;
            let dense = self.dense.params(bits);
            dense.map_or(Ok(()), |dense| dense.check(stream.device(), sgm.scale()))?;
            Ok((sgm, dense))
        };
        // A wrong call is refused before any file is read.
        prepare(self.matching.bits.unwrap_or(8)).map_err(name_option(OPTION_NAMES))?;

        let pair = Pair::read(&stream, &self.left, &self.right)?;
        let (mut sgm, dense) = prepare(self.matching.bits.unwrap_or(pair.significant_bits))?;
        let [left, right] = &pair.grey;
        let disparity = sgm.compute(&stream, left, right).and_then(|matched| match dense {
            Some(dense) => stream.make_dense(&matched, pair.guide(), &dense),
            None => Ok(matched),
        });
        let disparity = disparity.with_context(|| {
            let (name, count) = (self.left.display(), sgm.params().disparities);
            format!("cannot match {name}, which is {}, with --ndisp {count}", left.size())
        })?;
        self.outputs.write(&stream, &disparity)
    }
}
