//! A video loop that allocates nothing: one stream works on a frame while the host reads the other's.

use std::time::Instant;

use gpumat::demo::Scene;
use gpumat::{Device, Disparity, HostMemory, Mat, PinnedMat, Result, Sgm, SgmParams, Stream};

const FRAMES: usize = 40;

struct Worker {
    stream: Stream,
    sgm: Sgm,
    pair: [Mat<[u8; 3]>; 2],
    disparity: Disparity,
    pixels: Mat<f32>,
    result: PinnedMat<f32>,
}

impl Worker {
    fn new(device: &Device, scene: &Scene) -> Result<Self> {
        let (stream, size) = (device.stream()?, scene.left.size());
        let sgm =
            Sgm::new(device, SgmParams { disparities: scene.disparities, ..Default::default() })?;
        Ok(Self {
            pair: [stream.zeros(size)?, stream.zeros(size)?],
            disparity: Disparity::new(stream.zeros(size)?, sgm.scale())?,
            pixels: stream.zeros(size)?,
            result: device.pinned(size, HostMemory::PageLocked)?,
            stream,
            sgm,
        })
    }

    /// Queues a frame, and returns without waiting for it.
    fn start(&mut self, frame: &Scene) -> Result<()> {
        let Self { stream, sgm, pair: [left, right], disparity, pixels, result } = self;
        stream.upload_into(&frame.left, left)?;
        stream.upload_into(&frame.right, right)?;
        sgm.compute_into(stream, left, right, disparity)?;
        stream.disparity_to_pixels_into(disparity, pixels)?;
        stream.download_into(pixels, result)
    }
}

fn main() -> Result<()> {
    let (device, scene) = (Device::best()?, Scene::render((640, 360))?);
    let mut workers = [Worker::new(&device, &scene)?, Worker::new(&device, &scene)?];
    let (start, mut valid) = (Instant::now(), 0);
    workers[0].start(&scene)?;
    for frame in 0..FRAMES {
        workers[(frame + 1) % 2].start(&scene)?;
        // This waits for the one frame, while the next is on its way.
        let result = workers[frame % 2].result.as_view()?;
        valid = result.rows().flatten().filter(|pixels| !pixels.is_nan()).count();
    }
    let rate = FRAMES as f64 / start.elapsed().as_secs_f64();
    println!("{}: {rate:.0} frames a second, {valid} valid pixels in the last", device.info());
    Ok(())
}
