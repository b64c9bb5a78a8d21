//! The options that say what lies outside an image.

use anyhow::Result;
use clap::{Args, ValueEnum};
use gpumat::Border;

use crate::failure::wrong_call;

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    Constant,
    Replicate,
    Reflect,
    Reflect101,
    Wrap,
}

#[derive(Args)]
pub struct BorderOptions {
    /// What lies outside the image
    #[arg(long, default_value = "constant")]
    border: Mode,
    /// The constant border's value, or one for each channel [default: 0]
    #[arg(long, value_name = "V[,V]...", value_delimiter = ',', allow_hyphen_values = true)]
    value: Vec<f64>,
}

impl BorderOptions {
    /// The border for an image with this many channels.
    pub fn for_channels(&self, channels: usize) -> Result<Border> {
        Ok(match (self.border, &self.value[..]) {
            (Mode::Constant, []) => Border::default(),
            (Mode::Constant, [all]) => Border::constant(*all),
            (Mode::Constant, each) if each.len() == channels && channels <= 4 => {
                Border::Constant(std::array::from_fn(|channel| each[channel % channels]))
            }
            (Mode::Constant, each) => {
                let (count, expected) = (each.len(), "one, or one for each of up to 4 channels");
                let found =
                    format!("--value has {count} numbers and the image {channels} channels");
                return Err(wrong_call(format_args!("{found}, but it must have {expected}")));
            }
            (_, [_, ..]) => return Err(wrong_call("--value needs --border constant")),
            (Mode::Replicate, []) => Border::Replicate,
            (Mode::Reflect, []) => Border::Reflect,
            (Mode::Reflect101, []) => Border::Reflect101,
            (Mode::Wrap, []) => Border::Wrap,
        })
    }
}
