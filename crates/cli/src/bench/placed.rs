//! A case's matrices: whole ones, or views that start at odd columns.

use gpumat::{Mat, MatRef, MatView, MatViewMut, PixelType, Rect, Result, Size, Stream};

/// A rectangle of a matrix that it owns.
pub struct Placed {
    parent: Mat,
    rect: Rect,
}

impl Placed {
    /// Zeros that start at `column` of their parent, which has as many columns to their right.
    pub fn zeros(
        stream: &Stream,
        (size, pixel_type): (Size, PixelType),
        column: usize,
    ) -> Result<Self> {
        let parent = stream.zeros_dyn((size.width + 2 * column, size.height), pixel_type)?;
        Ok(Self { parent, rect: Rect::new(column, 0, size.width, size.height) })
    }

    pub fn copy_of(stream: &Stream, src: &MatRef, column: usize) -> Result<Self> {
        let mut placed = Self::zeros(stream, (src.size(), src.pixel_type()), column)?;
        stream.copy_into(src, &mut placed.view_mut())?;
        Ok(placed)
    }

    pub fn view(&self) -> MatView<'_> {
        self.parent.view(self.rect).expect("the parent holds the rectangle")
    }

    pub fn view_mut(&mut self) -> MatViewMut<'_> {
        self.parent.view_mut(self.rect).expect("the parent holds the rectangle")
    }
}
