//! Compiles the Rust code of the manual as doctests. A published crate could not reach these files.

#[doc = include_str!("../../README.md")]
mod readme {}
#[doc = include_str!("../../docs/belief-propagation.md")]
mod belief_propagation {}
#[doc = include_str!("../../docs/calibration.md")]
mod calibration {}
#[doc = include_str!("../../docs/color.md")]
mod color {}
#[doc = include_str!("../../docs/dft.md")]
mod dft {}
#[doc = include_str!("../../docs/disparity.md")]
mod disparity {}
#[doc = include_str!("../../docs/geometry.md")]
mod geometry {}
#[doc = include_str!("../../docs/getting-started.md")]
mod getting_started {}
#[doc = include_str!("../../docs/histograms.md")]
mod histograms {}
#[doc = include_str!("../../docs/matchers.md")]
mod matchers {}
#[doc = include_str!("../../docs/matrix-operations.md")]
mod matrix_operations {}
#[doc = include_str!("../../docs/network-input.md")]
mod network_input {}
#[doc = include_str!("../../docs/stereo-tutorial.md")]
mod stereo_tutorial {}
