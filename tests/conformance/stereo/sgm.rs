//! Semi-global matching against its oracle.

use gpumat::stereo::{INVALID_DISPARITY, Sgm, SgmParams, SgmPaths};
use gpumat::{DeviceClass, HostMat, Scalar, Size};
use gpumat_tests::{
    AWKWARD_SIZES, assert_same, check_property, device, noise, stream, widths_and_offsets,
};
use proptest::prelude::*;

use super::inputs::{
    Pair, map_pixels, match_views, matcher, noise_with_shift_5, patches, sgm_oracle,
};

const BOTH_PATHS: [SgmPaths; 2] = [SgmPaths::Four, SgmPaths::Eight];

fn params(disparities: usize, paths: SgmPaths) -> SgmParams {
    SgmParams { disparities, paths, ..Default::default() }
}

#[track_caller]
fn check_pair<S: Scalar, const N: usize>(pair: &Pair<[S; N]>, params: SgmParams, offset: usize) {
    let found = match_views(&stream(), &mut matcher(params), pair, offset);
    assert_same(&found, &sgm_oracle(pair, &params), format_args!("{:?} {params:?}", pair[0]));
}

#[track_caller]
fn check(size: impl Into<Size>, params: SgmParams) {
    check_pair(&patches::<u8, 1>(size, &params, 1), params, params.disparities % 4);
}

#[test]
fn the_test_pair_has_valid_fractional_and_rejected_pixels() {
    let lenient =
        SgmParams { uniqueness: 100, left_right_tolerance: None, ..params(32, SgmPaths::Four) };
    let pair = patches::<u8, 1>((131, 47), &lenient, 1);
    let count = |params, wanted: fn(i16) -> bool| {
        let map = match_views(&stream(), &mut matcher(params), &pair, 0);
        map.pixels().iter().filter(|&&value| wanted(value)).count()
    };
    let invalid = |value| value == INVALID_DISPARITY;
    assert_eq!(count(lenient, invalid), 0);
    assert!(count(lenient, |value| value % 16 != 0) > 1000);
    assert!((100..3000).contains(&count(SgmParams { uniqueness: 95, ..lenient }, invalid)));
    assert!(
        (100..3000)
            .contains(&count(SgmParams { left_right_tolerance: Some(1), ..lenient }, invalid))
    );
}

#[test]
fn awkward_sizes_equal_the_oracle() {
    for paths in BOTH_PATHS {
        for size in AWKWARD_SIZES.into_iter().chain([Size::new(22, 8), Size::new(5, 150)]) {
            check(size, params(16, paths));
        }
    }
}

#[test]
fn every_small_width_and_offset_equals_the_oracle() {
    for (size, offset, _) in widths_and_offsets() {
        let params = params(24, BOTH_PATHS[size.width / 2 % 2]);
        check_pair(&patches::<u8, 1>(size, &params, 2), params, offset);
    }
}

#[test]
fn disparity_counts_equal_the_oracle() {
    let around =
        [16, 32, 64, 96, 128, 192, 256].into_iter().flat_map(|count| count - 1..=count + 1);
    for disparities in around.chain([1, 2, 3, 4, 80, 384, 511, 512]) {
        for paths in BOTH_PATHS {
            check((disparities + 37, 7), params(disparities, paths));
        }
    }
}

/// With no true match any label can win, so an error in any sum shows. Each case is another kernel.
#[test]
fn unrelated_images_equal_the_oracle() {
    let cases = [33, 65, 129, 257].into_iter().flat_map(|it| [(it, 60), (it, 300)]);
    std::thread::scope(|scope| {
        for (disparities, p2) in cases.chain([17, 97, 193, 385].map(|it| (it, 60))) {
            scope.spawn(move || {
                let dim =
                    |seed| map_pixels(&noise::<u8>((disparities + 90, 16), seed), |it| [it / 4]);
                for paths in BOTH_PATHS {
                    check_pair(&[1, 2].map(dim), SgmParams { p2, ..params(disparities, paths) }, 0);
                }
            });
        }
    });
}

