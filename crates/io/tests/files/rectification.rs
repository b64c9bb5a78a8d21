//! The geometry of real calibrations.

use std::fs;

use glam::DVec3;
use gpumat_core::camera::{Calibration, Camera, Lens, from_rows};
use gpumat_tests::data_folder;
use serde_json::{Value, from_value};

use crate::calibration::{REAL, read_real};

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    let is_close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(is_close && found.len() == expected.len(), "{found:?} is not {expected:?}");
}

fn flat(rows: &Value) -> Vec<f64> {
    from_value::<Vec<Vec<f64>>>(rows.clone()).unwrap().concat()
}

fn chessboard() -> Option<(Calibration, Value)> {
    let folder = data_folder("calib")?;
    let expected = fs::read(folder.join("chessboard/expected.json")).unwrap();
    let calibration = read_real(&folder, &["chessboard/stereo.xml"]).unwrap().calibration;
    Some((calibration, serde_json::from_slice(&expected).unwrap()))
}

#[test]
fn each_lens_projects_as_opencv_does() {
    let lenses = [
        (Lens::PlumbBob([-0.28, 0.07, 0.002, -0.001, 0.01]), [581.3202240, 62.6558477]),
        (
            Lens::Rational([-0.28, 0.07, 0.002, -0.001, 0.01, 0.1, -0.05, 0.02]),
            [570.9140207, 69.7320659],
        ),
        (Lens::Fisheye([-0.08, -0.01, 0.013, -0.015]), [571.5118861, 68.9719174]),
    ];
    for (lens, pixel) in lenses {
        let camera = Camera::new([500.0, 510.0], [320.0, 240.0], lens);
        assert_close(&camera.project([1.2, -0.8, 2.0]), &pixel, 1e-6);
        assert_close(&camera.ray(pixel).unwrap(), &[0.6, -0.4, 1.0], 1e-8);
        assert!(camera.project([1.0, 1.0, -1.0])[0].is_nan());
        let map = camera.undistortion_map((640, 480)).unwrap();
        assert_close(&map.get(620, 36).unwrap().map(f64::from), &pixel, 1e-4);
    }
    assert_eq!(Lens::PlumbBob([-0.4, 0.0, 0.0, 0.0, 0.0]).undistort([0.9, 0.0]), None);
}

#[test]
fn the_chessboard_rig_is_rectified_as_by_opencv() {
    let Some((calibration, expected)) = chessboard() else { return };
    let pair = calibration.rectification((640, 480), None).unwrap().pair;
    let expected = &expected["rectify"][0];
    for side in 0..2 {
        let [rotation, projection] =
            ["R", "P"].map(|it| flat(&expected[format!("{it}{}", side + 1)]));
        assert_close(pair.rotations[side].as_flattened(), &rotation, 1e-12);
        assert_close(pair.projections[side].as_flattened(), &projection, 0.05);
    }
    assert_close(pair.q().as_flattened(), &flat(&expected["Q"]), 0.05);
}

#[test]
fn the_chessboard_rows_line_up_as_well_as_with_opencv() {
    let Some((calibration, expected)) = chessboard() else { return };
    let rectification = calibration.rectification((640, 480), None).unwrap();
    for board in ["01", "12"] {
        let corners = |key: &str| {
            from_value::<Vec<[f64; 2]>>(expected["corners"][board][key].clone()).unwrap()
        };
        let pairs = |left, right| corners(left).into_iter().zip(corners(right)).map(<[_; 2]>::from);
        let error = |[left, right]: [[f64; 2]; 2]| (left[1] - right[1]).abs() / 54.0;
        let rectified = |pair| rectification.rectify_pixels(pair).map(Option::unwrap);
        let ours: f64 = pairs("left", "right").map(rectified).map(error).sum();
        let theirs: f64 = pairs("left_rectified", "right_rectified").map(error).sum();
        assert!(theirs > 0.0 && (ours - theirs).abs() < 0.005, "{ours} against {theirs}");
    }
}

#[test]
fn alpha_zooms_from_no_empty_pixels_to_no_lost_ones() {
    let Some((calibration, _)) = chessboard() else { return };
    let is_inside = |[x, y]: [f64; 2]| (-0.5..639.5).contains(&x) && (-0.5..479.5).contains(&y);
    let maps = calibration.rectification((640, 480), Some(0.0)).unwrap().maps().unwrap().unwrap();
    assert!(maps.iter().flat_map(|map| map.pixels()).all(|it| is_inside(it.map(f64::from))));
    let whole = calibration.rectification((640, 480), Some(1.0)).unwrap();
    for corner in [[0.0, 0.0], [639.0, 0.0], [0.0, 479.0], [639.0, 479.0]] {
        assert!(whole.rectify_pixels([corner; 2]).into_iter().all(|it| is_inside(it.unwrap())));
    }
    assert!(calibration.rectification((640, 480), Some(1.5)).is_err());
}

#[test]
fn every_rig_puts_a_point_on_one_row_and_at_its_distance() {
    let Some(folder) = data_folder("calib") else { return };
    let point = DVec3::new(0.2, -0.1, 1.0);
    for (names, size, baseline) in REAL {
        let calibration = read_real(&folder, names).unwrap().calibration;
        let Some(rig) = calibration.rig.filter(|_| size != (1242, 375)) else { continue };
        let point = 20.0 * baseline * point;
        let in_right = from_rows(&rig.rotation) * point + DVec3::from(rig.translation);
        let raw = [rig.cameras[0].project(point.into()), rig.cameras[1].project(in_right.into())];
        for alpha in [None, Some(0.0), Some(1.0)] {
            let rectification = calibration.rectification(size, alpha).unwrap();
            let [[x, y], [right_x, right_y]] =
                rectification.rectify_pixels(raw).map(Option::unwrap);
            // KITTI's four cameras share one rectification, which fits no pair of them exactly.
            let tolerance =
                if names[0].starts_with("kitti") && alpha.is_none() { 0.2 } else { 1e-3 };
            assert!((y - right_y).abs() < tolerance, "{names:?}: rows {y} and {right_y}");
            let apply = |[a, b, c, d]: [f64; 4]| a * x + b * y + c * (x - right_x) + d;
            let [found @ .., w] = rectification.pair.q().map(apply);
            let ratio = (DVec3::from(found) / w).length() / point.length();
            assert!((ratio - 1.0).abs() < tolerance / 100.0, "{names:?}: {ratio}");
        }
    }
}
