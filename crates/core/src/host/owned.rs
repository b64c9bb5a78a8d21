use std::fmt;
use std::marker::PhantomData;

use bytemuck::allocation::{cast_vec, pod_collect_to_vec, try_cast_vec, try_zeroed_vec};
use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::view::{cast, cast_mut, layout_of_pixels};
use crate::element::check_element;
use crate::{
    AsHostView, AsHostViewMut, Dyn, Element, Error, HostView, HostViewMut, Layout, Pixel,
    PixelType, Rect, Result, Scalar, Size,
};

/// A matrix in ordinary host memory, with no gaps between its rows.
///
/// Two are equal when they have the same size, type and bytes, so a NaN equals itself.
#[derive(Clone, PartialEq, Eq)]
pub struct HostMat<P = Dyn> {
    values: Values,
    layout: Layout,
    element: PhantomData<P>,
}

/// A vector for each alignment, so that a user's own vector moves in and out with no copy.
#[derive(Clone, PartialEq, Eq)]
enum Values {
    Bits8(Vec<u8>),
    Bits16(Vec<u16>),
    Bits32(Vec<u32>),
    Bits64(Vec<u64>),
}

macro_rules! each_width {
    ($values:expr, $vector:ident => $body:expr) => {
        match $values {
            Values::Bits8($vector) => $body,
            Values::Bits16($vector) => $body,
            Values::Bits32($vector) => $body,
            Values::Bits64($vector) => $body,
        }
    };
}

/// Copies only where the spare capacity or the alignment does not carry over.
fn recast<A: Pod, B: Pod>(values: Vec<A>) -> Vec<B> {
    try_cast_vec(values).unwrap_or_else(|(_, values)| pod_collect_to_vec(&values))
}

impl<P: Element> HostMat<P> {
    fn new<T: Pod>(values: Vec<T>, layout: Layout) -> Self {
        let values = match layout.depth().bytes() {
            1 => Values::Bits8(recast(values)),
            2 => Values::Bits16(recast(values)),
            4 => Values::Bits32(recast(values)),
            _ => Values::Bits64(recast(values)),
        };
        Self { values, layout, element: PhantomData }
    }

    /// A matrix of zeros, whose type is given at run time.
    ///
    /// # Errors
    /// If the type is not `P`, the size is past a matrix's limits, or memory runs out.
    pub fn zeros_dyn(size: impl Into<Size>, pixel_type: PixelType) -> Result<Self> {
        check_element::<P>("host matrix", pixel_type)?;
        let layout = Layout::packed(size.into(), pixel_type)?;
        let count = layout.size().area() * layout.channels();
        let zeros = crate::with_scalar!(layout.depth(), S => {
            try_zeroed_vec::<S>(count).map(|values| Self::new(values, layout))
        });
        zeros.map_err(|()| Error::out_of_host_memory(layout.span_bytes()))
    }

    /// Takes over channel values that lie row after row, `channels` to a pixel.
    ///
    /// # Errors
    /// If the values are not as many as the size needs, or their type is not `P`.
    pub fn from_values<S: Scalar>(
        values: Vec<S>,
        size: impl Into<Size>,
        channels: usize,
    ) -> Result<Self> {
        let pixel_type = match P::STATIC_TYPE {
            Some(known) if known.depth() == S::DEPTH && known.channels() == channels => known,
            _ => PixelType::new(S::DEPTH, channels)?,
        };
        check_element::<P>("host matrix", pixel_type)?;
        let layout = Layout::packed(size.into(), pixel_type)?;
        let count = layout.size().area() * channels;
        if values.len() != count {
            let expected = format_args!("{count} for {} of {pixel_type}", layout.size());
            return Err(Error::invalid(
                "host matrix",
                "the number of values",
                values.len(),
                expected,
            ));
        }
        Ok(Self::new(values, layout))
    }

    /// Gives up the channel values, row after row.
    ///
    /// # Errors
    /// If they are not `S`.
    pub fn into_values<S: Scalar>(self) -> Result<Vec<S>> {
        check_element::<S>("into_values", PixelType::single(self.depth()))?;
        Ok(each_width!(self.values, values => cast_vec(values)))
    }

    /// The channel values, row after row.
    ///
    /// # Errors
    /// If they are not `S`.
    pub fn values<S: Scalar>(&self) -> Result<&[S]> {
        check_element::<S>("values", PixelType::single(self.depth()))?;
        Ok(cast(self.bytes()))
    }

