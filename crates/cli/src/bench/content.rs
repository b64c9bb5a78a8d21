//! Realistic inputs on the device. Each is made when a case first asks for it, and then shared.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result};
use gpumat::demo::Scene;
use gpumat::{Disparity, HostMat, Mat, Sgm, SgmParams, Size, Stream};
use image::RgbImage;
use image::imageops::{FilterType, resize};

use crate::arguments::check_same_size;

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

    fn scaled(&self, image: &RgbImage, size: Size) -> Result<Mat<[u8; 3]>> {
        // Scaling would abort where this reports that the memory is not there.
        HostMat::<[f32; 4]>::zeros(size)?;
        let scaled = resize(image, size.width as u32, size.height as u32, FilterType::Triangle);
        Ok(self.stream.upload(&scaled)?)
    }

    /// The left image in RGB.
    pub fn color(&self, size: Size) -> Result<Rc<Mat<[u8; 3]>>> {
        self.shared("color", size, || self.scaled(&self.scene[0], size))
    }

    /// The right image in RGB.
    pub fn right_color(&self, size: Size) -> Result<Rc<Mat<[u8; 3]>>> {
        self.shared("right color", size, || self.scaled(&self.scene[1], size))
    }

    /// The left image in grey.
    pub fn grey(&self, size: Size) -> Result<Rc<Mat<u8>>> {
        self.shared("grey", size, || Ok(self.stream.to_grey(&*self.color(size)?)?))
    }

    /// The right image in grey.
    pub fn right_grey(&self, size: Size) -> Result<Rc<Mat<u8>>> {
        self.shared("right grey", size, || Ok(self.stream.to_grey(&*self.right_color(size)?)?))
    }

    /// What semi-global matching makes of the pair by default, holes included.
    pub fn matched(&self, size: Size) -> Result<Rc<Disparity>> {
        self.shared("matched", size, || {
            let mut sgm = Sgm::new(self.stream.device(), SgmParams::default())?;
            Ok(sgm.compute(self.stream, &*self.grey(size)?, &*self.right_grey(size)?)?)
        })
    }

    /// A small [`Self::matched`] stretched to a size, for cases that need not wait for a large one.
    pub fn stretched_disparity(&self, size: Size) -> Result<Rc<Disparity>> {
        self.shared("stretched disparity", size, || {
            let from = Size::new(size.width.min(640), size.height.min(360));
            let matched = self.matched(from)?;
            let steps = self.stream.download(matched.steps())?;
            let stretched = HostMat::from_fn(size, |x, y| {
                let (x, y) = (x * from.width / size.width, y * from.height / size.height);
                steps.pixels()[y * from.width + x]
            })?;
            Ok(Disparity::new(self.stream.upload(&stretched)?, matched.scale())?)
        })
    }
}

fn read_pair(folder: &Path) -> Result<[RgbImage; 2]> {
    let (left_path, right_path) = (folder.join("left.png"), folder.join("right.png"));
    let (left, right) = (gpumat_io::read(&left_path)?, gpumat_io::read(&right_path)?);
    check_same_size([(&left_path, left.size()), (&right_path, right.size())])?;
    let rgb = |image: HostMat| image.into_image().map(|image| image.into_rgb8()).context("--scene");
    Ok([rgb(left)?, rgb(right)?])
}
