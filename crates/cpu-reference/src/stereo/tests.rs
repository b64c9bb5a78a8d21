use bytemuck::Pod;
use gpumat_core::stereo::{
    BilateralRule, BmParams, DenseRule, DisparityScale, MedianParams, SgmParams, SgmPaths,
    StereoOps,
};
use gpumat_core::{HostMat, Pixel, Size};

use super::guide::Guided;
use super::{bm, dense, median, sgm, speckles};
use crate::device::CpuStream;
use crate::rows::{Rows, RowsMut};
use crate::testing::{assert_always_equal, bytes_of, hash, noise, pools};

const SIZE: Size = Size::new(171, 43);

fn rows<T: Pod>(mat: &HostMat<impl Pixel>) -> Rows<'_, T> {
    Rows::of_host(mat.as_view().into_dyn())
}

fn rows_mut(mat: &mut HostMat<i16>) -> RowsMut<'_, i16> {
    RowsMut::of_host(mat.as_view_mut().into_dyn())
}

/// The matched map, that without its speckles, two medians, the map of block matching, and three
/// steps of the dense chain.
fn run_all(stream: &CpuStream, params: &SgmParams) -> [Vec<i16>; 8] {
    let left = HostMat::from_fn(SIZE, hash).unwrap();
    let right =
        HostMat::from_fn(SIZE, |x, y| hash(x + x / 9 + y / 7, y) ^ (hash(y, x) / 4)).unwrap();
    let guide =
        HostMat::from_fn(SIZE, |x, y| [0, 1, 2].map(|c| hash(x + c, y) >> (y / 8))).unwrap();
    let [mut matched, mut measured, mut sharp, mut soft, mut blocks] =
        [(); 5].map(|()| HostMat::zeros(SIZE).unwrap());

    let plan = sgm::Plan::new(stream.simd, params, SIZE);
    let mut memory = stream.buffer(plan.bytes()).unwrap();
    memory.bytes_mut().iter_mut().enumerate().for_each(|(i, byte)| *byte = hash(i % 997, 0));
    plan.compute::<u8>([rows(&left), rows(&right)], 0, rows_mut(&mut matched), memory.bytes_mut());

    measured.pixels_mut().copy_from_slice(matched.pixels());
    let rule = speckles::Rule { invalid: i16::MIN, max_size: 9, max_step: 16 };
    speckles::filter(stream, rule, rows_mut(&mut measured)).unwrap();

    let inputs = Guided { map: rows(&matched), guide: rows(&guide), channels: 3 };
    for (sigma, dst) in [(40.0, &mut sharp), (200.0, &mut soft)] {
        median::filter(stream, &MedianParams { radius: 2, sigma }, inputs, rows_mut(dst)).unwrap();
    }

    // Two levels and a small window make many ties.
    let pair = [&left, &right]
        .map(|it| HostMat::from_fn(SIZE, |x, y| it.get(x, y).unwrap() / 128).unwrap());
    let (disparities, texture_threshold) = (params.disparities, 1.0);
    let params = BmParams { disparities, window: 3, texture_threshold, ..Default::default() };
    let plan = bm::Plan::new(stream.simd, &params, SIZE);
    let mut memory = stream.buffer(plan.bytes()).unwrap();
    plan.compute(pair.each_ref().map(rows), rows_mut(&mut blocks), memory.bytes_mut());

    let [mut trimmed, mut filled, mut smooth] = [(); 3].map(|()| HostMat::zeros(SIZE).unwrap());
    let rule = DenseRule::new(DisparityScale::new(-3, disparities, 16).unwrap());
    dense::trim(stream, rule, inputs, rows_mut(&mut trimmed)).unwrap();
    dense::fill(stream, rule, inputs, rows_mut(&mut filled)).unwrap();
    dense::smooth(stream.simd, rule, inputs.map, rows_mut(&mut smooth));
    [matched, measured, sharp, soft, blocks, trimmed, filled, smooth].map(HostMat::into_pixels)
}

fn cases() -> impl Iterator<Item = SgmParams> {
    let kinds = [(SgmPaths::Four, 60), (SgmPaths::Eight, 60), (SgmPaths::Eight, 900)];
    [9, 32, 50, 90, 128, 250].into_iter().flat_map(move |disparities| {
        kinds.map(|(paths, p2)| SgmParams {
            disparities,
            min_disparity: -3,
            paths,
            p2,
            ..Default::default()
        })
    })
}

#[test]
fn every_simd_level_and_pool_gives_the_same_maps() {
    let pools = pools();
    for params in cases() {
        assert_always_equal(&pools, params, &|stream| run_all(stream, &params));
    }
}

#[test]
fn every_simd_level_and_pool_gives_the_same_bilateral_sweep() {
    let (pools, size) = (pools(), Size::new(601, 19));
    let kinds = [(u8::TYPE, u8::TYPE, 1, 10.0), (i16::TYPE, <[u8; 3]>::TYPE, 4, 150.0)];
    for (steps, colors, radius, sigma) in kinds {
        let rule = BilateralRule { radius, least_jump: 20, max_steps: 9000, sigma };
        assert_always_equal(&pools, rule, &|stream| {
            let [map, guide, mut dst] = [(steps, 0), (colors, 1), (steps, 2)]
                .map(|(it, seed)| noise(stream, size, it, seed));
            stream.bilateral_sweep(&rule, 1, map.raw(), guide.raw(), dst.raw_mut()).unwrap();
            assert_ne!(bytes_of(&dst), bytes_of(&map));
            bytes_of(&dst)
        });
    }
}
