//! The speckle filter, hole filling, and the weighted median.

use gpumat::stereo::{
    DenseParams, Disparity, DisparityScale, INVALID_DISPARITY, MedianParams, SpeckleParams,
};
use gpumat::{HostMat, MatViewMut, Pixel, Size, Stream};
use gpumat_tests::{
    AWKWARD_SIZES, Guarded, assert_same, check_property, noise, oracle, stream, widths_and_offsets,
};
use proptest::prelude::*;

use super::inputs::{map_pixels, noisy_map, sixteenths};

const X: i16 = INVALID_DISPARITY;

pub fn sizes_and_offsets() -> impl Iterator<Item = (Size, usize, usize)> {
    let long = [Size::new(40000, 2), Size::new(2, 65537)];
    widths_and_offsets().chain(AWKWARD_SIZES.into_iter().chain(long).map(|size| (size, 1, 2)))
}

fn row(values: &[i16]) -> HostMat<i16> {
    HostMat::from_pixels(values.to_vec(), (values.len(), 1)).unwrap()
}

fn in_place(
    map: &HostMat<i16>,
    scale: DisparityScale,
    offset: usize,
    operation: impl FnOnce(&Stream, &mut Disparity<MatViewMut<'_, i16>>) -> gpumat::Result<()>,
) -> HostMat<i16> {
    let stream = stream();
    let mut guarded = Guarded::holding(&stream, map, offset);
    operation(&stream, &mut Disparity::new(guarded.view_mut(), scale).unwrap()).unwrap();
    guarded.finish(&stream)
}

fn despeckled(
    map: &HostMat<i16>,
    scale: DisparityScale,
    max_size: u32,
    max_difference: f64,
    offset: usize,
) -> HostMat<i16> {
    let params = SpeckleParams { max_size, max_difference };
    in_place(map, scale, offset, |stream, map| stream.filter_speckles(map, &params))
}

#[track_caller]
fn check_speckles(map: &HostMat<i16>, max_size: u32, max_step: u16, offset: usize) {
    let found = despeckled(map, sixteenths(), max_size, f64::from(max_step) / 16.0, offset);
    let expected = oracle::stereo::filter_speckles(map, max_size as usize, max_step.into());
    assert_same(&found, &expected, format_args!("up to {max_size} pixels within {max_step}"));
}

#[test]
fn speckles_equal_the_oracle() {
    for (size, offset, _) in sizes_and_offsets() {
        check_speckles(&noisy_map(size, 20, 10, 1), 5, 13, offset);
    }
    // Near a third of the spread, regions are large and tangled.
    let maps = (1..300_usize, 1..140_usize, 0..30_u16, any::<u64>());
    check_property(
        30,
        (maps, 0..400_u32, 8..20_u16),
        |((width, height, holes, seed), max_size, max_step)| {
            check_speckles(
                &noisy_map((width, height), 20, holes, seed),
                max_size,
                max_step,
                width % 4,
            );
        },
    );
}

#[test]
fn speckle_differences_and_sizes_do_not_overflow() {
    let extremes =
        map_pixels(&noise::<u8>((70, 40), 1), |pick| [X, -32767, 32767, 0][usize::from(pick % 4)]);
    for max_step in [0, 2, 32766, 32767, 65533, 65534, 65535] {
        for max_size in [0, 3, u32::MAX] {
            check_speckles(&extremes, max_size, max_step, 0);
        }
    }
}

#[test]
fn a_winding_region_counts_as_one() {
    check_winding_region(139);
}

/// Its parts in a GPU's tiles are more than lavapipe could pass one by one.
#[test]
fn a_very_long_winding_region_counts_as_one() {
    check_winding_region(2999);
}

fn check_winding_region(side: usize) {
    let on_path = |along: usize, across: usize| {
        across.is_multiple_of(2) || along == if across % 4 == 1 { side - 1 } else { 0 }
    };
    for transposed in [false, true] {
        let value = |x, y| {
            if transposed && on_path(y, x) || !transposed && on_path(x, y) {
                (x + y) as i16
            } else {
                X
            }
        };
        let map = HostMat::from_fn((side, side), value).unwrap();
        let length = (side.div_ceil(2) * side + side / 2) as u32;
        assert_same(
            &despeckled(&map, sixteenths(), length - 1, 0.0625, 1),
            &map,
            "one pixel too large",
        );
        assert!(
            despeckled(&map, sixteenths(), length, 0.0625, 1).pixels().iter().all(|&it| it == X)
        );
    }
}

#[test]
fn speckle_differences_are_in_pixels_whatever_the_unit() {
    let whole = DisparityScale::new(0, 64, 1).unwrap();
    assert_eq!(despeckled(&row(&[0, 1, 2, 4, 5]), whole, 2, 1.9, 0).pixels(), [0, 1, 2, X, X]);
    assert_eq!(
        despeckled(&row(&[0, 16, 32, 49, 65]), sixteenths(), 2, 1.0, 0).pixels(),
        [0, 16, 32, X, X]
    );
}

fn filled(map: &HostMat<i16>, offset: usize) -> HostMat<i16> {
    in_place(map, sixteenths(), offset, |stream, map| stream.fill_holes(map))
}

#[test]
fn filling_equals_the_oracle() {
    for (size, offset, _) in sizes_and_offsets() {
        for holes in [30, 99] {
            let map = noisy_map(size, i16::MAX, holes, size.width as u64);
            assert_same(&filled(&map, offset), &oracle::stereo::fill_holes(&map), holes);
        }
    }
}

/// From 2,049 pixels on, a GPU's thread has several pieces of a row.
#[test]
fn wide_rows_are_filled_at_any_offset() {
    for (width, offset) in [(2041, 7), (2048, 1), (2049, 0), (4097, 3), (9001, 2)] {
        for holes in [30, 90, 99] {
            let map = noisy_map((width, 3), i16::MAX, holes, width as u64);
            assert_same(&filled(&map, offset), &oracle::stereo::fill_holes(&map), width);
        }
    }
}

/// Lavapipe would end the kernel's loops early on a longer row, so it refuses one.
#[test]
fn a_very_long_row_is_filled() {
    let map = noisy_map((780_000, 1), i16::MAX, 99, 1);
    assert_same(&filled(&map, 1), &oracle::stereo::fill_holes(&map), "the long row");
}

#[test]
fn holes_take_the_farther_side() {
    assert_eq!(
        filled(&row(&[X, 7, X, X, 0, X, -3, 9, X]), 0).pixels(),
        [7, 7, 0, 0, 0, -3, -3, 9, 9]
    );
    assert_eq!(filled(&row(&[X; 70]), 0).pixels(), [X; 70]);
    let mut ends = [X; 3000];
    (ends[0], ends[2999]) = (32767, 5);
    assert_eq!(filled(&row(&ends), 0).pixels()[1..], [5; 2999]);
}

pub fn as_rgb<const N: usize>(pixel: [u8; N]) -> [u8; 3] {
    [0, 1, 2].map(|channel| pixel[channel.min(N - 1)])
}

/// Rows whose contrast goes from none to full.
pub fn guide<const N: usize>(size: Size) -> HostMat<[u8; N]> {
    let noise = noise::<[u8; N]>(size, 7);
    let pixel =
        |x, y| noise.get(x, y).unwrap().map(|value| value >> ((x / 40 + y / 2 + size.width) % 8));
    HostMat::from_fn(size, pixel).unwrap()
}

#[track_caller]
fn check_median<const N: usize>(
    map: &HostMat<i16>,
    guide: &HostMat<[u8; N]>,
    params: MedianParams,
    (src_offset, dst_offset): (usize, usize),
) {
    let stream = stream();
    let (src, guiding) =
        (Guarded::holding(&stream, map, src_offset), Guarded::holding(&stream, guide, dst_offset));
    let mut output = Guarded::<i16>::output(&stream, map.size(), i16::TYPE, dst_offset);
    let src = Disparity::new(src.view(), sixteenths()).unwrap();
    let mut dst = Disparity::new(output.view_mut(), sixteenths()).unwrap();
    stream.weighted_median_into(&src, &guiding.view(), &params, &mut dst).unwrap();
    let expected = oracle::stereo::weighted_median(map, &map_pixels(guide, as_rgb), &params);
    assert_same(&output.finish(&stream), &expected, format_args!("{guide:?} {params:?}"));
}

#[test]
fn the_median_equals_the_oracle_at_every_size() {
    for (size, src_offset, dst_offset) in sizes_and_offsets() {
        let map = noisy_map(size, 300, 20, 1);
        let (params, offsets) = (MedianParams::default(), (src_offset, dst_offset));
        match size.width % 3 {
            0 => check_median(&map, &guide::<1>(size), params, offsets),
            1 => check_median(&map, &guide::<4>(size), params, offsets),
            _ => check_median(&map, &guide::<3>(size), params, offsets),
        }
    }
}

#[test]
fn the_median_equals_the_oracle_for_every_radius_and_sigma() {
    let size = Size::new(71, 35);
    for radius in 1..=7 {
        for (sigma, spread, holes) in
            [(0.001, 9, 50), (10.0, i16::MAX, 97), (46.0, 2, 0), (47.0, 900, 5), (1e6, i16::MAX, 0)]
        {
            let map = noisy_map(size, spread, holes, 3);
            let params = MedianParams { radius, sigma };
            check_median(&map, &guide::<3>(size), params, (1, 2));
            check_median(&map, &guide::<1>(size), params, (2, 1));
        }
    }
}

#[test]
fn the_median_moves_an_edge_onto_the_guide() {
    let stream = stream();
    let map = HostMat::from_fn((20, 9), |x, _| if x < 11 { 160_i16 } else { 48 }).unwrap();
    let guide = HostMat::from_fn((20, 9), |x, _| if x < 10 { 200_u8 } else { 20 }).unwrap();
    let map = Disparity::new(stream.upload(&map).unwrap(), sixteenths()).unwrap();
    let median =
        stream.weighted_median(&map, &stream.upload(&guide).unwrap(), &MedianParams::default());
    let expected = map_pixels(&guide, |level| if level == 200 { 160_i16 } else { 48 });
    assert_same(&stream.download(median.unwrap().steps()).unwrap(), &expected, "the edge");
}

#[test]
fn an_empty_map_stays_empty() {
    let stream = stream();
    for size in [Size::new(0, 0), Size::new(0, 5), Size::new(5, 0)] {
        let map = Disparity::new(stream.zeros::<i16>(size).unwrap(), sixteenths()).unwrap();
        let dense = stream
            .make_dense(&map, &stream.zeros::<u8>(size).unwrap(), &DenseParams::default())
            .unwrap()
            .disparity;
        assert_eq!(stream.color_disparity(&dense).unwrap().size(), size);
        assert_eq!(stream.disparity_to_pixels(&dense).unwrap().size(), size);
    }
}
