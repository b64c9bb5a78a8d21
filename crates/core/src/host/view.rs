use std::marker::PhantomData;

use crate::element::check_element;
use crate::{Dyn, Element, Error, HostMat, Layout, Pixel, RawMat, Rect, Result, Size};

/// Borrowed pixels in host memory, with any pitch.
#[derive(Clone, Copy)]
pub struct HostView<'a, P = Dyn> {
    /// From the first pixel to the end of the last, and aligned for the depth unless empty.
    bytes: &'a [u8],
    layout: Layout,
    element: PhantomData<P>,
}

/// Borrowed pixels in host memory that can be written, with any pitch.
pub struct HostViewMut<'a, P = Dyn> {
    bytes: &'a mut [u8],
    layout: Layout,
    element: PhantomData<P>,
}

fn check_bytes<P: Element>(bytes: &[u8], layout: &Layout) -> Result<()> {
    check_element::<P>("host view", layout.pixel_type())?;
    if bytes.len() < layout.span_bytes() {
        let found = format_args!("{} bytes", bytes.len());
        let expected = format_args!("at least {} for {}", layout.span_bytes(), layout.size());
        return Err(Error::invalid("host view", "the slice", found, expected));
    }
    let alignment = layout.depth().bytes();
    if !layout.is_empty() && !bytes.as_ptr().addr().is_multiple_of(alignment) {
        let found = format_args!("at {:p}", bytes.as_ptr());
        let expected = format_args!("aligned to {alignment} bytes");
        return Err(Error::invalid("host view", "the slice", found, expected));
    }
    Ok(())
}

/// The layout of `count` pixels that fill `size` exactly.
pub(super) fn layout_of_pixels<P: Pixel>(size: Size, count: usize) -> Result<Layout> {
    if count != size.area() {
        let expected = format_args!("{} for {size}", size.area());
        return Err(Error::invalid("host matrix", "the number of pixels", count, expected));
    }
    Layout::packed(size, P::TYPE)
}

fn row_range(layout: &Layout, y: usize) -> std::ops::Range<usize> {
    assert!(y < layout.height(), "row {y} is outside a {} matrix", layout.size());
    let start = if layout.is_empty() { 0 } else { y * layout.pitch() };
    start..start + layout.row_bytes()
}

/// An empty slice of bytes need not be aligned.
pub(super) fn cast<T: Pixel>(bytes: &[u8]) -> &[T] {
    if bytes.is_empty() { &[] } else { bytemuck::cast_slice(bytes) }
}

pub(super) fn cast_mut<T: Pixel>(bytes: &mut [u8]) -> &mut [T] {
    if bytes.is_empty() { &mut [] } else { bytemuck::cast_slice_mut(bytes) }
}

impl<'a, P: Element> HostView<'a, P> {
    /// Views bytes, such as a camera's frame, whose first pixel is at their start.
    ///
    /// # Errors
    /// If the slice is too short or misaligned for the depth, or the layout's type is not `P`.
    pub fn from_bytes(bytes: &'a [u8], layout: Layout) -> Result<Self> {
        check_bytes::<P>(bytes, &layout)?;
        Ok(Self::trusted(bytes, layout))
    }

    pub(super) fn trusted(bytes: &'a [u8], layout: Layout) -> Self {
        Self { bytes: &bytes[..layout.span_bytes()], layout, element: PhantomData }
    }

    /// How its pixels lie in memory.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    crate::shape_queries!();

    /// A rectangle of it.
    ///
    /// # Errors
    /// If it reaches outside the matrix.
    pub fn view(self, rect: Rect) -> Result<Self> {
        let (layout, offset) = self.layout.crop(rect)?;
        Ok(Self::trusted(&self.bytes[offset..], layout))
    }

    /// The same pixels, with their type known only at run time.
    pub fn into_dyn(self) -> HostView<'a, Dyn> {
        HostView::trusted(self.bytes, self.layout)
    }

    /// The same pixels with their type known at compile time.
    ///
    /// # Errors
    /// If they are not `Q`.
    pub fn into_typed<Q: Element>(self) -> Result<HostView<'a, Q>> {
        HostView::from_bytes(self.bytes, self.layout)
    }

    /// Everything from the first pixel to the end of the last, gaps included.
    pub fn bytes(self) -> &'a [u8] {
        self.bytes
    }

    /// The bytes of one row.
    ///
    /// # Panics
    /// Like indexing a slice, if there is no such row.
    pub fn row_bytes(self, y: usize) -> &'a [u8] {
        &self.bytes[row_range(&self.layout, y)]
    }

    /// Copies the pixels into a matrix with no gaps.
    ///
    /// # Errors
    /// If memory runs out.
    pub fn to_host_mat(self) -> Result<HostMat<P>> {
        let mut copy = HostMat::zeros_dyn(self.size(), self.pixel_type())?;
        for (y, row) in copy.bytes_mut().chunks_mut(self.layout.row_bytes().max(1)).enumerate() {
            row.copy_from_slice(self.row_bytes(y));
        }
        Ok(copy)
    }
}

impl<'a, P: Pixel> HostView<'a, P> {
    /// Views pixels that lie row after row with no gaps.
    ///
    /// # Errors
    /// If the pixels are not as many as the size needs.
    pub fn from_pixels(pixels: &'a [P], size: impl Into<Size>) -> Result<Self> {
        let layout = layout_of_pixels::<P>(size.into(), pixels.len())?;
        Ok(Self::trusted(bytemuck::cast_slice(pixels), layout))
    }

