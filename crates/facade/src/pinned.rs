use gpumat_core::{
    AsHostView, AsHostViewMut, AsMat, AsMatMut, Element, Error, HostMemory, HostView, HostViewMut,
    Layout, Mat, MatRef, MatView, MatViewMut, Pixel, PixelType, RawMat, Rect, Result, Size,
};

use crate::Device;

/// A matrix in page-locked host memory, with no gaps between its rows.
///
/// `Stream::upload_into` and `download_into` return at once with it, and the transfer overlaps with
/// other streams' kernels. [`Pinned::as_view`] and [`Pinned::as_view_mut`] wait for the transfers that they
/// conflict with, and so does dropping it, so no program sees a transfer half done.
///
/// ```
/// use gpumat::{Device, HostMemory};
///
/// let device = Device::cpu();
/// let stream = device.stream()?;
/// let mut frame = device.pinned::<u8>((640, 480), HostMemory::PageLocked)?;
/// frame.as_view_mut()?.rows_mut().for_each(|row| row.fill(7));
/// let on_device = stream.upload(&frame)?;
/// stream.download_into(&on_device, &mut frame)?;
/// assert!(frame.as_view()?.rows().flatten().all(|&pixel| pixel == 7));
/// # Ok::<(), gpumat::Error>(())
/// ```
pub type PinnedMat<P = gpumat_core::Dyn> = Pinned<Mat<P>>;

/// A [`PinnedMat`], or a rectangle of one.
#[derive(Debug)]
pub struct Pinned<M> {
    mat: M,
    kind: HostMemory,
    device: Device,
}

/// Host memory.
impl Device {
    /// A new page-locked host matrix of zeros. Making one takes milliseconds, so reuse it.
    ///
    /// # Errors
    /// If the size is past a matrix's limits, the memory cannot be locked, or the device cannot map
    /// it for [`HostMemory::ZeroCopy`].
    pub fn pinned<P: Pixel>(
        &self,
        size: impl Into<Size>,
        kind: HostMemory,
    ) -> Result<PinnedMat<P>> {
        self.pinned_with(Layout::packed(size.into(), P::TYPE)?, kind)
    }

    /// [`Self::pinned`] with a type that is given at run time.
    ///
    /// # Errors
    /// If the size is past a matrix's limits, the memory cannot be locked, or the device cannot map
    /// it for [`HostMemory::ZeroCopy`].
    pub fn pinned_dyn(
        &self,
        size: impl Into<Size>,
        pixel_type: PixelType,
        kind: HostMemory,
    ) -> Result<PinnedMat> {
        self.pinned_with(Layout::packed(size.into(), pixel_type)?, kind)
    }

    fn pinned_with<P: Element>(&self, layout: Layout, kind: HostMemory) -> Result<PinnedMat<P>> {
        if kind == HostMemory::ZeroCopy && !self.info().maps_host_memory {
            let (device, reason) = (self.info().to_string(), "cannot map host memory".into());
            return Err(Error::Unsupported { operation: "pinned", device, reason });
        }
        let buffer = self.backend.clone().allocate_pinned(layout.span_bytes(), kind)?;
        Ok(Pinned { mat: Mat::from_buffer(buffer, 0, layout)?, kind, device: self.clone() })
    }
}

impl<M: AsMat> Pinned<M> {
    /// What kind of memory it is.
    pub fn kind(&self) -> HostMemory {
        self.kind
    }

    /// How its pixels lie in memory.
    pub fn layout(&self) -> &Layout {
        self.mat.as_mat().layout()
    }

    gpumat_core::shape_queries!();

    /// Waits for queued work that writes it, and gives its pixels.
    ///
    /// # Errors
    /// If the driver reports a failure, also of work that was queued earlier.
    pub fn as_view(&self) -> Result<HostView<'_, M::Element>> {
        HostView::from_bytes(
            self.device.backend.pinned_bytes(self.mat.as_mat().raw())?,
            *self.layout(),
        )
    }

    /// A rectangle of it, to upload.
    ///
    /// # Errors
    /// If the rectangle reaches outside it.
    pub fn view(&self, rect: Rect) -> Result<Pinned<MatView<'_, M::Element>>> {
        Ok(Pinned {
            mat: self.mat.as_mat().view(rect)?,
            kind: self.kind,
            device: self.device.clone(),
        })
    }

    /// Zero-copy memory as a device matrix.
    ///
    /// # Errors
    /// If it is not [`HostMemory::ZeroCopy`].
    pub fn as_device(&self) -> Result<&MatRef<M::Element>> {
        self.check_zero_copy().map(|()| self.mat.as_mat())
    }

    /// A new matrix of the same kind with the same pixels.
    ///
    /// # Errors
    /// If the memory cannot be locked, or the driver fails.
    pub fn try_clone(&self) -> Result<PinnedMat<M::Element>> {
        let mut copy =
            self.device.pinned_with(Layout::packed(self.size(), self.pixel_type())?, self.kind)?;
        let (from, mut to) = (self.as_view()?, copy.as_view_mut()?);
        (0..self.height()).for_each(|y| to.row_bytes_mut(y).copy_from_slice(from.row_bytes(y)));
        Ok(copy)
    }

    fn check_zero_copy(&self) -> Result<()> {
        if self.kind == HostMemory::ZeroCopy {
            return Ok(());
        }
        Err(Error::invalid("as_device", "the memory", format_args!("{:?}", self.kind), "ZeroCopy"))
    }
}

impl<M: AsMatMut> Pinned<M> {
    /// Waits for all queued work that uses it, and gives its pixels for writing.
    ///
    /// # Errors
    /// If the driver reports a failure, also of work that was queued earlier.
    pub fn as_view_mut(&mut self) -> Result<HostViewMut<'_, M::Element>> {
        let layout = *self.layout();
        HostViewMut::from_bytes(
            self.device.backend.pinned_bytes_mut(self.mat.as_mat_mut().raw_mut())?,
            layout,
        )
    }

    /// A rectangle of it, to download into.
    ///
    /// # Errors
    /// If the rectangle reaches outside it.
    pub fn view_mut(&mut self, rect: Rect) -> Result<Pinned<MatViewMut<'_, M::Element>>> {
        Ok(Pinned {
            mat: self.mat.as_mat_mut().view_mut(rect)?,
            kind: self.kind,
            device: self.device.clone(),
        })
    }

    /// Zero-copy memory as a device matrix that can be written.
    ///
    /// # Errors
    /// If it is not [`HostMemory::ZeroCopy`].
    pub fn as_device_mut(&mut self) -> Result<&mut MatRef<M::Element>> {
        self.check_zero_copy().map(|()| self.mat.as_mat_mut())
    }
}

impl<M: AsMat> AsHostView for Pinned<M> {
    type Element = M::Element;

    fn as_host_view(&self) -> Result<HostView<'_, M::Element>> {
        self.as_view()
    }

    fn as_pinned(&self) -> Option<&RawMat> {
        Some(self.mat.as_mat().raw())
    }
}

impl<M: AsMatMut> AsHostViewMut for Pinned<M> {
    fn as_host_view_mut(&mut self) -> Result<HostViewMut<'_, M::Element>> {
        self.as_view_mut()
    }

    fn as_pinned_mut(&mut self) -> Option<&mut RawMat> {
        Some(self.mat.as_mat_mut().raw_mut())
    }
}
