//! The backend for every GPU: passes, scratch memory, launch shapes and the order of work across
//! streams, written once over the small traits of [`driver`].

pub mod driver;

mod backend;
mod cloud;
mod color;
mod dft;
mod geometry;
mod histogram;
mod host_memory;
mod launch;
mod matrix;
mod pieces;
mod pool;
mod staging;
mod stereo;
mod stream;
mod tables;
mod timeline;

pub use backend::GpuBackend;
