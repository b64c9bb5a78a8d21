//! The steps that only the dense chain takes. docs/accuracy.md defines them and says what each buys.

use super::{DisparityScale, MedianParams};
use crate::{RawMat, Result};

/// The thresholds of the dense chain, in the stored steps of one scale.
#[derive(Clone, Copy, Debug)]
pub struct DenseRule {
    /// The steps in one pixel.
    pub unit: i32,
    /// Values that differ by more than this are on different surfaces.
    pub jump: i32,
    /// Values that differ by more than this say nothing about each other.
    pub near: i32,
    /// The value of the least disparity that was tried.
    pub lowest: i32,
    /// The value of the greatest disparity that was tried.
    pub highest: i32,
}

impl DenseRule {
    /// Trimming and smoothing look this far from a pixel, at every second row and column.
    pub const REACH: usize = 6;

    /// The rule for maps of this scale.
    pub fn new(scale: DisparityScale) -> Self {
        let (unit, lowest) = (scale.unit() as i32, scale.lowest_step());
        let highest = (scale.range().end - 1) * unit;
        Self { unit, jump: 3 * unit / 2, near: 3 * unit, lowest, highest }
    }

    /// How alike two colours are, by their distance as [`MedianParams`] defines it.
    pub fn likeness() -> [u8; 766] {
        MedianParams { sigma: 25.0, ..Default::default() }.weights()
    }
}

/// A backend's steps of the dense chain. No matrix is empty, and `guide` has 1, 3 or 4 channels of u8.
pub trait DenseOps {
    /// Invalidates the pixels by which the matcher has fattened near objects.
    fn trim_edges(
        &self,
        rule: DenseRule,
        src: &RawMat,
        guide: &RawMat,
        dst: &mut RawMat,
    ) -> Result<()>;

    /// Continues surfaces to the left edge, and fills other holes by a vote of the pixels around.
    fn fill_by_vote(
        &self,
        rule: DenseRule,
        src: &RawMat,
        guide: &RawMat,
        dst: &mut RawMat,
    ) -> Result<()>;

    /// Averages along planes, and sets the u8 mask `measured` where the result is near `matched`.
    fn smooth_planes(
        &self,
        rule: DenseRule,
        src: &RawMat,
        matched: &RawMat,
        dst: &mut RawMat,
        measured: &mut RawMat,
    ) -> Result<()>;
}