#[test]
fn an_image_narrower_than_the_range_equals_the_oracle() {
    for disparities in [64, 200, 512] {
        check((22, 8), params(disparities, SgmPaths::Four));
        check((1, 1), params(disparities, SgmPaths::Eight));
    }
}

#[test]
fn minimum_disparities_equal_the_oracle() {
    for min_disparity in [-2047, -200, -151, -150, -111, -64, -39, -7, 1, 64, 149, 150, 151, 2008] {
        for left_right_tolerance in [None, Some(1)] {
            check(
                (150, 6),
                SgmParams { min_disparity, left_right_tolerance, ..params(40, SgmPaths::Four) },
            );
        }
    }
    for min_disparity in [-2047, 2008] {
        check((2150, 3), SgmParams { min_disparity, ..params(40, SgmPaths::Eight) });
    }
}

/// On each side of every limit at which one path, or the sum of several, stops fitting a byte.
#[test]
fn penalties_equal_the_oracle() {
    let limits = [31, 32, 36, 42, 63, 85, 96, 127, 224, 255];
    for p2 in limits.into_iter().flat_map(|p2| [p2, p2 + 1]).chain([0, 1, 4000]) {
        for paths in BOTH_PATHS {
            for p1 in [p2 / 4, p2] {
                check((45, 13), SgmParams { p1, p2, ..params(19, paths) });
            }
        }
    }
}

/// Long paths through a perfect match drive every other label's cost as high as it can go.
#[test]
fn the_largest_sums_do_not_overflow() {
    let pair = noise_with_shift_5((620, 620), 3).map(|image| map_pixels(&image, |value| [value]));
    let largest =
        |disparities, paths| SgmParams { p1: 4000, p2: 4000, ..params(disparities, paths) };
    check_pair(&pair, largest(7, SgmPaths::Eight), 0);
    for disparities in [100, 200, 300] {
        for paths in BOTH_PATHS {
            check(
                (disparities + 9, 5),
                SgmParams { uniqueness: 80, ..largest(disparities, paths) },
            );
        }
    }
}

#[test]
fn uniqueness_and_tolerance_equal_the_oracle() {
    for uniqueness in [1, 2, 50, 99, 100] {
        for left_right_tolerance in [None, Some(0), Some(3), Some(65536), Some(u32::MAX)] {
            check(
                (71, 11),
                SgmParams { uniqueness, left_right_tolerance, ..params(33, SgmPaths::Four) },
            );
        }
    }
}

#[test]
fn flat_and_repeating_images_break_ties_like_the_oracle() {
    let images: [fn(usize, usize) -> [u8; 1]; 4] =
        [|_, _| [0], |_, _| [255], |x, _| [x as u8 % 4 * 85], |x, y| [((x + y) % 2 * 255) as u8]];
    for image in images {
        let pair = [(); 2].map(|()| HostMat::from_fn((90, 9), image).unwrap());
        for (p1, p2, uniqueness) in [(20, 60, 95), (0, 0, 95), (0, 0, 100)] {
            check_pair(
                &pair,
                SgmParams { p1, p2, uniqueness, min_disparity: -2, ..params(70, SgmPaths::Four) },
                1,
            );
        }
    }
}

#[test]
fn sixteen_bit_and_colour_pairs_equal_the_oracle() {
    for significant_bits in [8, 10, 12, 16] {
        let params = SgmParams {
            significant_bits,
            ..params(24, BOTH_PATHS[significant_bits as usize / 4 % 2])
        };
        check_pair(&patches::<u16, 1>((277, 9), &params, 4), params, 1);
        check_pair(&patches::<u16, 3>((67, 9), &params, 5), params, 2);
        check_pair(&patches::<u16, 4>((35, 9), &params, 6), params, 3);
        check_pair(&patches::<u8, 1>((277, 9), &params, 7), params, 1);
        check_pair(&patches::<u8, 3>((67, 9), &params, 8), params, 2);
        check_pair(&patches::<u8, 4>((35, 9), &params, 9), params, 3);
        // Values far above the significant bits saturate their level, but keep their order.
        check_pair(&[10, 11].map(|seed| noise::<[u16; 1]>((35, 9), seed)), params, 0);
    }
}

