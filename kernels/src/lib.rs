//! The GPU kernels of gpumat.
//!
//! `src/` declares each kernel's buffers and parameters, once. The folders beside it hold the
//! sources, and `cargo xtask kernels` compiles both into `generated/`, which this crate embeds.

mod module;
mod spec;
mod wgsl_form;

pub mod belief;
pub mod cloud;
pub mod color;
pub mod dft;
pub mod geometry;
pub mod histogram;
pub mod matrix;
pub mod stereo;

pub use module::Module;
pub use spec::{Kernel, KernelSpec, Param, ParamType};
pub use wgsl_form::WgslForm;

/// Every kernel, by family.
pub const FAMILIES: &[&[KernelSpec]] = &[
    matrix::KERNELS,
    color::KERNELS,
    histogram::KERNELS,
    geometry::KERNELS,
    stereo::KERNELS,
    belief::KERNELS,
    dft::KERNELS,
    cloud::KERNELS,
];