    /// How its pixels lie in memory.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    crate::shape_queries!();

    /// The bytes of all pixels.
    pub fn bytes(&self) -> &[u8] {
        each_width!(&self.values, values => cast_slice(values))
    }

    /// The bytes of all pixels, for writing.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        each_width!(&mut self.values, values => cast_slice_mut(values))
    }

    /// All of it, as a view.
    pub fn as_view(&self) -> HostView<'_, P> {
        HostView::trusted(self.bytes(), self.layout)
    }

    /// All of it, as a view that can be written.
    pub fn as_view_mut(&mut self) -> HostViewMut<'_, P> {
        let layout = self.layout;
        HostViewMut::trusted(self.bytes_mut(), layout)
    }

    /// A rectangle of it.
    ///
    /// # Errors
    /// If it reaches outside the matrix.
    pub fn view(&self, rect: Rect) -> Result<HostView<'_, P>> {
        self.as_view().view(rect)
    }

    /// A rectangle of it that can be written.
    ///
    /// # Errors
    /// If it reaches outside the matrix.
    pub fn view_mut(&mut self, rect: Rect) -> Result<HostViewMut<'_, P>> {
        self.as_view_mut().view_mut(rect)
    }

    /// The same matrix, with its type known only at run time.
    pub fn into_dyn(self) -> HostMat<Dyn> {
        HostMat { values: self.values, layout: self.layout, element: PhantomData }
    }

    /// The same matrix with its type known at compile time.
    ///
    /// # Errors
    /// If it holds no `Q`.
    pub fn into_typed<Q: Element>(self) -> Result<HostMat<Q>> {
        check_element::<Q>("into_typed", self.pixel_type())?;
        Ok(HostMat { values: self.values, layout: self.layout, element: PhantomData })
    }
}

impl<P: Pixel> HostMat<P> {
    /// A matrix of zeros.
    ///
    /// # Errors
    /// If the size is past a matrix's limits, or memory runs out.
    pub fn zeros(size: impl Into<Size>) -> Result<Self> {
        Self::zeros_dyn(size, P::TYPE)
    }

    /// Takes over pixels that lie row after row.
    ///
    /// # Errors
    /// If the pixels are not as many as the size needs.
    pub fn from_pixels(pixels: Vec<P>, size: impl Into<Size>) -> Result<Self> {
        let layout = layout_of_pixels::<P>(size.into(), pixels.len())?;
        Ok(Self::new(pixels, layout))
    }

    /// The matrix that holds `pixel(x, y)` at each position.
    ///
    /// # Errors
    /// If the size is past a matrix's limits, or memory runs out.
    pub fn from_fn(
        size: impl Into<Size>,
        mut pixel: impl FnMut(usize, usize) -> P,
    ) -> Result<Self> {
        let mut mat = Self::zeros(size)?;
        for (y, row) in mat.as_view_mut().rows_mut().enumerate() {
            row.iter_mut().enumerate().for_each(|(x, value)| *value = pixel(x, y));
        }
        Ok(mat)
    }

    /// All pixels, row after row.
    pub fn pixels(&self) -> &[P] {
        cast(self.bytes())
    }

    /// All pixels, row after row, for writing.
    pub fn pixels_mut(&mut self) -> &mut [P] {
        cast_mut(self.bytes_mut())
    }

    /// Gives up the pixels, row after row.
    pub fn into_pixels(self) -> Vec<P> {
        each_width!(self.values, values => recast(values))
    }

    /// The pixel in column `x` of row `y`, if there is one.
    pub fn get(&self, x: usize, y: usize) -> Option<P> {
        (x < self.width() && y < self.height()).then(|| self.pixels()[y * self.width() + x])
    }
}

impl<P: Element> AsHostView for HostMat<P> {
    type Element = P;

    fn as_host_view(&self) -> Result<HostView<'_, P>> {
        Ok(self.as_view())
    }
}

impl<P: Element> AsHostViewMut for HostMat<P> {
    fn as_host_view_mut(&mut self) -> Result<HostViewMut<'_, P>> {
        Ok(self.as_view_mut())
    }
}

impl<P: Element> fmt::Debug for HostMat<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "HostMat({} {})", self.size(), self.pixel_type())
    }
}
