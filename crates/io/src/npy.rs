//! NumPy arrays.

use std::io::{Read, Seek, Write};

use gpumat_core::{Depth, HostMat, HostView, PixelType, Size};
use npyz::{DType, Endianness, NpyHeader, Order, WriteOptions, WriterBuilder};

use crate::error::Cause;
use crate::raw::{self, HOST_IS_BIG_ENDIAN};

/// A matrix's header takes 128 bytes; the bound keeps a damaged one from being parsed at length.
const MAX_HEADER_BYTES: u64 = 4096;

/// NumPy's code for a type, without the byte order.
fn type_code(pixel_type: PixelType) -> &'static str {
    match pixel_type.depth() {
        _ if pixel_type == PixelType::COMPLEX => "c8",
        Depth::U8 => "u1",
        Depth::I8 => "i1",
        Depth::U16 => "u2",
        Depth::I16 => "i2",
        Depth::I32 => "i4",
        Depth::F16 => "f2",
        Depth::F32 => "f4",
        Depth::F64 => "f8",
    }
}

/// The type of one array element, and whether it is big-endian.
fn element_type(dtype: &DType) -> Result<(PixelType, bool), Cause> {
    if let DType::Plain(name) = dtype {
        let code = format!("{}{}", name.type_char().to_str(), name.size_field());
        let mut known = Depth::ALL.map(PixelType::single).into_iter().chain([PixelType::COMPLEX]);
        if let Some(element) = known.find(|&element| type_code(element) == code) {
            return Ok((element, name.endianness() == Endianness::Big));
        }
    }
    let known = "uint8, int8, uint16, int16, int32, float16, float32, float64 or complex64";
    Err(format!("its dtype is {}, but must be {known}; astype() converts it", dtype.descr()).into())
}

pub(crate) fn decode(mut reader: impl Read + Seek) -> Result<HostMat, Cause> {
    let header = NpyHeader::from_reader(reader.by_ref().take(MAX_HEADER_BYTES))
        .map_err(|cause| format!("it has no valid .npy header: {cause}"))?;
    let (element, big_endian) = element_type(&header.dtype())?;
    let shape: Vec<usize> =
        header.shape().iter().map(|&side| side.try_into()).collect::<Result<_, _>>()?;
    let (size, pixel_type) = match shape[..] {
        [columns] => (Size::new(columns, 1), element),
        [rows, columns] | [rows, columns, 1] => (Size::new(columns, rows), element),
        [rows, columns, channels] if element != PixelType::COMPLEX => {
            (Size::new(columns, rows), PixelType::new(element.depth(), channels)?)
        }
        _ => {
            let expected = "(rows, columns), or (rows, columns, channels) of real numbers";
            return Err(format!("its shape is {shape:?}, but must be {expected}").into());
        }
    };
    let mat = raw::read_pixels(&mut reader, size, pixel_type, big_endian)?;
    if header.order() == Order::C { Ok(mat) } else { from_fortran_order(&mat, element.bytes()) }
}

/// Reorders elements that lie channel after channel, and column after column in each.
fn from_fortran_order(stored: &HostMat, element_bytes: usize) -> Result<HostMat, Cause> {
    let Size { width, height } = stored.size();
    let channels = stored.pixel_type().bytes() / element_bytes;
    let mut mat = HostMat::zeros_dyn(stored.size(), stored.pixel_type())?;
    for (index, element) in mat.bytes_mut().chunks_exact_mut(element_bytes).enumerate() {
        let (pixel, channel) = (index / channels, index % channels);
        let from = (channel * width + pixel % width) * height + pixel / width;
        element.copy_from_slice(&stored.bytes()[from * element_bytes..][..element_bytes]);
    }
    Ok(mat)
}

pub(crate) fn encode(writer: &mut impl Write, mat: HostView<'_>) -> Result<(), Cause> {
    let mut shape = vec![mat.height() as u64, mat.width() as u64];
    if mat.channels() > 1 && mat.pixel_type() != PixelType::COMPLEX {
        shape.push(mat.channels() as u64);
    }
    encode_shaped(writer, mat, &shape)
}

pub(crate) fn encode_shaped(
    writer: &mut impl Write,
    mat: HostView<'_>,
    shape: &[u64],
) -> Result<(), Cause> {
    let byte_order = if HOST_IS_BIG_ENDIAN { '>' } else { '<' };
    let dtype = DType::Plain(format!("{byte_order}{}", type_code(mat.pixel_type())).parse()?);
    let options = WriteOptions::new_header_only().dtype(dtype).shape(shape);
    options.writer(&mut *writer).write_header_only()?;
    Ok(raw::write_rows(writer, mat, 0..mat.height())?)
}
