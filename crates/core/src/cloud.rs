//! Point clouds.

use bytemuck::{Pod, Zeroable};

use crate::{RawMat, Result};

/// One point of a cloud.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Point {
    /// To the right, down and forward from the left camera.
    pub position: [f32; 3],
    /// Red, green, blue, and an alpha of 255.
    pub color: [u8; 4],
}

/// A backend's operations on point clouds.
pub trait CloudOps {
    /// Packs the pixels of `points` (three f32) with 0 < Z ≤ `max_depth` into the start of `dst`, row
    /// after row, and stores their number in `count` (one i32).
    ///
    /// `colors` has the same size, which is not empty, and 1, 3 or 4 channels of u8. `dst` is one row
    /// with room for a [`Point`] for every pixel. `max_depth` is finite and above 0.
    fn compact_points(
        &self,
        points: &RawMat,
        colors: &RawMat,
        max_depth: f32,
        dst: &mut RawMat,
        count: &mut RawMat,
    ) -> Result<()>;
}
