//! Each refusal names its argument, and leaves the output and the matcher as they were.

use gpumat::stereo::{
    DenseParams, Disparity, DisparityScale, MedianParams, Sgm, SgmParams, SpeckleParams,
};
use gpumat::{BackendKind, Device, Mat, Pixel, Stream};
use gpumat_tests::{assert_refused, assert_same, device, noise, stream};

use super::inputs::{match_views, matcher, patches, sgm_oracle, sixteenths};

const SIZE: (usize, usize) = (9, 4);

fn zeros<P: Pixel>(stream: &Stream, size: (usize, usize)) -> Mat<P> {
    stream.zeros(size).unwrap()
}

fn map<P: Pixel>(stream: &Stream, size: (usize, usize)) -> Disparity<Mat<P>> {
    Disparity::new(zeros(stream, size), sixteenths()).unwrap()
}

#[test]
fn impossible_matching_parameters_are_refused() {
    let usual = SgmParams::default();
    for (params, words) in [
        (SgmParams { disparities: 0, ..usual }, ["disparities", "512"]),
        (SgmParams { disparities: 513, ..usual }, ["disparities", "512"]),
        (SgmParams { disparities: usize::MAX, ..usual }, ["disparities", "512"]),
        (SgmParams { min_disparity: -2048, ..usual }, ["min_disparity", "-2047"]),
        (SgmParams { min_disparity: 1921, ..usual }, ["min_disparity", "1920"]),
        (SgmParams { min_disparity: i32::MAX, ..usual }, ["min_disparity", "1920"]),
        (SgmParams { min_disparity: i32::MIN, ..usual }, ["min_disparity", "-2047"]),
        (SgmParams { p1: 61, ..usual }, ["p1", "60"]),
        (SgmParams { p2: 4001, ..usual }, ["p2", "4000"]),
        (SgmParams { p1: 1000, p2: 30000, ..usual }, ["p2", "4000"]),
        (SgmParams { uniqueness: 0, ..usual }, ["uniqueness", "100"]),
        (SgmParams { uniqueness: 101, ..usual }, ["uniqueness", "100"]),
        (SgmParams { significant_bits: 7, ..usual }, ["significant_bits", "16"]),
        (SgmParams { significant_bits: 17, ..usual }, ["significant_bits", "16"]),
    ] {
        assert_refused(Sgm::new(device(), params), &words);
    }
}

#[test]
fn a_matcher_refuses_wrong_matrices_and_then_still_works() {
    let stream = stream();
    let params = SgmParams { disparities: 64, ..Default::default() };
    let (mut sgm, image) = (matcher(params), zeros::<u8>(&stream, SIZE));
    let markers = noise::<i16>(SIZE, 1);
    let mut dst = Disparity::new(stream.upload(&markers).unwrap(), sgm.scale()).unwrap();

    let taller = zeros::<u8>(&stream, (9, 5));
    assert_refused(sgm.compute_into(&stream, &image, &taller, &mut dst), &["right", "9x5", "9x4"]);
    assert_refused(sgm.compute_into(&stream, &taller, &taller, &mut dst), &["dst", "9x4", "9x5"]);
    let (floats, two) = (zeros::<f32>(&stream, SIZE), zeros::<[u8; 2]>(&stream, SIZE));
    assert_refused(sgm.compute_into(&stream, &floats, &floats, &mut dst), &["left", "f32", "u16"]);
    assert_refused(sgm.compute_into(&stream, &two, &two, &mut dst), &["left", "u8c2"]);
    let (narrow, deep) =
        (zeros::<u8>(&stream, SIZE).into_dyn(), zeros::<u16>(&stream, SIZE).into_dyn());
    assert_refused(sgm.compute_into(&stream, &narrow, &deep, &mut dst), &["right", "u16", "u8"]);
    for empty in [(0, 4), (9, 0)].map(|size| zeros::<u8>(&stream, size)) {
        assert_refused(sgm.compute(&stream, &empty, &empty), &["left", &empty.size().to_string()]);
    }
    assert_same(&stream.download(dst.steps()).unwrap(), &markers, "the output");

    let mut whole =
        Disparity::new(dst.into_steps(), DisparityScale::new(0, 64, 1).unwrap()).unwrap();
    assert_refused(sgm.compute_into(&stream, &image, &image, &mut whole), &["dst", "1/16"]);
    assert_refused(
        sgm.compute_into(&stream, &image, &image, &mut map::<u8>(&stream, SIZE)),
        &["dst", "i16"],
    );

    let pair = patches::<u8, 1>(SIZE, &params, 1);
    assert_same(
        &match_views(&stream, &mut sgm, &pair, 0),
        &sgm_oracle(&pair, &params),
        "afterwards",
    );
}

