use super::{Alignment, ResizePlan, check_images};
use crate::{Check, RawMat, Result, Size};

/// The most inputs that one output may blend along an axis. Software GPUs cut longer loops short.
const MAX_TAPS: usize = 60_000;
/// The longest side of a resize's source or result. The host's tables grow with the sides, by up to
/// a few hundred bytes a pixel.
const MAX_SIDE: usize = 1 << 21;

/// How a resized pixel is made from the source's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ResizeFilter {
    /// A copy of the nearest pixel, with all its bits.
    Nearest,
    /// A blend of 2×2 pixels.
    #[default]
    Linear,
    /// A blend of 4×4 pixels, which is sharper.
    Cubic,
    /// The mean of the area that the pixel covers. It ignores the alignment.
    Area,
    /// [`Self::Linear`], widened so that shrinking does not alias: Pillow's `BILINEAR`, and
    /// torchvision's `antialias=True`. It ignores the alignment.
    AntialiasedLinear,
    /// [`Self::Cubic`], widened likewise: Pillow's `BICUBIC`. It ignores the alignment.
    AntialiasedCubic,
}

/// How to resize. A [`ResizeFilter`] converts to it. The default is `cv2.resize`'s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ResizeParams {
    /// How pixels are blended.
    pub filter: ResizeFilter,
    /// Where they are sampled.
    pub alignment: Alignment,
}

impl From<ResizeFilter> for ResizeParams {
    fn from(filter: ResizeFilter) -> Self {
        Self { filter, ..Self::default() }
    }
}

/// Checks the arguments of [`GeometryOps::resize`](super::GeometryOps::resize), and plans it.
pub fn check_resize(
    check: Check<'_>,
    src: &RawMat,
    params: ResizeParams,
    dst: &RawMat,
) -> Result<ResizePlan> {
    check_images(check, src, dst)?;
    check_resize_sides(check, "src", src.size())?;
    check_resize_sides(check, "dst", dst.size())?;
    let plan = ResizePlan::new(src, dst.size(), params);
    if plan.columns.tap_count().max(plan.rows.tap_count()) > MAX_TAPS {
        let expected = format_args!(
            "large enough that a pixel blends at most {MAX_TAPS} of the {} source's along an axis",
            src.size()
        );
        return Err(check.invalid("dst", dst.size(), expected));
    }
    Ok(plan)
}

/// Checks that a resize may read or make an image of this size.
pub fn check_resize_sides(check: Check<'_>, argument: &'static str, size: Size) -> Result<()> {
    check.not_empty(argument, size)?;
    if size.width.max(size.height) > MAX_SIDE {
        return Err(check.invalid(
            argument,
            size,
            format_args!("at most {MAX_SIDE} pixels a side"),
        ));
    }
    Ok(())
}

/// A size times a horizontal and a vertical factor: rounded, with halves to even, and at least 1.
pub fn scaled_size(check: Check<'_>, size: Size, factors: (f64, f64)) -> Result<Size> {
    let scale = |side: usize, factor: f64| {
        let scaled = (side as f64 * factor).round_ties_even();
        if factor > 0.0 && scaled <= MAX_SIDE as f64 {
            return Ok((scaled as usize).max(1));
        }
        let expected = format_args!("above 0, and give at most {MAX_SIDE} pixels from {side}");
        Err(check.invalid("factor", factor, expected))
    };
    Ok(Size::new(scale(size.width, factors.0)?, scale(size.height, factors.1)?))
}
