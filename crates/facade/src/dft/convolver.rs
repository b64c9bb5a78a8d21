use std::fmt;

use gpumat_core::dft::{Filter, Roll, Transform, next_fast_length};
use gpumat_core::{Border, Element, Margins, Mat, MatRef, Pixel, RawMat, Result, Size};

use super::plan::check_floats;
use crate::{Device, Stream};

/// The options of a [`Convolver`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ConvolverParams {
    /// Correlates instead: the kernel is not flipped, as in OpenCV's `filter2D`.
    pub correlate: bool,
    /// What lies outside the image, by default 0.
    pub border: Border,
}

/// Convolves real images of one size with one kernel, whose spectrum it keeps. The time hardly depends
/// on the kernel's size.
///
/// With `c` the kernel's centre (W/2, H/2), convolution gives Σ kernel(i)·src(x + c − i) at x, and
/// correlation Σ kernel(i)·src(x − c + i). The output has the image's size. One NaN or infinity in the
/// image spoils all of it.
///
/// ```
/// # use gpumat::dft::{Convolver, ConvolverParams};
/// # use gpumat::{Device, HostMat};
/// # let stream = Device::cpu().stream()?;
/// let mean = stream.upload(&HostMat::from_fn((31, 31), |_, _| 1_f32 / 961.0)?)?;
/// let convolver = Convolver::new(&stream, &mean, (640, 480), &ConvolverParams::default())?;
/// let blurred = convolver.apply(&stream, &stream.filled((640, 480), 2_f32)?)?;
/// assert!((stream.download(&blurred)?.pixels()[240 * 640 + 320] - 2.0).abs() < 1e-4);
/// # Ok::<(), gpumat::Error>(())
/// ```
pub struct Convolver {
    filter: Box<Filter>,
    size: Size,
    /// The border that must be written out, if the transform's own zeros or wrapping are not it.
    padding: Option<(Margins, Border)>,
    device: Device,
}

/// The least size from `size` on that a filter can have.
fn fast_size(size: Size) -> Size {
    Size::new(2 * next_fast_length(size.width.div_ceil(2)), next_fast_length(size.height))
}

impl Convolver {
    /// Prepares a real kernel of any size for images of this size.
    ///
    /// # Errors
    /// If the kernel is not one channel of f32, either size is empty or too large, or the border's
    /// value is not finite.
    pub fn new(
        stream: &Stream,
        kernel: &MatRef<impl Element>,
        size: impl Into<Size>,
        params: &ConvolverParams,
    ) -> Result<Self> {
        Self::prepare(stream, kernel.raw(), size.into(), params)
    }

    fn prepare(
        stream: &Stream,
        kernel: &RawMat,
        size: Size,
        params: &ConvolverParams,
    ) -> Result<Self> {
        let (check, ConvolverParams { correlate, border }) = (stream.check("convolve"), *params);
        check_floats(check, "kernel", kernel, kernel.size(), 1)?;
        check.not_empty("kernel", kernel.size())?;
        Transform::check_size(check, size)?;
        check.finite("border", border.value(0))?;

        // How far an output reads before and after its own pixel.
        let reach = |side: usize| {
            let (centre, rest) = (side / 2, (side - 1) / 2);
            if correlate { (centre, rest) } else { (rest, centre) }
        };
        let Size { width, height } = kernel.size();
        let ((left, right), (top, bottom)) = (reach(width), reach(height));
        let fits = width <= size.width && height <= size.height;
        let grown = |x: usize, y: usize| Size::new(size.width + x, size.height + y);
        let (needed, padding) = match border {
            Border::Wrap if fits && fast_size(size) == size => (size, None),
            // The zeros after the image also serve as those before it.
            Border::Constant([0.0, ..]) if fits => (grown(width / 2, height / 2), None),
            _ => {
                (grown(width - 1, height - 1), Some((Margins { top, bottom, left, right }, border)))
            }
        };
        let transform = fast_size(needed);
        Transform::check_size(check, transform)?;

        // The response starts with the kernel's weight for the input pixel at the output's own place.
        let own = if padding.is_some() {
            [(0, width), (0, height)]
        } else {
            [(left, width), (top, height)]
        };
        let shift = own.map(|(before, side)| if correlate { before } else { side - 1 - before });
        let roll = Roll { shift, reversed: correlate };
        let response: Mat<f32> = stream
            .produce(transform, f32::TYPE, |dst| stream.ops.roll(kernel, roll, dst.raw_mut()))?;
        let filter = stream.ops.prepare_filter(response.raw())?;
        Ok(Self { filter, size, padding, device: stream.device.clone() })
    }

    /// Convolves an image into a new matrix.
    ///
    /// # Errors
    /// If `src` is not one channel of f32 of the prepared size, or the stream is of another device.
    pub fn apply(&self, stream: &Stream, src: &MatRef<impl Element>) -> Result<Mat<f32>> {
        stream.produce(self.size, f32::TYPE, |dst| self.apply_into(stream, src, dst))
    }

    /// Convolves an image into a real matrix of the same size.
    ///
    /// # Errors
    /// As [`Self::apply`], or if `dst` is not as stated.
    pub fn apply_into(
        &self,
        stream: &Stream,
        src: &MatRef<impl Element>,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        let check = stream.check("convolve");
        check.owner("the convolver", self.device.backend.info())?;
        check_floats(check, "src", src.raw(), self.size, 1)?;
        check_floats(check, "dst", dst.raw(), self.size, 1)?;
        let padded = self.padding.map(|(by, border)| stream.pad(src, by, border)).transpose()?;
        let src = padded.as_deref().unwrap_or(src);
        stream.ops.filter(&*self.filter, src.raw(), dst.raw_mut())
    }
}

impl fmt::Debug for Convolver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Convolver({} on {})", self.size, self.device.info())
    }
}
