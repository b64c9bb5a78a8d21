use std::rc::Rc;

use anyhow::Result;
use gpumat::{
    ChannelOrder, DenseParams, Disparity, DisparityScale, Element, HostMat, Mat, MedianParams, Sgm,
    SgmParams, SgmPaths, Size, SpeckleParams, StereoMatcher, Stream,
};

use super::{Bench, Cases, FULL_HD, Timing};

pub const KITTI: Size = Size::new(1242, 375);

pub fn add(cases: &mut Cases) {
    add_sgm(cases);
    for size in [KITTI, FULL_HD].map(|usual| cases.size(usual)) {
        add_dense(cases, size);
    }
    for size in cases.video_sizes() {
        cases.add("draw_color_disp", size, "u8c1->u8c4", 5 * size.area(), move |bench| {
            let fine = bench.content.stretched_disparity(size)?;
            let steps = bench.stream.download(fine.steps())?;
            let whole = steps.pixels().iter().map(|&steps| (steps.max(0) / 16) as u8).collect();
            let whole = bench.stream.upload(&HostMat::<u8>::from_pixels(whole, size)?)?;
            let scale = DisparityScale::new(0, fine.scale().range().len(), 1)?;
            time_color(bench, &Disparity::new(whole, scale)?)
        });
        cases.add("draw_color_disp", size, "i16c1->u8c4", 6 * size.area(), move |bench| {
            time_color(bench, &*bench.content.stretched_disparity(size)?)
        });
        cases.add("reproject_to_3d", size, "i16c1->f32c3", 14 * size.area(), move |bench| {
            let (stream, map) = (bench.stream, bench.content.stretched_disparity(size)?);
            let (cx, cy) = (size.width as f64 / 2.0, size.height as f64 / 2.0);
            let w = [0.0, 0.0, 10.0, 0.0];
            let q = [[1.0, 0.0, 0.0, -cx], [0.0, 1.0, 0.0, -cy], [0.0, 0.0, 0.0, 2.0 * cx], w];
            bench.time(
                || Ok((copy_map(stream, &map)?, stream.zeros::<[f32; 3]>(size)?)),
                |(src, dst)| stream.reproject_to_3d_into(src, &q, dst),
            )
        });
    }
}

pub fn copy_map<P: Element>(
    stream: &Stream,
    map: &Disparity<Mat<P>>,
) -> gpumat::Result<Disparity<Mat<P>>> {
    Disparity::new(stream.copy(map.steps())?, map.scale())
}

fn add_sgm(cases: &mut Cases) {
    let shapes = [(Size::new(1024, 440), 128), (KITTI, 128), (FULL_HD, 128), (FULL_HD, 256)];
    for paths in [SgmPaths::Four, SgmPaths::Eight] {
        for (usual, disparities) in shapes {
            let (size, params) =
                (cases.size(usual), SgmParams { disparities, paths, ..Default::default() });
            let name = format!("stereo_sgm_{}path_subpixel", paths.count());
            cases.add(
                name,
                format!("{size} d{disparities}"),
                "u8c1",
                4 * size.area(),
                move |bench| {
                    let pair = [bench.content.grey(size)?, bench.content.right_grey(size)?];
                    time_matcher(bench, &mut Sgm::new(bench.stream.device(), params)?, pair)
                },
            );
        }
    }
}

/// Also measures the memory that the matcher keeps.
pub fn time_matcher<P: Element>(
    bench: &Bench<'_>,
    matcher: &mut dyn StereoMatcher,
    [left, right]: [Rc<Mat<P>>; 2],
) -> Result<Timing> {
    let (stream, scale) = (bench.stream, matcher.scale());
    let used = || stream.device().memory().map(|memory| memory.used);
    let before = used()?;
    let output = || Disparity::new(stream.zeros::<i16>(left.size())?, scale);
    let timing = bench.time(
        || Ok((stream.copy(&left)?, stream.copy(&right)?, output()?)),
        |(left, right, dst)| matcher.compute_into(stream, left, right, dst),
    )?;
    Ok(timing.with_memory(used()?.saturating_sub(before)))
}

/// A step from a matcher's map and the left image to another map.
type Step = fn(&Stream, &Disparity, &Mat<[u8; 3]>, &mut Disparity) -> gpumat::Result<()>;

fn add_dense(cases: &mut Cases, size: Size) {
    const GUIDED: &str = "i16c1,guide u8c3";
    // The filters that work in place start with a copy, or later calls would find nothing to do.
    let steps: [(&str, &str, usize, Step); 4] = [
        ("make_dense", GUIDED, 8, |stream, src, guide, dst| {
            *dst = stream.make_dense(src, guide, &DenseParams::default())?.disparity;
            Ok(())
        }),
        ("filter_speckles", "i16c1", 4, |stream, src, _, dst| {
            stream.copy_into(src.steps(), dst.steps_mut())?;
            stream.filter_speckles(dst, &SpeckleParams::default())
        }),
        ("fill_holes", "i16c1", 4, |stream, src, _, dst| {
            stream.copy_into(src.steps(), dst.steps_mut())?;
            stream.fill_holes(dst)
        }),
        ("weighted_median", GUIDED, 7, |stream, src, guide, dst| {
            stream.weighted_median_into(src, guide, &MedianParams::default(), dst)
        }),
    ];
    for (name, types, pixel_bytes, step) in steps {
        cases.add(name, format!("{size} d128"), types, pixel_bytes * size.area(), move |bench| {
            let (matched, guide) = (bench.content.matched(size)?, bench.content.color(size)?);
            let (stream, map) = (bench.stream, || copy_map(bench.stream, &matched));
            bench.time(
                || Ok((map()?, stream.copy(&guide)?, map()?)),
                |(src, guide, dst)| step(stream, src, guide, dst),
            )
        });
    }
}

fn time_color<P: Element>(bench: &Bench<'_>, map: &Disparity<Mat<P>>) -> Result<Timing> {
    let stream = bench.stream;
    bench.time(
        || Ok((copy_map(stream, map)?, stream.zeros::<[u8; 4]>(map.size())?)),
        |(src, dst)| stream.color_disparity_into(src, ChannelOrder::Rgb, dst),
    )
}
