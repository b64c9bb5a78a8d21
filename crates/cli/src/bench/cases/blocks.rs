//! Block matching, and the filters that usually follow it.

use anyhow::Result;
use gpumat::{BilateralParams, Bm, BmParams, BmPrefilter, Disparity, Mat, Size, SpeckleParams};

use super::stereo::{KITTI, copy_map, time_matcher};
use super::{Bench, Cases, FULL_HD};

pub fn add(cases: &mut Cases) {
    let plain = BmParams { texture_threshold: 0.0, ..Default::default() };
    let filtered = BmParams { prefilter: BmPrefilter::X_SOBEL, ..Default::default() };
    for (name, params) in [("stereo_bm_w19", plain), ("stereo_bm_w19_xsobel_texture", filtered)] {
        for (usual, disparities) in [(KITTI, 128), (FULL_HD, 128), (FULL_HD, 256)] {
            let (size, params) = (cases.size(usual), BmParams { disparities, ..params });
            cases.add(
                name,
                format!("{size} d{disparities}"),
                "u8c1",
                4 * size.area(),
                move |bench| {
                    let pair = [bench.content.grey(size)?, bench.content.right_grey(size)?];
                    time_matcher(bench, &mut Bm::new(bench.stream.device(), params)?, pair)
                },
            );
        }
    }
    for size in [KITTI, FULL_HD].map(|usual| cases.size(usual)) {
        let (shape, area) = (format!("{size} d128"), size.area());
        cases.add("disparity_bilateral_r3_i1", &shape, "u8c1,guide u8c3", 5 * area, move |bench| {
            let (map, guide) = (matched_bytes(bench, size, plain)?, bench.content.color(size)?);
            let (stream, params) = (bench.stream, BilateralParams::default());
            bench.time(
                || Ok((copy_map(stream, &map)?, stream.copy(&guide)?, copy_map(stream, &map)?)),
                |(src, guide, dst)| stream.disparity_bilateral_into(src, guide, &params, dst),
            )
        });
        // It starts with a copy, or later calls would find nothing to do.
        cases.add("filter_speckles", &shape, "u8c1", 2 * area, move |bench| {
            let (stream, image) = (bench.stream, matched_bytes(bench, size, plain)?.into_steps());
            bench.time(
                || Ok((stream.copy(&image)?, stream.copy(&image)?)),
                |(src, dst)| {
                    stream.copy_into(src, dst)?;
                    stream.filter_speckles_in_image(dst, 0, &SpeckleParams::default())
                },
            )
        });
    }
}

/// What block matching makes of the pair with 128 disparities, with 0 for invalid.
fn matched_bytes(bench: &Bench<'_>, size: Size, params: BmParams) -> Result<Disparity<Mat<u8>>> {
    let (stream, content) = (bench.stream, &bench.content);
    let mut bm = Bm::new(stream.device(), BmParams { disparities: 128, ..params })?;
    let matched = bm.compute(stream, &*content.grey(size)?, &*content.right_grey(size)?)?;
    Ok(Disparity::new(stream.export_disparity(&matched, 1.0, 0_u8)?, matched.scale())?)
}
