//! GPU computer vision with no SDK to install, and the same answer on CUDA, OpenCL, wgpu and the CPU.
//!
//! ```
//! use gpumat::{DenseParams, Device, Sgm, SgmParams, demo::Scene, stereo::Score};
//!
//! let scene = Scene::render((320, 180))?; // or two images of the `image` crate
//! let device = Device::best()?; // CUDA, another GPU, else the CPU
//! let stream = device.stream()?;
//! let (left, right) = (stream.upload(&scene.left)?, stream.upload(&scene.right)?);
//!
//! let mut sgm = Sgm::new(&device, SgmParams { disparities: 32, ..Default::default() })?;
//! let matched = sgm.compute(&stream, &left, &right)?;
//! let dense = stream.make_dense(&matched, &left, &DenseParams::default())?;
//! let pixels = stream.download(&stream.disparity_to_pixels(&dense.disparity)?)?;
//! assert!(Score::new(&pixels, &scene.truth)?.bad1 < 5.0);
//! # Ok::<(), gpumat::Error>(())
//! ```
//!
//! A [`Device`] opens [`Stream`]s, and every operation on [`Mat`]rices is a method of a stream. Each
//! module holds the parameters and results of one family of operations.
//!
//! | Name | Meaning |
//! |---|---|
//! | `name(inputs, parameters)` | Returns a new matrix. |
//! | `name_into(inputs, parameters, dst)` | Writes into your matrix or view, which gives the size and type. |
//! | `name_dyn` | Takes a type or a count at run time, and returns a [`Mat<Dyn>`]. |
//! | `name_in_place`, and `fill`, `fill_holes` and `filter_speckles` | Changes the matrix that it is given. |
//!
//! | Cargo feature | Adds |
//! |---|---|
//! | `cuda` (default) | NVIDIA GPUs. It builds and starts without a driver. |
//! | `wgpu` | Vulkan, Metal and DX12 adapters. |
//! | `opencl`, `clfft` | OpenCL devices, and their Fourier transforms by clFFT. Each links its library. |
//! | `image` | Uploads of, and conversions to and from, that crate's buffers. |
//! | `ndarray` | Uploads of, and conversions to and from, that crate's arrays. |

#![warn(clippy::missing_errors_doc)]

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
