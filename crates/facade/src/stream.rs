use std::fmt;

use gpumat_core::backend::BackendStream;
use gpumat_core::{
    AsHostView, AsHostViewMut, Check, Element, HostMat, Layout, Mat, MatRef, PixelType, Result,
    Size,
};

use crate::Device;

/// A queue of work on one device, and the home of every operation.
///
/// Work on one stream runs in order, and calls return without waiting for it. Work on several streams
/// overlaps, except that an operation always sees what earlier calls on any stream wrote to its
/// matrices. Dropping a stream waits for its work.
///
/// ```
/// use gpumat::{Device, Flip, HostMat};
///
/// let stream = Device::cpu().stream()?;
/// let image = stream.upload(&HostMat::from_pixels(vec![1_u8, 2, 3], (3, 1))?)?;
/// let mut mirrored = stream.flip(&image, Flip::Horizontal)?;
/// assert_eq!(stream.download(&mirrored)?.pixels(), [3, 2, 1]);
/// stream.copy_into(&image.column(0)?, &mut *mirrored.column_mut(0)?)?;
/// assert_eq!(stream.download(&mirrored)?.pixels(), [1, 2, 1]);
/// # Ok::<(), gpumat::Error>(())
/// ```
///
/// # Errors
/// Any operation fails if an argument belongs to another device, if memory runs out, or if the
/// driver fails. Each lists what else it refuses. A refused call has written nothing.
pub struct Stream {
    pub(crate) ops: Box<dyn BackendStream>,
    pub(crate) device: Device,
}

impl Stream {
    /// The device that it runs on.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Blocks until its work is done, and reports any error that the work met.
    ///
    /// # Errors
    /// If the driver reports a failure, also of work that was queued earlier.
    pub fn wait(&self) -> Result<()> {
        self.ops.wait()
    }

    /// Whether its work is done, without blocking.
    ///
    /// # Errors
    /// If the driver reports a failure, also of work that was queued earlier.
    pub fn is_done(&self) -> Result<bool> {
        self.ops.is_done()
    }

    /// Copies host pixels into a new matrix. You may change or drop `src` at once.
    ///
    /// ```
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let host = gpumat::HostMat::from_pixels(vec![1_u8, 2, 3, 4], (2, 2))?;
    /// let image = stream.upload(&host)?;
    /// drop(host);
    /// assert_eq!(stream.download(&image)?.pixels(), [1, 2, 3, 4]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `src` is an array that is not in standard layout, or is past a matrix's limits.
    pub fn upload<H: AsHostView + ?Sized>(&self, src: &H) -> Result<Mat<H::Element>> {
        let layout = match src.as_pinned() {
            Some(pinned) => *pinned.layout(),
            None => *src.as_host_view()?.layout(),
        };
        self.produce(layout.size(), layout.pixel_type(), |dst| self.upload_into(src, dst))
    }

    /// Copies host pixels into a matrix of the same size and type. It returns once it has read
    /// ordinary memory, and at once for a [`PinnedMat`](crate::PinnedMat) of this device.
    ///
    /// # Errors
    /// As [`Self::upload`], or if `dst` is not as stated.
    pub fn upload_into(
        &self,
        src: &(impl AsHostView + ?Sized),
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        let check = self.check("upload");
        if let Some(src) = src.as_pinned().filter(|pinned| check.is_own(pinned.device())) {
            check.exactly("dst", dst.raw(), src.size(), src.pixel_type())?;
            return self.ops.upload_pinned(src, dst.raw_mut());
        }
        let src = src.as_host_view()?;
        check.exactly("dst", dst.raw(), src.size(), src.pixel_type())?;
        self.ops.upload(src.into_dyn(), dst.raw_mut())
    }

    /// Waits for a matrix's pixels, and copies them into a new host matrix.
    ///
    /// ```
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let image = stream.filled((3, 2), 7_u16)?;
    /// assert_eq!(stream.download(&image.row(1)?)?.pixels(), [7, 7, 7]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the driver reports a failure, also of work that was queued earlier.
    pub fn download<P: Element>(&self, src: &MatRef<P>) -> Result<HostMat<P>> {
        let mut dst = HostMat::zeros_dyn(src.size(), src.pixel_type())?;
        self.download_into(src, &mut dst)?;
        Ok(dst)
    }

    /// Copies a matrix into host pixels of the same size and type. It returns once they are in
    /// ordinary memory, and at once for a [`PinnedMat`](crate::PinnedMat) of this device.
    ///
    /// # Errors
    /// As [`Self::download`], or if `dst` is not as stated.
    pub fn download_into(
        &self,
        src: &MatRef<impl Element>,
        dst: &mut (impl AsHostViewMut + ?Sized),
    ) -> Result<()> {
        let check = self.check("download");
        check.on_device("src", src.raw())?;
        if let Some(dst) = dst.as_pinned_mut().filter(|pinned| check.is_own(pinned.device())) {
            check.layout("dst", dst.layout(), src.size(), src.pixel_type())?;
            return self.ops.download_pinned(src.raw(), dst);
        }
        let dst = dst.as_host_view_mut()?;
        check.layout("dst", dst.layout(), src.size(), src.pixel_type())?;
        self.ops.download(src.raw(), dst.into_dyn())
    }

    #[inline]
    pub(crate) fn check(&self, operation: &'static str) -> Check<'_> {
        self.device.check(operation)
    }

    /// A new matrix, all of whose pixels `write` sets. So nobody sees what its memory held before.
    pub(crate) fn produce<P: Element>(
        &self,
        size: Size,
        pixel_type: PixelType,
        write: impl FnOnce(&mut MatRef<P>) -> Result<()>,
    ) -> Result<Mat<P>> {
        let mut mat = self.unwritten(Layout::aligned(size, pixel_type)?)?;
        write(&mut mat)?;
        Ok(mat)
    }

    /// A new matrix that must not reach the user before all its pixels are written.
    pub(crate) fn unwritten<P: Element>(&self, layout: Layout) -> Result<Mat<P>> {
        Mat::from_buffer(self.ops.allocate(&layout)?, 0, layout)
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Stream({})", self.device.info())
    }
}
