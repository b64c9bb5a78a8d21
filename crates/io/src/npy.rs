//! NumPy arrays.

use std::io::{Read, Seek, Write};

use gpumat_core::{Depth, HostMat, HostView, PixelType, Size};

use crate::error::Cause;
use crate::npy_header::{self, Header};
use crate::raw::{self, HOST_IS_BIG_ENDIAN};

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
fn element_type(dtype: Option<&str>) -> Result<(PixelType, bool), Cause> {
    let (order, code) = dtype.and_then(|it| it.split_at_checked(1)).unwrap_or_default();
    let mut known = Depth::ALL.map(PixelType::single).into_iter().chain([PixelType::COMPLEX]);
    match (order, known.find(|&element| type_code(element) == code)) {
        ("<" | ">", Some(element)) => Ok((element, order == ">")),
        ("|" | "=", Some(element)) => Ok((element, HOST_IS_BIG_ENDIAN)),
        _ => {
            let found = dtype.map_or("a record".into(), |it| format!("'{}'", it.escape_debug()));
            let known = "uint8, int8, uint16, int16, int32, float16, float32, float64 or complex64";
            Err(format!("its dtype is {found}, but must be {known}; astype() converts it").into())
        }
    }
}

pub(crate) fn decode(mut reader: impl Read + Seek) -> Result<HostMat, Cause> {
    let Header { dtype, fortran_order, shape } = Header::read(&mut reader)
        .map_err(|cause| format!("it has no valid .npy header: {cause}"))?;
    let (element, big_endian) = element_type(dtype.as_deref())?;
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
    if fortran_order { from_fortran_order(&mat, element.bytes()) } else { Ok(mat) }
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
    let mut shape = vec![mat.height(), mat.width()];
    if mat.channels() > 1 && mat.pixel_type() != PixelType::COMPLEX {
        shape.push(mat.channels());
    }
    encode_shaped(writer, mat, &shape)
}

pub(crate) fn encode_shaped(
    writer: &mut impl Write,
    mat: HostView<'_>,
    shape: &[usize],
) -> Result<(), Cause> {
    let byte_order = match mat.depth().bytes() {
        1 => '|',
        _ if HOST_IS_BIG_ENDIAN => '>',
        _ => '<',
    };
    npy_header::write(writer, &format!("{byte_order}{}", type_code(mat.pixel_type())), shape)?;
    Ok(raw::write_rows(writer, mat, 0..mat.height())?)
}
