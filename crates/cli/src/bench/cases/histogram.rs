use anyhow::Result;
use gpumat::histogram::HistogramAxis;
use gpumat::{Depth, Mat, MatRef, Pixel, Size};

use super::{Bench, Case, Cases, FULL_HD, GREY, Input, RGB, RGBA, Sweep, ULTRA_HD, odd, pixel};
use crate::bench::content::Side;

pub fn add(cases: &mut Cases) {
    cases.add_at(&[FULL_HD, ULTRA_HD], GREY, |input| one_axis(input, 256));
    cases.add_at(&[FULL_HD], u16::TYPE, |input| one_axis(input, 256));
    cases.add_at(&[FULL_HD], f32::TYPE, |input| one_axis(input, 256));
    cases.add_at(&[FULL_HD], RGB, |input| two_axes(input, [30, 32]));
    cases.add_at(&[FULL_HD], RGB, |input| back_project(input, [30, 32]));
}

pub fn sweep(sweep: &mut Sweep) {
    let usual = Input::new(ULTRA_HD, GREY);
    let types = [RGB, RGBA, u16::TYPE, f32::TYPE, pixel(Depth::F32, 3)];
    sweep.around(usual, &types, |input| one_axis(input, 256));
    sweep.beside(one_axis(odd(usual), 7));
    sweep.beside(one_axis(Input { pixel_type: u16::TYPE, ..odd(usual) }, 4099));
    sweep.with_types(usual, &[GREY, RGB], masked);

    let usual = Input::new(FULL_HD, RGB);
    for case in [two_axes, back_project] {
        sweep.around(usual, &[pixel(Depth::U16, 3), pixel(Depth::F32, 3)], |it| case(it, [30, 32]));
        sweep.beside(case(odd(usual), [7, 5]));
        sweep.beside(case(odd(usual), [180, 256]));
    }
}

fn one_axis(input: Input, bins: usize) -> Case {
    let wide = if input.pixel_type.depth() == Depth::U8 { "" } else { "_wide" };
    Case::new(format!("histogram{wide}_{bins}"), input, input.bytes(), move |bench| {
        let counts = (Size::new(bins, 1), i32::TYPE);
        bench.time_on([&bench.content.image(input)?], counts, |[src], mut dst| {
            bench.stream.histogram_into(
                &[HistogramAxis::new(&src, 0, bins, 0.0..256.0)],
                None,
                &mut dst,
            )
        })
    })
}

fn masked(input: Input) -> Case {
    Case::new("histogram_masked_256", input, input.bytes() + input.size.area(), move |bench| {
        let (image, mask) = (bench.content.image(input)?, bench.content.mask(input.size)?);
        bench.time_on([&image, &mask], (Size::new(256, 1), i32::TYPE), |[src, mask], mut dst| {
            let axes = [HistogramAxis::new(&src, 0, 256, 0.0..256.0)];
            bench.stream.histogram_into(&axes, Some(&*mask.into_typed()?), &mut dst)
        })
    })
}

fn hsv(bench: &Bench<'_>, input: Input) -> Result<Mat> {
    let hsv = bench.stream.to_hsv(&*bench.content.color(Side::Left, input.size)?)?;
    Ok(bench.stream.convert_dyn(&hsv, input.pixel_type.depth(), 1.0, 0.0)?)
}

fn hue_and_saturation(hsv: &MatRef, bins: [usize; 2]) -> [HistogramAxis<'_>; 2] {
    [
        HistogramAxis::new(hsv, 0, bins[0], 0.0..180.0),
        HistogramAxis::new(hsv, 1, bins[1], 0.0..256.0),
    ]
}

fn two_axes(input: Input, bins: [usize; 2]) -> Case {
    Case::new(format!("histogram_{}x{}", bins[0], bins[1]), input, input.bytes(), move |bench| {
        let counts = (Size::new(bins[1], bins[0]), i32::TYPE);
        bench.time_on([&hsv(bench, input)?], counts, |[hsv], mut dst| {
            bench.stream.histogram_into(&hue_and_saturation(&hsv, bins), None, &mut dst)
        })
    })
}

fn back_project(input: Input, bins: [usize; 2]) -> Case {
    let name = format!("back_project_{}x{}", bins[0], bins[1]);
    let case = Case::new(name, input, input.bytes() + input.size.area(), move |bench| {
        let (stream, hsv) = (bench.stream, hsv(bench, input)?);
        let counts = stream.histogram(&hue_and_saturation(&hsv, bins), None)?;
        bench.time_on([&hsv], (input.size, GREY), |[hsv], mut dst| {
            stream.back_project_into(&hue_and_saturation(&hsv, bins), &counts, 0.01, &mut dst)
        })
    });
    case.giving(GREY)
}
