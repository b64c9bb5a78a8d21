//! Drivers that are missing, old or failing. The tests build mock libraries from `mocks/`, and each
//! case loads one in a process of its own. No GPU is needed or used.
#![cfg(target_os = "linux")]

mod cuda;
mod failing;
mod missing;
mod mock;
#[cfg(feature = "opencl")]
mod opencl;
#[cfg(feature = "wgpu")]
mod wgpu;
