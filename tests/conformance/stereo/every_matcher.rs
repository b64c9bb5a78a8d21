//! What holds for all matchers alike.

use gpumat::stereo::{
    Bm, BmParams, Bp, BpParams, Csbp, CsbpParams, Disparity, Sgm, SgmParams, StereoMatcher,
};
use gpumat::{Device, HostMat, Rect};
use gpumat_tests::{assert_same, device, noise, stream};

use super::inputs::{match_views, noise_with_shift_5};

fn matchers(device: &Device, disparities: usize) -> [Box<dyn StereoMatcher>; 4] {
    [
        Box::new(Sgm::new(device, SgmParams { disparities, ..Default::default() }).unwrap()),
        Box::new(
            Bm::new(device, BmParams { disparities, window: 11, ..Default::default() }).unwrap(),
        ),
        Box::new(Bp::new(device, BpParams { disparities, ..Default::default() }).unwrap()),
        Box::new(Csbp::new(device, CsbpParams { disparities, ..Default::default() }).unwrap()),
    ]
}

#[test]
fn shifted_noise_gives_its_shift_also_after_another_pair() {
    let (stream, pair) = (stream(), noise_with_shift_5((131, 47), 1));
    for (mut new, mut used) in matchers(device(), 16).into_iter().zip(matchers(device(), 16)) {
        let map = match_views(&stream, &mut *new, &pair, 0);
        let interior = (10..37).flat_map(|y| (26..121).map(move |x| (x, y)));
        let pixels = interior.map(|(x, y)| new.scale().to_pixels(map.get(x, y).unwrap()));
        let right = pixels.flatten().filter(|it| (it - 5.0).abs() <= 0.5).count();
        assert!(100 * right >= 99 * 27 * 95, "{new:?}: {right} pixels");

        match_views(&stream, &mut *used, &[2, 3].map(|seed| noise::<u8>((131, 47), seed)), 1);
        assert_same(&match_views(&stream, &mut *used, &pair, 2), &map, format_args!("{used:?}"));
    }
}

/// They are smaller than the window, the range or the pyramid.
#[test]
fn tiny_pairs_give_the_bytes_of_the_cpu_a_hundred_times() {
    let (stream, cpu) = (stream(), Device::cpu());
    for (mut matcher, mut on_cpu) in matchers(device(), 16).into_iter().zip(matchers(&cpu, 16)) {
        for (size, runs) in [((22, 8), 100), ((9, 13), 10), ((3, 3), 10)] {
            let pair = noise_with_shift_5(size, 1);
            let expected = match_views(&cpu.stream().unwrap(), &mut *on_cpu, &pair, 0);
            for run in 0..runs {
                assert_same(&match_views(&stream, &mut *matcher, &pair, run % 4), &expected, run);
            }
        }
    }
}

/// The focal length is 500, the baseline 0.1, and each pixel (100, 50) from the principal point.
#[test]
fn a_disparity_of_20_gives_its_point_with_no_scaling() {
    let q = [
        [0.0, 0.0, 0.0, 100.0],
        [0.0, 0.0, 0.0, 50.0],
        [0.0, 0.0, 0.0, 500.0],
        [0.0, 0.0, 10.0, 0.0],
    ];
    let (stream, wide) = (stream(), noise::<u8>((100, 21), 1));
    let pair =
        [0, 20].map(|by| HostMat::from_fn((80, 21), |x, y| wide.get(x + by, y).unwrap()).unwrap());
    for mut matcher in matchers(device(), 32) {
        let steps = stream.upload(&match_views(&stream, &mut *matcher, &pair, 0)).unwrap();
        let points = stream.reproject_to_3d(&Disparity::new(steps, matcher.scale()).unwrap(), &q);
        let inside = points.as_ref().unwrap().view(Rect::new(40, 6, 30, 9)).unwrap();
        // Estimates of fractions of a pixel scatter, so the median counts.
        let mut points = stream.download(&inside).unwrap().into_pixels();
        points.sort_by(|a, b| a[2].total_cmp(&b[2]));
        let median = points[points.len() / 2];
        let is_near = |(is, should_be): (&f32, f32)| (is - should_be).abs() <= 1e-6;
        assert!(median.iter().zip([0.5, 0.25, 2.5]).all(is_near), "{matcher:?}: {median:?}");
    }
}
