//! Colour formats, network input and mean shift.

use anyhow::Result;
use gpumat::color::{ColorFormat, Frame, MeanShiftParams, NetworkInput, YuvEncoding};
use gpumat::{Depth, HostMat, Mat, MatRef, PixelType, Rect, Size};

use super::matrix::unary;
use super::{Bench, Case, Cases, FULL_HD, Input, RGB, RGBA, Sweep, ULTRA_HD, odd, pixel};
use crate::bench::content::Side;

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

    fn frame(self, image: &MatRef) -> Frame<'_> {
        match self {
            Self::Color(format) => Frame::new(image, format),
            Self::Nv12 => Frame::nv12(image, YuvEncoding::default()),
            Self::Yuyv => Frame::yuyv(image, YuvEncoding::default()),
        }
    }

    fn scene(self, bench: &Bench<'_>, size: Size) -> Result<Mat> {
        let (stream, color) = (bench.stream, bench.content.color(Side::Left, size)?);
        let rgb = match self {
            Self::Color(format) => return Ok(stream.convert_color(&*color, format)?),
            _ => stream.download(&color)?,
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

const CONVERSIONS: [(&str, Source, ColorFormat); 7] = [
    ("nv12_to_rgb", Source::Nv12, ColorFormat::Rgb),
    ("rgb_to_hsv", Source::RGB, ColorFormat::Hsv),
    ("yuyv_to_rgb", Source::Yuyv, ColorFormat::Rgb),
    ("hsv_to_rgb", Source::Color(ColorFormat::Hsv), ColorFormat::Rgb),
    ("grey_to_rgb", Source::Color(ColorFormat::Gray), ColorFormat::Rgb),
    ("rgb_to_bgr", Source::RGB, ColorFormat::Bgr),
    ("rgb_to_bgra", Source::RGB, ColorFormat::Bgra),
];

pub fn add(cases: &mut Cases) {
    cases.add_at(&[FULL_HD, ULTRA_HD], RGB, to_gray);
    for (index, conversion) in CONVERSIONS.into_iter().enumerate() {
        let sizes = if index < 2 { &[FULL_HD, ULTRA_HD][..] } else { &[FULL_HD] };
        cases.add_at(sizes, RGB, |input| convert(input, conversion));
    }
    for kind in [(Source::RGB, Depth::F32), (Source::Nv12, Depth::F32), (Source::Nv12, Depth::F16)]
    {
        cases.add_at(&[FULL_HD], RGB, |input| letterbox(input, kind, 640));
        cases.add_at(&[FULL_HD], RGB, |input| crops(input, kind, 224));
    }
    cases.add_at(&[FULL_HD], RGBA, |input| mean_shift(input, 10));
}

pub fn sweep(sweep: &mut Sweep) {
    let usual = Input::new(ULTRA_HD, RGB);
    sweep.around(usual, &[RGBA, pixel(Depth::U16, 3)], to_gray);
    for conversion in &CONVERSIONS[..2] {
        sweep.around(usual, &[], |input| convert(input, *conversion));
    }
    let others = [
        ("nv12_to_bgra", Source::Nv12, ColorFormat::Bgra),
        ("nv12_to_hsv", Source::Nv12, ColorFormat::Hsv),
        ("yuyv_to_grey", Source::Yuyv, ColorFormat::Gray),
        ("bgra_to_hsv", Source::Color(ColorFormat::Bgra), ColorFormat::Hsv),
    ];
    for &conversion in CONVERSIONS[2..].iter().chain(&others) {
        sweep.with_types(usual, &[RGB], |input| convert(input, conversion));
    }

    let usual = Input::new(FULL_HD, RGB);
    for (case, side) in [(letterbox as fn(_, _, _) -> _, 640), (crops, 224)] {
        sweep.around(usual, &[], |input| case(input, (Source::RGB, Depth::F32), side));
        for source in [Source::Color(ColorFormat::Bgra), Source::Yuyv] {
            sweep.beside(case(odd(usual), (source, Depth::F16), 2 * side + 1));
        }
    }
    let usual = Input::new(FULL_HD, RGBA);
    sweep.around(usual, &[RGB], |input| mean_shift(input, 10));
    for radius in [3, 7, 21] {
        sweep.beside(mean_shift(odd(usual), radius));
    }
}

fn to_gray(input: Input) -> Case {
    let grey = (input.size, PixelType::single(input.pixel_type.depth()));
    unary("rgb_to_grey", input, grey, |stream, src, dst| stream.to_gray_into(src, dst))
}

fn mean_shift(input: Input, radius: usize) -> Case {
    let name = format!("mean_shift_sp{radius}_sr20_motorcycle");
    let case = unary(name, input, input.shape(), move |stream, src, dst| {
        stream.mean_shift_into(src, &MeanShiftParams::new(radius, 20.0), dst)
    });
    case.steps_per_pixel((2 * radius + 1).pow(2) as f64)
}

fn convert(input: Input, (name, source, to): (&str, Source, ColorFormat)) -> Case {
    let ((size, types, bytes), output) = (source.shape(input.size), to.pixel_type());
    let bytes = bytes + output.bytes() * size.area();
    let case = Case::new(name, Input { size, ..input }, bytes, move |bench| {
        bench.time_on([&source.scene(bench, size)?], (size, output), |[src], mut dst| {
            bench.stream.convert_color_into(source.frame(&src), to, &mut dst)
        })
    });
    Case { types, ..case }.giving(output)
}

fn letterbox(input: Input, kind: (Source, Depth), side: usize) -> Case {
    let whole = |size: Size| vec![size.into()];
    network("network_input_letterbox", input, kind, NetworkInput::letterbox((side, side)), whole)
}

fn crops(input: Input, kind: (Source, Depth), side: usize) -> Case {
    network("network_input_32_regions", input, kind, NetworkInput::imagenet((side, side)), regions)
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
    name: &str,
    input: Input,
    (source, depth): (Source, Depth),
    network: NetworkInput,
    regions: fn(Size) -> Vec<Rect>,
) -> Case {
    let (size, from, bytes) = source.shape(input.size);
    let (regions, value) = (regions(size), PixelType::single(depth));
    let tensor = network.tensor_size(regions.len());
    let bytes = bytes + value.bytes() * tensor.area();
    let case = Case::new(name, Input { size, ..input }, bytes, move |bench| {
        bench.time_on([&source.scene(bench, size)?], (tensor, value), |[src], mut dst| {
            bench
                .stream
                .network_batch_into(source.frame(&src), &regions, &network, &mut dst)
                .map(drop)
        })
    });
    let (types, work) = (format!("{from}->{depth}c3"), Some(tensor.area() as f64));
    Case { types, work, ..case }.size_suffix(format_args!("->{}", network.size))
}
