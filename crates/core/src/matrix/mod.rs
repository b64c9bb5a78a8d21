//! Operations that move or convert a matrix's values.

mod convert;
mod value;

pub use convert::{Conversion, limits_of};
pub use value::{PixelBytes, PixelValue, encode_border, encode_pixel};

use crate::{Border, Margins, RawMat, Result};

/// The entries of a lookup table, one for each value of u8.
pub const LUT_ENTRIES: usize = 256;

/// The directions in which a matrix can be mirrored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flip {
    /// Left and right change places.
    Horizontal,
    /// Top and bottom change places.
    Vertical,
    /// Both do, which is half a turn.
    Both,
}

impl Flip {
    /// Whether left and right change places.
    #[doc(hidden)]
    pub fn mirrors_columns(self) -> bool {
        self != Self::Vertical
    }

    /// Whether top and bottom change places.
    #[doc(hidden)]
    pub fn mirrors_rows(self) -> bool {
        self != Self::Horizontal
    }
}

/// A backend's matrix operations. A mask is u8 with one channel, and selects where it is not 0.
pub trait MatrixOps {
    /// Sets every pixel, or those that `mask` selects, to the bytes of `pixel`.
    fn fill(&self, pixel: &[u8], mask: Option<&RawMat>, dst: &mut RawMat) -> Result<()>;

    /// Copies the pixels of `src`.
    fn copy(&self, src: &RawMat, dst: &mut RawMat) -> Result<()>;

    /// Copies the pixels that `mask` selects.
    fn copy_masked(&self, src: &RawMat, mask: &RawMat, dst: &mut RawMat) -> Result<()>;

    /// Converts each value to the depth of `dst`. It is never asked for a mere copy.
    fn convert(&self, src: &RawMat, conversion: Conversion, dst: &mut RawMat) -> Result<()>;

    /// Interleaves two or more matrices of one channel.
    fn merge(&self, planes: &[&RawMat], dst: &mut RawMat) -> Result<()>;

    /// Copies each of two or more channels to a matrix of its own.
    fn split(&self, src: &RawMat, planes: &mut [&mut RawMat]) -> Result<()>;

    /// Makes rows of the columns.
    fn transpose(&self, src: &RawMat, dst: &mut RawMat) -> Result<()>;

    /// Mirrors the pixels.
    fn flip(&self, src: &RawMat, flip: Flip, dst: &mut RawMat) -> Result<()>;

    /// Replaces each u8 value of `src`, or without it of `dst`, by its entry in a table. `tables`
    /// is a whole, continuous matrix with a row of [`LUT_ENTRIES`] for all channels or for each.
    fn look_up(&self, src: Option<&RawMat>, tables: &RawMat, dst: &mut RawMat) -> Result<()>;

    /// Puts `src`, which is not empty, inside margins that `border` fills.
    fn pad(&self, src: &RawMat, by: Margins, border: &Border, dst: &mut RawMat) -> Result<()>;
}
