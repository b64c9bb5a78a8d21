use gpumat::Size;
use gpumat::stereo::{Bp, BpParams, CsbpParams, Disparity, DisparityScale, MessageType};
use gpumat_tests::{assert_refused, device, stream};

use super::Params;

#[test]
fn parameters_out_of_range_are_named() {
    let (bp, csbp) = (BpParams::default(), CsbpParams::default());
    for (params, name) in [
        (BpParams { disparities: 0, ..bp }, "disparities"),
        (BpParams { disparities: 2049, ..bp }, "2048"),
        (BpParams { min_disparity: 32705, ..bp }, "min_disparity"),
        (BpParams { min_disparity: i32::MIN, ..bp }, "min_disparity"),
        (BpParams { iterations: 0, ..bp }, "iterations"),
        (BpParams { levels: 0, ..bp }, "levels"),
        (BpParams { levels: 9, ..bp }, "levels"),
        (BpParams { max_data_term: -1.0, ..bp }, "max_data_term"),
        (BpParams { data_weight: f64::NAN, ..bp }, "data_weight"),
        (BpParams { max_disc_term: f64::INFINITY, ..bp }, "max_disc_term"),
        (BpParams { disc_single_jump: -0.1, ..bp }, "disc_single_jump"),
    ] {
        assert_refused(params.matcher(), &["bp", name]);
    }
    assert_refused(CsbpParams { planes: 0, ..csbp }.matcher(), &["csbp", "planes"]);
    assert_refused(CsbpParams { levels: 9, ..csbp }.matcher(), &["csbp", "levels"]);
}

#[test]
fn costs_that_overflow_are_explained() {
    let params = BpParams { messages: MessageType::I16, ..Default::default() };
    let heavy = BpParams { data_weight: 1000.0, ..params };
    assert_refused(heavy.matcher(), &["data_weight", "10000", "127", "5 levels", "i16"]);
    let rigid = BpParams { max_disc_term: 9000.0, ..params };
    assert_refused(rigid.matcher(), &["max_disc_term", "8191", "i16"]);
    let huge = CsbpParams { max_data_term: 1e300, data_weight: 1e300, ..Default::default() };
    assert_refused(huge.matcher(), &["data_weight", "f32"]);
}

#[test]
fn costs_that_round_to_nothing_are_refused() {
    let faint = BpParams { data_weight: 0.004, ..Default::default() };
    assert!(faint.matcher().is_ok());
    let coarse = BpParams { messages: MessageType::I16, ..faint };
    assert_refused(coarse.matcher(), &["data_weight", "0.04", "rounds to 0", "i16", "0.1"]);
    let fainter = CsbpParams { data_weight: 1e-9, ..Default::default() };
    assert_refused(fainter.matcher(), &["data_weight", "rounds to 0", "f32", "0.001"]);
}

#[test]
fn wrong_images_and_outputs_are_refused() {
    let stream = stream();
    let grey = |size: (usize, usize)| stream.zeros::<u8>(size).unwrap();
    for matcher in [BpParams::default().matcher(), CsbpParams::default().matcher()] {
        let mut matcher = matcher.unwrap();
        for size in [(0, 0), (2, 9), (9, 2)] {
            assert_refused(matcher.compute(&stream, &grey(size), &grey(size)), &["left", "3x3"]);
        }
        let image = grey((8, 6));
        assert_refused(matcher.compute(&stream, &image, &grey((8, 5))), &["right", "8x5", "8x6"]);
        let deep = stream.zeros::<u16>((8, 6)).unwrap();
        assert_refused(matcher.compute(&stream, &deep, &deep), &["left", "u16c1", "u8"]);
        let other_scale = DisparityScale::new(0, 64, 16).unwrap();
        let mut dst = Disparity::new(stream.zeros::<i16>((8, 6)).unwrap(), other_scale).unwrap();
        assert_refused(matcher.compute_into(&stream, &image, &image, &mut dst), &["dst", "1/16"]);
        assert!(matcher.scratch_bytes(Size::new(1 << 28, 1 << 20)).unwrap() > 1 << 50);
    }
}

#[test]
fn wrong_planes_of_costs_are_refused() {
    let stream = stream();
    let mut bp = Bp::new(device(), BpParams { disparities: 4, ..Default::default() }).unwrap();
    let mut compute = |size: (usize, usize), max_cost| {
        bp.compute_from_costs(&stream, &stream.zeros::<f32>(size).unwrap(), max_cost)
    };
    assert_refused(compute((5, 13), 1.0), &["costs", "5x13", "4 planes"]);
    assert_refused(compute((5, 8), 1.0), &["5x2", "3x3"]);
    assert_refused(compute((5, 12), -1.0), &["max_cost"]);
    assert_refused(compute((5, 12), f64::NAN), &["max_cost"]);
    assert_refused(compute((5, 12), 1e-4), &["max_cost", "rounds to 0"]);
    assert_refused(compute((5, 12), 1e6), &["max_cost", "65535", "f32"]);
    let bytes = stream.zeros::<u8>((5, 12)).unwrap();
    assert_refused(bp.compute_from_costs(&stream, &bytes, 1.0), &["costs", "u8c1", "f32"]);
}
