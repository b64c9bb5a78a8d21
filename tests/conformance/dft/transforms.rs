use gpumat::dft::{DftKind, DftParams, DftScaling};
use gpumat::{Complex, HostMat, Mat, Pixel, Size};
use gpumat_tests::{assert_same, stream};

use super::{Case, KINDS, assert_close, engines, oracle, own_params, signal};

fn check_lengths(kind: DftKind) {
    let stream = stream();
    for length in 1..=256 {
        Case::new(kind, (length, 3), true).check(&stream);
        Case::new(kind, (2 + length % 7, length), false).check(&stream);
    }
}

#[test]
fn every_short_length_forward() {
    check_lengths(DftKind::Forward);
}

#[test]
fn every_short_length_inverse() {
    check_lengths(DftKind::Inverse);
}

#[test]
fn every_short_length_from_real() {
    check_lengths(DftKind::RealForward);
}

#[test]
fn every_short_length_to_real() {
    check_lengths(DftKind::RealInverse);
}

#[test]
fn large_primes() {
    let stream = stream();
    for (prime, kind) in
        [257, 1009, 4099, 65537].into_iter().flat_map(|it| KINDS.map(|kind| (it, kind)))
    {
        for case in [Case::new(kind, (prime, 2), true), Case::new(kind, (1, prime), false)] {
            // The oracle's time is the length times the count of values that are not 0.
            let mut src = case.noise();
            let (bytes, kept) = (src.pixel_type().bytes(), (prime / 2000).pow(2) + 1);
            let pixels = src.bytes_mut().chunks_mut(bytes).enumerate();
            pixels.filter(|(index, _)| index % kept != 0).for_each(|(_, pixel)| pixel.fill(0));
            case.check_on(&stream, &engines(&stream), &src);
        }
    }
}

/// A GPU takes a real row in pairs, and 131 of them need several launches.
#[test]
fn real_rows_of_twice_a_prime() {
    for kind in [DftKind::RealForward, DftKind::RealInverse] {
        Case::new(kind, (262, 2), true).check(&stream());
    }
}

#[test]
fn a_dense_signal_of_prime_length_comes_back() {
    let (stream, values) = (stream(), signal::<Complex<f32>>((65537, 2), 1));
    let params = own_params(&stream);
    let spectrum = stream.dft(&stream.upload(&values).unwrap(), &params).unwrap();
    let back = stream.download(&stream.inverse_dft(&spectrum, &params).unwrap()).unwrap();
    assert_close(back, &oracle::values(&values.into_dyn()), "65537x2");
}

#[test]
fn an_image_with_no_fast_side() {
    for kind in [DftKind::Forward, DftKind::RealInverse] {
        Case::new(kind, (1921, 1081), false).check(&stream());
    }
}

/// Factors over 5: alone, several of them, the largest, and in lines that take several launches.
#[test]
fn sides_with_larger_prime_factors() {
    let stream = stream();
    let wide = [(4032, 3), (2401, 2), (3937, 2), (2448, 5), (14 * 1001, 2), (2 * 127 * 127, 1)];
    let tall = [(33, 1050), (5, 3024), (300, 113), (3, 17 * 19 * 23)];
    for kind in KINDS {
        wide.into_iter().chain(tall).for_each(|size| Case::new(kind, size, false).check(&stream));
    }
}

/// Around what one group holds, and long enough for two and for three launches.
#[test]
fn long_sides() {
    let stream = stream();
    let wide = [(1920, 9), (2048, 5), (2187, 3), (3125, 2), (4096, 5), (8192, 3), (40000, 2)];
    let tall = [(37, 512), (70, 1080), (9, 2048), (6, 4096), (2, 40000), (9, 1031), (7, 2053)];
    for kind in KINDS {
        wide.into_iter().chain(tall).for_each(|size| Case::new(kind, size, false).check(&stream));
    }
    Case::new(DftKind::Forward, (600_000, 1), false).check(&stream);
    Case::new(DftKind::Inverse, (1, 1_125_000), false).check(&stream);
    Case::new(DftKind::RealForward, (6, 65_537), true).check(&stream);
}

#[test]
fn views_at_any_offset() {
    let stream = stream();
    for (kind, rows) in KINDS.into_iter().flat_map(|kind| [(kind, false), (kind, true)]) {
        for (index, size) in [(16, 12), (15, 7), (34, 5), (1, 4), (6, 1)].into_iter().enumerate() {
            for offsets in [[0, 0], [1, 1], [2, 3], [3, index]] {
                Case { offsets: Some(offsets), ..Case::new(kind, size, rows) }.check(&stream);
            }
        }
    }
}

#[test]
fn complex_values_aligned_to_four_bytes_only() {
    let (stream, floats) = (stream(), signal::<f32>((13, 5), 2));
    let src = stream.upload(&floats).unwrap();
    let pairs = src.columns(1..13).unwrap().reshape(2, None).unwrap();
    let case = Case::new(DftKind::Forward, (6, 5), false);
    let expected = case.expected(&stream.download(&pairs).unwrap());
    for engine in engines(&stream) {
        let mut parent = stream.zeros::<f32>((13, 5)).unwrap();
        let mut dst = parent.columns_mut(1..13).unwrap().reshape(2, None).unwrap();
        case.plan(&stream, case.size, engine).run_into(&stream, &pairs, &mut dst).unwrap();
        assert_close(stream.download(&dst).unwrap(), &expected, engine);
    }
}

