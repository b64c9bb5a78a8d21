use std::path::Path;

use gpumat_core::Depth::{F32, U8, U16};
use gpumat_core::PixelType;

use crate::{Error, Result};

/// A file format for matrices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `.png`
    Png,
    /// `.jpg` or `.jpeg`, the only format that loses detail.
    Jpeg,
    /// `.tif` or `.tiff`
    Tiff,
    /// `.bmp`
    Bmp,
    /// `.webp`, which is written without loss.
    WebP,
    /// `.pgm`
    Pgm,
    /// `.ppm`
    Ppm,
    /// `.pnm`, which is PGM or PPM.
    Pnm,
    /// `.pfm`
    Pfm,
    /// NumPy's `.npy`, which holds every matrix.
    Npy,
}

const EXTENSIONS: [(&str, Format); 12] = [
    ("png", Format::Png),
    ("jpg", Format::Jpeg),
    ("jpeg", Format::Jpeg),
    ("tif", Format::Tiff),
    ("tiff", Format::Tiff),
    ("bmp", Format::Bmp),
    ("webp", Format::WebP),
    ("pgm", Format::Pgm),
    ("ppm", Format::Ppm),
    ("pnm", Format::Pnm),
    ("pfm", Format::Pfm),
    ("npy", Format::Npy),
];

impl Format {
    /// The format in which `path` would be written, or an error that lists the known extensions.
    pub fn of(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_extension(path).ok_or_else(|| {
            let known = EXTENSIONS.map(|(extension, _)| extension).join(", .");
            Error::name(path, format!("its extension must be one of .{known}"))
        })
    }

    pub(crate) fn from_extension(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        let known = EXTENSIONS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known));
        known.map(|&(_, format)| format)
    }

    /// [`Self::of`] for a file that must hold pixels of this type.
    pub fn for_pixels(path: impl AsRef<Path>, pixel_type: PixelType) -> Result<Self> {
        let format = Self::of(&path)?;
        if format.holds(pixel_type) {
            return Ok(format);
        }
        let types = format.types();
        let cause = format!("this format holds {types}, not {pixel_type}; .npy holds every type");
        Err(Error::writing(path.as_ref())(cause))
    }

    /// Whether a matrix of this type can be written.
    pub fn holds(self, pixel_type: PixelType) -> bool {
        let pixel = (pixel_type.depth(), pixel_type.channels());
        match self {
            Self::Png => matches!(pixel, (U8 | U16, 1..=4)),
            Self::Jpeg => matches!(pixel, (U8, 1 | 3)),
            Self::Tiff => matches!(pixel, (U8 | U16 | F32, 1 | 3 | 4)),
            Self::Bmp => matches!(pixel, (U8, 1 | 3 | 4)),
            Self::WebP => matches!(pixel, (U8, 3 | 4)),
            Self::Pgm => matches!(pixel, (U8 | U16, 1)),
            Self::Ppm => matches!(pixel, (U8 | U16, 3)),
            Self::Pnm => matches!(pixel, (U8 | U16, 1 | 3)),
            Self::Pfm => matches!(pixel, (F32, 1 | 3)),
            Self::Npy => true,
        }
    }

    fn types(self) -> &'static str {
        match self {
            Self::Png => "1 to 4 channels of u8 or u16",
            Self::Jpeg => "1 or 3 channels of u8",
            Self::Tiff => "1, 3 or 4 channels of u8, u16 or f32",
            Self::Bmp => "1, 3 or 4 channels of u8",
            Self::WebP => "3 or 4 channels of u8",
            Self::Pgm => "1 channel of u8 or u16",
            Self::Ppm => "3 channels of u8 or u16",
            Self::Pnm => "1 or 3 channels of u8 or u16",
            Self::Pfm => "1 or 3 channels of f32",
            Self::Npy => "every type",
        }
    }
}
