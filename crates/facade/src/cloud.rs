use gpumat_core::cloud::Point;
use gpumat_core::{
    Depth, Element, Error, HostViewMut, Layout, MAX_ROW_BYTES, Mat, MatRef, MatView, Pixel, Result,
    Size,
};

use crate::Stream;

/// Coloured points on a device, with no gaps between them. Their number is on the device too, so
/// making a cloud does not wait.
#[derive(Debug)]
pub struct PointCloud {
    /// One row. What follows the last point is not written, and nobody is shown it.
    points: Mat<[i32; 4]>,
    count: Mat<i32>,
}

impl PointCloud {
    /// The most pixels that a cloud can be made from.
    pub const MAX_PIXELS: usize = MAX_ROW_BYTES / size_of::<Point>();

    /// Waits for the cloud, and gives its points as one row on the device. Each is a [`Point`].
    ///
    /// # Errors
    /// If the cloud is of another device, or the driver fails.
    pub fn points(&self, stream: &Stream) -> Result<MatView<'_, [i32; 4]>> {
        self.points.columns(0..stream.download(&self.count)?.pixels()[0] as usize)
    }
}

/// Point clouds.
impl Stream {
    /// The cloud of the `points` with 0 < Z ≤ `max_depth`, which leaves out those that are NaN. They
    /// keep the order of their pixels, row after row, on every backend.
    ///
    /// `points` has three channels of f32, as from [`Self::reproject_to_3d`]. `colors` has the same
    /// size, and is grey, RGB or RGBA of u8. `max_depth` may be infinite.
    ///
    /// ```
    /// use gpumat::stereo::Point;
    /// use gpumat::{Device, HostMat};
    ///
    /// let stream = Device::cpu().stream()?;
    /// let points = HostMat::from_pixels(vec![[f32::NAN; 3], [0.5, 0.25, 2.0]], (2, 1))?;
    /// let colors = HostMat::from_pixels(vec![10_u8, 20], (2, 1))?;
    /// let (points, colors) = (stream.upload(&points)?, stream.upload(&colors)?);
    /// let cloud = stream.download_cloud(&stream.compact_points(&points, &colors, 10.0)?)?;
    /// assert_eq!(cloud, [Point { position: [0.5, 0.25, 2.0], color: [20, 20, 20, 255] }]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a matrix has another size or type, there are no pixels or over
    /// [`PointCloud::MAX_PIXELS`], or `max_depth` is not above 0.
    pub fn compact_points(
        &self,
        points: &MatRef<impl Element>,
        colors: &MatRef<impl Element>,
        max_depth: f32,
    ) -> Result<PointCloud> {
        let room = points.size().area();
        self.check("compact_points").within("the pixel count", room, 1..=PointCloud::MAX_PIXELS)?;
        let mut cloud = PointCloud {
            points: self.unwritten(Layout::aligned(Size::new(room, 1), <[i32; 4]>::TYPE)?)?,
            count: self.unwritten(Layout::aligned(Size::new(1, 1), i32::TYPE)?)?,
        };
        self.compact_points_into(points, colors, max_depth, &mut cloud)?;
        Ok(cloud)
    }

    /// [`Self::compact_points`] into a cloud that was made from at least as many pixels.
    ///
    /// # Errors
    /// As [`Self::compact_points`], or if `dst` is not as stated.
    pub fn compact_points_into(
        &self,
        points: &MatRef<impl Element>,
        colors: &MatRef<impl Element>,
        max_depth: f32,
        dst: &mut PointCloud,
    ) -> Result<()> {
        let check = self.check("compact_points");
        check.typed("points", points.raw(), &[Depth::F32], &[3])?;
        check.shaped("colors", colors.raw(), points.size(), &[Depth::U8], &[1, 3, 4])?;
        check.on_device("dst", dst.points.raw())?;
        check.within("the pixel count", points.size().area(), 1..=dst.points.width())?;
        check.positive("max_depth", max_depth)?;
        let (packed, count) = (dst.points.raw_mut(), dst.count.raw_mut());
        self.ops.compact_points(points.raw(), colors.raw(), max_depth.min(f32::MAX), packed, count)
    }

    /// Waits for a cloud, and copies its points to the host. [`Self::compact_points`] has an example.
    ///
    /// # Errors
    /// If the cloud is of another device, or the driver fails.
    pub fn download_cloud(&self, cloud: &PointCloud) -> Result<Vec<Point>> {
        let mut points = Vec::new();
        self.download_cloud_into(cloud, &mut points)?;
        Ok(points)
    }

    /// [`Self::download_cloud`] into a vector whose memory is reused.
    ///
    /// # Errors
    /// If the cloud is of another device, or the driver fails.
    pub fn download_cloud_into(&self, cloud: &PointCloud, dst: &mut Vec<Point>) -> Result<()> {
        let points = cloud.points(self)?;
        let bytes = points.layout().span_bytes();
        dst.try_reserve(points.width().saturating_sub(dst.len()))
            .map_err(|_| Error::out_of_host_memory(bytes))?;
        dst.resize(points.width(), Point::default());
        let pixels: &mut [[i32; 4]] = bytemuck::cast_slice_mut(dst);
        self.download_into(&points, &mut HostViewMut::from_pixels(pixels, points.size())?)
    }
}
