//! Histograms and back projection.

pub use gpumat_core::histogram::HistogramAxis;
use gpumat_core::histogram::{check_axes, check_back_project, check_histogram};
use gpumat_core::{Element, Mat, MatRef, Pixel, Result};

use crate::Stream;

/// Histograms of one or two axes, which can read different images of one size.
impl Stream {
    /// Counts the pixels that have a bin on every axis and are not 0 in the mask. One axis gives one
    /// row of counts, and two give a row for each bin of the first.
    ///
    /// ```
    /// use gpumat::histogram::HistogramAxis;
    /// use gpumat::{Device, HostMat};
    ///
    /// let stream = Device::cpu().stream()?;
    /// let image = stream.upload(&HostMat::from_pixels(vec![9_u8, 10, 19, 20, 40], (5, 1))?)?;
    /// let counts = stream.histogram(&[HistogramAxis::new(&image, 0, 3, 10.0..40.0)], None)?;
    /// assert_eq!(stream.download(&counts)?.pixels(), [2, 1, 0]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are no axes or over two, an axis is not as [`HistogramAxis::new`] asks, the images
    /// or the mask differ in size, or they have 2³¹ pixels or more.
    pub fn histogram(
        &self,
        axes: &[HistogramAxis<'_>],
        mask: Option<&MatRef<u8>>,
    ) -> Result<Mat<i32>> {
        let size = check_axes(self.check("histogram"), axes)?;
        self.produce(size, i32::TYPE, |dst| self.histogram_into(axes, mask, dst))
    }

    /// [`Self::histogram`] into a matrix of i32, whose old counts are lost. For one axis it can be a
    /// row or a column.
    ///
    /// # Errors
    /// As [`Self::histogram`], or if `dst` is not as stated.
    pub fn histogram_into(
        &self,
        axes: &[HistogramAxis<'_>],
        mask: Option<&MatRef<u8>>,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        let mask = mask.map(MatRef::raw);
        check_histogram(self.check("histogram"), axes, mask, dst.raw())?;
        self.ops.histogram(axes, mask, dst.raw_mut())
    }

    /// Gives each pixel the entry of its bin in a histogram of i32 or f32, times `scale`, rounded
    /// and saturated. A pixel that has no bin gives 0.
    ///
    /// ```
    /// use gpumat::{HostMat, histogram::HistogramAxis};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let image = stream.upload(&HostMat::from_pixels(vec![10_u8, 20, 200], (3, 1))?)?;
    /// let axes = [HistogramAxis::new(&image, 0, 2, 0.0..256.0)];
    /// let likeness = stream.back_project(&axes, &stream.histogram(&axes, None)?, 100.0)?;
    /// assert_eq!(stream.download(&likeness)?.pixels(), [200, 200, 100]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the axes are wrong as for [`Self::histogram`], the histogram has another shape or type,
    /// or `scale` is not finite.
    pub fn back_project(
        &self,
        axes: &[HistogramAxis<'_>],
        histogram: &MatRef<impl Element>,
        scale: f32,
    ) -> Result<Mat<u8>> {
        check_axes(self.check("back_project"), axes)?;
        let size = axes[0].image.size();
        self.produce(size, u8::TYPE, |dst| self.back_project_into(axes, histogram, scale, dst))
    }

    /// [`Self::back_project`] into a matrix of u8 with the images' size.
    ///
    /// # Errors
    /// As [`Self::back_project`], or if `dst` is not as stated.
    pub fn back_project_into(
        &self,
        axes: &[HistogramAxis<'_>],
        histogram: &MatRef<impl Element>,
        scale: f32,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        check_back_project(self.check("back_project"), axes, histogram.raw(), scale, dst.raw())?;
        self.ops.back_project(axes, histogram.raw(), scale, dst.raw_mut())
    }
}
