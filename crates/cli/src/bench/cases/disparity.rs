//! What follows a matcher: filters, pictures and points.

use gpumat::stereo::{DenseParams, Disparity, DisparityScale, MedianParams, SpeckleParams};
use gpumat::{MatRef, MatView, MatViewMut, Pixel, PixelType, Size, Stream};

use super::{Case, Cases, FULL_HD, GREY, Input, KITTI, RGB, RGBA, Sweep, ULTRA_HD, odd};

const STEPS: PixelType = i16::TYPE;
const POINT: PixelType = <[f32; 3]>::TYPE;

type Source<'a> = Disparity<MatView<'a>>;
type Target<'a> = Disparity<MatViewMut<'a>>;

pub fn add(cases: &mut Cases) {
    let sizes = [KITTI, FULL_HD];
    cases.add_at(&sizes, RGB, make_dense);
    cases.add_at(&sizes, STEPS, speckles);
    cases.add_at(&sizes, STEPS, fill_holes);
    cases.add_at(&sizes, RGB, |guide| median(guide, MedianParams::default()));
    cases.add_at(&[FULL_HD, ULTRA_HD], GREY, picture);
    cases.add_at(&[FULL_HD, ULTRA_HD], STEPS, picture);
    cases.add_at(&[FULL_HD, ULTRA_HD], STEPS, points);
}

pub fn sweep(sweep: &mut Sweep) {
    let (guide, params) = (Input::new(FULL_HD, RGB), MedianParams::default());
    sweep.around(guide, &[GREY, RGBA], make_dense);
    sweep.around(guide, &[GREY, RGBA], |guide| median(guide, params));
    for radius in [1, 2, 5, 7] {
        let case = median(odd(guide), MedianParams { radius, ..params });
        sweep.beside(case.size_suffix(format_args!(" r{radius}")));
    }
    sweep.around(Input::new(FULL_HD, STEPS), &[], speckles);
    sweep.around(Input::new(FULL_HD, STEPS), &[], fill_holes);

    let usual = Input::new(ULTRA_HD, STEPS);
    sweep.around(usual, &[GREY], picture);
    sweep.around(usual, &[GREY], points);
    sweep.with_types(usual, &[STEPS], |input| {
        export("depth_map", input, f32::TYPE, |stream, src, dst| {
            stream.depth_map_into(src, &projection(src.size()), dst)
        })
    });
    sweep.with_types(usual, &[STEPS, GREY], |input| {
        export("disparity_to_pixels", input, f32::TYPE, |stream, src, dst| {
            stream.disparity_to_pixels_into(src, dst)
        })
    });
    sweep.with_types(usual, &[STEPS], |input| {
        export("export_disparity", input, u16::TYPE, |stream, src, dst| {
            stream.export_disparity_into(src, 256.0, 0.0, dst)
        })
    });
    sweep.with_types(usual, &[STEPS], |input| {
        export("valid_mask", input, GREY, |stream, src, dst| stream.valid_mask_into(src, dst))
    });
}

/// A step from a matcher's map to another. An input that is no map is its guide.
fn filter(
    name: &str,
    input: Input,
    step: impl Fn(&Stream, &Source<'_>, &MatRef, &mut Target<'_>) -> gpumat::Result<()> + 'static,
) -> Case {
    let (size, guided) = (input.size, input.pixel_type != STEPS);
    let bytes = 4 * size.area() + if guided { input.bytes() } else { 0 };
    let case = Case::new(name, input, bytes, move |bench| {
        let (map, guide) = (bench.content.matched(size)?, bench.content.image(input)?);
        bench.time_on([map.steps(), &guide], (size, STEPS), |[src, guide], dst| {
            let (src, mut dst) =
                (Disparity::new(src, map.scale())?, Disparity::new(dst, map.scale())?);
            step(bench.stream, &src, &guide, &mut dst)
        })
    });
    let types = if guided { format!("{STEPS},guide {}", case.types) } else { STEPS.to_string() };
    Case { types, ..case }.size_suffix(" d128").steps_per_pixel(1.0)
}

fn make_dense(guide: Input) -> Case {
    filter("make_dense", guide, |stream, src, guide, _| {
        stream.make_dense(src, guide, &DenseParams::default()).map(drop)
    })
}

// The filters that work in place start with a copy, or later calls would find nothing to do.
fn speckles(input: Input) -> Case {
    filter("filter_speckles", input, |stream, src, _, dst| {
        stream.copy_into(src.steps(), dst.steps_mut())?;
        stream.filter_speckles(dst, &SpeckleParams::default())
    })
}

fn fill_holes(input: Input) -> Case {
    filter("fill_holes", input, |stream, src, _, dst| {
        stream.copy_into(src.steps(), dst.steps_mut())?;
        stream.fill_holes(dst)
    })
}

fn median(guide: Input, params: MedianParams) -> Case {
    let case = filter("weighted_median", guide, move |stream, src, guide, dst| {
        stream.weighted_median_into(src, guide, &params, dst)
    });
    case.steps_per_pixel((2 * params.radius + 1).pow(2) as f64)
}

/// A step from a map of sixteenths or of whole u8 pixels to an image of another type.
fn export(
    name: &str,
    input: Input,
    output: PixelType,
    step: fn(&Stream, &Source<'_>, &mut MatRef) -> gpumat::Result<()>,
) -> Case {
    let bytes = input.bytes() + output.bytes() * input.size.area();
    let case = Case::new(name, input, bytes, move |bench| {
        let (stream, mut map) = (bench.stream, bench.content.stretched_disparity(input.size)?);
        if input.pixel_type == GREY {
            let scale = DisparityScale::new(0, map.scale().range().len(), 1)?;
            map = Disparity::new(stream.export_disparity(&map, 1.0, 0_u8)?.into_dyn(), scale)?;
        }
        bench.time_on([map.steps()], (input.size, output), |[src], mut dst| {
            step(stream, &Disparity::new(src, map.scale())?, &mut dst)
        })
    });
    case.giving(output)
}

fn picture(input: Input) -> Case {
    export("draw_color_disp", input, RGBA, |stream, src, dst| stream.color_disparity_into(src, dst))
}

fn points(input: Input) -> Case {
    export("reproject_to_3d", input, POINT, |stream, src, dst| {
        stream.reproject_to_3d_into(src, &projection(src.size()), dst)
    })
}

fn projection(size: Size) -> [[f64; 4]; 4] {
    let (cx, cy) = (size.width as f64 / 2.0, size.height as f64 / 2.0);
    [[1.0, 0.0, 0.0, -cx], [0.0, 1.0, 0.0, -cy], [0.0, 0.0, 0.0, 2.0 * cx], [0.0, 0.0, 10.0, 0.0]]
}
