//! The commands that convert and filter colours.

use anyhow::{Context, Result};
use clap::{Args, Subcommand, ValueEnum};
use gpumat::color::{ColorFormat, Frame, MeanShiftParams, YuvEncoding};

use super::transform::Transform;
use crate::device::DeviceChoice;
use crate::failure::{name_option, wrong_call};
use crate::work::Work;

#[derive(Subcommand)]
pub enum Command {
    /// Convert an 8-bit image to another colour format, or a 16-bit one to grey
    Color(Color),
    /// Flatten the colours of an 8-bit image, and keep its edges
    MeanShift(MeanShift),
}

impl Command {
    pub fn run(&self, device: &DeviceChoice) -> Result<()> {
        match self {
            Self::Color(command) => command.run(device),
            Self::MeanShift(command) => command.run(device),
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Rgb,
    Bgr,
    Rgba,
    Bgra,
    #[value(alias = "grey")]
    Gray,
    /// Hue from 0 to 179
    Hsv,
    /// Input only: one channel, with the rows of U, V pairs below those of Y
    Nv12,
    /// Input only: Y, U, Y, V for each two pixels
    Yuyv,
}

impl Format {
    fn unless_yuv(self) -> Option<ColorFormat> {
        Some(match self {
            Self::Rgb => ColorFormat::Rgb,
            Self::Bgr => ColorFormat::Bgr,
            Self::Rgba => ColorFormat::Rgba,
            Self::Bgra => ColorFormat::Bgra,
            Self::Gray => ColorFormat::Gray,
            Self::Hsv => ColorFormat::Hsv,
            Self::Nv12 | Self::Yuyv => return None,
        })
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Standard {
    Bt601,
    Bt709,
}

#[derive(Args)]
pub struct Color {
    #[command(flatten)]
    files: Transform,
    /// The input's format [default: gray, rgb or rgba, by its channels]
    #[arg(long, value_name = "FORMAT")]
    from: Option<Format>,
    /// The output's format
    #[arg(long, value_name = "FORMAT")]
    to: Format,
    /// The standard of nv12 or yuyv
    #[arg(long, default_value = "bt601")]
    standard: Standard,
    /// Y spans 0 to 255, not 16 to 235
    #[arg(long)]
    full_range: bool,
}

impl Color {
    fn run(&self, device: &DeviceChoice) -> Result<()> {
        let to = self.to.unless_yuv();
        let to = to.ok_or_else(|| wrong_call("--to must be rgb, bgr, rgba, bgra, gray or hsv"))?;
        let encoding = match (self.standard, self.full_range) {
            (Standard::Bt601, false) => YuvEncoding::Bt601Limited,
            (Standard::Bt601, true) => YuvEncoding::Bt601Full,
            (Standard::Bt709, false) => YuvEncoding::Bt709Limited,
            (Standard::Bt709, true) => YuvEncoding::Bt709Full,
        };
        self.files.run(device, |stream, src| {
            let frame = match self.from {
                Some(Format::Nv12) => Frame::nv12(src, encoding),
                Some(Format::Yuyv) => Frame::yuyv(src, encoding),
                // An image file may have an alpha channel that its user knows nothing of.
                Some(Format::Rgb) if src.channels() == 4 => src.into(),
                Some(Format::Bgr) => Frame::bgr(src),
                from => {
                    from.and_then(Format::unless_yuv).map_or(src.into(), |it| Frame::new(src, it))
                }
            };
            let converted = stream.convert_color(frame, to);
            converted.with_context(|| format!("cannot convert {}", self.files.input.display()))
        })
    }
}

const USUAL: MeanShiftParams = MeanShiftParams::new(10, 20.0);

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct MeanShift {
    #[command(flatten)]
    files: Transform,
    /// How many pixels the window reaches each way, from 1 to 255
    #[arg(long, value_name = "N")]
    spatial: usize,
    /// The greatest distance of a colour that counts
    #[arg(long, value_name = "N")]
    range: f64,
    /// The most steps that a pixel takes, from 1 to 100
    #[arg(long, value_name = "N", default_value_t = USUAL.iterations)]
    iters: usize,
    /// A pixel stops once its move plus the squared change of its colour is at most this
    #[arg(long, value_name = "X", default_value_t = USUAL.epsilon)]
    eps: f64,
}

impl MeanShift {
    fn run(&self, device: &DeviceChoice) -> Result<()> {
        let params = MeanShiftParams {
            spatial_radius: self.spatial,
            color_radius: self.range,
            iterations: self.iters,
            epsilon: self.eps,
        };
        let options = [
            ("spatial_radius", "--spatial"),
            ("color_radius", "--range"),
            ("iterations", "--iters"),
            ("epsilon", "--eps"),
        ];
        let input = self.files.read()?;
        // Most pixels come to rest within a few steps.
        let (window, steps) = (2.0 * self.spatial as f64 + 1.0, self.iters.min(8) as f64);
        let work = Work::per_pixel(input.size(), 0.28 * window * window * steps);
        self.files.apply(device, input, work, |stream, src| {
            let filtered = stream.mean_shift(src, &params).map_err(name_option(&options));
            filtered.with_context(|| format!("cannot filter {}", self.files.input.display()))
        })
    }
}
