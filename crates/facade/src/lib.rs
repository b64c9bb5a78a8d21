//! GPU computer vision with no SDK to install, and the same answer on CUDA, OpenCL, wgpu and the CPU.
//!
//! ```no_run
//! use gpumat::{DenseParams, Device, Sgm, SgmParams};
//!
//! let device = Device::best()?;
//! let stream = device.stream()?;
//! let left = stream.upload(&image::open("left.png")?.into_rgb8())?;
//! let right = stream.upload(&image::open("right.png")?.into_rgb8())?;
//!
//! let mut sgm = Sgm::new(&device, SgmParams { disparities: 128, ..Default::default() })?;
//! let matched = sgm.compute(&stream, &left, &right)?;
//! let dense = stream.make_dense(&matched, &left, &DenseParams::default())?;
//! stream.download(&stream.color_disparity(&dense.disparity)?)?.into_image().save("disparity.png")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Device`] opens [`Stream`]s, and a stream runs operations on [`Mat`]rices. An operation
//! `name` returns a new matrix, and `name_into` writes into a matrix or view that you give it.

pub mod camera;
pub mod color;
pub mod demo;
pub mod dft;
pub mod geometry;
pub mod histogram;
pub mod interop;
pub mod stereo;

mod backends;
mod cloud;
mod device;
mod event;
mod matrix;
mod pinned;
mod pipeline;
mod stream;

pub use device::Device;
pub use event::Event;
pub use gpumat_core::matrix::{Flip, PixelValue};
pub use gpumat_core::{
    AsHostView, AsHostViewMut, AsMat, AsMatMut, BackendKind, Border, Complex, Depth, DeviceClass,
    DeviceInfo, Dyn, Element, Error, HostMat, HostMemory, HostView, HostViewMut, Layout,
    MAX_ROW_BYTES, MAX_ROWS, Margins, Mat, MatRef, MatView, MatViewMut, MemoryInfo, Pixel,
    PixelType, Rect, Result, Scalar, Size, f16, with_scalar,
};
pub use matrix::Lut;
pub use pinned::{Pinned, PinnedMat};
#[doc(no_inline)]
pub use stereo::{DenseParams, Disparity, Sgm, SgmParams};
pub use stream::Stream;

#[cfg(doctest)]
#[doc = include_str!("must_not_compile.md")]
struct MustNotCompile;
