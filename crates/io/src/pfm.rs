//! Portable float maps: a text header, then rows of f32 from the bottom up.

use std::io::{BufRead, Read, Seek, Write};
use std::str::FromStr;

use gpumat_core::{Depth, HostMat, HostView, PixelType, Size};

use crate::error::Cause;
use crate::raw::{self, HOST_IS_BIG_ENDIAN};

const MAX_HEADER_BYTES: u64 = 256;

pub(crate) fn decode(mut reader: impl BufRead + Seek) -> Result<HostMat, Cause> {
    let mut header = reader.by_ref().take(MAX_HEADER_BYTES);
    let channels = match word(&mut header)?.as_str() {
        "Pf" => 1,
        "PF" => 3,
        _ => return Err("it is not a PFM file, which starts with Pf or PF".into()),
    };
    let size = Size::new(number(&mut header, "width")?, number(&mut header, "height")?);
    // Only the sign counts: Middlebury's files have a scale of 1/255 and yet hold plain pixels.
    let scale: f64 = number(&mut header, "scale")?;
    if scale == 0.0 || scale.is_nan() {
        return Err(format!("its scale is {scale}, which gives no byte order").into());
    }

    let pixel_type = PixelType::new(Depth::F32, channels)?;
    let mut mat = raw::read_pixels(&mut reader, size, pixel_type, scale > 0.0)?;
    // Spare bytes mean that the pixels do not start where they were read.
    let spare = raw::bytes_left(&mut reader)?;
    if spare > 0 {
        return Err(format!("it has {spare} more bytes than {size} of {pixel_type} takes").into());
    }
    let row_bytes = mat.layout().row_bytes().max(1);
    let mut rows = mat.bytes_mut().chunks_exact_mut(row_bytes);
    while let (Some(top), Some(bottom)) = (rows.next(), rows.next_back()) {
        top.swap_with_slice(bottom);
    }
    Ok(mat)
}

/// The next word. It takes the one space or line end after it too, since pixels may follow.
fn word(header: &mut impl BufRead) -> Result<String, Cause> {
    let mut word = String::new();
    for byte in header.bytes() {
        match byte? {
            b'\r' => {}
            byte if !byte.is_ascii_whitespace() => word.push(byte.into()),
            _ if word.is_empty() => {}
            _ => break,
        }
    }
    Ok(word)
}

fn number<T: FromStr>(header: &mut impl BufRead, name: &str) -> Result<T, Cause> {
    let word = word(header)?;
    word.parse().map_err(|_| format!("its PFM header has {word:.20?} for the {name}").into())
}

pub(crate) fn encode(writer: &mut impl Write, mat: HostView<'_>) -> Result<(), Cause> {
    let magic = if mat.channels() == 1 { "Pf" } else { "PF" };
    let scale = if HOST_IS_BIG_ENDIAN { "1.0" } else { "-1.0" };
    write!(writer, "{magic}\n{} {}\n{scale}\n", mat.width(), mat.height())?;
    Ok(raw::write_rows(writer, mat, (0..mat.height()).rev())?)
}
