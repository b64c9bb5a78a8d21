use std::path::Path;

use anyhow::{Result, ensure};
use gpumat::stereo::significant_bits;
use gpumat::{Depth, HostMat, with_scalar};

use crate::arguments::check_same_size;
use crate::side_by_side::side_by_side;

/// Two image files in the form that a pipeline takes.
pub struct Pair {
    pub left: HostMat,
    pub right: HostMat,
    pub significant_bits: u32,
}

impl Pair {
    pub fn read([left_path, right_path]: [&Path; 2]) -> Result<Self> {
        let mut images = side_by_side([left_path, right_path], read_image)?;
        let (left, right) = (images.remove(0), images.remove(0));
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
        Ok(Self { left, right, significant_bits })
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
