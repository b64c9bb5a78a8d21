mod belief;
mod blocks;
mod outputs;
mod pair;
mod params;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use gpumat::{ColorMap, Size};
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
    /// The colours of a picture: blue to red, or dark violet to yellow with even lightness
    #[arg(long, value_name = "hue|perceptual", default_value = "hue", value_parser = parse_colors)]
    colors: ColorMap,
    #[command(flatten)]
    matching: MatchOptions,
    #[command(flatten)]
    dense: DenseOptions,
}

fn parse_colors(text: &str) -> Result<ColorMap, &'static str> {
    match text {
        "hue" => Ok(ColorMap::Hue),
        "perceptual" => Ok(ColorMap::Perceptual),
        _ => Err("it must be hue or perceptual"),
    }
}

impl Stereo {
    pub fn run(&self, device: &DeviceChoice) -> Result<()> {
        self.outputs.check([&self.left, &self.right])?;
        self.matching.check()?;
        let stream = device.stream()?;
        let prepare = |size, bits| -> gpumat::Result<_> {
            let bits = self.matching.sgm.bits.unwrap_or(bits);
            let dense = self.dense.params(bits);
            let matcher = self.matching.matcher(stream.device(), size, bits, dense.is_some())?;
            dense.map_or(Ok(()), |dense| dense.check(stream.device(), matcher.scale()))?;
            Ok((matcher, dense))
        };
        // A wrong call is refused before any file is read.
        prepare(Size::new(0, 0), 8).map_err(name_option(OPTION_NAMES))?;

        let pair = Pair::read(&stream, &self.left, &self.right)?;
        let [left, right] = pair.images(self.matching.uses_color());
        let (mut matcher, dense) =
            prepare(left.size(), pair.significant_bits).map_err(name_option(OPTION_NAMES))?;
        let result = matcher.compute(&stream, left, right).and_then(|matched| match dense {
            Some(dense) => {
                let dense = stream.make_dense(&matched, pair.guide(), &dense)?;
                Ok((dense.measured, dense.disparity))
            }
            None => Ok((stream.valid_mask(&matched)?, matched)),
        });
        let (measured, disparity) = result.with_context(|| {
            let (name, count) = (self.left.display(), matcher.scale().range().len());
            format!("cannot match {name}, which is {}, with --ndisp {count}", left.size())
        })?;
        self.outputs.write(&stream, &disparity, &measured, self.colors)
    }
}
