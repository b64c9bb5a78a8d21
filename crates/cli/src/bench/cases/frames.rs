//! Colour formats, network input and mean shift.

use std::rc::Rc;

use anyhow::Result;
use gpumat::{
    ColorFormat, Depth, Frame, HostMat, Mat, MeanShiftParams, NetworkInput, PixelType, Rect, Size,
    YuvEncoding,
};

use super::{Cases, FULL_HD};
use crate::bench::timing::Bench;

const REGIONS: usize = 32;

#[derive(Clone, Copy)]
enum Source {
    Color(ColorFormat),
    Nv12,
    Yuyv,
}

impl Source {
    const RGB: Self = Self::Color(ColorFormat::Rgb);

    /// The nearest size that it can have, its type's name and its bytes.
    fn shape(self, size: Size) -> (Size, String, usize) {
        let even = Size::new(size.width.next_multiple_of(2), size.height.next_multiple_of(2));
        match self {
            Self::Color(format) => {
                (size, format.pixel_type().to_string(), format.pixel_type().bytes() * size.area())
            }
            Self::Nv12 => (even, "nv12".into(), 3 * even.area() / 2),
            Self::Yuyv => (even, "yuyv".into(), 2 * even.area()),
        }
    }

    fn frame(self, image: &Mat) -> Frame<'_> {
        match self {
            Self::Color(format) => Frame::new(image, format),
            Self::Nv12 => Frame::nv12(image, YuvEncoding::default()),
            Self::Yuyv => Frame::yuyv(image, YuvEncoding::default()),
        }
    }

    fn scene(self, bench: &Bench<'_>, size: Size) -> Result<Mat> {
        let (stream, color) = (bench.stream, bench.content.color(size)?);
        let rgb: Rc<HostMat<[u8; 3]>> = match self {
            Self::Color(format) => return Ok(stream.convert_color(&*color, format)?),
            _ => bench.content.shared("host color", size, || Ok(stream.download(&color)?))?,
        };
        // Green and the two differences from it are close enough to Y, U and V.
        let value = |x: usize, y: usize, is_luma: bool| {
            let [red, green, blue] = rgb.pixels()[y * size.width + x];
            if is_luma { green } else { [blue, red][x % 2] / 2 + (127 - green / 2) }
        };
        let Size { width, height } = size;
        let bytes = match self {
            Self::Nv12 => HostMat::from_fn((width, height * 3 / 2), |x, y| {
                value(x, y.checked_sub(height).map_or(y, |row| 2 * row), y < height)
            }),
            _ => HostMat::from_fn((2 * width, height), |x, y| value(x / 2, y, x % 2 == 0)),
        };
        Ok(stream.upload(&bytes?)?.into_dyn())
    }
}

pub fn add(cases: &mut Cases) {
    for size in cases.video_sizes() {
        convert(cases, "nv12_to_rgb", size, Source::Nv12, ColorFormat::Rgb);
        convert(cases, "rgb_to_hsv", size, Source::RGB, ColorFormat::Hsv);
    }
    let size = cases.size(FULL_HD);
    convert(cases, "yuyv_to_rgb", size, Source::Yuyv, ColorFormat::Rgb);
    convert(cases, "hsv_to_rgb", size, Source::Color(ColorFormat::Hsv), ColorFormat::Rgb);
    convert(cases, "grey_to_rgb", size, Source::Color(ColorFormat::Grey), ColorFormat::Rgb);
    convert(cases, "rgb_to_bgr", size, Source::RGB, ColorFormat::Bgr);
    convert(cases, "rgb_to_bgra", size, Source::RGB, ColorFormat::Bgra);
    for (source, depth) in
        [(Source::RGB, Depth::F32), (Source::Nv12, Depth::F32), (Source::Nv12, Depth::F16)]
    {
        let (detector, classifier) =
            (NetworkInput::letterbox((640, 640)), NetworkInput::imagenet((224, 224)));
        network(cases, "network_input_letterbox", source, depth, detector, |size| {
            vec![size.into()]
        });
        network(cases, "network_input_32_regions", source, depth, classifier, regions);
    }
    cases.add("mean_shift_sp10_sr20_motorcycle", size, "u8c4", 8 * size.area(), move |bench| {
        let (stream, params) = (bench.stream, MeanShiftParams::new(10, 20.0));
        let image = Source::Color(ColorFormat::Rgba).scene(bench, size)?;
        bench.time(
            || Ok((stream.copy(&image)?, stream.zeros::<[u8; 4]>(size)?)),
            |(src, dst)| stream.mean_shift_into(src, &params, dst),
        )
    });
}

fn convert(cases: &mut Cases, name: &str, size: Size, source: Source, to: ColorFormat) {
    let ((size, from, bytes), pixel) = (source.shape(size), to.pixel_type());
    let types = if from == pixel.to_string() { from } else { format!("{from}->{pixel}") };
    cases.add(name, size, types, bytes + pixel.bytes() * size.area(), move |bench| {
        let (stream, image) = (bench.stream, source.scene(bench, size)?);
        bench.time(
            || Ok((stream.copy(&image)?, stream.zeros_of_type(size, pixel)?)),
            |(src, dst)| stream.convert_color_into(source.frame(src), to, dst),
        )
    });
}

/// Boxes of many sizes on a grid of 8 by 4.
fn regions(Size { width, height }: Size) -> Vec<Rect> {
    let region = |index: usize| {
        let (x, y) = (index % 8 * width / 10, index / 8 * height / 6);
        Rect::new(x, y, 1 + (16 + index) * width / 192, 1 + (48 - index) * height / 128)
    };
    (0..REGIONS).map(region).collect()
}

fn network(
    cases: &mut Cases,
    name: &str,
    source: Source,
    depth: Depth,
    input: NetworkInput,
    regions: fn(Size) -> Vec<Rect>,
) {
    let (size, from, bytes) = source.shape(cases.size(FULL_HD));
    let (regions, value) = (regions(size), PixelType::single(depth));
    let tensor = input.tensor_size(regions.len());
    let (sizes, types) = (format!("{size}->{}", input.size), format!("{from}->{depth}c3"));
    cases.add(name, sizes, types, bytes + value.bytes() * tensor.area(), move |bench| {
        let (stream, image) = (bench.stream, source.scene(bench, size)?);
        bench.time(
            || Ok((stream.copy(&image)?, stream.zeros_of_type(tensor, value)?)),
            |(src, dst)| {
                stream.network_batch_into(source.frame(src), &regions, &input, dst).map(drop)
            },
        )
    });
}
