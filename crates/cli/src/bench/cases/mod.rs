//! The cases, one file for each family. Its `add` lists the usual ones, and its `sweep` varies them.

mod belief;
mod blocks;
mod color;
mod dft;
mod disparity;
mod geometry;
mod histogram;
mod matrix;
mod pipeline;
mod sgm;
mod transfer;

use gpumat::dft::DftEngine;
use gpumat::{Pixel, PixelType, Size};

use super::case::{Case, Input, pixel};
use super::sweep::{Sweep, odd};
use super::timing::{Bench, Timing};

const KITTI: Size = Size::new(1242, 375);
const FULL_HD: Size = Size::new(1920, 1080);
const ULTRA_HD: Size = Size::new(3840, 2160);

const GREY: PixelType = u8::TYPE;
const RGB: PixelType = <[u8; 3]>::TYPE;
const RGBA: PixelType = <[u8; 4]>::TYPE;

/// The usual cases, at their own input sizes or at `size`.
pub fn usual(size: Option<Size>, dft_engine: Option<DftEngine>) -> Vec<Case> {
    let mut cases = Cases { size, list: Vec::new() };
    sgm::add(&mut cases);
    disparity::add(&mut cases);
    pipeline::add(&mut cases);
    belief::add(&mut cases);
    blocks::add(&mut cases);
    matrix::add(&mut cases);
    geometry::add(&mut cases);
    transfer::add(&mut cases);
    dft::add(&mut cases, dft_engine);
    color::add(&mut cases);
    histogram::add(&mut cases);
    cases.list
}

/// The cases of a sweep, each after its tuned neighbour.
pub fn sweep(dft_engine: Option<DftEngine>) -> Vec<Case> {
    let mut sweep = Sweep::default();
    sgm::sweep(&mut sweep);
    disparity::sweep(&mut sweep);
    pipeline::sweep(&mut sweep);
    belief::sweep(&mut sweep);
    blocks::sweep(&mut sweep);
    matrix::sweep(&mut sweep);
    geometry::sweep(&mut sweep);
    transfer::sweep(&mut sweep);
    dft::sweep(&mut sweep, dft_engine);
    color::sweep(&mut sweep);
    histogram::sweep(&mut sweep);
    sweep.cases
}

struct Cases {
    size: Option<Size>,
    list: Vec<Case>,
}

impl Cases {
    /// The input for a case that usually has this size.
    fn input(&self, usual: Size, pixel_type: PixelType) -> Input {
        Input::new(self.size.unwrap_or(usual), pixel_type)
    }

    /// Adds a case, unless `--size` has made it the same as an earlier one.
    fn add(&mut self, case: Case) {
        if !self.list.iter().any(|earlier| earlier.label() == case.label()) {
            self.list.push(case);
        }
    }

    /// Adds a case at each of its usual sizes.
    fn add_at(&mut self, sizes: &[Size], pixel_type: PixelType, case: impl Fn(Input) -> Case) {
        for &size in sizes {
            self.add(case(self.input(size, pixel_type)));
        }
    }
}
