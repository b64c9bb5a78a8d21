use anyhow::{Result, bail, ensure};
use clap::Args;
use gpumat::dft::{DftEngine, DftParams};
use gpumat::{BackendKind, Complex, Depth, HostMat, Mat, Pixel, PixelType, Size, Stream};
use gpumat_io::Format;

use super::transform::{Transform, narrowed};
use crate::arguments::{parse_dft_engine, parse_size};
use crate::console::note;
use crate::device::DeviceChoice;
use crate::failure::{name_option, wrong_call};
use crate::work::Work;

#[derive(Args)]
pub struct Dft {
    #[command(flatten)]
    files: Transform,
    /// Go from a spectrum back to its values, and divide by their count
    #[arg(long)]
    inverse: bool,
    /// Transform each row by itself
    #[arg(long)]
    rows: bool,
    /// Take the input as the half spectrum of real values of this width
    #[arg(long, value_name = "N", requires = "inverse", conflicts_with = "size")]
    real_width: Option<usize>,
    /// Crop the input to this size, or pad it with zeros
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = parse_size)]
    size: Option<Size>,
    /// rustfft, cufft, clfft or kernels [default: the device's]
    #[arg(long, value_parser = parse_dft_engine)]
    engine: Option<DftEngine>,
}

impl Dft {
    pub fn run(&self, device: &DeviceChoice) -> Result<()> {
        let (output, format) = (&self.files.output, Format::of(&self.files.output)?);
        let result_type = if self.real_width.is_some() { f32::TYPE } else { PixelType::COMPLEX };
        let draws = !format.holds(result_type);
        if draws && (self.inverse || !format.holds(u8::TYPE)) {
            let message = format!("-o {} cannot hold {result_type}; use .npy", output.display());
            return Err(wrong_call(message));
        }
        let input = narrowed(self.files.read()?, 1)?;
        // Engines round differently, so `auto` keeps to the CPU's unless another is named.
        let device = match self.engine {
            None | Some(DftEngine::RustFft) => *device,
            Some(DftEngine::CuFft) => device.or(BackendKind::Cuda),
            Some(DftEngine::ClFft) => device.or(BackendKind::OpenCl),
            Some(_) => device.or_best(),
        };
        self.files.apply(&device, input, Work::KEEP_ON_CPU, |stream, src| {
            let src = self.floats(stream, src)?;
            let result = self.transform(stream, &src)?;
            if !draws {
                return Ok(result);
            }
            let width = self.size.unwrap_or(src.size()).width;
            let params = DftParams { rows: self.rows, ..Default::default() };
            let whole = match src.channels() {
                1 => stream.full_spectrum(&result, width, &params)?.into_dyn(),
                _ => result,
            };
            let magnitudes = stream.center_spectrum(&*stream.magnitude(&whole)?, &params)?;
            Ok(stream.upload(&logarithmic_picture(&stream.download(&magnitudes)?)?)?.into_dyn())
        })
    }

    /// The input as real or complex f32.
    fn floats(&self, stream: &Stream, src: &Mat) -> Result<Mat> {
        let (input, pixel_type) = (self.files.input.display(), src.pixel_type());
        ensure!(!src.is_empty(), "{input} is {}, but must be at least 1x1", src.size());
        let real = match (src.depth(), src.channels()) {
            _ if pixel_type == PixelType::COMPLEX => return Ok(stream.copy(src)?),
            (_, 1) => stream.convert_dyn(src, Depth::F32, 1.0, 0.0)?,
            (Depth::U8 | Depth::U16, 3 | 4) => {
                note(format_args!("{input} is in colour, so its grey is transformed"));
                stream.convert_dyn(&*stream.to_gray(src)?, Depth::F32, 1.0, 0.0)?
            }
            _ => {
                bail!("{input} has type {pixel_type}, but must be complex, grey or a colour image")
            }
        };
        if !self.inverse {
            return Ok(real);
        }
        let real = stream.download(&real)?;
        let values = real.values::<f32>()?.iter().map(Complex::from).collect();
        Ok(stream.upload(&HostMat::from_pixels(values, real.size())?)?.into_dyn())
    }

    fn transform(&self, stream: &Stream, src: &Mat) -> Result<Mat> {
        let Self { rows, size, engine, .. } = *self;
        let params = DftParams { rows, size, engine, scaling: None };
        let result = match self.real_width {
            Some(width) if width == 0 || width / 2 + 1 != src.width() => {
                let (input, columns) = (self.files.input.display(), src.width());
                let odd = (2 * columns).saturating_sub(1);
                let even = if odd > 1 { format!("{} or ", odd - 1) } else { String::new() };
                return Err(wrong_call(format_args!(
                    "--real-width is {width}, but must be {even}{odd} for the {columns} columns of {input}"
                )));
            }
            Some(width) => stream.inverse_real_dft(src, width, &params).map(Mat::into_dyn),
            None if self.inverse => stream.inverse_dft(src, &params).map(Mat::into_dyn),
            None => stream.dft(src, &params).map(Mat::into_dyn),
        };
        result.map_err(name_option(if size.is_some() { &[("size", "--size")] } else { &[] }))
    }
}

/// ln(1 + magnitude), with the largest as white.
fn logarithmic_picture(magnitudes: &HostMat<f32>) -> Result<HostMat<u8>> {
    let values = magnitudes.pixels().iter().copied();
    let white = values.clone().filter(|it| it.is_finite()).fold(0.0, f32::max).ln_1p();
    let levels = values.map(|value| (255.0 * value.ln_1p() / white).round() as u8);
    Ok(HostMat::from_pixels(levels.collect(), magnitudes.size())?)
}
