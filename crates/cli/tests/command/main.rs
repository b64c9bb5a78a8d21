//! The `gpumat` binary, run as a user runs it.

mod auto;
mod belief;
mod bench;
mod blocks;
mod camera;
mod color;
mod completions;
mod demo;
mod devices;
mod dft;
mod folders;
mod geometry;
mod histogram;
mod matrix;
#[cfg(target_os = "linux")]
mod process;
mod sandbox;
mod score;
mod stereo;
