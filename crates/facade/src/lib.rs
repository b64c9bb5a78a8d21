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

pub mod demo;
pub mod interop;

mod backends;
mod cloud;
mod color;
mod device;
mod dft;
mod event;
mod geometry;
mod histogram;
mod matrix;
mod pinned;
mod pipeline;
mod shaped;
mod stereo;
mod stream;

pub use cloud::PointCloud;
pub use device::Device;
pub use dft::{Convolver, ConvolverParams, DftPlan, Shift};
pub use event::Event;
pub use gpumat_core::Border;
pub use gpumat_core::camera::{Calibration, Camera, Lens, Rectification, RectifiedPair, StereoRig};
pub use gpumat_core::cloud::Point;
pub use gpumat_core::color::{
    ChannelOrder, ColorFormat, Fit, Frame, InputMapping, MeanShiftParams, NetworkInput, YuvEncoding,
};
pub use gpumat_core::dft::{
    DftEngine, DftKind, DftParams, DftScaling, MAX_DFT_LENGTH, next_fast_length,
};
pub use gpumat_core::geometry::{
    Alignment, Interpolation, Map, RemapParams, ResizeFilter, ResizeParams, Transform,
};
pub use gpumat_core::histogram::HistogramAxis;
pub use gpumat_core::matrix::{Flip, PixelValue};
pub use gpumat_core::stereo::PairFault;
pub use gpumat_core::stereo::belief::{BpParams, CsbpParams, MessageType};
pub use gpumat_core::stereo::{BilateralParams, BmParams, BmPrefilter, ColorMap, Palette};
pub use gpumat_core::stereo::{
    Disparity, DisparityScale, INVALID_DISPARITY, MedianParams, SgmParams, SgmPaths, SpeckleParams,
};
pub use gpumat_core::{
    AsHostView, AsHostViewMut, AsMat, AsMatMut, BackendKind, Complex, Depth, DeviceClass,
    DeviceInfo, Dyn, Element, Error, HostMat, HostMemory, HostView, HostViewMut, Layout,
    MAX_ROW_BYTES, MAX_ROWS, Margins, Mat, MatRef, MatView, MatViewMut, MemoryInfo, Pixel,
    PixelType, Rect, Result, Scalar, Size, f16, with_scalar,
};
pub use matrix::Lut;
pub use pinned::{Pinned, PinnedMat};
pub use pipeline::{MatcherNeeds, PipelineParams, Rectifier, StereoFrame, StereoPipeline};
pub use stereo::Survey;
pub use stereo::{Bm, Score, significant_bits};
pub use stereo::{Bp, Csbp};
pub use stereo::{DenseDisparity, DenseParams, Sgm, StereoMatcher};
pub use stream::Stream;

#[cfg(doctest)]
#[doc = include_str!("must_not_compile.md")]
struct MustNotCompile;

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;
