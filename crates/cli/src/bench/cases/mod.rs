//! The cases, one file for each family.

mod belief;
mod blocks;
mod color;
mod dft;
mod frames;
mod geometry;
mod histogram;
mod matrix;
mod pipeline;
mod stereo;
mod transfer;

use std::fmt::Display;

use anyhow::Result;
use gpumat::{DftEngine, Size};

use super::timing::{Bench, Timing};

const FULL_HD: Size = Size::new(1920, 1080);
const ULTRA_HD: Size = Size::new(3840, 2160);

/// Every case, at its own input size or at `size`.
pub fn all(size: Option<Size>, dft_engine: Option<DftEngine>) -> Vec<Case> {
    let mut cases = Cases { size, list: Vec::new() };
    stereo::add(&mut cases);
    pipeline::add(&mut cases);
    belief::add(&mut cases);
    blocks::add(&mut cases);
    matrix::add(&mut cases);
    geometry::add(&mut cases);
    color::add(&mut cases);
    transfer::add(&mut cases);
    dft::add(&mut cases, dft_engine);
    frames::add(&mut cases);
    histogram::add(&mut cases);
    cases.list
}

type Run = dyn Fn(&Bench<'_>) -> Result<Timing>;

pub struct Case {
    pub name: String,
    pub size: String,
    pub types: String,
    /// What one call reads plus what it writes.
    pub bytes: usize,
    pub run: Box<Run>,
}

struct Cases {
    size: Option<Size>,
    list: Vec<Case>,
}

impl Cases {
    /// The input size for a case that usually has this one.
    fn size(&self, usual: Size) -> Size {
        self.size.unwrap_or(usual)
    }

    /// The input sizes for a case that usually runs at 1080p and 4K.
    fn video_sizes(&self) -> [Size; 2] {
        [FULL_HD, ULTRA_HD].map(|usual| self.size(usual))
    }

    /// Adds a case, unless `--size` has made it the same as an earlier one. One call reads and writes
    /// `bytes` in all. `run` prepares the inputs and ends in [`Bench::time`].
    fn add(
        &mut self,
        name: impl Display,
        size: impl Display,
        types: impl Display,
        bytes: usize,
        run: impl Fn(&Bench<'_>) -> Result<Timing> + 'static,
    ) {
        let (name, size, types) = (name.to_string(), size.to_string(), types.to_string());
        if !self.list.iter().any(|it| [&it.name, &it.size, &it.types] == [&name, &size, &types]) {
            self.list.push(Case { name, size, types, bytes, run: Box::new(run) });
        }
    }
}
