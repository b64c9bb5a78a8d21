//! Block matching.

use gpumat::stereo::{Bm, BmParams, BmPrefilter, Disparity, INVALID_DISPARITY, SgmParams};
use gpumat::{Device, DeviceClass, HostMat, Rect, Size};
use gpumat_tests::{
    AWKWARD_SIZES, assert_refused, assert_same, check_property, data_folder, device, noise, oracle,
    stream, widths_and_offsets,
};
use proptest::prelude::*;

use super::inputs::{Pair, map_pixels, match_views, noise_with_shift_5, patches, sixteenths};
use super::scenes::load_image;

fn with(disparities: usize, window: usize) -> BmParams {
    BmParams { disparities, window, ..Default::default() }
}

fn matcher(params: BmParams) -> Bm {
    Bm::new(device(), params).unwrap()
}

fn scene<const N: usize>(size: impl Into<Size>, params: &BmParams) -> Pair<[u8; N]> {
    let &BmParams { disparities, min_disparity, .. } = params;
    patches(size, &SgmParams { disparities, min_disparity, ..Default::default() }, 1)
}

fn grey_scene(size: impl Into<Size>, params: &BmParams) -> Pair<u8> {
    scene(size, params).map(|image| map_pixels(&image, |[grey]| grey))
}

#[track_caller]
fn check(pair: &Pair<u8>, params: BmParams, offset: usize) -> HostMat<i16> {
    let found = match_views(&stream(), &mut matcher(params), pair, offset);
    assert_same(
        &found,
        &oracle::blocks::bm(&pair[0], &pair[1], &params),
        format_args!("{params:?}"),
    );
    found
}

/// Matches a scene whose valid area has this size.
#[track_caller]
fn check_area((width, height): (usize, usize), params: BmParams) {
    let margins = params.margins();
    let size = (margins.left + width + margins.right, margins.top + height + margins.bottom);
    check(&grey_scene(size, &params), params, width % 5);
}

#[test]
fn random_parameters_equal_the_oracle() {
    let range = (1..80_usize, -90..30_i32);
    let filters = (prop::option::of(1..=127_u32), prop_oneof![Just(0.0), 0.0..120.0]);
    check_property(
        40,
        ((1..140_usize, 1..14_usize), range, 0..9_usize, filters),
        |(area, (disparities, min_disparity), radius, (cap, texture_threshold))| {
            let prefilter = cap.map_or(BmPrefilter::None, |cap| BmPrefilter::XSobel { cap });
            let window = 2 * radius + 1;
            check_area(
                area,
                BmParams {
                    disparities,
                    min_disparity,
                    window,
                    prefilter,
                    texture_threshold,
                    extend_borders: false,
                },
            );
        },
    );
}

#[test]
fn every_size_equals_the_oracle() {
    let params =
        BmParams { prefilter: BmPrefilter::X_SOBEL, texture_threshold: 40.0, ..with(5, 3) };
    let long = [Size::new(40000, 3), Size::new(7, 65537)];
    let others = AWKWARD_SIZES.into_iter().chain(long).map(|size| (size, 1, 0));
    for (size, offset, _) in widths_and_offsets().chain(others) {
        check(&grey_scene(size, &params), params, offset);
    }
}

#[test]
fn many_disparities_equal_the_oracle() {
    for disparities in [128, 129, 257, 519, 1023, 1024] {
        check_area((70, 9), BmParams { min_disparity: -100, ..with(disparities, 5) });
    }
}

#[test]
fn large_windows_equal_the_oracle() {
    for (disparities, window) in [(13, 47), (13, 49), (3, 129), (2, 255)] {
        check_area((131, 2), BmParams { texture_threshold: 75.0, ..with(disparities, window) });
    }
    // More disparities leave fewer threads to share a window.
    check_area((80, 2), with(100, 101));
    check_area((30, 2), with(300, 67));
    check_area((1, 1), with(1024, 255));
    check_area((1100, 2), BmParams { texture_threshold: 75.0, ..with(2, 31) });
}

#[test]
fn the_largest_costs_do_not_overflow() {
    for (window, level) in [(47, 0), (47, 255), (65, 0), (255, 0), (255, 255)] {
        let (size, params) = ((window + 19, window + 1), with(11, window));
        let left = HostMat::from_fn(size, |_, _| level).unwrap();
        let right = map_pixels(&noise::<u8>(size, 1), |chance| !level ^ u8::from(chance == 0));
        let params = BmParams { texture_threshold: 0.0, ..params };
        check(&[left.clone(), right], params, 0);
        check(&[left.clone(), left], params, 0);
    }
}

