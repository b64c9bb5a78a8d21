//! Disparities as points and as depths.

use gpumat::stereo::{Disparity, DisparityScale, INVALID_DISPARITY};
use gpumat::{HostMat, Pixel};
use gpumat_tests::{
    AWKWARD_SIZES, Guarded, assert_refused, noise, oracle, stream, widths_and_offsets,
};

use super::inputs::{noisy_map, sixteenths};

type Q = [[f64; 4]; 4];

/// A focal length of 500, a baseline of 0.1, and the left principal point at (320, 240).
fn rig(right_cx: f64) -> Q {
    let w = [0.0, 0.0, 10.0, 10.0 * (right_cx - 320.0)];
    [[1.0, 0.0, 0.0, -320.0], [0.0, 1.0, 0.0, -240.0], [0.0, 0.0, 0.0, 500.0], w]
}

/// Every entry counts, and w stays well above 0.
const TILTED: Q = [
    [0.9, 0.1, -0.3, -31.5],
    [-0.2, 1.1, 0.4, -20.25],
    [0.05, -0.07, 0.6, 480.0],
    [0.002, 0.003, 1.5, 90.0],
];

#[track_caller]
fn assert_near(found: &[f32], expected: &[f64], length: f64) {
    let is_near = |(&found, &expected): (&f32, &f64)| match expected.is_nan() {
        true => found.is_nan(),
        false => (f64::from(found) - expected).abs() <= 1e-5 * length,
    };
    assert!(found.iter().zip(expected).all(is_near), "{found:?} is not {expected:?}");
}

fn check_points<P: Pixel + Into<i16>>(
    map: &HostMat<P>,
    unit: u32,
    q: &Q,
    (src_offset, dst_offset): (usize, usize),
) {
    let (stream, size) = (stream(), map.size());
    let src = Guarded::holding(&stream, map, src_offset);
    let src = Disparity::new(src.view(), DisparityScale::new(0, 64, unit).unwrap()).unwrap();
    let mut three = Guarded::<[f32; 3]>::output(&stream, size, <[f32; 3]>::TYPE, dst_offset);
    let mut four = Guarded::<[f32; 4]>::output(&stream, size, <[f32; 4]>::TYPE, dst_offset);
    let mut depth = Guarded::<f32>::output(&stream, size, f32::TYPE, dst_offset);
    stream.reproject_to_3d_into(&src, q, &mut three.view_mut()).unwrap();
    stream.reproject_to_3d_into(&src, q, &mut four.view_mut()).unwrap();
    stream.depth_map_into(&src, q, &mut depth.view_mut()).unwrap();
    let (three, four, depth) = (three.finish(&stream), four.finish(&stream), depth.finish(&stream));
    for (index, &value) in map.pixels().iter().enumerate() {
        let pixel = (index % size.width, index / size.width);
        let point = oracle::stereo::point(q, pixel, value.into(), unit);
        let length = point[0].hypot(point[1]).hypot(point[2]);
        assert_near(&three.pixels()[index], &point, length);
        assert_near(&four.pixels()[index][..3], &point, length);
        assert_eq!(four.pixels()[index][3], 1.0);
        assert_near(&[depth.pixels()[index]], &point[2..], length);
    }
}

#[test]
fn points_equal_the_oracle_at_every_size() {
    for (size, src_offset, dst_offset) in
        widths_and_offsets().chain(AWKWARD_SIZES.map(|size| (size, 0, 0)))
    {
        check_points(&noisy_map(size, 600, 10, 1), 16, &TILTED, (src_offset, dst_offset));
        check_points(&noise::<u8>(size, 1), 1, &rig(320.0), (src_offset, dst_offset));
    }
}

#[test]
fn a_multiple_of_q_that_f32_cannot_hold_gives_the_same_points() {
    for factor in [1e-200, -1e200] {
        let q = TILTED.map(|row| row.map(|entry| entry * factor));
        check_points(&noisy_map((40, 30), 600, 10, 2), 16, &q, (0, 0));
    }
}

#[test]
fn known_disparities_give_their_points_in_every_unit() {
    fn point_of<P: Pixel>(value: P, unit: u32, right_cx: f64) -> [f32; 3] {
        let (stream, scale) = (stream(), DisparityScale::new(0, 64, unit).unwrap());
        let steps = stream.upload(&HostMat::from_fn((421, 291), |_, _| value).unwrap()).unwrap();
        let points = stream.reproject_to_3d(&Disparity::new(steps, scale).unwrap(), &rig(right_cx));
        stream.download(&points.unwrap()).unwrap().get(420, 290).unwrap()
    }
    for (found, expected) in [
        (point_of(20_u8, 1, 320.0), [0.5, 0.25, 2.5]),
        (point_of(20_i16, 1, 320.0), [0.5, 0.25, 2.5]),
        (point_of(320_i16, 16, 320.0), [0.5, 0.25, 2.5]),
        (point_of(200_u8, 16, 320.0), [0.8, 0.4, 4.0]),
        (point_of(200_i16, 16, 320.0), [0.8, 0.4, 4.0]),
        (point_of(20_i16, 1, 325.0), [0.4, 0.2, 2.0]),
        (point_of(0_i16, 1, 325.0), [2.0, 1.0, 10.0]),
        (point_of(0_i16, 1, 320.0), [f64::NAN; 3]),
        (point_of(-80_i16, 16, 325.0), [f64::NAN; 3]),
        (point_of(INVALID_DISPARITY, 1, 325.0), [f64::NAN; 3]),
    ] {
        assert_near(&found, &expected, 1.0);
    }
}

#[test]
fn wrong_reprojections_are_refused() {
    let stream = stream();
    let map = Disparity::new(stream.zeros::<i16>((4, 3)).unwrap(), sixteenths()).unwrap();
    assert_refused(stream.depth_map(&map, &rig(f64::NAN)), &["depth_map", "q", "finite"]);
    let mut depth = stream.zeros::<f32>((4, 3)).unwrap();
    assert_refused(stream.reproject_to_3d_into(&map, &TILTED, &mut depth), &["dst", "3 or 4"]);
    let mut points = stream.zeros::<[f32; 3]>((3, 4)).unwrap();
    assert_refused(stream.reproject_to_3d_into(&map, &TILTED, &mut points), &["dst", "4x3"]);
    assert_refused(stream.depth_map_into(&map, &TILTED, &mut points), &["dst", "f32c3"]);
}