    /// The pixels of each row, from the top.
    pub fn rows(self) -> impl ExactSizeIterator<Item = &'a [P]> + DoubleEndedIterator {
        (0..self.height()).map(move |y| cast(self.row_bytes(y)))
    }
}

impl<'a, P: Element> HostViewMut<'a, P> {
    /// Views bytes whose first pixel is at their start. The gaps between rows are never written.
    ///
    /// # Errors
    /// If the slice is too short or misaligned for the depth, or the layout's type is not `P`.
    pub fn from_bytes(bytes: &'a mut [u8], layout: Layout) -> Result<Self> {
        check_bytes::<P>(bytes, &layout)?;
        Ok(Self::trusted(bytes, layout))
    }

    pub(super) fn trusted(bytes: &'a mut [u8], layout: Layout) -> Self {
        Self { bytes: &mut bytes[..layout.span_bytes()], layout, element: PhantomData }
    }

    /// How its pixels lie in memory.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    crate::shape_queries!();

    /// A rectangle of it.
    ///
    /// # Errors
    /// If it reaches outside the matrix.
    pub fn view_mut(self, rect: Rect) -> Result<Self> {
        let (layout, offset) = self.layout.crop(rect)?;
        Ok(Self::trusted(&mut self.bytes[offset..], layout))
    }

    /// The same pixels, with their type known only at run time.
    pub fn into_dyn(self) -> HostViewMut<'a, Dyn> {
        HostViewMut::trusted(self.bytes, self.layout)
    }

    /// Everything from the first pixel to the end of the last, gaps included.
    pub fn into_bytes(self) -> &'a mut [u8] {
        self.bytes
    }

    /// The bytes of one row.
    ///
    /// # Panics
    /// Like indexing a slice, if there is no such row.
    pub fn row_bytes_mut(&mut self, y: usize) -> &mut [u8] {
        &mut self.bytes[row_range(&self.layout, y)]
    }
}

impl<'a, P: Pixel> HostViewMut<'a, P> {
    /// Views pixels that lie row after row with no gaps.
    ///
    /// # Errors
    /// If the pixels are not as many as the size needs.
    pub fn from_pixels(pixels: &'a mut [P], size: impl Into<Size>) -> Result<Self> {
        let layout = layout_of_pixels::<P>(size.into(), pixels.len())?;
        Ok(Self::trusted(bytemuck::cast_slice_mut(pixels), layout))
    }

    /// The pixels of each row, from the top. An empty view has no rows.
    pub fn rows_mut(&mut self) -> impl ExactSizeIterator<Item = &mut [P]> {
        let row_bytes = self.layout.row_bytes();
        let rows = self.bytes.chunks_mut(self.layout.pitch().max(1));
        rows.map(move |row| cast_mut(&mut row[..row_bytes]))
    }
}

/// Pixels in host memory that can be uploaded with no copy beforehand: a [`HostMat`], a host view,
/// a pinned matrix, or with their features an `image` buffer or an `ndarray` array.
pub trait AsHostView {
    /// What it holds.
    type Element: Element;

    /// Borrows the pixels.
    ///
    /// # Errors
    /// If they do not lie row after row or are past a matrix's limits, or if a transfer that it
    /// waits for fails.
    fn as_host_view(&self) -> Result<HostView<'_, Self::Element>>;

    /// The same pixels as a backend knows them, if it allocated them. `gpumat` does not export
    /// `RawMat`, so its users cannot override this and pass off other memory as pinned.
    #[doc(hidden)]
    fn as_pinned(&self) -> Option<&RawMat> {
        None
    }
}

/// Pixels in host memory that can be downloaded into.
pub trait AsHostViewMut: AsHostView {
    /// Borrows the pixels for writing.
    ///
    /// # Errors
    /// If they do not lie row after row or are past a matrix's limits, or if a transfer that it
    /// waits for fails.
    fn as_host_view_mut(&mut self) -> Result<HostViewMut<'_, Self::Element>>;

    /// See [`AsHostView::as_pinned`].
    #[doc(hidden)]
    fn as_pinned_mut(&mut self) -> Option<&mut RawMat> {
        None
    }
}

impl<P: Element> AsHostView for HostView<'_, P> {
    type Element = P;

    fn as_host_view(&self) -> Result<HostView<'_, P>> {
        Ok(*self)
    }
}

impl<P: Element> AsHostView for HostViewMut<'_, P> {
    type Element = P;

    fn as_host_view(&self) -> Result<HostView<'_, P>> {
        Ok(HostView::trusted(self.bytes, self.layout))
    }
}

impl<P: Element> AsHostViewMut for HostViewMut<'_, P> {
    fn as_host_view_mut(&mut self) -> Result<HostViewMut<'_, P>> {
        Ok(HostViewMut::trusted(self.bytes, self.layout))
    }
}

impl<P> std::fmt::Debug for HostView<'_, P> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("HostView").field(&self.layout).finish()
    }
}

impl<P> std::fmt::Debug for HostViewMut<'_, P> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("HostViewMut").field(&self.layout).finish()
    }
}
