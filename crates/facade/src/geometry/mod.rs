//! Resizing, remapping and warping.

pub use gpumat_core::geometry::{
    Alignment, Interpolation, Map, RemapParams, ResizeFilter, ResizeParams, Transform,
};
use gpumat_core::geometry::{
    Coordinates, check_compact_map, check_remap, check_resize, check_resize_sides, scaled_size,
};
use gpumat_core::{Element, Mat, MatRef, Pixel, Result, Size};

use crate::Stream;

/// Geometry, on images with 1 to 4 channels of u8, u16, i16 or f32.
impl Stream {
    /// Scales an image to a size.
    ///
    /// ```
    /// use gpumat::geometry::ResizeFilter;
    /// use gpumat::{Device, HostMat};
    ///
    /// let stream = Device::cpu().stream()?;
    /// let ramp = stream.upload(&HostMat::from_pixels(vec![0_u8, 100], (2, 1))?)?;
    /// let wide = stream.resize(&ramp, (4, 1), ResizeFilter::Linear)?;
    /// assert_eq!(stream.download(&wide)?.pixels(), [0, 25, 75, 100]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `src` has another type, either size is empty or over 2²¹ a side, or an output would blend
    /// over 60,000 inputs along an axis.
    pub fn resize<P: Element>(
        &self,
        src: &MatRef<P>,
        size: impl Into<Size>,
        params: impl Into<ResizeParams>,
    ) -> Result<Mat<P>> {
        let size = size.into();
        check_resize_sides(self.check("resize"), "size", size)?;
        self.produce(size, src.pixel_type(), |dst| self.resize_into(src, params, dst))
    }

    /// Scales an image by a horizontal and a vertical factor. The new size is rounded, with halves
    /// to even, and at least 1×1. The result is that of [`Self::resize`] to that size.
    ///
    /// ```
    /// use gpumat::{HostMat, geometry::ResizeFilter};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let row = stream.upload(&HostMat::from_pixels(vec![10_u8, 20, 40, 80], (4, 1))?)?;
    /// let half = stream.resize_by(&row, (0.5, 1.0), ResizeFilter::Area)?;
    /// assert_eq!(stream.download(&half)?.pixels(), [15, 60]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Self::resize`], or if a factor is not above 0.
    pub fn resize_by<P: Element>(
        &self,
        src: &MatRef<P>,
        factors: (f64, f64),
        params: impl Into<ResizeParams>,
    ) -> Result<Mat<P>> {
        self.resize(src, scaled_size(self.check("resize"), src.size(), factors)?, params)
    }

    /// [`Self::resize`] to the size of `dst`, which has the type of `src`.
    ///
    /// # Errors
    /// As [`Self::resize`], or if `dst` is not as stated.
    pub fn resize_into(
        &self,
        src: &MatRef<impl Element>,
        params: impl Into<ResizeParams>,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        let plan = check_resize(self.check("resize"), src.raw(), params.into(), dst.raw())?;
        self.ops.resize(src.raw(), &plan, dst.raw_mut())
    }

    /// The image of the map's size whose pixels show `src` at the map's points.
    ///
    /// ```
    /// use gpumat::HostMat;
    /// use gpumat::geometry::{Interpolation, Map};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let row = stream.upload(&HostMat::from_pixels(vec![10_u8, 20], (2, 1))?)?;
    /// let points = vec![[0.5_f32, 0.0], [1.0, 0.0], [9.0, 0.0]];
    /// let points = stream.upload(&HostMat::from_pixels(points, (3, 1))?)?;
    /// let sampled = stream.remap(&row, Map::pairs(&points), Interpolation::Linear)?;
    /// assert_eq!(stream.download(&sampled)?.pixels(), [15, 20, 0]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `src` or the map is empty or has another type, or the map is compact and `src` is over
    /// 32,760 a side.
    pub fn remap<P: Element>(
        &self,
        src: &MatRef<P>,
        map: Map<'_>,
        params: impl Into<RemapParams>,
    ) -> Result<Mat<P>> {
        self.produce(map.size(), src.pixel_type(), |dst| self.remap_into(src, map, params, dst))
    }

    /// [`Self::remap`] into a matrix of the map's size and the type of `src`.
    ///
    /// # Errors
    /// As [`Self::remap`], or if `dst` is not as stated.
    pub fn remap_into(
        &self,
        src: &MatRef<impl Element>,
        map: Map<'_>,
        params: impl Into<RemapParams>,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        let coordinates = check_remap(self.check("remap"), src.raw(), map, dst.raw())?;
        self.ops.remap(src.raw(), coordinates, &params.into(), dst.raw_mut())
    }

    /// A map in 6 bytes a point instead of 8, for [`Map::compact`]. Coordinates are clamped to
    /// ±32767 and rounded to 1/256 of a pixel.
    ///
    /// ```
    /// use gpumat::geometry::Map;
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let compact = stream.compact_map(Map::pairs(&stream.filled((1, 1), [3.5_f32, 7.25])?))?;
    /// assert_eq!(stream.download(&compact)?.pixels(), [[3, 7, 128 + 256 * 64]]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the map is empty, or its matrices do not have the types that [`Map`] states.
    pub fn compact_map(&self, map: Map<'_>) -> Result<Mat<[i16; 3]>> {
        self.produce(map.size(), <[i16; 3]>::TYPE, |dst| self.compact_map_into(map, dst))
    }

    /// [`Self::compact_map`] into a matrix of `[i16; 3]` of the map's size.
    ///
    /// # Errors
    /// As [`Self::compact_map`], or if `dst` is not as stated.
    pub fn compact_map_into(&self, map: Map<'_>, dst: &mut MatRef<impl Element>) -> Result<()> {
        let coordinates = check_compact_map(self.check("compact_map"), map, dst.raw())?;
        self.ops.compact_map(coordinates, dst.raw_mut())
    }

    /// An image of `size` that shows `src` moved by an affine or a perspective transform.
    ///
    /// ```
    /// use gpumat::geometry::{Interpolation, Transform};
    /// use gpumat::{Device, HostMat};
    ///
    /// let stream = Device::cpu().stream()?;
    /// let row = stream.upload(&HostMat::from_pixels(vec![10_u8, 20, 30], (3, 1))?)?;
    /// let right = Transform::affine([[1.0, 0.0, 0.5], [0.0, 1.0, 0.0]]);
    /// let moved = stream.warp(&row, right, row.size(), Interpolation::Linear)?;
    /// assert_eq!(stream.download(&moved)?.pixels(), [5, 15, 25]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `src` has another type, either size is empty, or the transform is singular or not finite.
    #[doc(alias("warp_affine", "warp_perspective", "rotate"))]
    pub fn warp<P: Element>(
        &self,
        src: &MatRef<P>,
        transform: Transform,
        size: impl Into<Size>,
        params: impl Into<RemapParams>,
    ) -> Result<Mat<P>> {
        let size = size.into();
        self.check("warp").not_empty("size", size)?;
        self.produce(size, src.pixel_type(), |dst| self.warp_into(src, transform, params, dst))
    }

    /// [`Self::warp`] into a matrix of any size with the type of `src`.
    ///
    /// # Errors
    /// As [`Self::warp`], or if `dst` is not as stated.
    pub fn warp_into(
        &self,
        src: &MatRef<impl Element>,
        transform: Transform,
        params: impl Into<RemapParams>,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        let warp = transform.check(self.check("warp"), src.raw(), dst.raw())?;
        self.ops.remap(src.raw(), Coordinates::Warp(&warp), &params.into(), dst.raw_mut())
    }
}
