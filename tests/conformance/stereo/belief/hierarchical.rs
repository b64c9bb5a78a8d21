use gpumat::stereo::{Bp, BpParams, Disparity, MessageType};
use gpumat::{HostMat, Pixel, Size};
use gpumat_tests::{Guarded, assert_same, check_property, device, noise, oracle, stream};
use proptest::sample::select;

use super::{EXTREME_COSTS, MESSAGE_TYPES, Params, SIZES, costs, small_pairs};
use crate::stereo::inputs::map_pixels;

fn with_costs(params: BpParams, costs: [f64; 4]) -> BpParams {
    let [max_data_term, data_weight, max_disc_term, disc_single_jump] = costs;
    BpParams { max_data_term, data_weight, max_disc_term, disc_single_jump, ..params }
}

#[test]
fn random_parameters_equal_the_oracle() {
    let counts = (1_usize..52, -9..6, 1_u32..5, 1_usize..6, select(&MESSAGE_TYPES[..]));
    check_property(
        150,
        (small_pairs(), counts, costs()),
        |((channels, size, seed), counts, costs)| {
            let (disparities, min_disparity, iterations, levels, messages) = counts;
            let params = BpParams {
                disparities,
                min_disparity,
                iterations,
                levels,
                messages,
                ..Default::default()
            };
            with_costs(params, costs).check_channels(channels, size, seed);
        },
    );
}

#[test]
fn awkward_sizes_equal_the_oracle() {
    for (size, seed) in SIZES.into_iter().zip(0..) {
        for messages in MESSAGE_TYPES {
            let params = BpParams { disparities: 18, messages, ..Default::default() };
            params.check::<1>(size, seed);
            BpParams { levels: 8, iterations: 1, ..params }.check::<3>(size, seed);
        }
    }
}

#[test]
fn more_disparities_than_columns_equal_the_oracle() {
    let params = BpParams { iterations: 2, levels: 2, ..Default::default() };
    for messages in MESSAGE_TYPES {
        let params = BpParams { messages, ..params };
        BpParams { disparities: 130, min_disparity: -60, ..params }.check::<1>((70, 6), 1);
        let far_reach =
            BpParams { disparities: 100, max_disc_term: 9.0, disc_single_jump: 0.1, ..params };
        far_reach.check::<3>((90, 7), 2);
        BpParams { disparities: 2048, min_disparity: -2040, ..params }.check::<1>((6, 4), 3);
        BpParams { disparities: 5, min_disparity: 32763, ..params }.check::<1>((9, 4), 4);
        BpParams { disparities: 5, min_disparity: -32767, ..params }.check::<1>((9, 4), 5);
    }
}

#[test]
fn extreme_costs_equal_the_oracle_or_are_refused() {
    for (costs, seed) in EXTREME_COSTS.into_iter().zip(0..) {
        for (levels, messages) in
            [1, 2, 5].into_iter().flat_map(|it| MESSAGE_TYPES.map(|m| (it, m)))
        {
            let params = BpParams { disparities: 20, levels, messages, ..Default::default() };
            with_costs(params, costs).check_channels([1, 3][seed % 2], (37, 19), seed as u64);
        }
    }
}

fn check_planes<P: Pixel + Into<f32>>(planes: &HostMat<P>, max_cost: f64, params: BpParams) {
    let stream = stream();
    let mut bp = Bp::new(device(), params).unwrap();
    let size = Size::new(planes.width(), planes.height() / params.disparities);
    let (src, mut dst) =
        (Guarded::holding(&stream, planes, 1), Guarded::<i16>::output(&stream, size, i16::TYPE, 3));
    let mut map = Disparity::new(dst.view_mut(), bp.scale()).unwrap();
    bp.compute_from_costs_into(&stream, &src.view(), max_cost, &mut map).unwrap();
    let expected = oracle::belief::bp_of_costs(&map_pixels(planes, Into::into), max_cost, &params);
    assert_same(&dst.finish(&stream), &expected.unwrap(), format_args!("{planes:?} {params:?}"));
}

#[test]
fn planes_of_costs_equal_the_oracle() {
    let special = [f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -3.0, 3e38, 1e-40, 0.25];
    for (disparities, messages) in
        [(1, MessageType::F32), (19, MessageType::F32), (33, MessageType::I16)]
    {
        let params =
            BpParams { disparities, min_disparity: -2, levels: 3, messages, ..Default::default() };
        let random = noise::<u16>((23, 11 * disparities), 1);
        let float =
            |it: u16| *special.get(usize::from(it % 64)).unwrap_or(&(f32::from(it % 800) / 160.0));
        check_planes(&map_pixels(&random, float), 4.2, params);
        check_planes(&noise::<f32>(random.size(), 2), 2.0, params);
        check_planes(&map_pixels(&random, |it| (it % 14) as i16 - 2), 9.0, params);
        let steep = BpParams { max_disc_term: 700.0, disc_single_jump: 90.0, ..params };
        check_planes(&map_pixels(&random, |it| (it % 2000) as i16), 1800.0, steep);
    }
}

#[test]
fn smoothing_outvotes_a_weak_preference_but_not_a_strong_one() {
    let stream = stream();
    let params = BpParams { disparities: 3, min_disparity: 10, levels: 1, ..Default::default() };
    let mut bp = Bp::new(device(), params).unwrap();
    // All prefer label 0 by 5 but the centre, whose four neighbours ask 1.7 each for label 2.
    for (preference, expected) in [(6.7, 10), (6.9, 12)] {
        let cost = |x, y| match (x == 3 && y % 7 == 3, y / 7) {
            (true, 2) | (false, 0) => 0.0,
            (true, 0) => preference,
            (true, _) => 20.0,
            (false, _) => 5.0_f32,
        };
        let planes = stream.upload(&HostMat::from_fn((7, 21), cost).unwrap()).unwrap();
        let map = bp.compute_from_costs(&stream, &planes, 20.0).unwrap();
        let expected =
            HostMat::from_fn((7, 7), |x, y| if (x, y) == (3, 3) { expected } else { 10_i16 });
        assert_same(&stream.download(map.steps()).unwrap(), &expected.unwrap(), preference);
    }
}

#[test]
fn recommended_parameters_follow_the_size() {
    let counts = |size: (usize, usize)| {
        let params = BpParams::recommended(size);
        Bp::new(device(), params).unwrap();
        (params.disparities, params.iterations, params.levels)
    };
    assert_eq!(counts((640, 480)), (160, 8, 5));
    assert_eq!(counts((1242, 375)), (310, 14, 6));
    assert_eq!(counts((30, 450)), (8, 6, 5));
    assert_eq!(counts((0, 0)), (2, 2, 1));
    assert_eq!(counts((100_000, 3)), (2048, 1002, 8));
}
