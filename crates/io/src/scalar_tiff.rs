//! TIFFs with one channel of floats or signed integers, which the `image` crate has no type for.

use std::io::{ErrorKind, Read, Seek, Write};

use gpumat_core::{Depth, HostMat, HostView, PixelType, Size};
use image::metadata::Orientation;
use tiff::decoder::{Decoder, Limits};
use tiff::encoder::{TiffEncoder, colortype};
use tiff::tags::{SampleFormat, Tag};
use tiff::{ColorType, TiffError};

use crate::claims::{CUT_SHORT, Outline};
use crate::error::Cause;

/// `None` for any other kind of TIFF.
pub(crate) fn decode(
    reader: impl Read + Seek,
    outline: &Outline,
) -> Result<Option<HostMat>, Cause> {
    let mut decoder = Decoder::new(reader)?;
    let formats = decoder.find_tag_unsigned_vec(Tag::SampleFormat)?.unwrap_or_default();
    let format = formats.first().copied().and_then(SampleFormat::from_u16);
    let depth = match (format, decoder.colortype()?) {
        (Some(SampleFormat::Int), ColorType::Gray(8)) => Depth::I8,
        (Some(SampleFormat::Int), ColorType::Gray(16)) => Depth::I16,
        (Some(SampleFormat::Int), ColorType::Gray(32)) => Depth::I32,
        (Some(SampleFormat::IEEEFP), ColorType::Gray(32)) => Depth::F32,
        (Some(SampleFormat::IEEEFP), ColorType::Gray(64)) => Depth::F64,
        _ => return Ok(None),
    };
    let orientation = decoder.find_tag_unsigned(Tag::Orientation)?.and_then(Orientation::from_exif);
    if orientation.is_some_and(|orientation| orientation != Orientation::NoTransforms) {
        return Err(format!("a TIFF of {depth} must be stored upright").into());
    }
    let (width, height) = decoder.dimensions()?;
    let mut mat =
        outline.allocate(Size::new(width as usize, height as usize), PixelType::single(depth))?;
    let mut limits = Limits::default();
    limits.intermediate_buffer_size += mat.bytes().len();
    match decoder.with_limits(limits).read_image_bytes(mat.bytes_mut()) {
        Ok(()) => Ok(Some(mat)),
        Err(TiffError::IoError(it)) if it.kind() == ErrorKind::UnexpectedEof => {
            Err(CUT_SHORT.into())
        }
        Err(other) => Err(other.into()),
    }
}

/// Writes one channel of f32 with no gaps between its rows.
pub(crate) fn encode(writer: impl Write + Seek, mat: HostView<'_>) -> Result<(), Cause> {
    let (width, height) = (mat.width() as u32, mat.height() as u32);
    let values = bytemuck::cast_slice(mat.bytes());
    Ok(TiffEncoder::new(writer)?.write_image::<colortype::Gray32Float>(width, height, values)?)
}