#[test]
fn harsh_noise_is_matched_with_a_window_of_51() {
    let [left, right] =
        noise_with_shift_5((200, 120), 1).map(|it| map_pixels(&it, |v| v % 2 * 255));
    let mut chances = noise::<u8>((200, 120), 2).into_pixels().into_iter();
    let right = map_pixels(&right, |value| if chances.next() < Some(38) { !value } else { value });
    let found = match_views(&stream(), &mut matcher(with(16, 51)), &[left, right], 0);
    let fits = |x, y| (40..175).contains(&x) && (25..95).contains(&y);
    let expected =
        HostMat::from_fn((200, 120), |x, y| if fits(x, y) { 5 } else { INVALID_DISPARITY });
    assert_same(&found, &expected.unwrap(), "window 51");
}

#[test]
fn the_texture_threshold_is_the_least_mean_slope_that_stays() {
    // The slope is 8 everywhere.
    let ramp = HostMat::from_fn((40, 9), |x, _| x as u8).unwrap();
    for (texture_threshold, expected) in [(8.0, 0), (8.001, INVALID_DISPARITY)] {
        let params = BmParams { texture_threshold, ..with(4, 5) };
        assert_eq!(check(&[ramp.clone(), ramp.clone()], params, 0).get(20, 4), Some(expected));
    }
}

#[test]
fn colour_is_matched_as_grey() {
    fn check_channels<const N: usize>() {
        let params = with(20, 7);
        let pair = scene::<N>((90, 20), &params);
        let grey =
            |it: [u8; N]| oracle::color::grey(it[0].into(), it[1].into(), it[2].into()) as u8;
        let [left, right] = pair.each_ref().map(|image| map_pixels(image, grey));
        let found = match_views(&stream(), &mut matcher(params), &pair, 1);
        assert_same(&found, &oracle::blocks::bm(&left, &right, &params), N);
    }
    check_channels::<3>();
    check_channels::<4>();
}

#[test]
fn a_pair_too_small_for_the_window_or_the_range_is_invalid() {
    let far = |min_disparity| BmParams { min_disparity, ..with(16, 3) };
    for params in [with(16, 11), with(64, 3), with(1024, 255), far(32752), far(-32767)] {
        let found = check(&noise_with_shift_5((22, 8), 1), params, 1);
        assert_eq!(found.pixels(), [INVALID_DISPARITY; 22 * 8]);
    }
}

#[test]
fn extended_borders_equal_the_oracle_on_a_padded_pair() {
    for (width, height) in [(1, 1), (22, 8), (67, 21)] {
        let params = BmParams { min_disparity: -4, texture_threshold: 0.0, ..with(30, 11) };
        let pair = grey_scene((width, height), &params);
        let [left, right] = pair.each_ref().map(|image| {
            let nearest = |at: usize, count: usize| at.saturating_sub(30).min(count - 1);
            let pixel = |x, y| image.get(nearest(x, width), nearest(y, height)).unwrap();
            HostMat::from_fn((width + 60, height + 60), pixel).unwrap()
        });
        let expected = oracle::blocks::bm(&left, &right, &params);
        let expected = expected.view(Rect::new(30, 30, width, height)).unwrap().to_host_mat();
        let mut bm = matcher(BmParams { extend_borders: true, ..params });
        let found = match_views(&stream(), &mut bm, &pair, 1);
        assert_same(&found, &expected.unwrap(), width);
        assert!(!found.pixels().contains(&INVALID_DISPARITY));
    }
}

#[test]
fn a_matcher_serves_any_size_on_any_stream() {
    let params = BmParams { prefilter: BmPrefilter::X_SOBEL, ..with(16, 19) };
    let mut bm = matcher(params);
    for (seed, size) in [(131, 47), (200, 60), (5, 5), (131, 47), (131, 47)].into_iter().enumerate()
    {
        let pair = noise_with_shift_5(size, seed as u64);
        let found = match_views(&stream(), &mut bm, &pair, seed);
        assert_same(&found, &match_views(&stream(), &mut matcher(params), &pair, 0), seed);
        if let Some(area) = params.valid_area(found.size()) {
            let inside = found.view(area).unwrap().to_host_mat().unwrap();
            assert!(inside.pixels().iter().all(|&disparity| disparity == 5));
        }
    }
}

