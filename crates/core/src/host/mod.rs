//! Matrices in ordinary host memory, and conversions to and from other crates' types.

mod image_interop;
mod owned;
mod view;

pub use owned::HostMat;
pub use view::{AsHostView, AsHostViewMut, HostView, HostViewMut};
