//! The OpenCL driver, for any OpenCL 1.2 device. It links libOpenCL at build time.
//!
//! `ocl` owns the objects. Queued commands go to its raw bindings instead, because its wrappers panic
//! on error codes that vendors add, such as NVIDIA's for a fault in a kernel.
#![allow(unsafe_code, reason = "a driver calls a C library")]

#[cfg(feature = "clfft")]
mod clfft;
mod device;
mod host_memory;
mod interop;
mod platform;
mod queue;
mod status;

pub use interop::OpenClStream;
pub use platform::OpenCl;
