//! Portable float maps: a text header, then rows of f32 from the bottom up.

use std::io::{BufRead, Read, Seek, Write};
use std::str::FromStr;

use gpumat_core::{Depth, HostMat, HostView, PixelType, Size};

use crate::error::Cause;
use crate::raw::{self, HOST_IS_BIG_ENDIAN};

const MAX_HEADER_BYTES: u64 = 256;
const NOT_PFM: &str = "it has no PFM header: Pf or PF, then the width, height and scale";

pub(crate) fn decode(mut reader: impl BufRead + Seek) -> Result<HostMat, Cause> {
    let [magic, width, height, scale] = read_header(&mut reader)?;
    let channels = match magic.as_str() {
        "Pf" => 1,
        "PF" => 3,
        _ => return Err(NOT_PFM.into()),
    };
    let size = Size::new(number(&width, "width")?, number(&height, "height")?);
    // Only the sign counts: Middlebury's files have a scale of 1/255 and yet hold plain pixels.
    let scale: f64 = number(&scale, "scale")?;
    if scale == 0.0 || scale.is_nan() {
        return Err(format!("its scale is {scale}, which gives no byte order").into());
    }

    let pixel_type = PixelType::new(Depth::F32, channels)?;
    let mut mat = raw::read_pixels(&mut reader, size, pixel_type, scale > 0.0)?;
    // Anything but a last line end means that the header does not describe these pixels.
    let spare = raw::bytes_left(&mut reader)?;
    if spare > 2 || !reader.fill_buf()?.trim_ascii().is_empty() {
        return Err(format!("it has {spare} more bytes than {size} of {pixel_type} takes").into());
    }
    let row_bytes = mat.layout().row_bytes().max(1);
    let mut rows = mat.bytes_mut().chunks_exact_mut(row_bytes);
    while let (Some(top), Some(bottom)) = (rows.next(), rows.next_back()) {
        top.swap_with_slice(bottom);
    }
    Ok(mat)
}

/// The header's four words. The pixels start after the line that holds the last.
fn read_header(reader: &mut impl BufRead) -> Result<[String; 4], Cause> {
    let (mut reader, mut text) = (reader.take(MAX_HEADER_BYTES), String::new());
    while text.split_whitespace().count() < 4 && reader.read_line(&mut text).unwrap_or(0) > 0 {}
    let words: Vec<_> = text.split_whitespace().map(String::from).collect();
    Ok(words.try_into().or(Err(NOT_PFM))?)
}

fn number<T: FromStr>(word: &str, name: &str) -> Result<T, Cause> {
    word.parse().map_err(|_| format!("its PFM header has {word:?} for the {name}").into())
}

pub(crate) fn encode(writer: &mut impl Write, mat: HostView<'_>) -> Result<(), Cause> {
    let magic = if mat.channels() == 1 { "Pf" } else { "PF" };
    let scale = if HOST_IS_BIG_ENDIAN { "1.0" } else { "-1.0" };
    write!(writer, "{magic}\n{} {}\n{scale}\n", mat.width(), mat.height())?;
    Ok(raw::write_rows(writer, mat, (0..mat.height()).rev())?)
}
