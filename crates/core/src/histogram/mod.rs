//! Histograms and back projection.

mod bins;

use std::ops::Range;

pub use bins::{Bins, NO_BIN, ordered_key};

use crate::{Check, Depth, Element, MatRef, Pixel, RawMat, Result, Size};

/// One dimension of a histogram: a channel of an image, and the equal bins that its values fall in.
#[derive(Clone, Copy, Debug)]
pub struct HistogramAxis<'a> {
    #[doc(hidden)]
    pub image: &'a RawMat,
    #[doc(hidden)]
    pub channel: usize,
    #[doc(hidden)]
    pub bins: Bins,
}

impl<'a> HistogramAxis<'a> {
    /// The most bins of one axis.
    pub const MAX_BINS: usize = 1 << 16;
    /// The most bins of a whole histogram.
    pub const MAX_TOTAL_BINS: usize = 1 << 24;

    /// A value v of this channel of a u8, u16 or f32 image is in bin ⌊(v − start)·bins/(end − start)⌋,
    /// or in none if it is outside the range. The operations refuse a channel that is not there, a
    /// count of bins that is 0 or over the limits, and a range that is empty or not finite.
    pub fn new(
        image: &'a MatRef<impl Element>,
        channel: usize,
        bins: usize,
        range: Range<f64>,
    ) -> Self {
        let bins = Bins { count: bins, low: range.start, high: range.end };
        Self { image: image.raw(), channel, bins }
    }
}

/// A backend's histogram operations. Each takes one or two axes, whose images have one size.
pub trait HistogramOps {
    /// Counts the pixels of each bin, as i32.
    fn histogram(
        &self,
        axes: &[HistogramAxis<'_>],
        mask: Option<&RawMat>,
        dst: &mut RawMat,
    ) -> Result<()>;

    /// Gives each pixel its bin's entry, of i32 or f32, times `scale`, as u8.
    fn back_project(
        &self,
        axes: &[HistogramAxis<'_>],
        histogram: &RawMat,
        scale: f32,
        dst: &mut RawMat,
    ) -> Result<()>;
}

/// Checks the axes, and gives the size of their histogram: one row for one axis, and else a row for
/// each bin of the first.
pub fn check_axes(check: Check<'_>, axes: &[HistogramAxis<'_>]) -> Result<Size> {
    check.within("the number of axes", axes.len(), 1..=2)?;
    for (axis, name) in axes.iter().zip(["image", "the second image"]) {
        check.on_device(name, axis.image)?;
        if ![Depth::U8, Depth::U16, Depth::F32].contains(&axis.image.depth()) {
            return Err(check.wrong_type(name, axis.image.pixel_type(), "depth u8, u16 or f32"));
        }
        check.size(name, axis.image.size(), axes[0].image.size())?;
        check.within("channel", axis.channel, 0..=axis.image.channels() - 1)?;
        check.within("bins", axis.bins.count, 1..=HistogramAxis::MAX_BINS)?;
        axis.bins.check_range(check)?;
    }
    let rows = if axes.len() == 2 { axes[0].bins.count } else { 1 };
    let size = Size::new(axes[axes.len() - 1].bins.count, rows);
    if size.area() > HistogramAxis::MAX_TOTAL_BINS {
        let expected = format_args!("at most {} in all", HistogramAxis::MAX_TOTAL_BINS);
        return Err(check.invalid("bins", size.transposed(), expected));
    }
    Ok(size)
}

/// A histogram of one axis can also be a column.
fn check_shape(
    check: Check<'_>,
    axes: &[HistogramAxis<'_>],
    argument: &'static str,
    histogram: &RawMat,
) -> Result<()> {
    let size = check_axes(check, axes)?;
    let is_column = axes.len() == 1 && histogram.size() == size.transposed();
    if is_column { Ok(()) } else { check.size(argument, histogram.size(), size) }
}

/// Checks the arguments of [`HistogramOps::histogram`].
pub fn check_histogram(
    check: Check<'_>,
    axes: &[HistogramAxis<'_>],
    mask: Option<&RawMat>,
    dst: &RawMat,
) -> Result<()> {
    check_shape(check, axes, "dst", dst)?;
    check.typed("dst", dst, &[Depth::I32], &[1])?;
    let size = axes[0].image.size();
    if size.area() > i32::MAX as usize {
        let expected = format_args!("at most {} pixels, which is what a bin can count", i32::MAX);
        return Err(check.invalid("image", size, expected));
    }
    mask.map_or(Ok(()), |mask| check.mask(mask, size))
}

/// Checks the arguments of [`HistogramOps::back_project`].
pub fn check_back_project(
    check: Check<'_>,
    axes: &[HistogramAxis<'_>],
    histogram: &RawMat,
    scale: f32,
    dst: &RawMat,
) -> Result<()> {
    check_shape(check, axes, "histogram", histogram)?;
    check.typed("histogram", histogram, &[Depth::I32, Depth::F32], &[1])?;
    check.finite("scale", scale.into())?;
    check.exactly("dst", dst, axes[0].image.size(), u8::TYPE)
}