#[test]
fn random_settings_equal_the_oracle() {
    let shape = (0..75_usize, 0..20_usize, 1..140_usize, -70..70, any::<bool>());
    let rules = (0..130_u32, 0..=100_u32, 60..=100_u32, prop::option::of(0..3_u32));
    check_property(40, (shape, rules, any::<u64>()), |(shape, rules, seed)| {
        let (half_width, half_height, disparities, min_disparity, eight) = shape;
        let (p2, p1_percent, uniqueness, left_right_tolerance) = rules;
        let params = SgmParams {
            min_disparity,
            p1: p2 * p1_percent / 100,
            p2,
            uniqueness,
            left_right_tolerance,
            ..params(disparities, BOTH_PATHS[usize::from(eight)])
        };
        let size = (2 * half_width + 1, 2 * half_height + 1);
        check_pair(&patches::<u8, 1>(size, &params, seed), params, seed as usize % 18);
    });
}

#[test]
fn very_wide_and_very_tall_pairs_equal_the_oracle() {
    check((40000, 2), params(8, SgmPaths::Eight));
    check((2, 40000), params(3, SgmPaths::Eight));
    check((3, 65537), params(3, SgmPaths::Four));
}

/// The limit leaves room for 16 or 32 rows of costs, so paths cross up to five slabs each way.
#[test]
fn a_pair_that_takes_several_buffers_equals_the_oracle() {
    let device = device().reopen_with_buffer_limit(360_000).unwrap();
    for (size, paths) in [((101, 77), SgmPaths::Four), ((75, 71), SgmPaths::Eight)] {
        let params = params(50, paths);
        let (pair, mut sgm) =
            (patches::<u8, 1>(size, &params, 1), Sgm::new(&device, params).unwrap());
        let found = match_views(&device.stream().unwrap(), &mut sgm, &pair, 1);
        assert_same(&found, &sgm_oracle(&pair, &params), paths.count());
    }
}

/// The share of the interior that is within half a pixel of 5, in each band of `rows` rows.
fn shares_near_5(size: Size, params: SgmParams, rows: usize) -> Vec<f64> {
    let stream = stream();
    let [left, right] = noise_with_shift_5(size, 1).map(|image| stream.upload(&image).unwrap());
    let map = matcher(params).compute(&stream, &left, &right).unwrap();
    let pixels = stream.download(&stream.disparity_to_pixels(&map).unwrap()).unwrap();
    let interior: Vec<_> = pixels
        .as_view()
        .rows()
        .take(size.height - 10)
        .skip(10)
        .map(|row| &row[26..size.width - 10])
        .collect();
    let share = |band: &[&[f32]]| {
        let band = band.concat();
        band.iter().filter(|&&value| (value - 5.0).abs() <= 0.5).count() as f64 / band.len() as f64
    };
    interior.chunks(rows).map(share).collect()
}

#[test]
fn shifted_noise_gives_its_shift() {
    for paths in BOTH_PATHS {
        let shares = shares_near_5(Size::new(131, 47), params(16, paths), 47);
        assert!(shares[0] >= 0.99, "{paths:?}: {shares:?}");
    }
}

/// At full size there are 4.6 billion path costs, which a software GPU would take minutes over.
#[test]
fn a_large_pair_is_right_down_to_its_last_rows() {
    let software = device().info().class == DeviceClass::SoftwareGpu;
    let size = if software { Size::new(300, 140) } else { Size::new(2048, 1100) };
    let shares = shares_near_5(size, params(256, SgmPaths::Eight), 10);
    assert!(shares.iter().all(|&share| share >= 0.99), "{shares:?}");
}
