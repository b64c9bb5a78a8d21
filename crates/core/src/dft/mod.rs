//! The discrete Fourier transform, and what is done with spectra.

mod params;
mod transform;

use std::any::Any;
use std::f64::consts::PI;

pub use params::{DftEngine, DftKind, DftParams, DftScaling, MAX_DFT_LENGTH, next_fast_length};
pub use transform::Transform;

use crate::{RawMat, Result, Size};

/// What a backend has prepared for one [`Transform`]. Several streams may use it at once.
pub trait Plan: Any + Send + Sync {
    /// What computes it.
    fn engine(&self) -> DftEngine;
}

/// A backend's form of the spectrum that [`DftOps::filter`] multiplies by.
pub type Filter = dyn Any + Send + Sync;

/// Where each value of a matrix comes from: `shift + index`, or `shift - index` if `reversed`, round
/// and round the matrix. The shift is less than its size.
#[derive(Clone, Copy, Debug, Default)]
pub struct Roll {
    /// Along x and y.
    pub shift: [usize; 2],
    /// Whether both axes run backward.
    pub reversed: bool,
}

/// How [`DftOps::multiply_spectra`] combines two values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Product {
    /// a·b.
    Plain,
    /// a·conj(b).
    Conjugate,
    /// a·conj(b) with a magnitude of exp(−f₀·u² − f₁·v²), or 0 if either is. The spectra are halves:
    /// u is the column, and v the distance from row 0, round the matrix.
    Whitened([f32; 2]),
}

/// One number that describes a complex value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Polar {
    /// Its distance from 0.
    Magnitude,
    /// Its angle, from −π to π.
    Phase,
}

/// A backend's Fourier operations. Matrices hold one f32 or two, and only those of
/// [`Self::multiply_spectra`] and [`Self::polar`] can be empty.
pub trait DftOps {
    /// Prepares a transform, or gives `None` if the engine that it names cannot do it here.
    fn plan_dft(&self, transform: &Transform) -> Result<Option<Box<dyn Plan>>>;

    /// Transforms `src`, cropped or padded with zeros to the plan's size.
    fn dft(&self, plan: &dyn Plan, src: &RawMat, dst: &mut RawMat) -> Result<()>;

    /// Prepares to convolve with a real `response`, whose sides are fast lengths and whose width is even.
    fn prepare_filter(&self, response: &RawMat) -> Result<Box<Filter>>;

    /// The top left of the circular convolution of the response and `src`, padded to its size with zeros.
    fn filter(&self, filter: &Filter, src: &RawMat, dst: &mut RawMat) -> Result<()>;

    /// Moves values without changing a bit. `src` counts as padded to the size of `dst` with zeros.
    fn roll(&self, src: &RawMat, roll: Roll, dst: &mut RawMat) -> Result<()>;

    /// The whole spectrum of the real matrix that a half spectrum stands for.
    fn full_spectrum(&self, half: &RawMat, rows: bool, dst: &mut RawMat) -> Result<()>;

    /// Multiplies value by value.
    fn multiply_spectra(&self, pair: [&RawMat; 2], how: Product, dst: &mut RawMat) -> Result<()>;

    /// Describes each value.
    fn polar(&self, src: &RawMat, part: Polar, dst: &mut RawMat) -> Result<()>;

    /// Multiplies real values by the [`hann_weights`] of their column and of their row.
    fn hann_window(&self, src: &RawMat, dst: &mut RawMat) -> Result<()>;

    /// Writes two i32 for each row of real values: the bits of the largest finite one that is positive,
    /// and its first column. Both are 0 if there is none.
    fn row_peaks(&self, src: &RawMat, dst: &mut RawMat) -> Result<()>;
}

/// A weight for each column and then for each row, which fades a matrix out toward its edges.
pub fn hann_weights(size: Size) -> Vec<f32> {
    let axis = |length: usize| {
        (0..length).map(move |i| (PI * (i as f64 + 0.5) / length as f64).sin().powi(2) as f32)
    };
    axis(size.width).chain(axis(size.height)).collect()
}
