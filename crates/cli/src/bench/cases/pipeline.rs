//! The whole chain from raw colour frames, with the default parameters and 128 disparities.

use anyhow::Result;
use gpumat::camera::{Calibration, Camera, Lens, StereoRig};
use gpumat::stereo::{PipelineParams, Sgm, SgmParams, StereoFrame, StereoPipeline};
use gpumat::{HostMemory, Size};

use super::{Bench, Case, Cases, FULL_HD, GREY, Input, KITTI, RGB, RGBA, Sweep, Timing};

pub fn add(cases: &mut Cases) {
    for size in [KITTI, FULL_HD] {
        let input = cases.input(size, RGB);
        cases.add(fixed(input, false));
        cases.add(fixed(input, true));
        cases.add(surveyed(input));
        let run = move |bench: &Bench<'_>| time_with_transfers(bench, input);
        cases.add(case("pipeline_host_to_host", input, run).size_suffix(" d128"));
    }
}

pub fn sweep(sweep: &mut Sweep) {
    sweep.around(Input::new(FULL_HD, RGB), &[GREY, RGBA], |input| fixed(input, true));
}

fn case(name: &str, input: Input, run: impl Fn(&Bench<'_>) -> Result<Timing> + 'static) -> Case {
    Case::new(name, input, 2 * input.bytes() + 4 * input.size.area(), run).steps_per_pixel(1.0)
}

fn fixed(input: Input, cloud: bool) -> Case {
    let run = move |bench: &Bench<'_>| {
        time_on_device(bench, input, with_fixed_range(bench, input.size, cloud)?)
    };
    case(if cloud { "pipeline_cloud" } else { "pipeline" }, input, run).size_suffix(" d128")
}

fn surveyed(input: Input) -> Case {
    case("pipeline_surveyed", input, move |bench| {
        time_on_device(
            bench,
            input,
            pipeline(bench, input.size, PipelineParams { cloud: false, ..Default::default() })?,
        )
    })
}

/// Its lenses bend the image by several pixels, and are alike, so the content stays a pair.
fn pipeline(bench: &Bench<'_>, size: Size, params: PipelineParams) -> Result<StereoPipeline> {
    let (width, height) = (size.width as f64, size.height as f64);
    let lens = Lens::PlumbBob([0.01, 0.0, 0.0, 0.0, 0.0]);
    let camera = Camera::new([width.max(height); 2], [width / 2.0, height / 2.0], lens);
    let rotation = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let rig = StereoRig { cameras: [camera; 2], rotation, translation: [-0.1, 0.0, 0.0] };
    let params = PipelineParams { refuse_faults: false, ..params };
    Ok(StereoPipeline::new(bench.stream.device(), Calibration::from(rig), params)?)
}

fn with_fixed_range(bench: &Bench<'_>, size: Size, cloud: bool) -> Result<StereoPipeline> {
    let sgm =
        Sgm::new(bench.stream.device(), SgmParams { disparities: 128, ..Default::default() })?;
    let params = PipelineParams { cloud, survey_every_frame: false, ..Default::default() };
    Ok(pipeline(bench, size, params)?.with_matcher(sgm))
}

fn time_on_device(bench: &Bench<'_>, input: Input, mut pipeline: StereoPipeline) -> Result<Timing> {
    let [left, right] = bench.content.pair(input)?;
    bench.time(
        || Ok((bench.input(&left)?, bench.input(&right)?)),
        |(left, right)| {
            bench.stream.wait_for(&pipeline.process_on_device(&left.view(), &right.view())?.done)
        },
    )
}

/// The depth map of the frame before comes down, and pinned frames go up. In this order, a device with
/// one queue has work left when the wait for the depths ends.
fn time_with_transfers(bench: &Bench<'_>, input: Input) -> Result<Timing> {
    let (size, pair) = (input.size, bench.content.pair(input)?);
    let (stream, mut pipeline) = (bench.stream, with_fixed_range(bench, size, false)?);
    let pinned = || stream.device().pinned::<[u8; 3]>(size, HostMemory::PageLocked);
    let (mut left, mut right) = (pinned()?, pinned()?);
    stream.download_into(&pair[0], &mut left)?;
    stream.download_into(&pair[1], &mut right)?;
    let mut metres = stream.device().pinned::<f32>(size, HostMemory::PageLocked)?;
    let mut previous: Option<StereoFrame> = None;
    bench.time(
        || Ok(()),
        |()| {
            let depth = previous.take().and_then(|it| it.depth);
            depth.map_or(Ok(()), |depth| stream.download_into(&depth, &mut metres))?;
            previous = Some(pipeline.process(&left, &right)?);
            metres.as_view().map(drop)
        },
    )
}
