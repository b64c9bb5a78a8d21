use gpumat::{Complex, Depth, HostMat, MatRef, PixelType, Result, Stream};
use gpumat_tests::oracle::matrix as oracle;
use gpumat_tests::{Guarded, assert_refused, assert_same, noise, stream};

use super::{Case, cases};

/// A value for each channel, some of them halves and some too large for small depths, and the
/// matrix full of them.
fn constant(case: Case) -> (Vec<f64>, HostMat) {
    let value = |channel: usize| ((channel * 61 + case.size.width * 7) % 300) as f64 - 20.5;
    let values: Vec<_> = (0..case.pixel_type.channels()).map(value).collect();
    let pixel = oracle::encode(case.pixel_type.depth(), values.iter().copied());
    (values, oracle::build(case.size, case.pixel_type, |_, _| &pixel))
}

/// Runs that are off, on and mixed, with values that have any one bit set.
fn mask(case: Case) -> HostMat {
    let random = noise::<u8>(case.size, 3);
    oracle::build(case.size, PixelType::single(Depth::U8), |x, y| {
        let bits = random.get(x, y).unwrap();
        [u8::from([bits >= 128, true, false][(x / 150 + y) % 3]) << (bits % 8)]
    })
}

#[track_caller]
fn check_masked(
    stream: &Stream,
    case: Case,
    chosen: &HostMat,
    run: impl Fn(&MatRef, &mut MatRef) -> Result<()>,
) {
    let (mask, old) = (mask(case), case.noise(2));
    let mut dst = Guarded::holding(stream, &old, case.dst_offset);
    run(&Guarded::holding(stream, &mask, case.size.width % 7).view(), &mut dst.view_mut()).unwrap();
    assert_same(
        &dst.finish(stream),
        &oracle::select(&mask, chosen, &old),
        format_args!("{case:?}"),
    );
}

#[test]
fn fill_equals_the_oracle() {
    let stream = stream();
    for case in cases() {
        let (values, expected) = constant(case);
        case.check(&stream, |_| expected.clone(), |_, dst| stream.fill(&values[..], dst));
    }
}

#[test]
fn masked_fill_equals_the_oracle() {
    let stream = stream();
    for case in cases() {
        let (values, full) = constant(case);
        check_masked(&stream, case, &full, |mask, dst| stream.fill_masked(&values[..], mask, dst));
    }
}

#[test]
fn masked_copy_equals_the_oracle() {
    let stream = stream();
    for case in cases() {
        let pixels = case.noise(1);
        let src = Guarded::holding(&stream, &pixels, case.src_offset);
        check_masked(&stream, case, &pixels, |mask, dst| {
            stream.copy_masked_into(&src.view(), mask, dst)
        });
    }
}

#[test]
fn new_matrices_hold_their_value() {
    let stream = stream();
    let complex = stream.filled((3, 2), Complex::new(1.5_f32, -0.0)).unwrap();
    assert_eq!(
        stream.download(&complex).unwrap().bytes(),
        bytemuck::bytes_of(&[[1.5_f32, -0.0]; 6])
    );
    for (value, expected) in [(2.5, 2), (-1e9, i16::MIN), (f64::NAN, 0), (258.0, 258)] {
        let many = stream.filled_dyn((3, 2), PixelType::new(Depth::I16, 40).unwrap(), value);
        assert_eq!(
            stream.download(&many.unwrap()).unwrap().values::<i16>().unwrap(),
            [expected; 240]
        );
    }
}

#[test]
fn a_new_masked_copy_is_zero_elsewhere() {
    let stream = stream();
    let src = stream.filled((3, 1), [7_u8, 8]).unwrap();
    let mask = stream.upload(&HostMat::from_pixels(vec![0_u8, 2, 0], (3, 1)).unwrap()).unwrap();
    drop(stream.filled((3, 1), [255_u8; 2]));
    let copy = stream.copy_masked(&src, &mask).unwrap();
    assert_eq!(stream.download(&copy).unwrap().pixels(), [[0, 0], [7, 8], [0, 0]]);
}

#[test]
fn wrong_values_and_masks_are_refused() {
    let stream = stream();
    let mut dst = stream.filled((4, 3), [5_u8; 3]).unwrap();
    assert_refused(stream.fill([1, 2], &mut dst), &["fill", "value", "2 numbers", "u8c3"]);
    let (small, deep) =
        (stream.filled((4, 2), 1_u8).unwrap(), stream.filled((4, 3), 1_u16).unwrap());
    assert_refused(stream.fill_masked(1, &small, &mut dst), &["mask", "4x2", "4x3"]);
    assert_refused(stream.copy_masked(&dst, &deep), &["mask", "u16c1", "u8c1"]);
    assert_eq!(stream.download(&dst).unwrap().pixels(), [[5; 3]; 12]);
}
