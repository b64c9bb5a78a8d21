//! The commands that resize, remap and warp.

mod remap;
mod resize;

use anyhow::{Context, Result};
use clap::Subcommand;
use gpumat::Mat;
use remap::{Remap, Warp};
use resize::Resize;

use super::transform::Transform;
use crate::device::DeviceChoice;
use crate::failure::name_option;

#[derive(Subcommand)]
pub enum Command {
    /// Scale an image
    Resize(Resize),
    /// Sample an image at the points of a map
    Remap(Remap),
    /// Move an image by an affine or a perspective transform
    Warp(Warp),
}

impl Command {
    pub fn run(&self, device: &DeviceChoice) -> Result<()> {
        match self {
            Self::Resize(command) => command.run(device),
            Self::Remap(command) => command.run(device),
            Self::Warp(command) => command.run(device),
        }
    }
}

/// Names the option that the library refused, or else the input.
fn explain(files: &Transform, result: gpumat::Result<Mat>) -> Result<Mat> {
    let options = [
        ("dst", "the output's size"),
        ("size", "the output's size"),
        ("factor", "--factor"),
        ("the transform", "--matrix"),
        ("an entry of the transform", "an entry of --matrix"),
    ];
    result.map_err(name_option(&options)).with_context(|| files.input.display().to_string())
}
