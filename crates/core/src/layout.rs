use crate::{Error, PixelType, Rect, Result, Size};

/// The most rows that a matrix can have.
pub const MAX_ROWS: usize = 1 << 30;
/// The most bytes that one row of a matrix can have, and its largest pitch.
pub const MAX_ROW_BYTES: usize = 1 << 30;

/// Rows of a new device matrix start at multiples of this, the widest access of a GPU thread.
const ROW_ALIGNMENT: usize = 16;

/// How a matrix's pixels lie in memory, counted from its first pixel. Its arithmetic is checked
/// when it is made, so none of its methods can overflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    size: Size,
    pixel_type: PixelType,
    pitch: usize,
}

impl Layout {
    /// Rows that start `pitch` bytes apart.
    ///
    /// # Errors
    /// If the size is past [`MAX_ROWS`] or [`MAX_ROW_BYTES`], or the pitch is under a row's bytes,
    /// over that limit or no multiple of a value's.
    pub fn new(size: Size, pixel_type: PixelType, pitch: usize) -> Result<Self> {
        let row_bytes = size.width.saturating_mul(pixel_type.bytes());
        if row_bytes > MAX_ROW_BYTES || size.height > MAX_ROWS {
            let expected = format_args!("at most {MAX_ROWS} rows of {MAX_ROW_BYTES} bytes");
            let found = format_args!("{size} of {pixel_type}");
            return Err(Error::invalid("matrix", "size", found, expected));
        }
        let depth_bytes = pixel_type.depth().bytes();
        if !(row_bytes..=MAX_ROW_BYTES).contains(&pitch) || !pitch.is_multiple_of(depth_bytes) {
            let expected = format_args!(
                "a multiple of {depth_bytes} from a row's {row_bytes} bytes to {MAX_ROW_BYTES}"
            );
            return Err(Error::invalid("matrix", "pitch", pitch, expected));
        }
        if pitch.checked_mul(size.height.max(1)).is_none_or(|bytes| bytes > isize::MAX as usize) {
            let found = format_args!("{} rows {pitch} bytes apart", size.height);
            return Err(Error::invalid("matrix", "size", found, "within the address space"));
        }
        Ok(Self { size, pixel_type, pitch })
    }

    /// Rows with no gaps between them.
    ///
    /// # Errors
    /// If the size is past [`MAX_ROWS`] or [`MAX_ROW_BYTES`].
    pub fn packed(size: Size, pixel_type: PixelType) -> Result<Self> {
        Self::new(size, pixel_type, size.width.saturating_mul(pixel_type.bytes()))
    }

    /// The layout of a new device matrix, which is the same on every backend.
    ///
    /// # Errors
    /// If the size is past [`MAX_ROWS`] or [`MAX_ROW_BYTES`].
    pub fn aligned(size: Size, pixel_type: PixelType) -> Result<Self> {
        let row_bytes = Self::packed(size, pixel_type)?.row_bytes();
        Self::new(size, pixel_type, row_bytes.next_multiple_of(ROW_ALIGNMENT))
    }

    /// The width and height.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.size.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.size.height
    }

    /// The depth and channel count.
    pub fn pixel_type(&self) -> PixelType {
        self.pixel_type
    }

    /// The type of each channel.
    pub fn depth(&self) -> crate::Depth {
        self.pixel_type.depth()
    }

    /// The number of channels.
    pub fn channels(&self) -> usize {
        self.pixel_type.channels()
    }

    /// The bytes from one row to the next.
    pub fn pitch(&self) -> usize {
        self.pitch
    }

    /// The channel values from one row to the next.
    pub fn pitch_in_values(&self) -> usize {
        self.pitch / self.depth().bytes()
    }

    /// The bytes of one row's pixels.
    pub fn row_bytes(&self) -> usize {
        self.size.width * self.pixel_type.bytes()
    }

    /// The bytes from the first pixel to the end of the last.
    pub fn span_bytes(&self) -> usize {
        if self.is_empty() { 0 } else { (self.size.height - 1) * self.pitch + self.row_bytes() }
    }

    /// Whether there are no rows or no columns.
    pub fn is_empty(&self) -> bool {
        self.size.is_empty()
    }

    /// Whether there are no gaps between the rows.
    pub fn is_continuous(&self) -> bool {
        self.size.height <= 1 || self.pitch == self.row_bytes()
    }

    /// The layout of a rectangle of this matrix, and the offset of its first byte.
    #[doc(hidden)]
    pub fn crop(&self, rect: Rect) -> Result<(Self, usize)> {
        if !rect.fits_in(self.size) {
            let expected = format_args!("inside the {} matrix", self.size);
            return Err(Error::invalid("view", "the rectangle", rect, expected));
        }
        let empty = rect.size().is_empty();
        let offset = if empty { 0 } else { rect.y * self.pitch + rect.x * self.pixel_type.bytes() };
        Ok((Self { size: rect.size(), ..*self }, offset))
    }

    /// The same values in the same order, as `rows` rows of pixels with `channels` channels.
    pub(crate) fn reshape(&self, channels: usize, rows: usize) -> Result<Self> {
        let pixel_type = PixelType::new(self.depth(), channels)?;
        let mut row_values = self.width() * self.channels();
        let mut pitch = self.pitch;
        if rows != self.height() {
            if !self.is_continuous() {
                let expected = format_args!("{}, as the matrix is not continuous", self.height());
                return Err(Error::invalid("reshape", "rows", rows, expected));
            }
            let values = row_values * self.height();
            if rows == 0 || !values.is_multiple_of(rows) {
                let expected = format_args!("a divisor of the matrix's {values} values");
                return Err(Error::invalid("reshape", "rows", rows, expected));
            }
            row_values = values / rows;
            pitch = row_values * self.depth().bytes();
        }
        if !row_values.is_multiple_of(channels) {
            let expected = format_args!("a divisor of a row's {row_values} values");
            return Err(Error::invalid("reshape", "channels", channels, expected));
        }
        Self::new(Size::new(row_values / channels, rows), pixel_type, pitch)
    }
}

/// Gives a matrix type the shape queries of the [`Layout`] that its `layout()` returns.
#[doc(hidden)]
#[macro_export]
macro_rules! shape_queries {
    () => {
        $crate::shape_queries! {
            /// The width and height.
            size -> $crate::Size;
            /// The number of columns.
            width -> usize;
            /// The number of rows.
            height -> usize;
            /// The depth and channel count, and from them the bytes per channel and per pixel.
            pixel_type -> $crate::PixelType;
            /// The type of each channel.
            depth -> $crate::Depth;
            /// The number of channels.
            channels -> usize;
            /// The bytes from one row to the next.
            pitch -> usize;
            /// Whether there are no rows or no columns.
            is_empty -> bool;
            /// Whether there are no gaps between the rows.
            is_continuous -> bool;
        }
    };
    ($($(#[$doc:meta])* $name:ident -> $type:ty;)+) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $name(&self) -> $type {
            self.layout().$name()
        }
    )+};
}
