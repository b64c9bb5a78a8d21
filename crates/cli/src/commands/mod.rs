//! The subcommands. Each is a struct of arguments with a `run` method.

mod bilateral;
mod border;
mod color;
mod completions;
mod demo;
mod devices;
mod dft;
mod geometry;
mod histogram;
mod matrix;
mod score;
mod speckles;
mod stereo;
mod transform;

use anyhow::Result;
use clap::Subcommand;

use crate::bench;
use crate::device::DeviceChoice;

#[derive(Subcommand)]
pub enum Command {
    /// Render a scene with known depth, match it, and write and score the result
    Demo(demo::Demo),
    /// Find the disparity of each left pixel of a rectified pair
    Stereo(Box<stereo::Stereo>),
    /// Compare a disparity map with the truth
    Score(score::Score),
    /// Remove small regions from an image of u8 or i16
    Speckles(speckles::Speckles),
    /// Move the jumps of a disparity map onto the edges of its image
    Bilateral(bilateral::Bilateral),
    #[command(flatten)]
    Matrix(matrix::Command),
    /// Take the Fourier transform, or draw the spectrum
    Dft(dft::Dft),
    #[command(flatten)]
    Geometry(geometry::Command),
    #[command(flatten)]
    Color(color::Command),
    #[command(flatten)]
    Histogram(histogram::Command),
    /// List the devices of every backend
    Devices(devices::Devices),
    /// Time the operations beside a plain copy
    Bench(bench::Options),
    /// Print the script that completes this command in a shell
    Completions(completions::Completions),
}

impl Command {
    pub fn run(&self, device: &DeviceChoice) -> Result<()> {
        match self {
            Self::Demo(command) => command.run(device),
            Self::Stereo(command) => command.run(device),
            Self::Score(command) => command.run(),
            Self::Speckles(command) => command.run(device),
            Self::Bilateral(command) => command.run(device),
            Self::Matrix(command) => command.run(device),
            Self::Dft(command) => command.run(device),
            Self::Geometry(command) => command.run(device),
            Self::Color(command) => command.run(device),
            Self::Histogram(command) => command.run(device),
            Self::Devices(command) => command.run(device),
            Self::Bench(command) => command.run(device),
            Self::Completions(command) => command.run(),
        }
    }
}