/// Such a view has the pitch of a new matrix, so that a vendor's library writes it directly.
#[test]
fn the_column_beside_a_view_is_kept() {
    let stream = stream();
    for (kind, size) in [(DftKind::RealForward, (1024, 1080)), (DftKind::Forward, (1125, 17))] {
        let case = Case::new(kind, size, false);
        let src = stream.upload(&case.noise()).unwrap();
        for engine in engines(&stream) {
            let plan = case.plan(&stream, case.size, engine);
            let Size { width, height } = plan.output_size();
            let mut parent =
                stream.upload(&signal::<Complex<f32>>((width + 1, height), 3)).unwrap();
            let beside = |parent: &Mat<_>| stream.download(&parent.column(width).unwrap()).unwrap();
            let before = beside(&parent);
            plan.run_into(&stream, &src, &mut parent.columns_mut(0..width).unwrap()).unwrap();
            assert_same(&beside(&parent), &before, engine);
        }
    }
}

#[test]
fn another_size_crops_or_pads() {
    let stream = stream();
    let sizes = [(20, 12), (17, 19), (8, 30), (9, 3), (5000, 2), (3, 5000)];
    for (kind, size) in KINDS[..3].iter().flat_map(|&kind| sizes.map(|size| (kind, size))) {
        for (input, rows) in [((13, 9), false), ((12, 9), true), ((1, 1), false)] {
            let case = Case::new(kind, size, rows);
            Case { input: input.into(), offsets: Some([1, 0]), ..case }.check(&stream);
        }
    }
}

#[test]
fn each_scaling_in_each_direction() {
    let (stream, values) = (stream(), signal::<Complex<f32>>((10, 6), 4).into_dyn());
    let src = stream.upload(&values).unwrap();
    let scalings =
        [(DftScaling::None, 0.0), (DftScaling::ByRootOfCount, 0.5), (DftScaling::ByCount, 1.0)];
    for engine in engines(&stream) {
        for ((scaling, power), (rows, count)) in
            scalings.into_iter().flat_map(|it| [(it, (false, 60.0)), (it, (true, 10.0))])
        {
            let params =
                DftParams { rows, scaling: Some(scaling), engine: Some(engine), size: None };
            let results = [
                (DftKind::Forward, stream.dft(&src, &params)),
                (DftKind::Inverse, stream.inverse_dft(&src, &params)),
            ];
            for (kind, found) in results {
                let unscaled = oracle::dft(&values, kind, values.size(), rows);
                let expected: Vec<_> =
                    unscaled.iter().map(|it| it / f64::powf(count, power)).collect();
                assert_close(
                    stream.download(&found.unwrap()).unwrap(),
                    &expected,
                    format_args!("{params:?}"),
                );
            }
        }
    }
}

#[test]
fn known_values() {
    fn upload<P: Pixel>(stream: &gpumat::Stream, pixels: &[P], width: usize) -> Mat<P> {
        let size = (width, pixels.len() / width);
        stream.upload(&HostMat::from_pixels(pixels.to_vec(), size).unwrap()).unwrap()
    }
    let stream = stream();
    let (whole, real) = (own_params(&stream), |values: &[f64]| {
        values.iter().map(Complex::from).collect::<Vec<_>>()
    });
    let by_rows = DftParams { rows: true, ..whole };
    let check = |found: gpumat::Result<Mat<Complex<f32>>>, expected: &[Complex<f64>]| {
        assert_close(
            stream.download(&found.unwrap()).unwrap(),
            expected,
            format_args!("{expected:?}"),
        );
    };

    let spectrum =
        upload(&stream, &[4_f32, 0.0, 0.0, 0.0, 8.0, 0.0, 0.0, 0.0].map(Complex::from), 4);
    check(stream.inverse_dft(&spectrum, &by_rows), &real(&[[1.0; 4], [2.0; 4]].concat()));
    check(stream.inverse_dft(&spectrum, &whole), &real(&[[1.5; 4], [-0.5; 4]].concat()));

    let values = upload(&stream, &[1_f32, 2.0, 3.0, 4.0, 5.0, 6.0], 3);
    let first = Complex::new(-1.5, 0.75_f64.sqrt());
    check(stream.dft(&values, &by_rows), &[6.0.into(), first, 15.0.into(), first]);
    check(stream.dft(&values, &whole), &[21.0.into(), 2.0 * first, (-9.0).into(), Complex::ZERO]);
    let back = stream.inverse_real_dft(&stream.dft(&values, &whole).unwrap(), 3, &whole).unwrap();
    assert_close(stream.download(&back).unwrap(), &real(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]), "back");

    let impulse: [f32; 17] = std::array::from_fn(|index| (index == 1).into());
    let spectrum = stream.download(&stream.dft(&upload(&stream, &impulse, 17), &whole).unwrap());
    assert!((spectrum.unwrap().pixels()[1] - Complex::new(0.93247, -0.36124)).norm() < 1e-5);
}

#[test]
fn a_nan_spoils_only_its_own_row() {
    let stream = stream();
    for (kind, width) in KINDS.into_iter().flat_map(|kind| [(kind, 12), (kind, 7)]) {
        let case = Case::new(kind, (width, 4), true);
        let mut src = case.noise();
        let expected = case.expected(&src);
        src.bytes_mut()[..4].copy_from_slice(&f32::NAN.to_ne_bytes());
        let plan = case.plan(&stream, src.size(), super::own_engine(&stream));
        let found = case.run(&stream, &plan, &src);
        let rest = found.view(gpumat::Rect::new(0, 1, found.width(), 3)).unwrap().to_host_mat();
        assert_close(rest.unwrap(), &expected[found.width()..], format_args!("{case:?}"));
    }
}
