//! The disparity bilateral filter.

use gpumat::stereo::{BilateralParams, Disparity, DisparityScale, INVALID_DISPARITY};
use gpumat::{HostMat, Pixel, Size};
use gpumat_tests::{
    AWKWARD_SIZES, Guarded, assert_refused, assert_same, check_property, data_folder, noise,
    oracle, stream, widths_and_offsets,
};
use proptest::prelude::*;

use super::inputs::{map_pixels, noisy_map, sixteenths};
use super::scenes::load_image;

/// Filters views with guards around them, holds the result to the oracle, and returns it.
#[track_caller]
fn check<P: Pixel + Into<i16>, const N: usize>(
    map: &HostMat<P>,
    scale: DisparityScale,
    guide: &HostMat<[u8; N]>,
    params: &BilateralParams,
    (src_offset, dst_offset): (usize, usize),
) -> HostMat<i16> {
    let stream = stream();
    let (src, guarded) =
        (Guarded::holding(&stream, map, src_offset), Guarded::holding(&stream, guide, 1));
    let mut dst = Guarded::<P>::output(&stream, map.size(), P::TYPE, dst_offset);
    let src = Disparity::new(src.view(), scale).unwrap();
    let mut into = Disparity::new(dst.view_mut(), scale).unwrap();
    stream.disparity_bilateral_into(&src, &guarded.view(), params, &mut into).unwrap();
    let found = map_pixels(&dst.finish(&stream), P::into);
    let colors = map_pixels(guide, |pixel| [0, 1, 2].map(|channel| pixel[channel % N]));
    let expected = oracle::blocks::bilateral(&map_pixels(map, P::into), scale, &colors, params);
    assert_same(&found, &expected, format_args!("{scale} {params:?}"));
    found
}

/// Noise that is gentle enough for its pixels to weigh something.
fn gentle<const N: usize>(size: impl Into<Size>) -> HostMat<[u8; N]> {
    map_pixels(&noise::<[u8; N]>(size, 7), |pixel| pixel.map(|value| 110 + value / 8))
}

fn whole(count: usize) -> DisparityScale {
    DisparityScale::new(0, count, 1).unwrap()
}

#[test]
fn every_size_equals_the_oracle() {
    let (params, others) = (BilateralParams::default(), AWKWARD_SIZES.map(|size| (size, 0, 0)));
    for (size, src, dst) in widths_and_offsets().chain(others) {
        check(&noisy_map(size, 90, 10, 1), sixteenths(), &gentle::<3>(size), &params, (src, dst));
        check(&noise::<u8>(size, 1), whole(256), &gentle::<1>(size), &params, (src, dst));
    }
    for size in [(0, 3), (3, 0)] {
        let (stream, guide) = (stream(), HostMat::<u8>::zeros(size).unwrap());
        let empty = Disparity::new(stream.zeros::<i16>(size).unwrap(), sixteenths()).unwrap();
        let filtered = stream.disparity_bilateral(&empty, &stream.upload(&guide).unwrap(), &params);
        assert_eq!(filtered.unwrap().size(), empty.size());
    }
}

#[test]
fn random_parameters_equal_the_oracle() {
    let maps = (1..150_usize, 1..30_usize, 0..40_u16, any::<u64>());
    let thresholds = (0.0..0.4, 0.0..0.5, 0.5..60.0);
    check_property(
        20,
        (maps, 1..7_usize, 1..4_u32, thresholds),
        |(
            (width, height, holes, seed),
            radius,
            iterations,
            (edge_threshold, max_disc_threshold, sigma_range),
        )| {
            let params = BilateralParams {
                radius,
                iterations,
                edge_threshold,
                max_disc_threshold,
                sigma_range,
            };
            let map = noisy_map((width, height), 300, holes, seed);
            check(&map, sixteenths(), &gentle::<4>(map.size()), &params, (1, 2));
        },
    );
}

