//! The dense chain, and the mask of measured pixels.

use gpumat::stereo::{
    DenseParams, Disparity, DisparityScale, INVALID_DISPARITY, MedianParams, SgmParams,
    SpeckleParams,
};
use gpumat::{HostMat, Pixel, Scalar, Size};
use gpumat_tests::{Guarded, assert_same, noise, oracle, stream};

use super::inputs::{map_pixels, noisy_map, patches, sgm_oracle, sixteenths};
use super::refine::{as_rgb, guide, sizes_and_offsets};

const X: i16 = INVALID_DISPARITY;

/// The dense map and its mask, made from views into views.
fn dense<P: Pixel>(
    matched: &HostMat<i16>,
    scale: DisparityScale,
    left: &HostMat<P>,
    params: &DenseParams,
    offset: usize,
) -> (HostMat<i16>, HostMat<u8>) {
    let (stream, size) = (stream(), matched.size());
    let input = Guarded::holding(&stream, matched, offset);
    let left = Guarded::holding(&stream, left, offset / 2);
    let mut output = Guarded::<i16>::output(&stream, size, i16::TYPE, offset * 7 % 18);
    let mut mask = Guarded::<u8>::output(&stream, size, u8::TYPE, offset);
    let src = Disparity::new(input.view(), scale).unwrap();
    let mut dst = Disparity::new(output.view_mut(), scale).unwrap();
    stream.make_dense_into(&src, &left.view(), params, &mut dst, &mut mask.view_mut()).unwrap();
    assert_same(&input.finish(&stream), matched, "the input");
    (output.finish(&stream), mask.finish(&stream))
}

#[track_caller]
fn check<S: Scalar, const N: usize>(
    matched: &HostMat<i16>,
    scale: DisparityScale,
    left: &HostMat<[S; N]>,
    params: &DenseParams,
    offset: usize,
) {
    let unit = i64::from(scale.unit());
    let range = i64::from(scale.range().start) * unit..=i64::from(scale.range().end - 1) * unit;
    let bits = if size_of::<S>() == 1 { 8 } else { params.significant_bits };
    let level = |value: S| oracle::stereo::level(value.to_f64() as u16, bits);
    let guide = map_pixels(left, |pixel| as_rgb(pixel.map(level)));
    let SpeckleParams { max_size, max_difference } = params.speckles;

    let map = oracle::stereo::filter_speckles(
        matched,
        max_size as usize,
        (max_difference * unit as f64) as i64,
    );
    let map = oracle::dense::fill(&oracle::dense::trim(&map, &guide, unit), &guide, unit, range);
    let map =
        oracle::dense::smooth(&oracle::stereo::weighted_median(&map, &guide, &params.median), unit);
    let (found, mask) = dense(matched, scale, left, params, offset);
    assert_same(&found, &map, format_args!("{left:?} {scale}"));
    assert_same(&mask, &oracle::dense::measured(&map, matched, unit), "the mask");
}

/// Keeps the speckles, and has a median that hides next to nothing of the steps before it.
fn bare() -> DenseParams {
    let speckles = SpeckleParams { max_size: 0, ..Default::default() };
    DenseParams { speckles, median: MedianParams { radius: 1, sigma: 0.001 }, ..Default::default() }
}

/// Noisy slopes in both directions, with steps, holes of all sizes, and empty rows.
fn terrain(size: Size, unit: i32) -> HostMat<i16> {
    let grain = noisy_map(size, 9, 15, size.width as u64);
    let value = |x: usize, y: usize| {
        let grain = grain.get(x, y).unwrap();
        let block = x / 45 + y / 19;
        if grain == X || x < y * 7 % 23 || (x + 2 * y) % 170 > 125 || y % 29 == 11 {
            return X;
        }
        let slope = [1, -3, 0, 4, -1][block % 5] * (x % 45) as i32;
        (([500, 60, 990, 130][block % 4] + slope + i32::from(grain)) * unit / 16) as i16
    };
    HostMat::from_fn(size, value).unwrap()
}

#[test]
fn every_size_equals_the_oracle() {
    for (size, offset, _) in sizes_and_offsets() {
        let map = terrain(size, 16);
        match size.width % 3 {
            0 => check(&map, sixteenths(), &guide::<1>(size), &bare(), offset),
            1 => check(&map, sixteenths(), &guide::<3>(size), &bare(), offset),
            _ => check(&map, sixteenths(), &guide::<4>(size), &bare(), offset),
        }
    }
}

