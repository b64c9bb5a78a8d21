use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Args;
use gpumat::Size;
use gpumat::demo::Scene;
use gpumat::stereo::{ColorMap, PipelineParams, Score, StereoPipeline};
use gpumat_io::{Outputs, check_outputs};

use super::stereo::picture;
use crate::arguments::parse_size;
use crate::console::print;
use crate::device::DeviceChoice;

const FILES: [&str; 7] = [
    "left.png",
    "right.png",
    "disparity.png",
    "disparity.pfm",
    "truth.pfm",
    "cloud.ply",
    "calib.txt",
];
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
        let params = PipelineParams {
            survey_every_frame: false,
            refuse_faults: false,
            ..Default::default()
        };
        let mut pipeline = StereoPipeline::new(stream.device(), scene.calibration(), params)?;
        let mut run = || -> Result<_> {
            let start = Instant::now();
            let frame = pipeline.process_on_device(&left, &right)?;
            frame.done.wait()?;
            Ok((frame, 1e3 * start.elapsed().as_secs_f64()))
        };
        // The first frame also loads the kernels, allocates and finds the range.
        let first_time = run()?.1;
        let (frame, time) = run()?;
        let (dense, cloud) = (&frame.disparity, frame.download_cloud()?);
        let pixels = stream.download(&stream.disparity_to_pixels(dense)?)?;
        let score = Score::new(&pixels, &scene.truth)?;

        let [
            left_path,
            right_path,
            picture_path,
            pixels_path,
            truth_path,
            cloud_path,
            calibration_path,
        ] = paths;
        let mut outputs = Outputs::new();
        outputs.write(left_path, &scene.left)?;
        outputs.write(right_path, &scene.right)?;
        outputs.write(picture_path, &picture(&stream, dense, ColorMap::Hue)?)?;
        outputs.write_disparity(pixels_path, &pixels)?;
        outputs.write_disparity(truth_path, &scene.truth)?;
        outputs.write_cloud(cloud_path, &cloud)?;
        outputs.write_with(calibration_path, |file| {
            Ok(file.write_all(middlebury(&scene).as_bytes())?)
        })?;
        outputs.commit()?;

        print(format_args!("device      {}", stream.device().info()))?;
        print(format_args!(
            "scene       {}, {} disparities",
            self.size,
            dense.scale().range().len()
        ))?;
        print(format_args!("cloud       {} points", cloud.len()))?;
        print(format_args!("time        {time:.2} ms a frame ({first_time:.1} ms for the first)"))?;
        print(score)?;
        print(format_args!("wrote       {} in {folder}", FILES.join(", ")))
    }
}

/// The scene's calibration as Middlebury writes it, with the baseline in millimetres.
fn middlebury(scene: &Scene) -> String {
    let (Size { width, height }, f) = (scene.left.size(), scene.focal_length);
    let [cx, cy] = [width, height].map(|length| (length - 1) as f64 / 2.0);
    let (camera, baseline) = (format!("[{f} 0 {cx}; 0 {f} {cy}; 0 0 1]"), 1000.0 * scene.baseline);
    format!(
        "cam0={camera}\ncam1={camera}\ndoffs=0\nbaseline={baseline}\nwidth={width}\nheight={height}\n"
    )
}
