use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

use super::raw::Region;
use crate::{
    DeviceInfo, Dyn, Element, Error, Layout, MatView, MatViewMut, RawMat, Rect, Result, Size,
};

/// A borrowed device matrix. Operations take it, and a `&Mat` or a `&` of a view converts by itself,
/// as `&Vec<T>` does to `&[T]`.
///
/// Views share their parent's storage and pitch, cost no device work and nest. They borrow the
/// parent, so an output cannot overlap an input. [`Self::split_at_row_mut`] and
/// [`Self::split_at_column_mut`] give parts that can be written at the same time.
pub struct MatRef<P = Dyn, Tail: ?Sized = [()]> {
    pub(super) element: PhantomData<P>,
    pub(super) raw: RawMat<Tail>,
}

impl<P: Element> MatRef<P> {
    /// The matrix as backends see it.
    #[doc(hidden)]
    #[inline]
    pub fn raw(&self) -> &RawMat {
        &self.raw
    }

    /// The matrix as backends see it.
    #[doc(hidden)]
    #[inline]
    pub fn raw_mut(&mut self) -> &mut RawMat {
        &mut self.raw
    }

    /// How its pixels lie in memory.
    #[inline]
    pub fn layout(&self) -> &Layout {
        self.raw.layout()
    }

    crate::shape_queries!();

    /// The device that holds it.
    pub fn device(&self) -> &DeviceInfo {
        self.raw.device()
    }

    /// The size of the outermost matrix, and the rectangle of it that this one covers.
    pub fn locate(&self) -> (Size, Rect) {
        self.region().location()
    }

    fn region(&self) -> &Region {
        &self.raw.region
    }

    /// All of it, as a view.
    pub fn as_view(&self) -> MatView<'_, P> {
        MatView::new(self.region().clone())
    }

    /// All of it, as a view that can be written.
    pub fn as_view_mut(&mut self) -> MatViewMut<'_, P> {
        MatViewMut::new(self.region().clone())
    }

    /// A rectangle of it.
    ///
    /// # Errors
    /// If it reaches outside the matrix.
    pub fn view(&self, rect: Rect) -> Result<MatView<'_, P>> {
        self.region().crop(rect).map(MatView::new)
    }

    /// A rectangle of it that can be written.
    ///
    /// # Errors
    /// If it reaches outside the matrix.
    pub fn view_mut(&mut self, rect: Rect) -> Result<MatViewMut<'_, P>> {
        self.region().crop(rect).map(MatViewMut::new)
    }

    /// A range of its rows.
    ///
    /// # Errors
    /// If the range is reversed, or reaches outside the matrix.
    pub fn rows(&self, rows: Range<usize>) -> Result<MatView<'_, P>> {
        self.view(self.rect_of(0..self.width(), rows)?)
    }

    /// A range of its rows that can be written.
    ///
    /// # Errors
    /// If the range is reversed, or reaches outside the matrix.
    pub fn rows_mut(&mut self, rows: Range<usize>) -> Result<MatViewMut<'_, P>> {
        self.view_mut(self.rect_of(0..self.width(), rows)?)
    }

    /// A range of its columns.
    ///
    /// # Errors
    /// If the range is reversed, or reaches outside the matrix.
    pub fn columns(&self, columns: Range<usize>) -> Result<MatView<'_, P>> {
        self.view(self.rect_of(columns, 0..self.height())?)
    }

    /// A range of its columns that can be written.
    ///
    /// # Errors
    /// If the range is reversed, or reaches outside the matrix.
    pub fn columns_mut(&mut self, columns: Range<usize>) -> Result<MatViewMut<'_, P>> {
        self.view_mut(self.rect_of(columns, 0..self.height())?)
    }

    /// One row.
    ///
    /// # Errors
    /// If it reaches outside the matrix.
    pub fn row(&self, y: usize) -> Result<MatView<'_, P>> {
        self.view(Rect::new(0, y, self.width(), 1))
    }

    /// One row that can be written.
    ///
    /// # Errors
    /// If it reaches outside the matrix.
    pub fn row_mut(&mut self, y: usize) -> Result<MatViewMut<'_, P>> {
        self.view_mut(Rect::new(0, y, self.width(), 1))
    }

    /// One column.
    ///
    /// # Errors
    /// If it reaches outside the matrix.
    pub fn column(&self, x: usize) -> Result<MatView<'_, P>> {
        self.view(Rect::new(x, 0, 1, self.height()))
    }

    /// One column that can be written.
    ///
    /// # Errors
    /// If it reaches outside the matrix.
    pub fn column_mut(&mut self, x: usize) -> Result<MatViewMut<'_, P>> {
        self.view_mut(Rect::new(x, 0, 1, self.height()))
    }

    /// The rows above `y` and the rest, which can be written at the same time.
    ///
    /// # Errors
    /// If `y` is over the height.
    pub fn split_at_row_mut(&mut self, y: usize) -> Result<(MatViewMut<'_, P>, MatViewMut<'_, P>)> {
        let Size { width, height } = self.size();
        self.split(Rect::new(0, 0, width, y), Rect::new(0, y, width, height.saturating_sub(y)))
    }

    /// The columns left of `x` and the rest, which can be written at the same time.
    ///
    /// # Errors
    /// If `x` is over the width.
    pub fn split_at_column_mut(
        &mut self,
        x: usize,
    ) -> Result<(MatViewMut<'_, P>, MatViewMut<'_, P>)> {
        let Size { width, height } = self.size();
        self.split(Rect::new(0, 0, x, height), Rect::new(x, 0, width.saturating_sub(x), height))
    }

    fn split(
        &mut self,
        first: Rect,
        second: Rect,
    ) -> Result<(MatViewMut<'_, P>, MatViewMut<'_, P>)> {
        let part = |rect| self.region().crop(rect).map(|part| MatViewMut::new(part.confined()));
        Ok((part(first)?, part(second)?))
    }

    fn rect_of(&self, columns: Range<usize>, rows: Range<usize>) -> Result<Rect> {
        if let Some(range) = [&columns, &rows].into_iter().find(|range| range.start > range.end) {
            return Err(Error::invalid(
                "view",
                "the range",
                format_args!("{range:?}"),
                "ascending",
            ));
        }
        Ok(Rect::new(columns.start, rows.start, columns.len(), rows.len()))
    }
}

impl<P> fmt::Debug for MatRef<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.raw.fmt(f)
    }
}
