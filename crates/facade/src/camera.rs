//! Cameras, stereo rigs and their rectification. All of it runs on the host, in f64.

pub use gpumat_core::camera::{Calibration, Camera, Lens, Rectification, RectifiedPair, StereoRig};
