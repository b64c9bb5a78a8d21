//! One suite for every backend: `GPUMAT_TEST_BACKEND=opencl cargo test --features opencl`.

mod cloud;
mod color;
mod dft;
mod frames;
mod geometry;
mod histogram;
mod matrix;
mod memory;
mod stereo;
mod stress;
