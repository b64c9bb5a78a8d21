use anyhow::Result;
use gpumat::{HostMat, Interpolation, Map, Mat, Pixel, PixelType, ResizeFilter, Size, Transform};

use super::{Bench, Cases, FULL_HD, ULTRA_HD};

const COLOR: PixelType = <[u8; 3]>::TYPE;

pub fn add(cases: &mut Cases) {
    let scalings = [
        (ULTRA_HD, FULL_HD),
        (ULTRA_HD, Size::new(1366, 768)),
        (FULL_HD, ULTRA_HD),
        (FULL_HD, Size::new(640, 360)),
    ];
    for (name, filter) in [
        ("nearest", ResizeFilter::Nearest),
        ("linear", ResizeFilter::Linear),
        ("cubic", ResizeFilter::Cubic),
        ("area", ResizeFilter::Area),
    ] {
        for sizes in scalings {
            for pixel_type in [COLOR, u8::TYPE, f32::TYPE] {
                add_resize(cases, name, filter, sizes, pixel_type);
            }
        }
    }
    for sizes in [(ULTRA_HD, FULL_HD), (FULL_HD, Size::new(224, 224))] {
        add_resize(cases, "antialiased_linear", ResizeFilter::AntialiasedLinear, sizes, COLOR);
        add_resize(cases, "antialiased_cubic", ResizeFilter::AntialiasedCubic, sizes, COLOR);
    }

    for size in cases.video_sizes() {
        add_remap(cases, "linear", Interpolation::Linear, size, COLOR);
    }
    let size = cases.size(FULL_HD);
    add_remap(cases, "linear", Interpolation::Linear, size, u8::TYPE);
    add_remap(cases, "linear", Interpolation::Linear, size, f32::TYPE);
    add_remap(cases, "nearest", Interpolation::Nearest, size, COLOR);
    add_remap(cases, "cubic", Interpolation::Cubic, size, COLOR);
    let (width, height) = (size.width as f64, size.height as f64);
    let keystone = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.02 / width, 0.05 / height, 1.0]];
    add_warp(cases, "affine", Transform::rotation((width / 2.0, height / 2.0), 10.0, 1.1), size);
    add_warp(cases, "perspective", Transform::perspective(keystone), size);
}

fn image(bench: &Bench<'_>, size: Size, pixel_type: PixelType) -> Result<Mat> {
    let (stream, depth) = (bench.stream, pixel_type.depth());
    Ok(match pixel_type.channels() {
        1 => stream.convert_to_depth(&*bench.content.grey(size)?, depth, 1.0, 0.0)?,
        _ => stream.convert_to_depth(&*bench.content.color(size)?, depth, 1.0, 0.0)?,
    })
}

fn add_resize(
    cases: &mut Cases,
    name: &str,
    filter: ResizeFilter,
    usual: (Size, Size),
    pixel_type: PixelType,
) {
    let from = cases.size(usual.0);
    let width = (from.width * usual.1.width).div_ceil(usual.0.width);
    let to = Size::new(width, (from.height * usual.1.height).div_ceil(usual.0.height));
    // Only the source rows that the filter touches count.
    let rows_read = from.height.min(match filter {
        ResizeFilter::Nearest => to.height,
        ResizeFilter::Linear => 2 * to.height,
        ResizeFilter::Cubic => 4 * to.height,
        _ => from.height,
    });
    let bytes = pixel_type.bytes() * (rows_read * from.width + to.area());
    cases.add(format!("resize_{name}"), format!("{from}->{to}"), pixel_type, bytes, move |bench| {
        let (stream, src) = (bench.stream, image(bench, from, pixel_type)?);
        bench.time(
            || Ok((stream.copy(&src)?, stream.zeros_of_type(to, pixel_type)?)),
            |(src, dst)| stream.resize_into(src, filter, dst),
        )
    });
}

/// One coordinate of a lens with radial distortion, whose focal length is the image's width.
fn lens_map(size: Size, axis: usize) -> gpumat::Result<HostMat<f32>> {
    let (focal, center) =
        (size.width as f32, [size.width, size.height].map(|side| side as f32 / 2.0));
    HostMat::from_fn(size, |x, y| {
        let offset = [x as f32 - center[0], y as f32 - center[1]];
        let squared = (offset[0] * offset[0] + offset[1] * offset[1]) / (focal * focal);
        center[axis] + offset[axis] * (1.0 - 0.1 * squared + 0.02 * squared * squared)
    })
}

fn add_remap(
    cases: &mut Cases,
    name: &str,
    interpolation: Interpolation,
    size: Size,
    pixel_type: PixelType,
) {
    let bytes = (2 * pixel_type.bytes() + 8) * size.area();
    cases.add(format!("remap_{name}"), size, pixel_type, bytes, move |bench| {
        let (stream, src) = (bench.stream, image(bench, size, pixel_type)?);
        let (x, y) = (stream.upload(&lens_map(size, 0)?)?, stream.upload(&lens_map(size, 1)?)?);
        bench.time(
            || Ok((stream.copy(&src)?, stream.copy(&x)?, stream.copy(&y)?, stream.copy(&src)?)),
            |(src, x, y, dst)| stream.remap_into(src, Map::planes(x, y), interpolation, dst),
        )
    });
}

fn add_warp(cases: &mut Cases, name: &str, transform: Transform, size: Size) {
    cases.add(format!("warp_{name}_linear"), size, COLOR, 6 * size.area(), move |bench| {
        let (stream, src) = (bench.stream, bench.content.color(size)?);
        bench.time(
            || Ok((stream.copy(&src)?, stream.copy(&src)?)),
            |(src, dst)| stream.warp_into(src, transform, Interpolation::Linear, dst),
        )
    });
}
