use std::path::Path;

use anyhow::{Result, ensure};
use gpumat::{Depth, HostMat, Mat, MatRef, Stream, significant_bits, with_scalar};

use crate::arguments::check_same_size;

/// Two image files on the device, in the form that matchers take.
pub struct Pair {
    /// Left and right.
    grey: [Mat; 2],
    color: [Option<Mat>; 2],
    pub significant_bits: u32,
}

impl Pair {
    pub fn read(stream: &Stream, left_path: &Path, right_path: &Path) -> Result<Self> {
        let (left, right) = (read_image(left_path)?, read_image(right_path)?);
        check_same_size([(left_path, left.size()), (right_path, right.size())])?;
        ensure!(
            left.depth() == right.depth(),
            "{} holds {} and {} holds {}, but they must have the same depth",
            left_path.display(),
            left.depth(),
            right_path.display(),
            right.depth()
        );
        let significant_bits = significant_bits(&left).max(significant_bits(&right));
        let grey_and_color = |image: &HostMat| -> Result<(Mat, Option<Mat>)> {
            let mat = stream.upload(image)?;
            Ok(if mat.channels() == 1 { (mat, None) } else { (stream.to_grey(&mat)?, Some(mat)) })
        };
        let ((left, left_color), (right, right_color)) =
            (grey_and_color(&left)?, grey_and_color(&right)?);
        Ok(Self { grey: [left, right], color: [left_color, right_color], significant_bits })
    }

    /// Left and right, in colour if that is wanted and both files have the same kind.
    pub fn images(&self, in_color: bool) -> [&Mat; 2] {
        match &self.color {
            [Some(left), Some(right)] if in_color && left.channels() == right.channels() => {
                [left, right]
            }
            _ => self.grey.each_ref(),
        }
    }

    /// The left image, in colour if its file is.
    pub fn guide(&self) -> &MatRef {
        self.color[0].as_ref().unwrap_or(&self.grey[0])
    }
}

/// A grey, RGB or RGBA image of u8 or u16.
fn read_image(path: &Path) -> Result<HostMat> {
    let image = gpumat_io::read(path)?;
    let (name, size, found) = (path.display(), image.size(), image.pixel_type());
    ensure!(
        matches!((found.depth(), found.channels()), (Depth::U8 | Depth::U16, 1..=4)),
        "{name} holds {found}, but stereo takes grey or colour images of 8 or 16 bits"
    );
    ensure!(!size.is_empty(), "{name} is {size}, but must be at least 1x1");
    if found.channels() != 2 {
        return Ok(image);
    }
    with_scalar!(found.depth(), S => {
        let without_alpha = image.values::<S>()?.iter().copied().step_by(2).collect();
        Ok(HostMat::from_values(without_alpha, size, 1)?)
    })
}
