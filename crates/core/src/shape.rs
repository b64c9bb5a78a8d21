use std::fmt;

/// A width and a height, in pixels. `(width, height)` converts to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Size {
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
}

impl Size {
    /// A size of `width` columns and `height` rows.
    pub const fn new(width: usize, height: usize) -> Self {
        Self { width, height }
    }

    /// Whether there are no rows or no columns.
    pub const fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }

    /// The number of pixels, or `usize::MAX` if there are more.
    pub const fn area(self) -> usize {
        self.width.saturating_mul(self.height)
    }

    /// The size with its sides exchanged.
    pub const fn transposed(self) -> Self {
        Self::new(self.height, self.width)
    }
}

impl From<(usize, usize)> for Size {
    fn from((width, height): (usize, usize)) -> Self {
        Self { width, height }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The leftmost column.
    pub x: usize,
    /// The top row.
    pub y: usize,
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
}

impl Rect {
    /// The rectangle whose top left pixel is (`x`, `y`).
    pub const fn new(x: usize, y: usize, width: usize, height: usize) -> Self {
        Self { x, y, width, height }
    }

    /// Its width and height.
    pub const fn size(self) -> Size {
        Size::new(self.width, self.height)
    }

    pub(crate) fn fits_in(self, size: Size) -> bool {
        self.x.checked_add(self.width).is_some_and(|right| right <= size.width)
            && self.y.checked_add(self.height).is_some_and(|bottom| bottom <= size.height)
    }
}

impl From<Size> for Rect {
    fn from(size: Size) -> Self {
        Self::new(0, 0, size.width, size.height)
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at ({}, {})", self.size(), self.x, self.y)
    }
}

/// A number of pixels for each edge of a matrix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Margins<T = usize> {
    /// Above the first row.
    pub top: T,
    /// Below the last row.
    pub bottom: T,
    /// Before the first column.
    pub left: T,
    /// After the last column.
    pub right: T,
}

impl<T: Copy> Margins<T> {
    /// The same number on every edge.
    pub const fn all(pixels: T) -> Self {
        Self { top: pixels, bottom: pixels, left: pixels, right: pixels }
    }
}

impl<T: fmt::Display> fmt::Display for Margins<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { top, bottom, left, right } = self;
        write!(f, "top {top}, bottom {bottom}, left {left}, right {right}")
    }
}
