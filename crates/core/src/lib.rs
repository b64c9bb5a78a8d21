//! What every part of gpumat shares: the matrix types, each operation's parameters, checks and
//! tables, and the traits that a backend implements. Programs depend on `gpumat` instead.

pub mod backend;
pub mod camera;
pub mod cloud;
pub mod color;
pub mod dft;
pub mod geometry;
pub mod histogram;
pub mod interop;
pub mod matrix;
pub mod stereo;
pub mod team;
pub mod uncached;

mod border;
mod check;
mod device;
mod element;
mod error;
mod host;
mod layout;
mod mat;
mod pixel;
mod pool;
mod shape;

pub use border::Border;
pub use check::Check;
pub use device::{BackendKind, DeviceClass, DeviceInfo, MemoryInfo};
pub use element::{Dyn, Element, Pixel, Scalar};
pub use error::{Error, Result};
pub use half::f16;
pub use host::{AsHostView, AsHostViewMut, HostMat, HostMemory, HostView, HostViewMut};
pub use layout::{Layout, MAX_ROW_BYTES, MAX_ROWS};
pub use mat::{AsMat, AsMatMut, Mat, MatRef, MatView, MatViewMut, RawMat};
pub use num_complex::Complex;
pub use pixel::{Depth, PixelType};
pub use pool::BlockPool;
pub use shape::{Margins, Rect, Size};
