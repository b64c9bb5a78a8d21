//! Resizing, remapping and warping.

mod plan;
mod remap;
mod resize;
mod taps;
mod warp;
mod weights;

pub use plan::{Axis, ResizePlan, Rounding};
pub use remap::{
    COMPACT_BITS, COMPACT_NAN, COORDINATE_BITS, Coordinates, Interpolation, MAX_COORDINATE, Map,
    RemapParams, check_compact_map, check_remap, cubic_table,
};
pub use resize::{ResizeFilter, ResizeParams, check_resize, check_resize_sides, scaled_size};
pub use taps::Taps;
pub use warp::{FixedWarp, Transform};
pub use weights::{Alignment, cubic_weights, fixed_weights, linear_weights, weight_bits};

use crate::{Check, Depth, RawMat, Result};

/// A backend's geometry operations. No matrix is empty, and images have 1 to 4 channels of u8, u16,
/// i16 or f32.
pub trait GeometryOps {
    /// Scales `src` to the size of `dst`.
    fn resize(&self, src: &RawMat, plan: &ResizePlan, dst: &mut RawMat) -> Result<()>;

    /// Samples `src` at each output's coordinates.
    fn remap(
        &self,
        src: &RawMat,
        coordinates: Coordinates<'_>,
        params: &RemapParams,
        dst: &mut RawMat,
    ) -> Result<()>;

    /// Stores each output's coordinates as three i16: see [`Map::compact`].
    fn compact_map(&self, coordinates: Coordinates<'_>, dst: &mut RawMat) -> Result<()>;
}

fn check_images(check: Check<'_>, src: &RawMat, dst: &RawMat) -> Result<()> {
    check.typed("src", src, &[Depth::U8, Depth::U16, Depth::I16, Depth::F32], &[1, 2, 3, 4])?;
    check.not_empty("src", src.size())?;
    check.not_empty("dst", dst.size())?;
    check.exactly("dst", dst, dst.size(), src.pixel_type())
}
