//! Operations that move or convert a matrix's values.

use crate::{RawMat, Result};

/// A backend's matrix operations.
pub trait MatrixOps {
    /// Sets every byte of every pixel to 0.
    fn clear(&self, dst: &mut RawMat) -> Result<()>;

    /// Copies the pixels of `src`.
    fn copy(&self, src: &RawMat, dst: &mut RawMat) -> Result<()>;
}
