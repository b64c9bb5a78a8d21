//! Matrices in host memory, and conversions to and from other crates' types.

#[cfg(feature = "image")]
mod image_interop;
#[cfg(feature = "ndarray")]
mod ndarray_interop;
mod owned;
mod pinned;
mod view;

pub use owned::HostMat;
pub use pinned::HostMemory;
pub use view::{AsHostView, AsHostViewMut, HostView, HostViewMut};
