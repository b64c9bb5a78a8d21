//! Checks of what an image's header claims, made before its decoder spends memory or time on it.

use std::io::{self, BufRead, Seek};

use gpumat_core::{HostMat, PixelType, Size};
use image::ImageFormat;

use crate::error::Cause;
use crate::raw;

/// The most pixels that an image file may have. Arrays and PFM files have no such limit.
pub const MAX_IMAGE_PIXELS: usize = 1 << 30;
/// The most bytes that an image file may decode to.
pub const MAX_IMAGE_BYTES: u64 = 1 << 32;

pub(crate) const CUT_SHORT: &str = "the file is cut short";

/// What is known of a file before it is decoded.
pub(crate) struct Outline {
    format: ImageFormat,
    file_bytes: u64,
    jpeg_scans: usize,
    webp_frame_pixels: usize,
}

impl Outline {
    /// Refuses a file that ends early, if its decoder would not, and rewinds.
    pub(crate) fn of(
        reader: &mut (impl BufRead + Seek),
        format: ImageFormat,
    ) -> Result<Self, Cause> {
        let file_bytes = raw::bytes_left(reader)?;
        let mut outline = Self { format, file_bytes, jpeg_scans: 0, webp_frame_pixels: 0 };
        match format {
            ImageFormat::Jpeg => outline.jpeg_scans = jpeg_scans(reader).or(Err(CUT_SHORT))?,
            ImageFormat::WebP => {
                outline.webp_frame_pixels =
                    largest_lossy_frame(reader, file_bytes).or(Err(CUT_SHORT))?
            }
            _ => {}
        }
        reader.rewind()?;
        Ok(outline)
    }

    /// The matrix to decode into, unless the header asks for too much.
    pub(crate) fn allocate(&self, size: Size, pixel_type: PixelType) -> Result<HostMat, Cause> {
        let pixels = size.width as u64 * size.height as u64;
        if pixels > MAX_IMAGE_PIXELS as u64 || pixels * pixel_type.bytes() as u64 > MAX_IMAGE_BYTES
        {
            let limit = format!("{MAX_IMAGE_PIXELS} pixels and {} GiB", MAX_IMAGE_BYTES >> 30);
            return Err(format!("it is {size} of {pixel_type}, but the limit is {limit}").into());
        }
        let file_bytes = self.file_bytes;
        if self.most_pixels_per_byte().is_some_and(|most| pixels / most > file_bytes) {
            let claim = format!("its header says {size}, too large for {file_bytes} bytes");
            return Err(format!("{CUT_SHORT}: {claim}").into());
        }
        let mat = HostMat::zeros_dyn(size, pixel_type)?;
        check_room(self.decoder_bytes(&mat))?;
        Ok(mat)
    }

    /// The other formats can hold a plain image of any size in a few bytes.
    fn most_pixels_per_byte(&self) -> Option<u64> {
        match self.format {
            // At least a bit for each 8×8 block.
            ImageFormat::Jpeg => Some(8 * 64),
            // Deflate shrinks by 1032 at best.
            ImageFormat::Png => Some(8 * 1032),
            ImageFormat::Pnm => Some(8),
            _ => None,
        }
    }

    /// About what the decoder allocates for itself.
    fn decoder_bytes(&self, mat: &HostMat) -> usize {
        let (pixels, bytes) = (mat.size().area(), mat.bytes().len());
        match self.format {
            // Up to four components of 16-bit coefficients.
            ImageFormat::Jpeg if self.jpeg_scans > 1 => bytes.saturating_mul(3),
            // A copy of the image, which has four channels if it is CMYK.
            ImageFormat::Tiff => bytes.saturating_add(bytes / 3),
            // A canvas and a frame.
            ImageFormat::WebP => pixels.max(self.webp_frame_pixels).saturating_mul(8),
            _ => mat.layout().row_bytes().saturating_mul(4),
        }
    }
}

/// Libraries abort the process when an allocation fails, so this one is tried first.
pub(crate) fn check_room(bytes: usize) -> gpumat_core::Result<()> {
    let mut room = Vec::<u8>::new();
    let reserved = room.try_reserve_exact(bytes);
    std::hint::black_box(room);
    reserved.map_err(|_| gpumat_core::Error::out_of_host_memory(bytes))
}

/// Counts a JPEG's scans, and fails unless it reaches its end marker. Its decoder would paint what is
/// missing grey.
fn jpeg_scans(reader: &mut (impl BufRead + Seek)) -> io::Result<usize> {
    const END_OF_IMAGE: u8 = 0xd9;
    const START_OF_SCAN: u8 = 0xda;
    let mut scans = 0;
    loop {
        reader.skip_until(0xff)?;
        match *reader.fill_buf()?.first().ok_or(io::ErrorKind::UnexpectedEof)? {
            END_OF_IMAGE => return Ok(scans),
            // Escaped data, padding, restarts and the start of the image have no length.
            0x00 | 0x01 | 0xd0..=0xd8 | 0xff => {}
            // A segment is passed over, since it may hold a thumbnail with an end of its own.
            marker => {
                scans += usize::from(marker == START_OF_SCAN);
                let [_, high, low] = next_bytes(reader)?;
                let length = u16::from_be_bytes([high, low]);
                reader.seek_relative(length.saturating_sub(2).into())?;
            }
        }
    }
}

/// The pixels of a WebP's largest lossy frame, which its decoder allocates before it compares them
/// with the canvas. It also allocates what a chunk claims, so each must lie in the file.
fn largest_lossy_frame(reader: &mut (impl BufRead + Seek), file_bytes: u64) -> io::Result<usize> {
    let (mut start, mut end_of_all, mut largest) = (0, file_bytes, 0);
    while start + 8 <= end_of_all {
        reader.seek(io::SeekFrom::Start(start))?;
        let name: [u8; 4] = next_bytes(reader)?;
        let end = start + 8 + u64::from(u32::from_le_bytes(next_bytes(reader)?));
        if end > file_bytes {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        if &name == b"VP8 " {
            let header: [u8; 10] = next_bytes(reader)?;
            let side = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]) & 0x3fff;
            largest = largest.max(usize::from(side(6)) * usize::from(side(8)));
        }
        // The file and an animation's frames hold more chunks, after a header.
        (start, end_of_all) = match &name {
            _ if start == 0 => (12, end),
            b"ANMF" => (start + 24, end_of_all),
            _ => (end.next_multiple_of(2), end_of_all),
        };
    }
    Ok(largest)
}

fn next_bytes<const COUNT: usize>(reader: &mut impl BufRead) -> io::Result<[u8; COUNT]> {
    let mut bytes = [0; COUNT];
    reader.read_exact(&mut bytes).map(|()| bytes)
}
