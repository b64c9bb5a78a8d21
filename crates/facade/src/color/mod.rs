//! Colour formats, input for neural networks, and mean shift filtering.

mod convert;
mod mean_shift;
mod network;

pub use gpumat_core::color::{
    ChannelOrder, ColorFormat, Fit, Frame, InputMapping, MeanShiftParams, NetworkInput, YuvEncoding,
};
