//! Conversions to and from the `image` crate's buffers, none of which copies pixels.

use std::ops::{Deref, DerefMut};

use image::{DynamicImage, ImageBuffer, Luma, LumaA, Rgb, Rgba};

use crate::{
    AsHostView, AsHostViewMut, Depth, Dyn, Element, Error, HostMat, HostView, HostViewMut, Layout,
    Pixel, PixelType, Result, Scalar, Size,
};

fn size_of_image(width: u32, height: u32) -> Size {
    Size::new(width as usize, height as usize)
}

fn buffer_of<P: Element, I: image::Pixel>(
    mat: HostMat<P>,
) -> Result<ImageBuffer<I, Vec<I::Subpixel>>>
where
    I::Subpixel: Scalar,
{
    let Size { width, height } = mat.size();
    let buffer = ImageBuffer::from_raw(width as u32, height as u32, mat.into_values()?);
    Ok(buffer.expect("the caller chose the pixel with the matrix's channel count"))
}

macro_rules! image_pixels {
    ($($image_pixel:ty: $scalar:ty => $pixel:ty;)*) => {$(
        impl<C: Deref<Target = [$scalar]>> AsHostView for ImageBuffer<$image_pixel, C> {
            type Element = $pixel;

            fn as_host_view(&self) -> Result<HostView<'_, $pixel>> {
                let size = size_of_image(self.width(), self.height());
                HostView::from_bytes(bytemuck::cast_slice(self), Layout::packed(size, <$pixel>::TYPE)?)
            }
        }

        impl<C: DerefMut<Target = [$scalar]>> AsHostViewMut for ImageBuffer<$image_pixel, C> {
            fn as_host_view_mut(&mut self) -> Result<HostViewMut<'_, $pixel>> {
                let layout = *self.as_host_view()?.layout();
                HostViewMut::from_bytes(bytemuck::cast_slice_mut(self), layout)
            }
        }

        impl TryFrom<ImageBuffer<$image_pixel, Vec<$scalar>>> for HostMat<$pixel> {
            type Error = Error;

            fn try_from(image: ImageBuffer<$image_pixel, Vec<$scalar>>) -> Result<Self> {
                let layout = *image.as_host_view()?.layout();
                let mut values = image.into_raw();
                values.truncate(layout.size().area() * layout.channels());
                Self::from_values(values, layout.size(), layout.channels())
            }
        }

        impl HostMat<$pixel> {
            /// The same pixels as an image of the `image` crate.
            pub fn into_image(self) -> ImageBuffer<$image_pixel, Vec<$scalar>> {
                buffer_of(self).expect("the matrix's type is known")
            }
        }
    )*};
}

image_pixels! {
    Luma<u8>: u8 => u8;
    LumaA<u8>: u8 => [u8; 2];
    Rgb<u8>: u8 => [u8; 3];
    Rgba<u8>: u8 => [u8; 4];
    Luma<u16>: u16 => u16;
    LumaA<u16>: u16 => [u16; 2];
    Rgb<u16>: u16 => [u16; 3];
    Rgba<u16>: u16 => [u16; 4];
    Luma<f32>: f32 => f32;
    Rgb<f32>: f32 => [f32; 3];
    Rgba<f32>: f32 => [f32; 4];
}

impl AsHostView for DynamicImage {
    type Element = Dyn;

    fn as_host_view(&self) -> Result<HostView<'_, Dyn>> {
        let channels = self.color().channel_count();
        let depth = match self.color().bytes_per_pixel() / channels {
            1 => Depth::U8,
            2 => Depth::U16,
            _ => Depth::F32,
        };
        let size = size_of_image(self.width(), self.height());
        let layout = Layout::packed(size, PixelType::new(depth, channels.into())?)?;
        HostView::from_bytes(self.as_bytes(), layout)
    }
}

macro_rules! dynamic_images {
    ($($variant:ident: $depth:ident, $channels:literal;)*) => {
        impl TryFrom<DynamicImage> for HostMat<Dyn> {
            type Error = Error;

            fn try_from(image: DynamicImage) -> Result<Self> {
                match image {
                    $(DynamicImage::$variant(buffer) => {
                        HostMat::<_>::try_from(buffer).map(HostMat::into_dyn)
                    })*
                    other => other.as_host_view()?.to_host_mat(),
                }
            }
        }

        impl HostMat<Dyn> {
            /// The same pixels as an image of the `image` crate.
            ///
            /// # Errors
            /// If that crate has no image of this type.
            pub fn into_image(self) -> Result<DynamicImage> {
                match (self.depth(), self.channels()) {
                    $((Depth::$depth, $channels) => buffer_of(self).map(DynamicImage::$variant),)*
                    _ => Err(Error::TypeMismatch {
                        operation: "into_image",
                        argument: "the matrix",
                        found: self.pixel_type(),
                        expected: "1 to 4 channels of u8 or u16, or 3 or 4 of f32".into(),
                    }),
                }
            }
        }
    };
}

dynamic_images! {
    ImageLuma8: U8, 1;
    ImageLumaA8: U8, 2;
    ImageRgb8: U8, 3;
    ImageRgba8: U8, 4;
    ImageLuma16: U16, 1;
    ImageLumaA16: U16, 2;
    ImageRgb16: U16, 3;
    ImageRgba16: U16, 4;
    ImageRgb32F: F32, 3;
    ImageRgba32F: F32, 4;
}
