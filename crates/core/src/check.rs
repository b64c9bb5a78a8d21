use std::fmt::Display;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::{BackendKind, Depth, DeviceInfo, Error, Layout, PixelType, RawMat, Result, Size};

/// Checks the arguments of one call, and names the operation in each error.
#[derive(Clone, Copy, Debug)]
pub struct Check<'a> {
    operation: &'static str,
    device: &'a Arc<DeviceInfo>,
}

impl<'a> Check<'a> {
    /// The checks for `operation` on `device`.
    #[inline]
    pub fn new(operation: &'static str, device: &'a Arc<DeviceInfo>) -> Self {
        Self { operation, device }
    }

    /// The error for an argument that is `found` but must be `expected`.
    pub fn invalid(
        self,
        argument: &'static str,
        found: impl Display,
        expected: impl Display,
    ) -> Error {
        Error::invalid(self.operation, argument, found, expected)
    }

    /// The error for an argument of the wrong pixel type.
    #[cold]
    pub fn wrong_type(
        self,
        argument: &'static str,
        found: PixelType,
        expected: impl Display,
    ) -> Error {
        let expected = expected.to_string();
        Error::TypeMismatch { operation: self.operation, argument, found, expected }
    }

    /// Whether something made on `owner` is on this device. All CPU devices are one.
    #[inline]
    pub fn is_own(self, owner: &Arc<DeviceInfo>) -> bool {
        Arc::ptr_eq(owner, self.device)
            || [owner, self.device].iter().all(|info| info.backend == BackendKind::Cpu)
    }

    /// Something made on `owner` must be on this device.
    #[inline]
    pub fn owner(self, argument: &'static str, owner: &Arc<DeviceInfo>) -> Result<()> {
        if self.is_own(owner) {
            return Ok(());
        }
        let (found, expected) = (owner.to_string(), self.device.to_string());
        Err(Error::WrongDevice { operation: self.operation, argument, found, expected })
    }

    /// A matrix of any size and type must be on this device.
    #[inline]
    pub fn on_device(self, argument: &'static str, mat: &RawMat) -> Result<()> {
        self.owner(argument, mat.device())
    }

    /// A matrix must be on this device, with one of these depths and one of these channel counts.
    pub fn typed(
        self,
        argument: &'static str,
        mat: &RawMat,
        depths: &[Depth],
        channels: &[usize],
    ) -> Result<()> {
        self.on_device(argument, mat)?;
        if depths.contains(&mat.depth()) && channels.contains(&mat.channels()) {
            return Ok(());
        }
        let expected = format!("depth {} and channel count {}", one_of(depths), one_of(channels));
        Err(self.wrong_type(argument, mat.pixel_type(), expected))
    }

    /// [`Self::typed`], and it must have this size.
    pub fn shaped(
        self,
        argument: &'static str,
        mat: &RawMat,
        size: Size,
        depths: &[Depth],
        channels: &[usize],
    ) -> Result<()> {
        self.typed(argument, mat, depths, channels)?;
        self.size(argument, mat.size(), size)
    }

    /// `dst` must be able to take the pixels of `src` one for one.
    #[inline]
    pub fn alike(self, src: &RawMat, dst: &RawMat) -> Result<()> {
        self.on_device("src", src)?;
        self.exactly("dst", dst, src.size(), src.pixel_type())
    }

    /// A mask must be one channel of u8, of this size.
    #[inline]
    pub fn mask(self, mask: &RawMat, size: Size) -> Result<()> {
        self.exactly("mask", mask, size, PixelType::single(Depth::U8))
    }

    /// A stereo pair must be grey, RGB or RGBA images of one size and type, and not empty.
    pub fn pair(self, left: &RawMat, right: &RawMat, depths: &[Depth]) -> Result<()> {
        self.typed("left", left, depths, &[1, 3, 4])?;
        self.not_empty("left", left.size())?;
        self.exactly("right", right, left.size(), left.pixel_type())
    }

    /// A sensor must fill from 8 to 16 bits.
    pub fn significant_bits(self, bits: u32) -> Result<()> {
        self.within("significant_bits", bits, 8..=16)
    }

    /// A number must be above 0, which NaN is not.
    pub fn positive(self, argument: &'static str, value: f32) -> Result<()> {
        if value > 0.0 { Ok(()) } else { Err(self.invalid(argument, value, "above 0")) }
    }

    /// A matrix must be on this device, with exactly this size and type.
    #[inline]
    pub fn exactly(
        self,
        argument: &'static str,
        mat: &RawMat,
        size: Size,
        pixel_type: PixelType,
    ) -> Result<()> {
        self.on_device(argument, mat)?;
        self.layout(argument, mat.layout(), size, pixel_type)
    }

    /// A matrix, on the host too, must have exactly this size and type.
    #[inline]
    pub fn layout(
        self,
        argument: &'static str,
        layout: &Layout,
        size: Size,
        pixel_type: PixelType,
    ) -> Result<()> {
        self.size(argument, layout.size(), size)?;
        if layout.pixel_type() == pixel_type {
            return Ok(());
        }
        Err(self.wrong_type(argument, layout.pixel_type(), pixel_type))
    }

    /// A size must be the expected one.
    #[inline]
    pub fn size(self, argument: &'static str, found: Size, expected: Size) -> Result<()> {
        if found == expected {
            return Ok(());
        }
        Err(Error::SizeMismatch { operation: self.operation, argument, found, expected })
    }

    /// A size must have at least one pixel.
    pub fn not_empty(self, argument: &'static str, size: Size) -> Result<()> {
        if size.is_empty() { Err(self.invalid(argument, size, "at least 1x1")) } else { Ok(()) }
    }

    /// A number must lie in a range, which NaN does not.
    pub fn within<T>(self, argument: &'static str, value: T, range: RangeInclusive<T>) -> Result<()>
    where
        T: PartialOrd + Display,
    {
        if range.contains(&value) {
            return Ok(());
        }
        Err(self.invalid(
            argument,
            value,
            format_args!("from {} to {}", range.start(), range.end()),
        ))
    }

    /// A number must be neither infinite nor NaN.
    pub fn finite(self, argument: &'static str, value: f64) -> Result<()> {
        if value.is_finite() { Ok(()) } else { Err(self.invalid(argument, value, "finite")) }
    }

    /// The device must have f64 arithmetic.
    pub fn has_f64(self) -> Result<()> {
        if self.device.has_f64 {
            return Ok(());
        }
        let (device, reason) = (self.device.to_string(), "has no f64 arithmetic".into());
        Err(Error::Unsupported { operation: self.operation, device, reason })
    }
}

/// "a, b or c".
fn one_of(choices: &[impl Display]) -> String {
    let names: Vec<_> = choices.iter().map(ToString::to_string).collect();
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
