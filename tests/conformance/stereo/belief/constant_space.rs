use gpumat::stereo::{Csbp, CsbpParams};
use gpumat_tests::{check_property, device};
use proptest::prelude::any;
use proptest::sample::select;

use super::{EXTREME_COSTS, MESSAGE_TYPES, Params, SIZES, costs, small_pairs};

fn with_costs(params: CsbpParams, costs: [f64; 4]) -> CsbpParams {
    let [max_data_term, data_weight, max_disc_term, disc_single_jump] = costs;
    CsbpParams { max_data_term, data_weight, max_disc_term, disc_single_jump, ..params }
}

#[test]
fn random_parameters_equal_the_oracle() {
    let counts = (1_usize..70, -9..6, 1_u32..5, 1_usize..6, 1_usize..8);
    let choices = (any::<bool>(), select(&MESSAGE_TYPES[..]));
    check_property(
        150,
        (small_pairs(), counts, choices, costs()),
        |(pair, counts, choices, costs)| {
            let (disparities, min_disparity, iterations, levels, planes) = counts;
            let ((channels, size, seed), (local_minima_first, messages)) = (pair, choices);
            let params = CsbpParams {
                disparities,
                min_disparity,
                iterations,
                levels,
                planes,
                local_minima_first,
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
            let params =
                CsbpParams { disparities: 37, iterations: 3, messages, ..Default::default() };
            params.check::<1>(size, seed);
            CsbpParams { planes: 1, ..params }.check::<3>(size, seed);
        }
    }
}

#[test]
fn long_ranges_and_lists_equal_the_oracle() {
    let params = CsbpParams { iterations: 2, ..Default::default() };
    let deep = CsbpParams { disparities: 300, levels: 8, planes: 1, ..params };
    deep.check::<1>((400, 9), 1);
    CsbpParams { disparities: 2048, min_disparity: -2000, ..params }.check::<1>((50, 9), 2);
    CsbpParams { disparities: 1100, levels: 2, planes: usize::MAX, ..params }.check::<3>((6, 5), 3);
    CsbpParams { disparities: 5, min_disparity: 32763, ..params }.check::<1>((9, 4), 4);
    CsbpParams { disparities: 5, min_disparity: -32767, ..params }.check::<1>((9, 4), 5);
    // A jump times a label overflows 32 bits.
    let steep =
        CsbpParams { disparities: 2048, min_disparity: -1020, planes: 3, levels: 2, ..params };
    with_costs(steep, [255.0, 100.0, 4e6, 2_097_153.0]).check::<3>((1100, 5), 6);
}

/// A GPU sums a cell of 16×16 pixels or more in slices, of which the last cells have only some.
#[test]
fn large_cells_equal_the_oracle() {
    for (disparities, levels, planes) in [(21, 7, 1), (70, 6, 2), (13, 5, 3)] {
        let params =
            CsbpParams { disparities, levels, planes, iterations: 2, ..Default::default() };
        params.check::<1>((203, 139), 8);
        params.check::<3>((131, 97), 9);
    }
}

/// A GPU first narrows the range down to as many groups of four as the list is long.
#[test]
fn short_lists_from_long_ranges_equal_the_oracle() {
    for (disparities, planes, levels) in [(61, 4, 2), (130, 1, 1), (257, 3, 3)] {
        for local_minima_first in [false, true] {
            let counts = CsbpParams { disparities, planes, levels, ..Default::default() };
            let params = CsbpParams { iterations: 2, local_minima_first, ..counts };
            params.check::<1>((disparities + 21, 7), 7);
        }
    }
}

#[test]
fn extreme_costs_equal_the_oracle_or_are_refused() {
    for (costs, seed) in EXTREME_COSTS.into_iter().zip(0..) {
        for (levels, messages) in
            [1, 2, 4].into_iter().flat_map(|it| MESSAGE_TYPES.map(|m| (it, m)))
        {
            let params = CsbpParams {
                disparities: 20,
                iterations: 3,
                levels,
                messages,
                ..Default::default()
            };
            with_costs(params, costs).check_channels([3, 1][seed % 2], (37, 19), seed as u64);
        }
    }
}

#[test]
fn memory_does_not_grow_with_the_disparities() {
    let bytes = |disparities| {
        let csbp = Csbp::new(device(), CsbpParams { disparities, ..Default::default() }).unwrap();
        csbp.scratch_bytes((1920, 1080)).unwrap()
    };
    assert_eq!([bytes(128), bytes(2048)], [bytes(32); 2]);
}

#[test]
fn recommended_parameters_follow_the_size() {
    let counts = |size: (usize, usize)| {
        let params = CsbpParams::recommended(size);
        Csbp::new(device(), params).unwrap();
        (params.disparities, params.iterations, params.levels, params.planes)
    };
    assert_eq!(counts((640, 480)), (204, 10, 4, 6));
    assert_eq!(counts((1200, 800)), (382, 16, 4, 11));
    assert_eq!(counts((1920, 1080)), (612, 15, 4, 19));
    assert_eq!(counts((0, 0)), (2, 4, 1, 1));
    assert_eq!(counts((100_000, 3)), (2048, 996, 7, 8));
}
