//! Stereo matching, and operations on disparity maps.

pub mod belief;

mod bilateral;
mod bm;
mod dense;
mod disparity;
mod export;
mod fault;
mod palette;
mod refine;
mod reproject;
mod sgm;

pub use bilateral::{BilateralParams, BilateralRule};
pub use bm::{BmParams, BmPrefilter};
pub use dense::{DenseOps, DenseRule};
pub use disparity::{Disparity, DisparityScale, INVALID_DISPARITY};
pub use export::DisparityExport;
pub use fault::PairFault;
pub use palette::{ColorMap, Palette};
pub use refine::{MedianParams, SpeckleParams};
pub use reproject::Reprojection;
pub use sgm::{SgmParams, SgmPaths};

use crate::backend::Scratch;
use crate::{RawMat, Result};

/// A matcher, with all that its scratch memory depends on besides the pair's size.
#[derive(Clone, Copy, Debug)]
pub enum Matching<'a> {
    /// [`StereoOps::sgm`].
    Sgm(&'a SgmParams),
    /// [`StereoOps::bm`].
    Bm(&'a BmParams),
    /// [`belief::BeliefOps::bp`].
    Bp(belief::Model),
    /// [`belief::BeliefOps::csbp`].
    Csbp(belief::Model, belief::Lists),
}

/// A backend's stereo operations. A disparity map has one channel of i16 unless a method says more.
pub trait StereoOps: DenseOps {
    /// Semi-global matching of a grey u8 or u16 pair that is not empty.
    fn sgm(
        &self,
        params: &SgmParams,
        left: &RawMat,
        right: &RawMat,
        dst: &mut RawMat,
        scratch: &mut Scratch,
    ) -> Result<()>;

    /// Block matching of a grey u8 pair that is not empty. It does not extend the borders.
    fn bm(
        &self,
        params: &BmParams,
        left: &RawMat,
        right: &RawMat,
        dst: &mut RawMat,
        scratch: &mut Scratch,
    ) -> Result<()>;

    /// Copies a u8 or i16 map, and filters the pixels for which x + y has this parity. `guide` has 1,
    /// 3 or 4 channels of u8.
    fn bilateral_sweep(
        &self,
        rule: &BilateralRule,
        parity: usize,
        src: &RawMat,
        guide: &RawMat,
        dst: &mut RawMat,
    ) -> Result<()>;

    /// Sets to `invalid` each connected region of up to `max_size` other pixels, in which neighbours
    /// differ by at most `max_step`. The map has fewer than 2³² pixels.
    fn filter_speckles(
        &self,
        map: &mut RawMat,
        invalid: i16,
        max_size: u32,
        max_step: u32,
    ) -> Result<()>;

    /// Gives each invalid pixel the smaller of the nearest valid values to its left and right.
    fn fill_holes(&self, map: &mut RawMat) -> Result<()>;

    /// The median that [`MedianParams`] defines. `guide` has 1, 3 or 4 channels of u8.
    fn weighted_median(
        &self,
        params: &MedianParams,
        src: &RawMat,
        guide: &RawMat,
        dst: &mut RawMat,
    ) -> Result<()>;

    /// Looks up each value of a u8 or i16 map in [`Palette::colors`], after taking away
    /// [`DisparityScale::lowest_step`] and clamping. Invalid pixels are opaque black.
    fn color_disparity(
        &self,
        src: &RawMat,
        scale: DisparityScale,
        palette: Palette,
        dst: &mut RawMat,
    ) -> Result<()>;

    /// Divides each value of a u8 or i16 map by its unit, into f32. Invalid pixels give NaN.
    fn disparity_to_pixels(
        &self,
        src: &RawMat,
        scale: DisparityScale,
        dst: &mut RawMat,
    ) -> Result<()>;

    /// The points of a u8 or i16 map, into f32: Z for one channel, X, Y and Z for three, and a 1
    /// after them for four.
    fn reproject(&self, src: &RawMat, q: &Reprojection, dst: &mut RawMat) -> Result<()>;

    /// Looks up each value of a u8 or i16 map in [`DisparityExport::table`].
    fn export_disparity(
        &self,
        src: &RawMat,
        export: &DisparityExport,
        dst: &mut RawMat,
    ) -> Result<()>;
}