#[test]
fn a_matcher_keeps_the_memory_that_it_announces() {
    let (device, size) = (gpumat_tests::open_device(), Size::new(640, 200));
    let params = BmParams { prefilter: BmPrefilter::X_SOBEL, ..with(32, 9) };
    let (stream, mut bm) = (device.stream().unwrap(), Bm::new(&device, params).unwrap());
    let image = stream.zeros::<u8>(size).unwrap();
    let mut dst = Disparity::new(stream.zeros::<i16>(size).unwrap(), bm.scale()).unwrap();
    let before = device.memory().unwrap().used;
    bm.compute_into(&stream, &image, &image, &mut dst).unwrap();
    let (kept, announced) =
        (device.memory().unwrap().used - before, bm.scratch_bytes(size).unwrap());
    assert!(announced > 0 && kept.abs_diff(announced) <= announced / 8, "{kept}, not {announced}");
}

#[test]
fn opencvs_expected_image_is_reproduced() {
    let Some(folder) = data_folder("opencv-gpu/stereobm") else { return };
    // Its PNG decoder made the grey, without rounding.
    let grey = |pixel: [u8; 3]| {
        let [red, green, blue] = pixel.map(u32::from);
        ((9797 * red + 19234 * green + 3737 * blue) >> 15) as u8
    };
    let pair =
        ["aloe-L.png", "aloe-R.png"].map(|name| map_pixels(&load_image(&folder.join(name)), grey));
    let found = match_views(&stream(), &mut matcher(with(128, 19)), &pair, 0);
    let expected = map_pixels(&load_image(&folder.join("aloe-disp.png")), |it| i16::from(it[0]));
    // It leaves out the first valid column, and its last nine come from incomplete sums.
    let part =
        |map: &HostMat<i16>| map.view(Rect::new(137, 9, 485, 535)).unwrap().to_host_mat().unwrap();
    assert_same(&part(&found), &part(&expected), "aloe");
}

#[test]
fn only_a_hardware_gpu_is_worthwhile() {
    assert!(!Bm::is_worthwhile_on(&Device::cpu()));
    let is_software = matches!(device().info().class, DeviceClass::Cpu | DeviceClass::SoftwareGpu);
    assert_eq!(Bm::is_worthwhile_on(device()), !is_software);
}

#[test]
fn wrong_parameters_and_images_are_refused() {
    let usual = BmParams::default();
    for (params, words) in [
        (with(0, 19), ["disparities", "1024"]),
        (with(1025, 19), ["disparities", "1024"]),
        (with(64, 0), ["window", "odd"]),
        (with(64, 18), ["window", "odd"]),
        (with(64, 257), ["window", "255"]),
        (BmParams { min_disparity: 32705, ..usual }, ["min_disparity", "32704"]),
        (BmParams { min_disparity: i32::MIN, ..usual }, ["min_disparity", "-32767"]),
        (BmParams { prefilter: BmPrefilter::XSobel { cap: 0 }, ..usual }, ["cap", "127"]),
        (BmParams { prefilter: BmPrefilter::XSobel { cap: 128 }, ..usual }, ["cap", "127"]),
        (BmParams { texture_threshold: -1.0, ..usual }, ["texture_threshold", "-1"]),
        (BmParams { texture_threshold: f64::NAN, ..usual }, ["texture_threshold", "NaN"]),
    ] {
        assert_refused(Bm::new(device(), params), &words);
    }
    let (stream, mut bm) = (stream(), matcher(usual));
    let [image, other, empty] =
        [(30, 20), (30, 21), (0, 20)].map(|size| stream.zeros::<u8>(size).unwrap());
    let deep = stream.zeros::<u16>((30, 20)).unwrap();
    assert_refused(bm.compute(&stream, &image, &other), &["bm", "right", "30x21"]);
    assert_refused(bm.compute(&stream, &empty, &empty), &["left", "1x1"]);
    assert_refused(bm.compute(&stream, &deep, &deep), &["left", "u16"]);
    let mut fine = Disparity::new(stream.zeros::<i16>((30, 20)).unwrap(), sixteenths()).unwrap();
    assert_refused(bm.compute_into(&stream, &image, &image, &mut fine), &["dst", "1/16"]);
}
