//! The OpenCL driver, for any OpenCL 1.2 device. It links libOpenCL at build time.
//!
//! It calls `ocl`'s raw bindings. The wrappers panic on error codes that vendors add, such as NVIDIA's
//! for a fault in a kernel, and whenever a lost device refuses to release an object.
#![allow(unsafe_code, reason = "a driver calls a C library")]

#[cfg(feature = "clfft")]
mod clfft;
mod device;
mod event;
mod host_memory;
mod interop;
mod object;
mod platform;
mod properties;
mod queue;
mod status;

pub use interop::OpenClStream;
pub use platform::OpenCl;
