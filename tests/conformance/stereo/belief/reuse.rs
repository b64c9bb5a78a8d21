//! A matcher's results depend on nothing but its pair, and it keeps the memory that it states.

use gpumat::Size;
use gpumat::stereo::{Bp, BpParams, Csbp, CsbpParams, StereoMatcher};
use gpumat_tests::{assert_same, open_device, stream};

use super::Params;
use crate::stereo::inputs::match_views;

fn check_frames(params: impl Params) {
    let (streams, mut matcher) = ([stream(), stream()], params.matcher().unwrap());
    let sizes = [(70, 31), (70, 31), (9, 5), (3, 3), (31, 70), (69, 31), (70, 31)];
    for (frame, size) in sizes.into_iter().enumerate() {
        let stream = &streams[frame % 2];
        let pair = params.pair::<1>(size, frame as u64);
        let expected = params.oracle(&pair).unwrap();
        for _ in 0..3 {
            assert_same(&match_views(stream, &mut *matcher, &pair, frame), &expected, frame);
        }
        if frame > 3 {
            let pair = params.pair::<3>(size, frame as u64);
            let found = match_views(stream, &mut *matcher, &pair, frame);
            assert_same(&found, &params.oracle(&pair).unwrap(), frame);
        }
    }
}

#[test]
fn one_matcher_serves_changing_sizes_types_and_streams() {
    check_frames(BpParams { disparities: 21, iterations: 4, levels: 3, ..Default::default() });
    check_frames(CsbpParams { disparities: 21, iterations: 3, ..Default::default() });
}

#[test]
fn a_matcher_keeps_the_memory_that_it_states() {
    // A device of its own, which other tests do not allocate on.
    let device = open_device();
    let stream = device.stream().unwrap();
    let image = stream.zeros::<[u8; 3]>((80, 45)).unwrap();
    let matchers: [Box<dyn StereoMatcher>; 2] = [
        Box::new(Bp::new(&device, BpParams::default()).unwrap()),
        Box::new(Csbp::new(&device, CsbpParams::default()).unwrap()),
    ];
    for mut matcher in matchers {
        device.release_pooled_memory();
        let before = device.memory().unwrap().used;
        for _ in 0..3 {
            matcher.compute(&stream, &image, &image).unwrap();
        }
        let kept = device.memory().unwrap().used - before;
        let stated = matcher.scratch_bytes(Size::new(80, 45)).unwrap();
        assert!(
            (stated..stated + 4096).contains(&kept),
            "{kept} bytes, where {stated} were stated"
        );
    }
}
