//! A matcher's results depend on nothing but its pair, and its memory stays level.

use std::thread;

use gpumat::stereo::{Sgm, SgmParams, SgmPaths};
use gpumat_tests::{assert_same, open_device, stream};

use super::inputs::{match_views, matcher, noise_with_shift_5, patches, sgm_oracle};

fn params(paths: SgmPaths) -> SgmParams {
    SgmParams { disparities: 21, paths, ..Default::default() }
}

#[test]
fn one_matcher_serves_changing_sizes_types_and_streams() {
    let streams = [stream(), stream()];
    for params in [SgmPaths::Four, SgmPaths::Eight].map(params) {
        let mut sgm = matcher(params);
        let sizes = [(70, 31), (9, 5), (131, 47), (131, 47), (1, 1), (47, 131), (300, 2), (70, 31)];
        for (frame, size) in sizes.into_iter().enumerate() {
            let (stream, seed) = (&streams[frame % 2], frame as u64);
            let pair = patches::<u8, 1>(size, &params, seed);
            assert_same(
                &match_views(stream, &mut sgm, &pair, frame),
                &sgm_oracle(&pair, &params),
                frame,
            );
            let pair = patches::<u16, 3>(size, &params, seed);
            assert_same(
                &match_views(stream, &mut sgm, &pair, frame),
                &sgm_oracle(&pair, &params),
                frame,
            );
        }
    }
}

#[test]
fn a_hundred_runs_give_the_same_bytes() {
    let (stream, params) = (stream(), SgmParams { disparities: 32, ..Default::default() });
    let (mut sgm, pair) = (matcher(params), patches::<u8, 1>((22, 8), &params, 1));
    let expected = sgm_oracle(&pair, &params);
    for run in 0..100 {
        assert_same(&match_views(&stream, &mut sgm, &pair, 0), &expected, run);
    }
}

#[test]
fn matchers_on_eight_threads_keep_to_themselves() {
    thread::scope(|scope| {
        for index in 0..8 {
            scope.spawn(move || {
                let paths = [SgmPaths::Four, SgmPaths::Eight][index % 2];
                let params = SgmParams {
                    p1: 5 * index as u32,
                    min_disparity: index as i32 - 4,
                    ..params(paths)
                };
                let (stream, mut sgm) = (stream(), matcher(params));
                let pair = patches::<u8, 1>((51 + index, 17), &params, index as u64);
                let expected = sgm_oracle(&pair, &params);
                for _ in 0..5 {
                    assert_same(&match_views(&stream, &mut sgm, &pair, index), &expected, index);
                }
            });
        }
    });
}

#[test]
fn a_result_outlives_its_matcher_and_inputs() {
    let (stream, params) = (stream(), params(SgmPaths::Four));
    let pair = patches::<u8, 1>((131, 47), &params, 1);
    let maps = [(); 3].map(|()| {
        let [left, right] = pair.each_ref().map(|image| stream.upload(image).unwrap());
        let map = matcher(params).compute(&stream, &left, &right).unwrap();
        drop((left, right));
        stream.zeros::<u8>((131, 47)).unwrap();
        map
    });
    let expected = sgm_oracle(&pair, &params);
    for map in maps {
        assert_same(&stream.download(map.steps()).unwrap(), &expected, "after the drops");
    }
}

#[test]
fn a_matcher_keeps_the_memory_that_it_states_and_no_more() {
    // A device of its own, which other tests do not allocate on.
    let device = open_device();
    let stream = device.stream().unwrap();
    let mut sgm = Sgm::new(&device, params(SgmPaths::Four)).unwrap();
    let stated = sgm.scratch_bytes((160, 90)).unwrap();
    let pairs = [(160, 90), (33, 20), (90, 41)]
        .map(|size| noise_with_shift_5(size, 1).map(|image| stream.upload(&image).unwrap()));
    let used = || {
        stream.wait().unwrap();
        device.memory().unwrap().used
    };
    let before = used();
    let mut used_after = |frames: usize| {
        for [left, right] in pairs.iter().cycle().take(frames) {
            sgm.compute(&stream, left, right).unwrap();
        }
        used()
    };
    let kept = used_after(1) - before;
    assert!((stated..2 * stated).contains(&kept), "{kept} bytes, where {stated} were stated");
    assert_eq!(used_after(3), used_after(30));
}
