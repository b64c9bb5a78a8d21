//! Real pairs, and images large enough to split the scratch memory.

use gpumat::stereo::{Bp, BpParams, Csbp, CsbpParams, MessageType, StereoMatcher};
use gpumat::{Device, HostMat};
use gpumat_tests::{assert_same, data_folder, stream};

use super::Params;
use crate::stereo::inputs::{Pair, match_views};
use crate::stereo::scenes::load_image;

/// The percentages of pixels inside the outermost ring that equal OpenCV's, and that are within 1.
fn agreement(folder: &str, params: impl Params) -> Option<[f64; 2]> {
    let folder = data_folder("opencv-gpu")?.join(folder);
    let pair = ["aloe-L.png", "aloe-R.png"].map(|name| load_image(&folder.join(name)));
    let found = match_views(&stream(), &mut *params.matcher().unwrap(), &pair, 0);
    let expected = load_image(&folder.join("aloe-disp.png"));
    let inner = (1..found.height() - 1).flat_map(|y| (1..found.width() - 1).map(move |x| (x, y)));
    let errors = inner
        .map(|(x, y)| found.get(x, y).unwrap().abs_diff(expected.get(x, y).unwrap()[0].into()));
    let count = errors.clone().count() as f64;
    Some(
        [0, 1].map(|most| {
            100.0 * errors.clone().filter(|&error| error <= most).count() as f64 / count
        }),
    )
}

#[test]
fn hierarchical_reproduces_opencv() {
    let params = BpParams {
        iterations: 8,
        levels: 2,
        max_data_term: 25.0,
        data_weight: 0.1,
        max_disc_term: 15.0,
        ..Default::default()
    };
    for (messages, expected) in
        [(MessageType::I16, 100.0..=100.0), (MessageType::F32, 98.25..=98.35)]
    {
        let Some([equal, _]) = agreement("stereobp", BpParams { messages, ..params }) else {
            return;
        };
        assert!(expected.contains(&equal), "{messages:?}: {equal}% are equal");
    }
}

/// OpenCV's image has the marks of its defects, which `docs/opencv.md` lists.
#[test]
fn constant_space_is_close_to_opencv() {
    for (messages, expected) in [(MessageType::F32, [89.7, 97.2]), (MessageType::I16, [89.6, 97.2])]
    {
        let params = CsbpParams { iterations: 16, messages, ..Default::default() };
        let Some(found) = agreement("csstereobp", params) else { return };
        assert_eq!(found.map(|percent| (10.0 * percent).round() / 10.0), expected, "{messages:?}");
    }
}

fn check_against_cpu(params: impl Params, on_cpu: &mut dyn StereoMatcher, pair: &Pair<[u8; 3]>) {
    let expected: HostMat<i16> = match_views(&Device::cpu().stream().unwrap(), on_cpu, pair, 0);
    let found = match_views(&stream(), &mut *params.matcher().unwrap(), pair, 1);
    assert_same(&found, &expected, format_args!("{params:?}"));
    let distinct: std::collections::BTreeSet<_> = found.pixels().iter().collect();
    assert!(distinct.len() > 3, "the pair should have several disparities");
}

/// Level 0 takes more than the 128 MiB that wgpu can count on in one buffer.
#[test]
fn scratch_beyond_one_buffer_equals_the_cpu() {
    let params = BpParams {
        disparities: 96,
        iterations: 2,
        levels: 2,
        max_disc_term: 70.0,
        data_weight: 7.0,
        disc_single_jump: 20.0,
        ..Default::default()
    };
    let mut on_cpu = Bp::new(&Device::cpu(), params).unwrap();
    check_against_cpu(params, &mut on_cpu, &params.pair((481, 391), 1));

    let params = CsbpParams { disparities: 8, iterations: 2, levels: 2, ..Default::default() };
    let mut on_cpu = Csbp::new(&Device::cpu(), params).unwrap();
    check_against_cpu(params, &mut on_cpu, &params.pair((1401, 1031), 2));
}
