//! Conversions to and from `ndarray`, which copy only what is not laid out row after row.
//! Arrays are shaped (rows, columns) or (rows, columns, channels).

use ndarray::{Array, Array2, Array3, ArrayBase, Data, DataMut, Dimension, Ix2, Ix3};

use crate::{
    AsHostView, AsHostViewMut, Dyn, Element, Error, HostMat, HostView, HostViewMut, Layout,
    PixelType, Result, Scalar, Size,
};

fn layout_of<S: Scalar>(shape: &[usize]) -> Result<Layout> {
    let pixel_type = PixelType::new(S::DEPTH, shape.get(2).copied().unwrap_or(1))?;
    Layout::packed(Size::new(shape[1], shape[0]), pixel_type)
}

/// The gaps of a sliced array may belong to another view, so they cannot be borrowed along with it.
fn not_standard(strides: &[isize]) -> Error {
    let expected = "row after row with no gaps; call `as_standard_layout` first";
    Error::invalid("ndarray", "the layout", format_args!("strides {strides:?}"), expected)
}

fn into_host_mat<P: Element, S: Scalar, D: Dimension>(array: Array<S, D>) -> Result<HostMat<P>> {
    let (layout, count) = (layout_of::<S>(array.shape())?, array.len());
    let array =
        if array.is_standard_layout() { array } else { array.as_standard_layout().into_owned() };
    let (mut values, start) = array.into_raw_vec_and_offset();
    values.drain(..start.unwrap_or(0));
    values.truncate(count);
    HostMat::from_values(values, layout.size(), layout.channels())
}

macro_rules! arrays {
    ($($dimension:ty => $element:ty;)*) => {$(
        impl<S: Scalar, D: Data<Elem = S>> AsHostView for ArrayBase<D, $dimension> {
            type Element = $element;

            fn as_host_view(&self) -> Result<HostView<'_, $element>> {
                let values = self.as_slice().ok_or_else(|| not_standard(self.strides()))?;
                HostView::from_bytes(bytemuck::cast_slice(values), layout_of::<S>(self.shape())?)
            }
        }

        impl<S: Scalar, D: DataMut<Elem = S>> AsHostViewMut for ArrayBase<D, $dimension> {
            fn as_host_view_mut(&mut self) -> Result<HostViewMut<'_, $element>> {
                let layout = *self.as_host_view()?.layout();
                let values = self.as_slice_mut().unwrap_or_default();
                HostViewMut::from_bytes(bytemuck::cast_slice_mut(values), layout)
            }
        }

        impl<S: Scalar> TryFrom<Array<S, $dimension>> for HostMat<$element> {
            type Error = Error;

            fn try_from(array: Array<S, $dimension>) -> Result<Self> {
                into_host_mat(array)
            }
        }
    )*};
}

arrays! {
    Ix2 => S;
    Ix3 => Dyn;
}

impl<P: Element> HostMat<P> {
    /// The same values shaped (rows, columns, channels).
    ///
    /// # Errors
    /// If they are not `S`.
    pub fn into_array3<S: Scalar>(self) -> Result<Array3<S>> {
        let shape = (self.height(), self.width(), self.channels());
        Ok(Array3::from_shape_vec(shape, self.into_values()?)
            .expect("the matrix has that many values"))
    }
}

impl<S: Scalar> HostMat<S> {
    /// The same values shaped (rows, columns).
    pub fn into_array2(self) -> Array2<S> {
        let shape = (self.height(), self.width());
        Array2::from_shape_vec(shape, self.into_pixels()).expect("the matrix has that many values")
    }
}
