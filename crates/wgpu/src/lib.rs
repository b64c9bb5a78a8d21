//! The wgpu driver, for Vulkan, Metal and DX12 adapters. It loads their libraries at run time.
//!
//! wgpu gives a device one queue, which all streams share. So work runs in the order in which it was
//! queued, whichever stream it was queued on.

mod batch;
mod bind_groups;
mod buffer;
mod context;
mod device;
mod features;
mod host_memory;
mod interop;
mod pipeline;
mod platform;
mod queue;
#[cfg(feature = "test-forms")]
mod test_forms;
mod timestamp;
mod transfer;

pub use interop::WgpuStream;
pub use platform::Wgpu;
pub use wgpu;
