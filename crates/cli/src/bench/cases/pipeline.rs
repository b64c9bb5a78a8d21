//! The whole chain from raw colour frames, with the default parameters and 128 disparities.

use anyhow::Result;
use gpumat::{
    Calibration, Camera, HostMemory, Lens, PipelineParams, Sgm, SgmParams, Size, StereoFrame,
    StereoPipeline, StereoRig,
};

use super::stereo::KITTI;
use super::{Bench, Cases, FULL_HD, Timing};

pub fn add(cases: &mut Cases) {
    for size in [KITTI, FULL_HD].map(|usual| cases.size(usual)) {
        let (shape, bytes) = (format!("{size} d128"), 10 * size.area());
        for (name, cloud) in [("pipeline", false), ("pipeline_cloud", true)] {
            cases.add(name, &shape, "u8c3", bytes, move |bench| {
                time_on_device(bench, size, with_fixed_range(bench, size, cloud)?)
            });
        }
        cases.add("pipeline_surveyed", size, "u8c3", bytes, move |bench| {
            time_on_device(bench, size, pipeline(bench, size, false)?)
        });
        cases.add("pipeline_host_to_host", &shape, "u8c3", bytes, move |bench| {
            time_with_transfers(bench, size)
        });
    }
}

/// Its lenses bend the image by several pixels, and are alike, so the content stays a pair.
fn pipeline(bench: &Bench<'_>, size: Size, cloud: bool) -> Result<StereoPipeline> {
    let (width, height) = (size.width as f64, size.height as f64);
    let lens = Lens::PlumbBob([0.01, 0.0, 0.0, 0.0, 0.0]);
    let camera = Camera::new([width.max(height); 2], [width / 2.0, height / 2.0], lens);
    let rotation = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let rig = StereoRig { cameras: [camera; 2], rotation, translation: [-0.1, 0.0, 0.0] };
    let params = PipelineParams { cloud, refuse_faults: false, ..Default::default() };
    Ok(StereoPipeline::new(bench.stream.device(), Calibration::from(rig), params)?)
}

fn with_fixed_range(bench: &Bench<'_>, size: Size, cloud: bool) -> Result<StereoPipeline> {
    let sgm =
        Sgm::new(bench.stream.device(), SgmParams { disparities: 128, ..Default::default() })?;
    Ok(pipeline(bench, size, cloud)?.with_matcher(sgm))
}

fn time_on_device(bench: &Bench<'_>, size: Size, mut pipeline: StereoPipeline) -> Result<Timing> {
    let (left, right) = (bench.content.color(size)?, bench.content.right_color(size)?);
    let stream = bench.stream;
    bench.time(
        || Ok((stream.copy(&left)?, stream.copy(&right)?)),
        |(left, right)| stream.wait_for(&pipeline.process_on_device(left, right)?.done),
    )
}

/// Pinned frames go up, and the depth map of the frame before comes down.
fn time_with_transfers(bench: &Bench<'_>, size: Size) -> Result<Timing> {
    let (stream, mut pipeline) = (bench.stream, with_fixed_range(bench, size, false)?);
    let pinned = || stream.device().pinned::<[u8; 3]>(size, HostMemory::PageLocked);
    let (mut left, mut right) = (pinned()?, pinned()?);
    stream.download_into(&*bench.content.color(size)?, &mut left)?;
    stream.download_into(&*bench.content.right_color(size)?, &mut right)?;
    let mut metres = stream.device().pinned::<f32>(size, HostMemory::PageLocked)?;
    let mut previous: Option<StereoFrame> = None;
    bench.time(
        || Ok(()),
        |()| {
            let depth = previous.replace(pipeline.process(&left, &right)?).and_then(|it| it.depth);
            depth.map_or(Ok(()), |depth| stream.download_into(&depth, &mut metres))?;
            metres.view().map(drop)
        },
    )
}
