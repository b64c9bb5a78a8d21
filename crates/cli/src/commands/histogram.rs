//! The commands that make and apply histograms.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use gpumat::histogram::HistogramAxis;
use gpumat::{Mat, Stream};

use super::transform::{Transform, check_matrix_outputs, load, narrowed};
use crate::arguments::check_same_size;
use crate::device::DeviceChoice;
use crate::failure::{name_option, wrong_call};
use crate::work::Work;

const OPTIONS: [(&str, &str); 3] =
    [("channel", "--channels"), ("range", "--ranges"), ("scale", "--scale")];

#[derive(Subcommand)]
pub enum Command {
    /// Count the pixels in the bins of one or two channels
    Histogram(Histogram),
    /// Replace each pixel by its bin's entry in a histogram
    BackProject(BackProject),
}

impl Command {
    pub fn run(&self, device: &DeviceChoice) -> Result<()> {
        match self {
            Self::Histogram(command) => command.run(device),
            Self::BackProject(command) => command.run(device),
        }
    }
}

#[derive(Args)]
struct Axes {
    /// The channel of each of one or two axes, from 0
    #[arg(long, value_name = "C[,C]", value_delimiter = ',', default_value = "0")]
    channels: Vec<usize>,
    /// The values that each axis covers, without HIGH
    #[arg(long, value_name = "LOW:HIGH[,LOW:HIGH]", value_delimiter = ',', required = true)]
    #[arg(value_parser = parse_range, allow_hyphen_values = true)]
    ranges: Vec<Range<f64>>,
    /// The image that the second axis reads [default: IN]
    #[arg(long, value_name = "FILE")]
    second: Option<PathBuf>,
}

fn parse_range(text: &str) -> Result<Range<f64>, &'static str> {
    let range =
        text.split_once(':').and_then(|(low, high)| Some(low.parse().ok()?..high.parse().ok()?));
    range.ok_or("it must be LOW:HIGH, such as 0:256")
}

impl Axes {
    /// Each option must have as many values as `--channels`.
    fn check_count(&self, option: &str, given: usize) -> Result<()> {
        let axes = self.channels.len();
        let message = if axes > 2 {
            format!("--channels has {axes} values, but must have 1 or 2")
        } else if given != axes {
            format!("{option} needs one value for each of --channels: {axes}, not {given}")
        } else if self.second.is_some() && axes == 1 {
            "--second needs a second value in --channels".into()
        } else {
            return Ok(());
        };
        Err(wrong_call(message))
    }

    /// The input, and then the second image if there is one.
    fn load(&self, stream: &Stream, files: &Transform) -> Result<Vec<Mat>> {
        let mut images = vec![load(stream, &files.input)?];
        if let Some(path) = &self.second {
            images.push(load(stream, path)?);
            check_same_size([(&files.input, images[0].size()), (path, images[1].size())])?;
        }
        Ok(images)
    }

    fn over<'a>(&self, images: &'a [Mat], bins: &[usize]) -> Vec<HistogramAxis<'a>> {
        let axis = |index: usize| {
            let (image, range) = (&images[index.min(images.len() - 1)], self.ranges[index].clone());
            HistogramAxis::new(image, self.channels[index], bins[index], range)
        };
        (0..self.channels.len()).map(axis).collect()
    }
}

#[derive(Args)]
pub struct Histogram {
    #[command(flatten)]
    files: Transform,
    #[command(flatten)]
    axes: Axes,
    /// The bins of each axis
    #[arg(long, value_name = "N[,N]", value_delimiter = ',', required = true)]
    bins: Vec<usize>,
    /// Counts only the pixels that are not 0 in this image of one 8-bit channel
    #[arg(long, value_name = "FILE")]
    mask: Option<PathBuf>,
}

impl Histogram {
    fn run(&self, device: &DeviceChoice) -> Result<()> {
        self.axes.check_count("--ranges", self.axes.ranges.len())?;
        self.axes.check_count("--bins", self.bins.len())?;
        check_matrix_outputs(&[&self.files.output])?;
        let stream = device.stream_for(Work::KEEP_ON_CPU)?;
        let images = self.axes.load(&stream, &self.files)?;
        let load_mask = |path: &PathBuf| -> Result<Mat<u8>> {
            let mask = load(&stream, path)?;
            check_same_size([(&self.files.input, images[0].size()), (path, mask.size())])?;
            mask.into_typed().with_context(|| format!("--mask {}", path.display()))
        };
        let mask = self.mask.as_ref().map(load_mask).transpose()?;
        let counts = stream.histogram(&self.axes.over(&images, &self.bins), mask.as_deref());
        let counts = counts
            .map_err(name_option(&[OPTIONS[0], OPTIONS[1], ("bins", "--bins")]))
            .with_context(|| format!("cannot count {}", self.files.input.display()))?;
        let (path, counts) = (&self.files.output, stream.download(&counts)?);
        match self.bins.len() {
            1 => Ok(gpumat_io::write_list(path, counts.pixels())?),
            _ => Ok(gpumat_io::write(path, &counts)?),
        }
    }
}

#[derive(Args)]
pub struct BackProject {
    #[command(flatten)]
    files: Transform,
    /// An array of i32, f32 or f64, shaped (bins) or (bins, bins)
    #[arg(long, value_name = "FILE")]
    histogram: PathBuf,
    #[command(flatten)]
    axes: Axes,
    /// What each entry is multiplied by
    #[arg(long, value_name = "A", default_value_t = 1.0, allow_hyphen_values = true)]
    scale: f32,
}

impl BackProject {
    fn run(&self, device: &DeviceChoice) -> Result<()> {
        self.axes.check_count("--ranges", self.axes.ranges.len())?;
        check_matrix_outputs(&[&self.files.output])?;
        let stream = device.stream_for(Work::KEEP_ON_CPU)?;
        let images = self.axes.load(&stream, &self.files)?;
        let histogram: Mat = stream.upload(&narrowed(gpumat_io::read(&self.histogram)?, 1)?)?;
        let name = self.histogram.display();
        let mut bins = vec![histogram.height(), histogram.width()];
        if self.axes.channels.len() == 1 {
            ensure!(bins.contains(&1), "{name} has two axes, but --channels has one value");
            bins = vec![histogram.size().area()];
        }
        let levels = stream
            .back_project(&self.axes.over(&images, &bins), &histogram, self.scale)
            .map_err(name_option(&OPTIONS))
            .with_context(|| format!("cannot project {name} on {}", self.files.input.display()))?;
        Ok(gpumat_io::write(&self.files.output, &stream.download(&levels)?)?)
    }
}
