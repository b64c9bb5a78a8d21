//! Each operation as its definition states it: slow, in wide numbers, and sharing no code with gpumat.

pub mod belief;
pub mod blocks;
pub mod color;
pub mod dense;
pub mod dft;
pub mod geometry;
pub mod histogram;
pub mod matrix;
pub mod stereo;
