//! The formats of the `image` crate.

use std::io::{BufRead, ErrorKind, Seek, Write};

use gpumat_core::{Depth, HostMat, HostView, Pixel, PixelType, Size};
use image::codecs::{bmp, jpeg, png, tiff, webp};
use image::metadata::Orientation;
use image::{ColorType, ImageDecoder, ImageEncoder, ImageError, ImageFormat, ImageReader, Limits};

use crate::claims::{CUT_SHORT, MAX_IMAGE_BYTES, Outline, check_room};
use crate::error::Cause;
use crate::{Format, scalar_tiff};

const JPEG_QUALITY: u8 = 95;

const COLOR_TYPES: [(ColorType, Depth, usize); 10] = [
    (ColorType::L8, Depth::U8, 1),
    (ColorType::La8, Depth::U8, 2),
    (ColorType::Rgb8, Depth::U8, 3),
    (ColorType::Rgba8, Depth::U8, 4),
    (ColorType::L16, Depth::U16, 1),
    (ColorType::La16, Depth::U16, 2),
    (ColorType::Rgb16, Depth::U16, 3),
    (ColorType::Rgba16, Depth::U16, 4),
    (ColorType::Rgb32F, Depth::F32, 3),
    (ColorType::Rgba32F, Depth::F32, 4),
];

/// Goes by the file's first bytes, so a JPEG that is named `.png` loads.
pub(crate) fn decode(reader: impl BufRead + Seek) -> Result<HostMat, Cause> {
    let guessed = ImageReader::new(reader).with_guessed_format()?;
    let format = guessed.format().filter(ImageFormat::reading_enabled).ok_or(
        "it is not a PNG, JPEG, PNM, TIFF, BMP or WebP image, nor is it named .npy or .pfm",
    )?;
    let mut reader = guessed.into_inner();
    let outline = Outline::of(&mut reader, format)?;
    if format == ImageFormat::Tiff
        && let Some(mat) = scalar_tiff::decode(&mut reader, &outline)?
    {
        return Ok(mat);
    }
    reader.rewind()?;
    let is_grey_bmp = format == ImageFormat::Bmp && has_grey_palette(&mut reader)?;
    reader.rewind()?;

    let mut reader = ImageReader::with_format(reader, format);
    let mut limits = Limits::default();
    // A decoder may hold the pixels twice.
    limits.max_alloc = Some(2 * MAX_IMAGE_BYTES);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(explain)?;
    let (width, height) = decoder.dimensions();
    let size = Size::new(width as usize, height as usize);
    let color = decoder.color_type();
    let known = COLOR_TYPES.iter().find(|(known, ..)| *known == color);
    let &(_, depth, channels) = known.ok_or_else(|| format!("its pixels are {color:?}"))?;
    let orientation = decoder.orientation().map_err(explain)?;

    let mut mat = outline.allocate(size, PixelType::new(depth, channels)?)?;
    decoder.read_image(mat.bytes_mut()).map_err(explain)?;
    if is_grey_bmp {
        check_room(size.area())?;
        let grey = mat.bytes().iter().copied().step_by(channels).collect();
        return Ok(HostMat::from_values::<u8>(grey, size, 1)?);
    }
    if orientation == Orientation::NoTransforms {
        return Ok(mat);
    }
    check_room(mat.bytes().len())?;
    let mut image = mat.into_image()?;
    image.apply_orientation(orientation);
    Ok(image.try_into()?)
}

fn explain(error: ImageError) -> Cause {
    match error {
        ImageError::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof => CUT_SHORT.into(),
        other => other.into(),
    }
}

/// BMP stores grey as a palette, which its decoder expands to RGB.
fn has_grey_palette(reader: impl BufRead + Seek) -> Result<bool, Cause> {
    let decoder = bmp::BmpDecoder::new(reader).map_err(explain)?;
    let is_grey = |&[red, green, blue]: &[u8; 3]| red == green && green == blue;
    Ok(decoder.get_palette().is_some_and(|palette| palette.iter().all(is_grey)))
}

/// Writes a matrix whose type `format` holds.
pub(crate) fn encode(
    writer: &mut (impl Write + Seek),
    mat: HostView<'_>,
    format: Format,
) -> Result<(), Cause> {
    if mat.size().is_empty() {
        return Err(format!("an image cannot be {}", mat.size()).into());
    }
    let max_side = match format {
        Format::Jpeg => 65_535,
        Format::WebP => 16_384,
        _ => usize::MAX,
    };
    if mat.width().max(mat.height()) > max_side {
        let size = mat.size();
        return Err(
            format!("this format holds at most {max_side} pixels a side, not {size}").into()
        );
    }
    if mat.bytes().len() != mat.layout().row_bytes() * mat.height() {
        return encode(writer, mat.to_host_mat()?.as_view(), format);
    }
    if mat.pixel_type() == f32::TYPE {
        return scalar_tiff::encode(writer, mat);
    }
    let pixel = (mat.depth(), mat.channels());
    let known = COLOR_TYPES.iter().find(|&&(_, depth, channels)| (depth, channels) == pixel);
    let color = known.ok_or_else(|| format!("no image holds {}", mat.pixel_type()))?.0.into();
    let (bytes, width, height) = (mat.bytes(), mat.width() as u32, mat.height() as u32);
    Ok(match format {
        Format::Png => png::PngEncoder::new(writer).write_image(bytes, width, height, color),
        Format::Jpeg => jpeg::JpegEncoder::new_with_quality(writer, JPEG_QUALITY)
            .write_image(bytes, width, height, color),
        Format::Tiff => tiff::TiffEncoder::new(writer).write_image(bytes, width, height, color),
        Format::Bmp => bmp::BmpEncoder::new(writer).write_image(bytes, width, height, color),
        Format::WebP => {
            webp::WebPEncoder::new_lossless(writer).write_image(bytes, width, height, color)
        }
        _ => return Ok(encode_pnm(writer, mat)?),
    }?)
}

/// The `image` crate writes no 16-bit PPM.
fn encode_pnm(writer: &mut impl Write, mat: HostView<'_>) -> std::io::Result<()> {
    let magic = if mat.channels() == 1 { "P5" } else { "P6" };
    let maximum = if mat.depth() == Depth::U8 { 255 } else { 65535 };
    write!(writer, "{magic}\n{} {}\n{maximum}\n", mat.width(), mat.height())?;
    if mat.depth() == Depth::U8 {
        return writer.write_all(mat.bytes());
    }
    let values: &[u16] = bytemuck::cast_slice(mat.bytes());
    values.iter().try_for_each(|value| writer.write_all(&value.to_be_bytes()))
}
