//! Two raw frames and their calibration in, a coloured cloud in metres out.

use gpumat::Device;
use gpumat::stereo::{PipelineParams, StereoPipeline};
use gpumat_io::{read, read_calibration, write_cloud};

fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [left, right, calibration_files @ ..] = &arguments[..] else {
        anyhow::bail!("usage: camera_to_cloud LEFT RIGHT CALIBRATION...");
    };
    let calibration = read_calibration(calibration_files, &Default::default())?.calibration;
    let mut pipeline =
        StereoPipeline::new(&Device::best()?, calibration, PipelineParams::default())?;
    let frame = pipeline.process(&read(left)?, &read(right)?)?;
    Ok(write_cloud("cloud.ply", &frame.download_cloud()?)?)
}
