use gpumat::{Depth, HostMat, Scalar, Stream};
use gpumat_tests::oracle::matrix as oracle;
use gpumat_tests::{assert_refused, assert_same, device, stream};

use super::{Case, large_shapes, shapes, typed};

/// Halves, each depth's limits, and numbers that would round wrongly by way of f32.
const EDGES: [f64; 30] = [
    0.0,
    -0.0,
    0.5,
    1.5,
    2.5,
    -0.5,
    -1.5,
    127.5,
    -128.5,
    254.5,
    255.5,
    32_767.5,
    -32_768.5,
    65_504.0,
    65_519.9,
    65_520.0,
    65_535.5,
    16_777_217.0,
    2_147_483_520.0,
    2_147_483_647.5,
    -2_147_483_648.5,
    2.500_000_001,
    2_049.000_000_1,
    2.98e-8,
    2.99e-8,
    6e-5,
    1e39,
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::NAN,
];

/// Random bits, ordinary numbers and edge cases in turn.
fn input(case: Case) -> HostMat {
    let mut mat = case.noise(1);
    let numbers =
        oracle::numbers(&mat).into_iter().enumerate().map(|(index, random)| match index % 3 {
            // GPUs may flush the subnormals of f32, whose tolerance hides that.
            0 if random.abs() > 1e-30 => random,
            1 => EDGES[(index / 3 + case.size.width) % EDGES.len()],
            _ => (index * 37 % 2400) as f64 / 4.0 - 300.0,
        });
    let bytes = oracle::encode(mat.depth(), numbers);
    mat.bytes_mut().copy_from_slice(&bytes);
    mat
}

/// NaN has many forms, of which a conversion may give any.
fn with_one_nan(mut mat: HostMat) -> HostMat {
    let numbers =
        oracle::numbers(&mat).into_iter().map(|it| if it.is_nan() { f64::NAN } else { it });
    let bytes = oracle::encode(mat.depth(), numbers);
    mat.bytes_mut().copy_from_slice(&bytes);
    mat
}

fn check(stream: &Stream, case: Case, depth: Depth, (scale, offset): (f64, f64)) {
    let (src, depths) = (input(case), [case.pixel_type.depth(), depth]);
    let needs_f64 = match (scale, offset) {
        (1.0, 0.0) => depths.contains(&Depth::F64) && depths != [Depth::F64; 2],
        _ => depths.contains(&Depth::F64) || depths.contains(&Depth::I32),
    };
    if needs_f64 && !device().info().has_f64 {
        let src = stream.upload(&src).unwrap();
        return assert_refused(stream.convert_dyn(&src, depth, scale, offset), &["convert", "f64"]);
    }
    let expected = with_one_nan(oracle::convert(&src, depth, scale, offset));
    let found = case
        .output(stream, &src, &expected, |src, dst| stream.convert_into(src, scale, offset, dst));
    assert_same(&with_one_nan(found), &expected, format_args!("{case:?} * {scale} + {offset}"));
}

#[test]
fn every_pair_of_depths_equals_the_oracle() {
    let stream = stream();
    for (from, to) in Depth::ALL.into_iter().flat_map(|from| Depth::ALL.map(|to| (from, to))) {
        let pixel_type = typed(from, 1 + (from as usize + to as usize) % 4);
        let long = Case { pixel_type, size: (601, 2).into(), src_offset: 0, dst_offset: 0 };
        for scaling in [(1.0, 0.0), (0.1, 0.35), (-300.7, 0.5)] {
            check(&stream, long, to, scaling);
        }
        for (case, scaling) in shapes(pixel_type, 17).zip([(1.0, 0.0), (1.7, -3.0)].iter().cycle())
        {
            check(&stream, case, to, *scaling);
        }
    }
}

#[test]
fn every_shape_equals_the_oracle() {
    use Depth::{F32, F64, I16, U8};
    let stream = stream();
    for (from, to) in [(U8, F32), (F32, U8), (U8, I16), (F64, U8)] {
        shapes(typed(from, 1), 1).for_each(|case| check(&stream, case, to, (0.7, 1.0)));
    }
    large_shapes(typed(U8, 1)).for_each(|case| check(&stream, case, F32, (1.0 / 255.0, -0.5)));
}

#[test]
fn every_f16_survives_the_way_through_f32() {
    let stream = stream();
    let all =
        HostMat::from_fn((256, 256), |x, y| gpumat::f16::from_bits((y * 256 + x) as u16)).unwrap();
    let wide = stream.convert::<f32, _>(&stream.upload(&all).unwrap(), 1.0, 0.0).unwrap();
    let back =
        stream.download(&stream.convert::<gpumat::f16, _>(&wide, 1.0, 0.0).unwrap()).unwrap();
    assert_same(&with_one_nan(back.into_dyn()), &with_one_nan(all.into_dyn()), "f16");
}

/// Repeats the values, so that they meet both whole vectors and a row's tail.
#[track_caller]
fn check_known<S: Scalar>(values: &[f32], scale: f64, offset: f64, expected: &[S]) {
    let (stream, count) = (stream(), values.len());
    let src = stream.upload(&HostMat::from_fn((67, 1), |x, _| values[x % count]).unwrap()).unwrap();
    let found = stream.download(&stream.convert::<S, _>(&src, scale, offset).unwrap()).unwrap();
    assert_same(&found, &HostMat::from_fn((67, 1), |x, _| expected[x % count]).unwrap(), "known");
}

#[test]
fn halves_round_to_even_and_wild_values_saturate() {
    check_known::<u8>(&[0.5, 1.5, 2.5, -7.0, 300.0], 1.0, 0.0, &[0, 2, 2, 0, 255]);
    let wild = [f32::INFINITY, f32::NEG_INFINITY, f32::NAN, 3e9, -3e9, 255.6, -0.6];
    check_known::<u8>(&wild, 1.0, 0.0, &[255, 0, 0, 255, 0, 255, 0]);
    check_known::<i16>(&wild, 1.0, 0.0, &[32767, -32768, 0, 32767, -32768, 256, -1]);
    check_known::<i32>(&wild, 1.0, 0.0, &[i32::MAX, i32::MIN, 0, i32::MAX, i32::MIN, 256, -1]);
}

#[test]
fn the_product_is_rounded_before_the_sum() {
    // 4097 squared is 16,785,409, which f32 rounds down by 1. A fused multiply-add would keep that 1.
    check_known::<u8>(&[4097.0], 4097.0, -16_785_400.0, &[8]);
}

#[test]
fn wrong_numbers_and_outputs_are_refused() {
    let stream = stream();
    let (src, mut dst) =
        (stream.zeros::<[u8; 3]>((4, 3)).unwrap(), stream.zeros::<f32>((4, 3)).unwrap());
    assert_refused(stream.convert::<f32, _>(&src, f64::NAN, 0.0), &["convert", "scale", "NaN"]);
    assert_refused(stream.convert::<u8, _>(&src, 1.0, f64::INFINITY), &["offset", "inf"]);
    assert_refused(stream.convert::<f32, _>(&src, 1e39, 0.0), &["scale", "1e39", "f32"]);
    assert_refused(stream.convert_into(&src, 1.0, 0.0, &mut dst), &["dst", "f32c1", "3"]);
}

#[test]
fn an_output_larger_than_the_caches_equals_the_oracle() {
    let stream = stream();
    let (pixel_type, size) = (typed(Depth::U8, 3), (1201, 1201).into());
    for dst_offset in [0, 1] {
        check(
            &stream,
            Case { pixel_type, size, src_offset: 1, dst_offset },
            Depth::F32,
            (0.5, 1.0),
        );
    }
}
