//! Image, array, disparity, calibration and point-cloud files for gpumat. The extension picks the
//! format of a matrix, in any letter case.
//!
//! ```no_run
//! let image = gpumat_io::read("photo.jpg")?;
//! gpumat_io::write("photo.npy", &image)?;
//! # Ok::<(), gpumat_io::Error>(())
//! ```
//!
//! Nothing is converted on the way: a matrix has its file's depth and channel count, and a format
//! that cannot hold a matrix refuses it. A file appears whole or not at all, and [`Outputs`] does the
//! same for several files.

mod calibration;
mod claims;
mod disparity;
mod error;
mod format;
mod images;
mod npy;
mod npy_header;
mod outputs;
mod pfm;
mod ply;
mod raw;
mod scalar_tiff;
mod temporary;

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

pub use calibration::{
    Assumption, CalibrationFiles, CalibrationOptions, read_calibration, read_camera,
};
pub use claims::{MAX_IMAGE_BYTES, MAX_IMAGE_PIXELS};
pub use disparity::read_disparity;
use error::Cause;
pub use error::{Error, Result};
pub use format::Format;
use gpumat_core::{AsHostView, HostMat, HostView, Scalar};
pub use outputs::{Outputs, check_outputs};
pub use ply::write_cloud;
pub use temporary::abandon_outputs;

/// Reads an image or an array, at its own depth and channel count. Colour is in RGB order, and an
/// image's EXIF orientation is applied.
pub fn read(path: impl AsRef<Path>) -> Result<HostMat> {
    let path = path.as_ref();
    decode(path).map_err(Error::reading(path))
}

fn decode(path: &Path) -> Result<HostMat, Cause> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_dir() {
        return Err("it is a folder".into());
    }
    if metadata.is_file() && metadata.len() == 0 {
        return Err("the file is empty".into());
    }
    let reader = BufReader::new(file);
    match Format::from_extension(path) {
        Some(Format::Npy) => npy::decode(reader),
        Some(Format::Pfm) => pfm::decode(reader),
        _ => images::decode(reader),
    }
}

/// Writes an image or an array. If it fails, the file that was there is kept.
pub fn write(path: impl AsRef<Path>, mat: &(impl AsHostView + ?Sized)) -> Result<()> {
    let mut outputs = Outputs::new();
    outputs.write(path, mat)?;
    outputs.commit()
}

/// [`write()`] for one row of values, which in `.npy` has one dimension.
pub fn write_list<S: Scalar>(path: impl AsRef<Path>, values: &[S]) -> Result<()> {
    let (path, mut outputs) = (path.as_ref(), Outputs::new());
    let row = HostView::from_pixels(values, (values.len(), 1)).map_err(Error::writing(path))?;
    if Format::for_pixels(path, S::TYPE)? != Format::Npy {
        return write(path, &row);
    }
    let shape = [values.len()];
    outputs.write_with(path, |writer| npy::encode_shaped(writer, row.into_dyn(), &shape))?;
    outputs.commit()
}
