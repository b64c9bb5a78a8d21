use std::rc::Rc;

use anyhow::Result;
use gpumat::Depth::{F32, I16, U8, U16};
use gpumat::geometry::{Interpolation, Map, RemapParams, ResizeFilter, Transform};
use gpumat::{Border, HostMat, Mat, Pixel, PixelType, Size};

use super::matrix::unary;
use super::{Bench, Case, Cases, FULL_HD, GREY, Input, RGB, RGBA, Sweep, ULTRA_HD, odd, pixel};

type Named<T> = (&'static str, T);

const FILTERS: [Named<ResizeFilter>; 4] = [
    ("nearest", ResizeFilter::Nearest),
    ("linear", ResizeFilter::Linear),
    ("cubic", ResizeFilter::Cubic),
    ("area", ResizeFilter::Area),
];
const ANTIALIASED: [Named<ResizeFilter>; 2] = [
    ("antialiased_linear", ResizeFilter::AntialiasedLinear),
    ("antialiased_cubic", ResizeFilter::AntialiasedCubic),
];
const NEAREST: Named<Interpolation> = ("nearest", Interpolation::Nearest);
const LINEAR: Named<Interpolation> = ("linear", Interpolation::Linear);
const CUBIC: Named<Interpolation> = ("cubic", Interpolation::Cubic);
const LAPTOP: Size = Size::new(1366, 768);

pub fn add(cases: &mut Cases) {
    let scalings = [
        (ULTRA_HD, FULL_HD),
        (ULTRA_HD, LAPTOP),
        (FULL_HD, ULTRA_HD),
        (FULL_HD, Size::new(640, 360)),
    ];
    for filter in FILTERS {
        for scaling in scalings {
            for pixel_type in [RGB, GREY, f32::TYPE] {
                cases.add(resize(cases.input(scaling.0, pixel_type), filter, scaling));
            }
        }
    }
    for scaling in [(ULTRA_HD, FULL_HD), (FULL_HD, Size::new(224, 224))] {
        for filter in ANTIALIASED {
            cases.add(resize(cases.input(scaling.0, RGB), filter, scaling));
        }
    }
    let planes =
        |interpolation| move |it| remap(it, interpolation, MapKind::Planes, Border::default());
    cases.add_at(&[FULL_HD, ULTRA_HD], RGB, planes(LINEAR));
    cases.add_at(&[FULL_HD], GREY, planes(LINEAR));
    cases.add_at(&[FULL_HD], f32::TYPE, planes(LINEAR));
    cases.add_at(&[FULL_HD], RGB, planes(NEAREST));
    cases.add_at(&[FULL_HD], RGB, planes(CUBIC));
    cases.add_at(&[FULL_HD], RGB, |input| turn(input, LINEAR, 10.0));
    cases.add_at(&[FULL_HD], RGB, keystone);
}

pub fn sweep(sweep: &mut Sweep) {
    let bytes = [GREY, pixel(U8, 2), RGBA];
    let wider = [u16::TYPE, pixel(U16, 3), pixel(I16, 4), f32::TYPE, pixel(F32, 3), pixel(F32, 4)];
    let types: Vec<PixelType> = bytes.into_iter().chain(wider).collect();
    for filter in FILTERS.into_iter().chain(ANTIALIASED) {
        // Each factor is in tenths, beside the tuned scaling that is nearest to it.
        for (scaling, factors) in [
            ((ULTRA_HD, LAPTOP), [(1, 1), (2, 3), (6, 6), (7, 2)]),
            ((FULL_HD, ULTRA_HD), [(9, 9), (13, 13), (37, 37), (23, 7)]),
        ] {
            let usual = Input::new(scaling.0, RGB);
            sweep.around(usual, &types, |input| resize(input, filter, scaling));
            for (x, y) in factors {
                sweep.beside(resize(odd(usual), filter, (Size::new(10, 10), Size::new(x, y))));
            }
        }
    }
    let usual = Input::new(FULL_HD, RGB);
    for interpolation in [NEAREST, LINEAR, CUBIC] {
        let case = |input, kind| remap(input, interpolation, kind, Border::default());
        sweep.around(usual, &types, |input| case(input, MapKind::Planes));
        sweep.with_types(usual, &[RGB], |input| case(input, MapKind::Pairs).type_suffix(",pairs"));
        sweep.with_types(usual, &[RGB], |input| {
            case(input, MapKind::Compact).type_suffix(",compact")
        });
        let reflected = remap(odd(usual), interpolation, MapKind::Planes, Border::Reflect101);
        sweep.beside(reflected.size_suffix(" reflect101"));
    }
    sweep.around(usual, &types, |input| turn(input, LINEAR, 10.0));
    sweep.beside(turn(odd(usual), NEAREST, 10.0));
    for degrees in [45.0, 90.0] {
        sweep.beside(turn(odd(usual), LINEAR, degrees).size_suffix(format_args!(" {degrees}°")));
    }
    sweep.around(usual, &[GREY, f32::TYPE], keystone);
}

/// Scales the input as the first size is to the second.
fn resize(input: Input, (name, filter): Named<ResizeFilter>, scaling: (Size, Size)) -> Case {
    let from = input.size;
    let width = (from.width * scaling.1.width).div_ceil(scaling.0.width);
    let to = Size::new(width, (from.height * scaling.1.height).div_ceil(scaling.0.height));
    // Only the source rows that the filter touches count.
    let rows_read = from.height.min(match filter {
        ResizeFilter::Nearest => to.height,
        ResizeFilter::Linear => 2 * to.height,
        ResizeFilter::Cubic => 4 * to.height,
        _ => from.height,
    });
    let bytes = input.pixel_type.bytes() * (rows_read * from.width + to.area());
    let case =
        unary(format!("resize_{name}"), input, (to, input.pixel_type), move |stream, src, dst| {
            stream.resize_into(src, filter, dst)
        });
    Case { bytes, ..case }.size_suffix(format_args!("->{to}"))
}

#[derive(Clone, Copy)]
enum MapKind {
    Planes,
    Pairs,
    Compact,
}

/// The map of a lens with radial distortion, whose focal length is the image's longer side.
fn lens_map(bench: &Bench<'_>, size: Size) -> Result<Rc<Mat<[f32; 2]>>> {
    let focal = size.width.max(size.height) as f32;
    let center = [size.width, size.height].map(|side| side as f32 / 2.0);
    let point = |x: usize, y: usize| {
        let (x, y) = (x as f32 - center[0], y as f32 - center[1]);
        let squared = (x * x + y * y) / (focal * focal);
        let factor = 1.0 - 0.1 * squared + 0.02 * squared * squared;
        [center[0] + x * factor, center[1] + y * factor]
    };
    bench
        .content
        .shared("lens", size, || Ok(bench.stream.upload(&HostMat::from_fn(size, point)?)?))
}

fn remap(
    input: Input,
    (name, interpolation): Named<Interpolation>,
    kind: MapKind,
    border: Border,
) -> Case {
    let (params, point_bytes) = (RemapParams { interpolation, border }, [8, 8, 6][kind as usize]);
    let bytes = 2 * input.bytes() + point_bytes * input.size.area();
    Case::new(format!("remap_{name}"), input, bytes, move |bench| {
        let (stream, image, pairs) =
            (bench.stream, bench.content.image(input)?, lens_map(bench, input.size)?);
        let pairs = pairs.as_view().into_dyn();
        match kind {
            MapKind::Planes => {
                let planes = stream.split(&pairs)?;
                bench.time_on(
                    [&image, &planes[0], &planes[1]],
                    input.shape(),
                    |[src, x, y], mut dst| {
                        stream.remap_into(&src, Map::planes(&x, &y), params, &mut dst)
                    },
                )
            }
            MapKind::Pairs => {
                bench.time_on([&image, &pairs], input.shape(), |[src, map], mut dst| {
                    stream.remap_into(&src, Map::pairs(&map), params, &mut dst)
                })
            }
            MapKind::Compact => {
                let compact = stream.compact_map(Map::pairs(&pairs))?.into_dyn();
                bench.time_on([&image, &compact], input.shape(), |[src, map], mut dst| {
                    stream.remap_into(&src, Map::compact(&map), params, &mut dst)
                })
            }
        }
    })
}

fn warp(
    input: Input,
    kind: &str,
    (name, interpolation): Named<Interpolation>,
    transform: Transform,
) -> Case {
    unary(format!("warp_{kind}_{name}"), input, input.shape(), move |stream, src, dst| {
        stream.warp_into(src, transform, interpolation, dst)
    })
}

fn turn(input: Input, interpolation: Named<Interpolation>, degrees: f64) -> Case {
    let center = (input.size.width as f64 / 2.0, input.size.height as f64 / 2.0);
    warp(input, "affine", interpolation, Transform::rotation(center, degrees, 1.1))
}

fn keystone(input: Input) -> Case {
    let tilt = [0.02 / input.size.width as f64, 0.05 / input.size.height as f64, 1.0];
    warp(
        input,
        "perspective",
        LINEAR,
        Transform::perspective([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], tilt]),
    )
}
