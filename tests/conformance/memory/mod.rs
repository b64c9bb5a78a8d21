//! Devices, matrices and their views, host memory, streams, and sharing memory with other code.

mod devices;
mod host;
mod interop;
mod pinned;
mod streams;
mod transfers;
mod views;
#[cfg(feature = "wgpu")]
mod wgpu;
