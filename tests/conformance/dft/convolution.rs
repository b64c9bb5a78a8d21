use gpumat::dft::{Convolver, ConvolverParams};
use gpumat::{Border, Pixel, Size};
use gpumat_tests::{Guarded, assert_refused, stream};

use super::{assert_close, oracle, signal};

fn check(size: (usize, usize), kernel: (usize, usize), params: ConvolverParams, offset: usize) {
    let (stream, image, kernel) = (stream(), signal::<f32>(size, 1), signal::<f32>(kernel, 2));
    let weights = Guarded::holding(&stream, &kernel, offset);
    let convolver = Convolver::new(&stream, &weights.view(), size, &params).unwrap();
    let expected = oracle::convolve(&image, &kernel, params.correlate, params.border);
    let case = format!("{image:?} {kernel:?} {params:?}");

    let whole = convolver.apply(&stream, &stream.upload(&image).unwrap()).unwrap();
    assert_close(stream.download(&whole).unwrap(), &expected, &case);
    let src = Guarded::holding(&stream, &image, offset);
    let mut dst = Guarded::<f32>::output(&stream, image.size(), f32::TYPE, offset / 2);
    convolver.apply_into(&stream, &src.view(), &mut dst.view_mut()).unwrap();
    assert_close(dst.finish(&stream), &expected, &case);
}

#[test]
fn every_border_with_odd_even_and_oversized_kernels() {
    use Border::{Reflect, Reflect101, Replicate, Wrap};
    let shapes = [
        ((32, 30), (7, 4)),
        ((37, 21), (6, 9)),
        ((5, 4), (12, 11)),
        ((1, 1), (1, 1)),
        ((16, 1), (16, 1)),
    ];
    for border in [Border::default(), Border::constant(0.5), Replicate, Reflect, Reflect101, Wrap] {
        for (offset, (size, kernel)) in shapes.into_iter().enumerate() {
            for correlate in [false, true] {
                check(size, kernel, ConvolverParams { correlate, border }, offset);
            }
        }
    }
}

#[test]
fn sides_around_what_one_group_holds() {
    for size in [(2048, 12), (12, 2048), (4100, 6), (9000, 5), (7, 4100), (300, 270)] {
        for border in [Border::default(), Border::Wrap] {
            check(size, (3, 4), ConvolverParams { correlate: false, border }, 1);
        }
    }
}

#[test]
fn wrong_arguments_are_refused() {
    let (stream, params) = (stream(), ConvolverParams::default());
    let kernel = stream.zeros::<f32>((3, 3)).unwrap();
    let new = |size: Size, params| Convolver::new(&stream, &kernel, size, &params);
    assert_refused(new(Size::new(0, 3), params), &["size", "0x3"]);
    assert_refused(new(Size::new(usize::MAX, 3), params), &["size", "at most"]);
    let border = Border::constant(f64::NAN);
    assert_refused(
        new(Size::new(8, 8), ConvolverParams { border, ..params }),
        &["border", "finite"],
    );
    let bytes = stream.zeros::<u8>((8, 8)).unwrap();
    assert_refused(Convolver::new(&stream, &bytes, (8, 8), &params), &["kernel", "u8c1"]);
    let convolver = new(Size::new(8, 8), params).unwrap();
    assert_refused(convolver.apply(&stream, &bytes), &["src", "u8c1"]);
    assert_refused(convolver.apply(&stream, &kernel), &["src", "3x3", "8x8"]);
}
