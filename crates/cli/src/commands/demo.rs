use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Args;
use gpumat::demo::Scene;
use gpumat::{ColorMap, DenseParams, Score, Sgm, SgmParams, Size};
use gpumat_io::{Outputs, check_outputs};

use super::stereo::picture;
use crate::arguments::parse_size;
use crate::console::print;
use crate::device::DeviceChoice;

const FILES: [&str; 5] = ["left.png", "right.png", "disparity.png", "disparity.pfm", "truth.pfm"];
/// A larger scene has more disparities than the matcher can try.
const MAX_SIZE: Size = Size::new(7680, 4320);

#[derive(Args)]
pub struct Demo {
    /// The folder to write to
    #[arg(short, long, value_name = "DIR", default_value = "gpumat-demo")]
    output: PathBuf,
    /// The size of the images, up to 7680x4320
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = parse_scene_size)]
    #[arg(default_value_t = Scene::DEFAULT_SIZE)]
    size: Size,
}

fn parse_scene_size(text: &str) -> Result<Size, String> {
    let size = parse_size(text)?;
    let fits = size.width <= MAX_SIZE.width && size.height <= MAX_SIZE.height;
    if fits { Ok(size) } else { Err(format!("it must be at most {MAX_SIZE}")) }
}

impl Demo {
    pub fn run(&self, device: &DeviceChoice) -> Result<()> {
        let stream = device.stream()?;
        let folder = self.output.display();
        fs::create_dir_all(&self.output)
            .with_context(|| format!("cannot make the folder {folder}"))?;
        let paths = FILES.map(|name| self.output.join(name));
        check_outputs(&paths)?;

        let scene = Scene::render(self.size)?;
        let (left, right) = (stream.upload(&scene.left)?, stream.upload(&scene.right)?);
        let params = SgmParams { disparities: scene.disparities, ..Default::default() };
        let mut sgm = Sgm::new(stream.device(), params)?;
        let mut run = || -> Result<_> {
            let start = Instant::now();
            let matched = sgm.compute(&stream, &left, &right)?;
            let dense = stream.make_dense(&matched, &left, &DenseParams::default())?;
            stream.wait()?;
            Ok((dense.disparity, 1e3 * start.elapsed().as_secs_f64()))
        };
        // The first frame also loads the kernels and allocates.
        let (_, first_time) = run()?;
        let (dense, time) = run()?;
        let pixels = stream.download(&stream.disparity_to_pixels(&dense)?)?;
        let score = Score::new(&pixels, &scene.truth)?;

        let [left_path, right_path, picture_path, pixels_path, truth_path] = paths;
        let mut outputs = Outputs::new();
        outputs.write(left_path, &scene.left)?;
        outputs.write(right_path, &scene.right)?;
        outputs.write(picture_path, &picture(&stream, &dense, ColorMap::Hue)?)?;
        outputs.write_disparity(pixels_path, &pixels)?;
        outputs.write_disparity(truth_path, &scene.truth)?;
        outputs.commit()?;

        print(format_args!("device      {}", stream.device().info()))?;
        print(format_args!("scene       {}, {} disparities", self.size, scene.disparities))?;
        print(format_args!("time        {time:.2} ms a frame ({first_time:.1} ms for the first)"))?;
        print(score)?;
        print(format_args!("wrote       {} in {folder}", FILES.join(", ")))
    }
}
