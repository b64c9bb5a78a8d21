use anyhow::Result;
use clap::{ArgGroup, Args, ValueEnum};
use gpumat::Size;
use gpumat::geometry::{Alignment, ResizeFilter, ResizeParams};

use super::explain;
use crate::arguments::parse_size;
use crate::commands::transform::Transform;
use crate::device::DeviceChoice;
use crate::failure::wrong_call;

#[derive(Clone, Copy, ValueEnum)]
enum Filter {
    Nearest,
    Linear,
    Cubic,
    Area,
}

#[derive(Clone, Copy, ValueEnum)]
enum Align {
    Center,
    Corner,
}

#[derive(Args)]
#[command(group = ArgGroup::new("scale").required(true))]
pub struct Resize {
    #[command(flatten)]
    files: Transform,
    /// The size of the output
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = parse_size, group = "scale")]
    size: Option<Size>,
    /// What the width and the height are multiplied by
    #[arg(
        long,
        value_name = "F[,F]",
        value_delimiter = ',',
        allow_hyphen_values = true,
        group = "scale"
    )]
    factor: Vec<f64>,
    /// How pixels are blended
    #[arg(long, default_value = "linear")]
    interp: Filter,
    /// Line up the images' areas as cv2 does, or their top left pixels as OpenCV's CUDA module does
    #[arg(long, default_value = "center")]
    align: Align,
    /// Widen the linear or cubic filter when shrinking, as Pillow does
    #[arg(long)]
    antialias: bool,
}

impl Resize {
    fn params(&self) -> Result<ResizeParams> {
        let filter = match (self.interp, self.antialias, self.align) {
            (_, true, Align::Corner) => return Err(wrong_call("--antialias needs --align center")),
            (Filter::Linear, true, _) => ResizeFilter::AntialiasedLinear,
            (Filter::Cubic, true, _) => ResizeFilter::AntialiasedCubic,
            (_, true, _) => return Err(wrong_call("--antialias needs --interp linear or cubic")),
            (Filter::Nearest, ..) => ResizeFilter::Nearest,
            (Filter::Linear, ..) => ResizeFilter::Linear,
            (Filter::Cubic, ..) => ResizeFilter::Cubic,
            (Filter::Area, ..) => ResizeFilter::Area,
        };
        let alignment = match self.align {
            Align::Center => Alignment::Center,
            Align::Corner => Alignment::Corner,
        };
        Ok(ResizeParams { filter, alignment })
    }

    pub fn run(&self, device: &DeviceChoice) -> Result<()> {
        let params = self.params()?;
        self.files.run(device, |stream, src| {
            let resized = match (self.size, &self.factor[..]) {
                (Some(size), _) => stream.resize(src, size, params),
                (None, &[both]) => stream.resize_by(src, (both, both), params),
                (None, &[x, y]) => stream.resize_by(src, (x, y), params),
                (None, _) => return Err(wrong_call("--factor must have one number or two")),
            };
            explain(&self.files, resized)
        })
    }
}
