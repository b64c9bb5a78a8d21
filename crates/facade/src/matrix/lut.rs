use gpumat_core::matrix::LUT_ENTRIES;
use gpumat_core::{AsHostView, Depth, Element, Mat, MatRef, RawMat, Result, Size};

use crate::Stream;

/// A lookup table on a device: 256 entries of u8, for all channels of an image or for each.
///
/// It holds its own copy of the entries, and any stream of the device can use it.
///
/// ```
/// use gpumat::{HostMat, Lut};
/// # let stream = gpumat::Device::cpu().stream()?;
/// let negative = Lut::from_host(&stream, &HostMat::from_fn((256, 1), |x, _| 255 - x as u8)?)?;
/// let mut image = stream.filled((4, 2), [0_u8, 55, 255])?;
/// stream.look_up_in_place(&mut image, &negative)?;
/// assert_eq!(stream.download(&image)?.get(0, 0), Some([255, 200, 0]));
/// # Ok::<(), gpumat::Error>(())
/// ```
#[derive(Debug)]
pub struct Lut {
    /// A row for each channel.
    tables: Mat,
}

impl Lut {
    /// Copies a device matrix of u8 that is one row or one column of 256 pixels.
    ///
    /// # Errors
    /// If the table is not 256 pixels of u8 in one row or column.
    pub fn new(stream: &Stream, table: &MatRef<impl Element>) -> Result<Self> {
        let (check, row) = (stream.check("lookup table"), Size::new(LUT_ENTRIES, 1));
        check.on_device("table", table.raw())?;
        if table.depth() != Depth::U8 {
            return Err(check.wrong_type("table", table.pixel_type(), "depth u8"));
        }
        if table.size() != row.transposed() {
            check.size("table", table.size(), row)?;
        }
        Ok(Self { tables: stream.transpose(&*table.as_view().reshape(1, LUT_ENTRIES)?)? })
    }

    /// [`Self::new`] from pixels on the host.
    ///
    /// # Errors
    /// If the table is not 256 pixels of u8 in one row or column.
    pub fn from_host(stream: &Stream, table: &(impl AsHostView + ?Sized)) -> Result<Self> {
        Self::new(stream, &*stream.upload(table)?)
    }

    /// The channels of its entries. A table with one serves images with any number.
    pub fn channels(&self) -> usize {
        self.tables.height()
    }
}

/// Lookup tables.
impl Stream {
    /// The table's entry for each value of a u8 image.
    ///
    /// ```
    /// use gpumat::{HostMat, Lut};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let steps = HostMat::from_fn((256, 1), |x, _| if x < 128 { 0_u8 } else { 255 })?;
    /// let threshold = Lut::from_host(&stream, &steps)?;
    /// let binary = stream.look_up(&stream.filled((1, 1), [127_u8, 128])?, &threshold)?;
    /// assert_eq!(stream.download(&binary)?.pixels(), [[0, 255]]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `src` is not u8, or the table has several channels and not as many as `src`.
    pub fn look_up<P: Element>(&self, src: &MatRef<P>, lut: &Lut) -> Result<Mat<P>> {
        self.produce(src.size(), src.pixel_type(), |dst| self.look_up_into(src, lut, dst))
    }

    /// [`Self::look_up`] into a matrix of the same size and type.
    ///
    /// # Errors
    /// As [`Self::look_up`], or if `dst` is not as stated.
    pub fn look_up_into(
        &self,
        src: &MatRef<impl Element>,
        lut: &Lut,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        self.check_look_up("src", src.raw(), lut)?;
        self.check("look_up").alike(src.raw(), dst.raw())?;
        self.ops.look_up(Some(src.raw()), lut.tables.raw(), dst.raw_mut())
    }

    /// [`Self::look_up`], with the result in place of the image.
    ///
    /// ```
    /// use gpumat::{HostMat, Lut};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let negative = Lut::from_host(&stream, &HostMat::from_fn((256, 1), |x, _| !(x as u8))?)?;
    /// let mut image = stream.filled((2, 1), 55_u8)?;
    /// stream.look_up_in_place(&mut image, &negative)?;
    /// assert_eq!(stream.download(&image)?.pixels(), [200, 200]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Self::look_up`].
    pub fn look_up_in_place(&self, image: &mut MatRef<impl Element>, lut: &Lut) -> Result<()> {
        self.check_look_up("image", image.raw(), lut)?;
        self.ops.look_up(None, lut.tables.raw(), image.raw_mut())
    }

    fn check_look_up(&self, argument: &'static str, image: &RawMat, lut: &Lut) -> Result<()> {
        let check = self.check("look_up");
        check.on_device("lut", lut.tables.raw())?;
        let channels = if lut.channels() == 1 { image.channels() } else { lut.channels() };
        check.typed(argument, image, &[Depth::U8], &[channels])
    }
}
