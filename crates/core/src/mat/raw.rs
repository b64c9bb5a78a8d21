use std::any::Any;
use std::fmt;
use std::sync::Arc;

use crate::backend::Buffer;
use crate::{DeviceInfo, Error, Layout, Margins, Rect, Result, Size};

/// A device matrix as a backend sees it: a buffer, an offset and a layout.
///
/// `&mut RawMat` is exclusive access to its pixels, and `&RawMat` is shared access. To keep that
/// true it cannot be cloned, and it is unsized so that `mem::swap` cannot take one out of its view.
pub struct RawMat<Tail: ?Sized = [()]> {
    pub(super) region: Region,
    pub(super) _unsized: Tail,
}

impl RawMat {
    /// The allocation, as the backend's own type.
    ///
    /// # Panics
    /// If it is another backend's, which the check of device identity rules out.
    #[inline]
    pub fn buffer<B: Buffer>(&self) -> &B {
        let buffer: &dyn Any = &*self.region.buffer;
        buffer.downcast_ref().expect("the matrix was checked to be on this device")
    }

    /// The bytes from the start of the buffer to the first pixel.
    #[inline]
    pub fn offset(&self) -> usize {
        self.region.offset
    }

    /// How the pixels lie in memory from there. All of them are inside the buffer.
    #[inline]
    pub fn layout(&self) -> &Layout {
        &self.region.layout
    }

    /// The device that holds it.
    #[inline]
    pub fn device(&self) -> &Arc<DeviceInfo> {
        self.region.buffer.device()
    }

    crate::shape_queries!();
}

impl fmt::Debug for RawMat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} on {}", self.size(), self.pixel_type(), self.device())
    }
}

/// A rectangle of an allocation, and where it lies in the outermost matrix.
#[derive(Clone)]
pub(super) struct Region {
    buffer: Arc<dyn Buffer>,
    offset: usize,
    layout: Layout,
    outermost: Layout,
    outermost_offset: usize,
    place: Rect,
    /// The part of the outermost matrix that was borrowed, which a view cannot grow past.
    bounds: Rect,
}

impl Region {
    pub(super) fn new(buffer: Arc<dyn Buffer>, offset: usize, layout: Layout) -> Result<Self> {
        let needed = offset.saturating_add(layout.span_bytes());
        if needed > buffer.bytes() {
            let found = format_args!("{} bytes", buffer.bytes());
            return Err(Error::invalid(
                "matrix",
                "the buffer",
                found,
                format_args!("at least {needed}"),
            ));
        }
        let depth_bytes = layout.depth().bytes();
        if !offset.is_multiple_of(depth_bytes) {
            let expected = format_args!("a multiple of {depth_bytes}");
            return Err(Error::invalid("matrix", "offset", offset, expected));
        }
        let place = layout.size().into();
        let (outermost, outermost_offset) = (layout, offset);
        Ok(Self { buffer, offset, layout, outermost, outermost_offset, place, bounds: place })
    }

    pub(super) fn location(&self) -> (Size, Rect) {
        (self.outermost.size(), self.place)
    }

    fn moved_to(&self, place: Rect) -> Result<Self> {
        let (layout, offset) = self.outermost.crop(place)?;
        Ok(Self { offset: self.outermost_offset + offset, layout, place, ..self.clone() })
    }

    pub(super) fn crop(&self, rect: Rect) -> Result<Self> {
        self.layout.crop(rect)?;
        self.moved_to(Rect { x: self.place.x + rect.x, y: self.place.y + rect.y, ..rect })
    }

    /// Stops it from growing, because its neighbours are lent out too.
    pub(super) fn confined(self) -> Self {
        Self { bounds: self.place, ..self }
    }

    pub(super) fn adjust(&self, by: Margins<isize>) -> Result<Self> {
        let Self { place, bounds, .. } = *self;
        let grow = |start: usize, length: usize, before: isize, after: isize, low, extent| {
            let first = (start as i128 - before as i128).max(low as i128);
            let end = ((start + length) as i128 + after as i128).min((low + extent) as i128);
            (first <= end).then(|| (first as usize, (end - first) as usize))
        };
        let columns = grow(place.x, place.width, by.left, by.right, bounds.x, bounds.width);
        let rows = grow(place.y, place.height, by.top, by.bottom, bounds.y, bounds.height);
        let Some(((x, width), (y, height))) = columns.zip(rows) else {
            let expected =
                format_args!("such that the edges of the {} view do not cross", place.size());
            return Err(Error::invalid("adjust", "margins", by, expected));
        };
        self.moved_to(Rect { x, y, width, height })
    }

    pub(super) fn reshape(&self, channels: usize, rows: usize) -> Result<Self> {
        self.relabel(self.layout.reshape(channels, rows)?)
    }

    /// The same bytes under another layout, as an outermost matrix of their own.
    pub(super) fn relabel(&self, layout: Layout) -> Result<Self> {
        Self::new(self.buffer.clone(), self.offset, layout)
    }
}