#[test]
fn impossible_scales_and_maps_are_refused() {
    assert_refused(DisparityScale::new(0, 64, 4), &["unit", "1 or 16"]);
    assert_refused(DisparityScale::new(0, 0, 1), &["range"]);
    assert_refused(DisparityScale::new(2000, 49, 16), &["range", "2047"]);
    assert_refused(DisparityScale::new(-32768, 1, 1), &["range", "32767"]);
    assert_refused(Disparity::new(zeros::<f32>(&stream(), SIZE), sixteenths()), &["steps", "f32"]);
}

#[test]
fn filters_refuse_wrong_parameters() {
    let stream = stream();
    let (mut src, guide) = (map::<i16>(&stream, SIZE), zeros::<u8>(&stream, SIZE));
    let dense = DenseParams::default();
    for max_difference in [-1.0, f64::NAN, f64::INFINITY] {
        let speckles = SpeckleParams { max_difference, ..dense.speckles };
        assert_refused(stream.filter_speckles(&mut src, &speckles), &["max_difference"]);
        assert_refused(
            stream.make_dense(&src, &guide, &DenseParams { speckles, ..dense }),
            &["max_difference"],
        );
    }
    let radii = [0, 8].map(|radius| (MedianParams { radius, ..dense.median }, "radius"));
    let sigmas = [0.0, -1.0, f64::NAN, f64::INFINITY]
        .map(|sigma| (MedianParams { sigma, ..dense.median }, "sigma"));
    for (median, argument) in radii.into_iter().chain(sigmas) {
        assert_refused(stream.weighted_median(&src, &guide, &median), &[argument]);
        assert_refused(
            stream.make_dense(&src, &guide, &DenseParams { median, ..dense }),
            &[argument],
        );
    }
    let too_deep = DenseParams { significant_bits: 17, ..dense };
    assert_refused(stream.make_dense(&src, &guide, &too_deep), &["significant_bits"]);
}

#[test]
fn filters_and_exports_refuse_wrong_matrices() {
    let (stream, dense) = (stream(), DenseParams::default());
    let (src, guide) = (map::<i16>(&stream, SIZE), zeros::<u8>(&stream, SIZE));
    let (mut bytes, mut taller) = (map::<u8>(&stream, SIZE), map::<i16>(&stream, (9, 5)));
    assert_refused(
        stream.filter_speckles(&mut bytes, &dense.speckles),
        &["disparity", "u8", "i16"],
    );
    assert_refused(stream.fill_holes(&mut bytes), &["disparity", "u8", "i16"]);
    assert_refused(stream.weighted_median(&bytes, &guide, &dense.median), &["disparity", "i16"]);
    assert_refused(
        stream.weighted_median(&taller, &guide, &dense.median),
        &["guide", "9x4", "9x5"],
    );
    assert_refused(
        stream.weighted_median(&src, &zeros::<u16>(&stream, SIZE), &dense.median),
        &["guide", "u16"],
    );
    assert_refused(
        stream.weighted_median_into(&src, &guide, &dense.median, &mut taller),
        &["dst", "9x5"],
    );
    let mut dst = map::<i16>(&stream, SIZE);
    assert_refused(
        stream.make_dense_into(&src, &guide, &dense, &mut dst, &mut zeros::<u8>(&stream, (9, 5))),
        &["measured", "9x5"],
    );
    assert_refused(stream.keep_measured(&taller, &guide), &["measured", "9x4", "9x5"]);
    assert_refused(stream.keep_measured(&src, src.steps()), &["measured", "i16"]);
    assert_refused(stream.make_dense(&taller, &guide, &dense), &["left", "9x4", "9x5"]);
    assert_refused(stream.make_dense(&src, &zeros::<f32>(&stream, SIZE), &dense), &["left", "f32"]);

    let mut rgb = zeros::<[u8; 3]>(&stream, SIZE);
    assert_refused(stream.color_disparity_into(&src, &mut rgb), &["dst", "u8c4"]);
    assert_refused(stream.disparity_to_pixels_into(&src, &mut rgb), &["dst", "f32"]);
}

/// All CPU devices are one, so the CPU backend takes what the others must refuse.
#[test]
fn only_the_cpu_takes_the_matrices_of_another_cpu_device() {
    let (stream, cpu) = (stream(), Device::cpu().stream().unwrap());
    let mut sgm = matcher(SgmParams::default());
    let (own, foreign) = (zeros::<u8>(&stream, SIZE), zeros::<u8>(&cpu, SIZE));
    for (outcome, argument) in [
        (sgm.compute(&stream, &own, &foreign).map(drop), "right"),
        (sgm.compute(&cpu, &foreign, &foreign).map(drop), "matcher"),
        (stream.fill_holes(&mut map::<i16>(&cpu, SIZE)), "disparity"),
        (stream.color_disparity(&map::<i16>(&cpu, SIZE)).map(drop), "disparity"),
    ] {
        match device().info().backend {
            BackendKind::Cpu => outcome.unwrap(),
            _ => assert_refused(outcome, &[argument, "belongs"]),
        }
    }
}