#[test]
fn every_unit_and_range_equals_the_oracle() {
    let size = Size::new(203, 141);
    for (min, count, unit) in [(0, 64, 16), (0, 64, 1), (-8, 40, 16), (30, 2, 16)] {
        let scale = DisparityScale::new(min, count, unit).unwrap();
        check(&terrain(size, unit as i32), scale, &guide::<3>(size), &bare(), 1);
    }
}

#[test]
fn extreme_values_and_long_holes_equal_the_oracle() {
    let size = Size::new(90, 50);
    let values = [X, -32767, -32750, -32720, 0, 32720, 32750, 32767];
    let extremes = map_pixels(&noise::<u8>(size, 1), |pick| values[usize::from(pick % 8)]);
    for map in [extremes, noisy_map(size, i16::MAX, 60, 2), noisy_map(size, 40, 100, 3)] {
        check(&map, sixteenths(), &guide::<3>(size), &bare(), 2);
    }
    let size = Size::new(4500, 5);
    let sparse =
        map_pixels(
            &noise::<[u16; 2]>(size, 4),
            |[value, chance]| if chance < 2000 { value as i16 } else { X },
        );
    let paired = HostMat::from_fn(size, |x, y| sparse.get(x / 20, y).unwrap()).unwrap();
    check(&paired, sixteenths(), &guide::<1>(size), &bare(), 3);
}

fn check_matched<S: Scalar, const N: usize>(significant_bits: u32) {
    let matching = SgmParams { disparities: 20, significant_bits, ..Default::default() };
    let pair = patches::<S, N>((131, 47), &matching, 1);
    let speckles = SpeckleParams { max_size: 12, max_difference: 0.5 };
    let params = DenseParams { speckles, significant_bits, ..Default::default() };
    check(&sgm_oracle(&pair, &matching), sixteenths(), &pair[0], &params, 1);
}

#[test]
fn matched_pairs_of_every_type_equal_the_oracle() {
    check_matched::<u8, 1>(8);
    check_matched::<u8, 3>(8);
    check_matched::<u16, 1>(12);
    check_matched::<u16, 4>(16);
}

fn on_grey(matched: &HostMat<i16>) -> (HostMat<i16>, HostMat<u8>) {
    dense(matched, sixteenths(), &map_pixels(matched, |_| 128_u8), &DenseParams::default(), 0)
}

#[test]
fn a_slanted_wall_goes_on_into_the_left_band() {
    let wall = |x: usize| 700 - x as i16;
    let matched = HostMat::from_fn((140, 30), |x, _| if x < 40 { X } else { wall(x) }).unwrap();
    let (map, mask) = on_grey(&matched);
    for x in 10..130 {
        assert_eq!(
            (map.get(x, 15), mask.get(x, 15)),
            (Some(wall(x)), Some(if x < 40 { 0 } else { 255 }))
        );
    }
}

#[test]
fn a_gap_between_two_near_objects_takes_the_background_above_and_below() {
    let value = |x, y| match (x, y) {
        (40..52, 20..44) => X,
        (20..72, 20..44) => 640,
        _ => 160,
    };
    assert_eq!(on_grey(&HostMat::from_fn((90, 64), value).unwrap()).0.get(46, 32), Some(160));
}

#[test]
fn only_measured_pixels_are_kept() {
    let (stream, size) = (stream(), Size::new(67, 9));
    let (values, mask) =
        (noisy_map(size, i16::MAX, 20, 1), map_pixels(&noise::<u8>(size, 2), |pick| pick % 3));
    let map = Disparity::new(stream.upload(&values).unwrap(), sixteenths()).unwrap();
    let kept = stream.keep_measured(&map, &stream.upload(&mask).unwrap()).unwrap();
    let value = |x, y| if mask.get(x, y) == Some(0) { X } else { values.get(x, y).unwrap() };
    assert_same(
        &stream.download(kept.steps()).unwrap(),
        &HostMat::from_fn(size, value).unwrap(),
        "the map",
    );
}

#[test]
fn every_valid_value_is_in_the_valid_mask() {
    let stream = stream();
    let values = HostMat::from_fn((256, 256), |x, y| (256 * y + x) as i16).unwrap();
    let map = Disparity::new(stream.upload(&values).unwrap(), sixteenths()).unwrap();
    let expected = map_pixels(&values, |value| if value == X { 0_u8 } else { 255 });
    assert_same(
        &stream.download(&stream.valid_mask(&map).unwrap()).unwrap(),
        &expected,
        "the mask",
    );
}
