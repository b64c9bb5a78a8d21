//! Realistic inputs on the device. Each is made when a case first asks for it, and then shared.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result};
use gpumat::demo::Scene;
use gpumat::geometry::ResizeFilter;
use gpumat::{Disparity, HostMat, Mat, Pixel, Sgm, SgmParams, Size, Stream};
use image::RgbImage;

use super::case::Input;
use crate::arguments::check_same_size;

#[derive(Clone, Copy)]
pub enum Side {
    Left,
    Right,
}

type Key = (&'static str, Size);

pub struct Content<'a> {
    stream: &'a Stream,
    /// Left and right.
    scene: [RgbImage; 2],
    made: RefCell<HashMap<Key, Rc<dyn Any>>>,
}

impl<'a> Content<'a> {
    pub(super) fn new(stream: &'a Stream, folder: Option<&Path>) -> Result<Self> {
        let scene = match folder {
            Some(folder) => read_pair(folder)?,
            None => {
                let scene = Scene::render(Scene::DEFAULT_SIZE)?;
                [scene.left.into_image(), scene.right.into_image()]
            }
        };
        Ok(Self { stream, scene, made: RefCell::default() })
    }

    /// What `make` gives, which is called once for each name and size.
    pub fn shared<T: 'static>(
        &self,
        name: &'static str,
        size: Size,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Rc<T>> {
        let found = self.made.borrow().get(&(name, size)).cloned();
        if let Some(found) = found.and_then(|found| found.downcast().ok()) {
            return Ok(found);
        }
        let made = Rc::new(make()?);
        self.made.borrow_mut().insert((name, size), made.clone());
        Ok(made)
    }

    /// One image of the pair in RGB.
    pub fn color(&self, side: Side, size: Size) -> Result<Rc<Mat<[u8; 3]>>> {
        self.shared(["left", "right"][side as usize], size, || {
            let scene = self.stream.upload(&self.scene[side as usize])?;
            Ok(self.stream.resize(&scene, size, ResizeFilter::AntialiasedLinear)?)
        })
    }

    /// The left image: grey for one channel, and else red, green and blue in turn.
    pub fn image(&self, input: Input) -> Result<Mat> {
        self.image_of(Side::Left, input)
    }

    pub fn pair(&self, input: Input) -> Result<[Mat; 2]> {
        Ok([self.image(input)?, self.image_of(Side::Right, input)?])
    }

    fn image_of(&self, side: Side, Input { size, pixel_type, .. }: Input) -> Result<Mat> {
        let (stream, color) = (self.stream, self.color(side, size)?);
        let bytes = match pixel_type.channels() {
            1 => stream.to_gray(&*color)?.into_dyn(),
            channels => {
                let planes = stream.split(&color)?;
                let planes = planes.iter().map(|plane| &**plane).cycle().take(channels);
                stream.merge_dyn(&planes.collect::<Vec<_>>())?
            }
        };
        Ok(stream.convert_dyn(&bytes, pixel_type.depth(), 1.0, 0.0)?)
    }

    /// Which pixels of the left image are brighter than their mean.
    pub fn mask(&self, size: Size) -> Result<Rc<Mat>> {
        self.shared("mask", size, || {
            let grey = self.stream.to_gray(&*self.color(Side::Left, size)?)?;
            let levels = self.stream.download(&grey)?.into_pixels();
            let mean = levels.into_iter().map(usize::from).sum::<usize>() / size.area();
            // Levels up to the mean saturate to 0.
            Ok(self.stream.convert::<u8, _>(&grey, 1.0, -(mean as f64))?.into_dyn())
        })
    }

    /// What semi-global matching makes of the pair by default, holes included.
    pub fn matched(&self, size: Size) -> Result<Rc<Disparity<Mat>>> {
        self.shared("matched", size, || {
            let [left, right] = self.pair(Input::new(size, u8::TYPE))?;
            let mut sgm = Sgm::new(self.stream.device(), SgmParams::default())?;
            let steps = sgm.compute(self.stream, &left, &right)?.into_steps();
            Ok(Disparity::new(steps.into_dyn(), sgm.scale())?)
        })
    }

    /// A small [`Self::matched`] stretched to a size, for cases that need not wait for a large one.
    pub fn stretched_disparity(&self, size: Size) -> Result<Disparity<Mat>> {
        let matched = self.matched(Size::new(size.width.min(640), size.height.min(360)))?;
        let steps = self.stream.resize(matched.steps(), size, ResizeFilter::Nearest)?;
        Ok(Disparity::new(steps, matched.scale())?)
    }
}

fn read_pair(folder: &Path) -> Result<[RgbImage; 2]> {
    let (left_path, right_path) = (folder.join("left.png"), folder.join("right.png"));
    let (left, right) = (gpumat_io::read(&left_path)?, gpumat_io::read(&right_path)?);
    check_same_size([(&left_path, left.size()), (&right_path, right.size())])?;
    let rgb = |image: HostMat| image.into_image().map(|image| image.into_rgb8()).context("--scene");
    Ok([rgb(left)?, rgb(right)?])
}