#[test]
fn the_extremes_do_not_overflow() {
    let size = (131, 11);
    let map = map_pixels(&noise::<u8>(size, 1), |pick| {
        [INVALID_DISPARITY, -32767, 32767, 0][usize::from(pick % 4)]
    });
    let guide = map_pixels(&noise::<u8>(size, 2), |pick| [if pick < 30 { 0 } else { 255 }]);
    for (radius, most) in [(1, 65535.0), (3, 21399.0), (64, 63.0)] {
        let params = BilateralParams {
            radius,
            max_disc_threshold: most / 1024.0,
            sigma_range: 300.0,
            ..Default::default()
        };
        check(&map, sixteenths(), &guide, &params, (0, 0));
    }
}

#[test]
fn a_jump_moves_onto_the_guides_edge_in_either_unit() {
    let guide = HostMat::from_fn((20, 20), |x, _| [if x < 10 { 0 } else { 255 }]).unwrap();
    for (scale, unit) in [(whole(64), 1), (sixteenths(), 16)] {
        // The threshold is 6.4 pixels.
        for (jump, moves) in [(7, true), (5, false)] {
            let map =
                HostMat::from_fn((20, 20), |x, _| if x < 9 { 0_i16 } else { jump * unit }).unwrap();
            let filtered = check(&map, scale, &guide, &BilateralParams::default(), (0, 0));
            assert_eq!(filtered.get(9, 10), Some(if moves { 0 } else { jump * unit }));
        }
    }
}

#[test]
fn a_real_map_equals_the_oracle() {
    let Some(folder) = data_folder("opencv-gpu/csstereobp") else { return };
    let map = map_pixels(&load_image(&folder.join("aloe-disp.png")), |[value, ..]| value);
    let guide = load_image(&folder.join("aloe-L.png"));
    let filtered = check(&map, whole(128), &guide, &BilateralParams::default(), (0, 0));
    let pairs = filtered.pixels().iter().zip(map.pixels());
    assert_eq!(pairs.filter(|&(&after, &before)| after != i16::from(before)).count(), 1567);
}

#[test]
fn wrong_arguments_are_refused() {
    let (stream, usual) = (stream(), BilateralParams::default());
    let map = Disparity::new(stream.zeros::<i16>((9, 7)).unwrap(), sixteenths()).unwrap();
    let guide = stream.zeros::<u8>((9, 7)).unwrap();
    for (params, words) in [
        (BilateralParams { radius: 0, ..usual }, ["radius", "64"]),
        (BilateralParams { iterations: 0, ..usual }, ["iterations", "1000"]),
        (BilateralParams { edge_threshold: f64::NAN, ..usual }, ["edge_threshold", "NaN"]),
        (BilateralParams { sigma_range: 0.0, ..usual }, ["sigma_range", "0.001"]),
        (
            BilateralParams { max_disc_threshold: 21400.0 / 1024.0, ..usual },
            ["max_disc_threshold", "20.89"],
        ),
        (BilateralParams { radius: 64, ..usual }, ["max_disc_threshold", "radius 64"]),
    ] {
        assert_refused(stream.disparity_bilateral(&map, &guide, &params), &words);
    }
    let (small, deep) = (stream.zeros::<u8>((9, 6)).unwrap(), stream.zeros::<u16>((9, 7)).unwrap());
    assert_refused(stream.disparity_bilateral(&map, &small, &usual), &["guide", "9x6"]);
    assert_refused(stream.disparity_bilateral(&map, &deep, &usual), &["guide", "u16"]);
    let mut bytes = Disparity::new(stream.zeros::<u8>((9, 7)).unwrap(), sixteenths()).unwrap();
    assert_refused(
        stream.disparity_bilateral_into(&map, &guide, &usual, &mut bytes),
        &["dst", "u8"],
    );
    let mut coarse = Disparity::new(stream.zeros::<i16>((9, 7)).unwrap(), whole(64)).unwrap();
    assert_refused(
        stream.disparity_bilateral_into(&map, &guide, &usual, &mut coarse),
        &["dst", "1/16"],
    );
}
