use gpumat::geometry::Interpolation::Linear;
use gpumat::geometry::{RemapParams, Transform};
use gpumat::{Border, HostMat, Size};
use gpumat_tests::oracle::geometry::{self as oracle, Image};
use gpumat_tests::stream;

use super::remap::INTERPOLATIONS;
use super::{apply, check_on_views, pixel_types, random_image};

#[test]
fn every_type_equals_the_oracle() {
    let (stream, size) = (stream(), Size::new(140, 21));
    // Far from 0, the last bit of a coordinate changes the result.
    let matrices = [
        ([[0.41, 0.73, -6.3], [-0.27, 1.19, 25.1], [0.0, 0.0, 1.0]], Border::constant(1.0)),
        ([[1.7, -0.3, 30_000.1], [0.9, 0.77, -21_000.7], [0.0, 0.0, 1.0]], Border::Wrap),
        ([[0.9, 0.2, -3.0], [0.1, 1.3, 2.0], [0.003, -0.011, 0.97]], Border::Replicate),
        ([[3.1, 0.2, 70_000.0], [0.1, -1.3, 9e4], [-0.0031, 0.0007, -2.9]], Border::Reflect),
        // Its horizon runs through the output.
        ([[0.3, 0.1, 1.0], [0.2, 0.7, 5.0], [0.015_625, 0.0, -1.0]], Border::Reflect101),
    ];
    for (turn, pixel_type) in pixel_types().enumerate() {
        let image = random_image((53, 37), pixel_type, 1);
        for ((matrix, border), interpolation) in
            matrices.into_iter().flat_map(|it| INTERPOLATIONS.map(|how| (it, how)))
        {
            let params = RemapParams { interpolation, border };
            let point = |x, y| oracle::warp_point(matrix, size, x, y);
            let expected = oracle::remap(&Image::of(&image), size, params, point);
            let (transform, case) =
                (Transform::perspective(matrix).inverted(), format!("{matrix:?} {params:?}"));
            check_on_views(&stream, &image, (turn % 3, turn % 2), &expected, case, |src, dst| {
                stream.warp_into(src, transform, params, dst)
            });
        }
    }
}

#[test]
fn a_transform_moves_each_point_to_its_image() {
    let stream = stream();
    let places = HostMat::from_fn((900, 700), |x, y| [x as f32, y as f32]).unwrap();
    let places = stream.upload(&places).unwrap();
    for bottom in [[0.0, 0.0, 1.0], [0.0, 0.0, -3.0], [2e-4, -3e-4, 1.1]] {
        let matrix =
            [[1.1, 0.2, -300.0], [-0.15, 0.9, -40.0]].map(|row| row.map(|it| it * bottom[2]));
        let transform = Transform::perspective([matrix[0], matrix[1], bottom]);
        let warped =
            stream.download(&stream.warp(&places, transform, (300, 200), Linear).unwrap()).unwrap();
        for (index, point) in warped.pixels().iter().enumerate() {
            let [x, y] = point.map(f64::from);
            let [u, v, w] = [matrix[0], matrix[1], bottom].map(|[a, b, c]| a * x + b * y + c);
            let error = (u / w - (index % 300) as f64).hypot(v / w - (index / 300) as f64);
            assert!(error < 1e-3, "{transform:?}: output {index} is off by {error}");
        }
    }
}

#[test]
fn known_transforms() {
    let square = [1_u8, 2, 3, 4, 5, 6, 7, 8, 9];
    for interpolation in INTERPOLATIONS {
        let warped = |transform| {
            apply(&square, 3, |stream, src| stream.warp(src, transform, (3, 3), interpolation))
        };
        let (left_turn, shift) =
            (Transform::rotation((1.0, 1.0), 90.0, 1.0), [[1.0, 0.0, 1.0], [0.0, 1.0, 0.0]]);
        assert_eq!(warped(left_turn), [3, 6, 9, 2, 5, 8, 1, 4, 7]);
        assert_eq!(warped(left_turn.inverted()), [7, 4, 1, 8, 5, 2, 9, 6, 3]);
        assert_eq!(warped(Transform::affine(shift)), [0, 1, 2, 0, 4, 5, 0, 7, 8]);
        assert_eq!(warped(Transform::affine([[0.0; 3]; 2]).inverted()), [1; 9]);
        assert_eq!(
            warped(Transform::affine([[1e300, 0.0, 0.0], [0.0, 1e300, 0.0]]).inverted())[..3],
            [1, 0, 0]
        );
    }
}
