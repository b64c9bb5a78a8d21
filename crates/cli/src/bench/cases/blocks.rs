//! Block matching, and the filters that usually follow it.

use std::rc::Rc;

use anyhow::Result;
use gpumat::stereo::{BilateralParams, Bm, BmParams, BmPrefilter, Disparity, SpeckleParams};
use gpumat::{Mat, Size};

use super::sgm::{ODD_DISPARITIES, matcher};
use super::{Bench, Case, Cases, FULL_HD, GREY, Input, KITTI, RGB, RGBA, Sweep, odd};

fn plain() -> BmParams {
    BmParams { disparities: 128, texture_threshold: 0.0, ..Default::default() }
}

fn filtered() -> BmParams {
    BmParams { disparities: 128, prefilter: BmPrefilter::X_SOBEL, ..Default::default() }
}

pub fn add(cases: &mut Cases) {
    for params in [plain(), filtered()] {
        for (size, disparities) in [(KITTI, 128), (FULL_HD, 128), (FULL_HD, 256)] {
            cases.add(bm(cases.input(size, GREY), BmParams { disparities, ..params }));
        }
    }
    cases.add_at(&[KITTI, FULL_HD], RGB, |guide| bilateral(guide, BilateralParams::default()));
    cases.add_at(&[KITTI, FULL_HD], GREY, speckles);
}

pub fn sweep(sweep: &mut Sweep) {
    let usual = Input::new(FULL_HD, GREY);
    for params in [plain(), filtered()] {
        sweep.around(usual, &[RGB, RGBA], |input| bm(input, params));
        for disparities in ODD_DISPARITIES {
            sweep.beside(bm(odd(usual), BmParams { disparities, ..params }));
        }
        for window in [3, 7, 13, 31, 51, 101] {
            sweep.beside(bm(odd(usual), BmParams { window, ..params }));
        }
    }
    let (guide, params) = (Input::new(FULL_HD, RGB), BilateralParams::default());
    sweep.around(guide, &[GREY, RGBA], |guide| bilateral(guide, params));
    for (radius, iterations) in [(2, 1), (5, 3), (12, 1)] {
        sweep.beside(bilateral(odd(guide), BilateralParams { radius, iterations, ..params }));
    }
    sweep.around(usual, &[], speckles);
}

fn bm(input: Input, params: BmParams) -> Case {
    let kind = if params.prefilter == BmPrefilter::None { "" } else { "_xsobel_texture" };
    let name = format!("stereo_bm_w{}{kind}", params.window);
    matcher(name, input, params.disparities, move |device| Bm::new(device, params))
}

fn bilateral(guide: Input, params: BilateralParams) -> Case {
    let BilateralParams { radius, iterations, .. } = params;
    let name = format!("disparity_bilateral_r{radius}_i{iterations}");
    let case = Case::new(name, guide, guide.bytes() + 2 * guide.size.area(), move |bench| {
        let (map, image) = (matched_bytes(bench, guide.size)?, bench.content.image(guide)?);
        bench.time_on([map.steps(), &image], (guide.size, GREY), |[src, guide], dst| {
            let (src, mut dst) =
                (Disparity::new(src, map.scale())?, Disparity::new(dst, map.scale())?);
            bench.stream.disparity_bilateral_into(&src, &guide, &params, &mut dst)
        })
    });
    Case { types: format!("{GREY},guide {}", guide.pixel_type), ..case }
        .size_suffix(" d128")
        .steps_per_pixel((2 * radius + 1).pow(2) as f64 * f64::from(iterations))
}

/// It starts with a copy, or later calls would find nothing to do.
fn speckles(input: Input) -> Case {
    let case = Case::new("filter_speckles", input, 2 * input.bytes(), move |bench| {
        bench.time_on(
            [matched_bytes(bench, input.size)?.steps()],
            input.shape(),
            |[src], mut dst| {
                bench.stream.copy_into(&src, &mut dst)?;
                bench.stream.filter_speckles_in_image(&mut dst, 0, &SpeckleParams::default())
            },
        )
    });
    case.size_suffix(" d128").steps_per_pixel(1.0)
}

/// What plain block matching makes of the pair, with 0 for invalid.
fn matched_bytes(bench: &Bench<'_>, size: Size) -> Result<Rc<Disparity<Mat>>> {
    bench.content.shared("matched bytes", size, || {
        let (stream, [left, right]) = (bench.stream, bench.content.pair(Input::new(size, GREY))?);
        let matched = Bm::new(stream.device(), plain())?.compute(stream, &left, &right)?;
        let bytes = stream.export_disparity(&matched, 1.0, 0_u8)?;
        Ok(Disparity::new(bytes.into_dyn(), matched.scale())?)
    })
}
