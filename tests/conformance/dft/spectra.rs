use gpumat::dft::{DftKind, DftParams};
use gpumat::{Complex, HostMat, Pixel, PixelType, Size};
use gpumat_tests::{AWKWARD_SIZES, Guarded, assert_refused, assert_same, noise, stream};

use super::{assert_close, oracle, own_params, signal, signal_of_type};

#[test]
fn products_equal_the_oracle() {
    let stream = stream();
    for (offset, size) in AWKWARD_SIZES.into_iter().enumerate() {
        let pair = [1, 2].map(|seed| signal_of_type(size, PixelType::COMPLEX, seed));
        let [a, b] = pair.each_ref().map(|it| Guarded::holding(&stream, it, offset));
        let [first, second] = pair.each_ref().map(oracle::values);
        let pairs = || first.iter().zip(&second);

        let mut dst = Guarded::<Complex<f32>>::output(&stream, size, PixelType::COMPLEX, 1);
        stream.multiply_spectra_into(&a.view(), &b.view(), &mut dst.view_mut()).unwrap();
        assert_close(dst.finish(&stream), &Vec::from_iter(pairs().map(|(a, b)| a * b)), size);
        let found = stream.download(&stream.multiply_conjugate(&a.view(), &b.view()).unwrap());
        assert_close(found.unwrap(), &Vec::from_iter(pairs().map(|(a, b)| a * b.conj())), size);
    }
}

#[test]
fn magnitude_and_phase_at_any_scale_and_on_the_axes() {
    let (stream, mut values) = (stream(), signal::<Complex<f32>>((131, 47), 3));
    for (index, value) in values.pixels_mut().iter_mut().enumerate() {
        *value *= [1.0, 1e30, 1e-25][index % 3];
    }
    let parts = [-2.0, -0.0, 0.0, 2.0];
    let on_axes = parts.into_iter().flat_map(|re| parts.map(|im| Complex::new(re, im)));
    values.pixels_mut().iter_mut().zip(on_axes).for_each(|(value, special)| *value = special);
    let src = Guarded::holding(&stream, &values, 1);
    let mut phases = Guarded::<f32>::output(&stream, values.size(), f32::TYPE, 3);
    stream.phase_into(&src.view(), &mut phases.view_mut()).unwrap();
    let magnitudes = stream.download(&stream.magnitude(&src.view()).unwrap()).unwrap();
    let found = magnitudes.into_pixels().into_iter().zip(phases.finish(&stream).into_pixels());
    for (value, (magnitude, phase)) in oracle::values(&values.into_dyn()).into_iter().zip(found) {
        assert!(
            (f64::from(magnitude) - value.norm()).abs() <= 1e-6 * value.norm(),
            "{value}: {magnitude}"
        );
        assert!((f64::from(phase) - value.arg()).abs() <= 2e-6, "{value}: {phase}");
    }
}

fn check_centring<P: Pixel>(size: Size, rows: bool) {
    let (stream, values) = (stream(), noise::<P>(size, 4));
    let from = |at: usize, side: usize| (at + side - side / 2) % side;
    let expected = HostMat::from_fn(size, |x, y| {
        values.get(from(x, size.width), if rows { y } else { from(y, size.height) }).unwrap()
    });
    let params = DftParams { rows, ..Default::default() };
    let centred =
        stream.center_spectrum(&Guarded::holding(&stream, &values, 1).view(), &params).unwrap();
    assert_same(&stream.download(&centred).unwrap(), &expected.unwrap(), size);
    let mut back = Guarded::<P>::output(&stream, size, P::TYPE, 2);
    stream.uncenter_spectrum_into(&centred, &params, &mut back.view_mut()).unwrap();
    assert_same(&back.finish(&stream), &values, size);
}

#[test]
fn centring_moves_every_bit_and_back() {
    for (size, rows) in AWKWARD_SIZES.into_iter().flat_map(|size| [(size, false), (size, true)]) {
        check_centring::<f32>(size, rows);
        check_centring::<Complex<f32>>(size, rows);
    }
}

#[test]
fn a_half_spectrum_stands_for_the_whole() {
    let stream = stream();
    for (size, rows) in
        [((8, 6), false), ((7, 5), false), ((8, 5), true), ((1, 3), false), ((2, 2), true)]
    {
        let values = signal_of_type(size, f32::TYPE, 5);
        let params = DftParams { rows, ..own_params(&stream) };
        let half = stream.dft(&stream.upload(&values).unwrap(), &params).unwrap();
        let whole =
            stream.download(&stream.full_spectrum(&half, size.0, &params).unwrap()).unwrap();
        assert_close(
            whole,
            &oracle::dft(&values, DftKind::Forward, size.into(), rows),
            values.size(),
        );
    }
}

#[test]
fn empty_matrices_stay_empty_and_wrong_ones_are_refused() {
    let stream = stream();
    let [empty, small, large] =
        [0, 3, 4].map(|width| stream.zeros::<Complex<f32>>((width, 2)).unwrap());
    assert!(stream.multiply_spectra(&empty, &empty).unwrap().is_empty());
    assert!(stream.magnitude(&empty).unwrap().is_empty());
    assert!(stream.center_spectrum(&empty, &DftParams::default()).unwrap().is_empty());
    assert_refused(stream.multiply_spectra(&small, &large), &["b", "4x2", "3x2"]);
    assert_refused(stream.phase(&stream.zeros::<f32>((3, 2)).unwrap()), &["src", "f32c1"]);
    assert_refused(stream.full_spectrum(&small, 6, &DftParams::default()), &["half", "3x2", "4x2"]);
    assert_refused(
        stream.center_spectrum(&stream.zeros::<u8>((3, 2)).unwrap(), &DftParams::default()),
        &["src", "u8c1"],
    );
}
