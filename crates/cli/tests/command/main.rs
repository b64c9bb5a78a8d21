//! The `gpumat` binary, run as a user runs it.

mod belief;
mod bench;
mod blocks;
mod camera;
mod color;
mod demo;
mod devices;
mod dft;
mod folders;
mod geometry;
mod histogram;
mod matrix;
mod sandbox;
mod score;
mod stereo;
