//! Pixels that lie uncompressed after a header.

use std::io::{self, Read, Seek, SeekFrom, Write};

use gpumat_core::{HostMat, HostView, Layout, PixelType, Size};

use crate::error::Cause;

pub(crate) const HOST_IS_BIG_ENDIAN: bool = cfg!(target_endian = "big");

/// Reads the rest of a file as a matrix. Nothing is allocated unless the file is as long as its
/// header says.
pub(crate) fn read_pixels(
    reader: &mut (impl Read + Seek),
    size: Size,
    pixel_type: PixelType,
    big_endian: bool,
) -> Result<HostMat, Cause> {
    let needed = Layout::packed(size, pixel_type)?.span_bytes() as u64;
    let found = bytes_left(reader)?;
    if found < needed {
        let promise = format!("{size} of {pixel_type} takes {needed} bytes");
        return Err(format!("the file is cut short: {promise}, but it has {found}").into());
    }
    let mut mat = HostMat::zeros_dyn(size, pixel_type)?;
    reader.read_exact(mat.bytes_mut())?;
    if big_endian != HOST_IS_BIG_ENDIAN {
        mat.bytes_mut().chunks_exact_mut(pixel_type.depth().bytes()).for_each(<[u8]>::reverse);
    }
    Ok(mat)
}

pub(crate) fn bytes_left(reader: &mut impl Seek) -> io::Result<u64> {
    let (position, end) = (reader.stream_position()?, reader.seek(SeekFrom::End(0))?);
    reader.seek(SeekFrom::Start(position))?;
    Ok(end.saturating_sub(position))
}

/// Writes these rows in the host's byte order.
pub(crate) fn write_rows(
    writer: &mut impl Write,
    mat: HostView<'_>,
    mut rows: impl Iterator<Item = usize>,
) -> io::Result<()> {
    // A matrix with no columns can still have a billion rows.
    if mat.is_empty() {
        return Ok(());
    }
    rows.try_for_each(|y| writer.write_all(mat.row_bytes(y)))
}
