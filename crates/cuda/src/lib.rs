//! The CUDA driver. It loads the NVIDIA driver's library at run time and gives it embedded PTX, so
//! nothing of CUDA is needed to build, and only the GPU's driver to run.
#![allow(unsafe_code, reason = "a driver calls a C library")]

mod context;
mod cufft;
mod device;
mod event;
mod interop;
mod library;
mod memory;
mod overlap;
mod platform;
mod queue;

pub use interop::CudaStream;
pub use platform::Cuda;
