//! Upload, matching and download on three streams. A frame then takes about as long as the slowest of
//! them, not their sum. The streams order themselves by the matrices that they share.

use std::time::Instant;

use gpumat::demo::Scene;
use gpumat::{Device, Disparity, HostMemory, Mat, PinnedMat, Result, Sgm, SgmParams, Stream};

const FRAMES: usize = 60;
const IN_FLIGHT: usize = 3;

/// The buffers of one frame in flight.
struct Slot {
    cameras: [PinnedMat<[u8; 3]>; 2],
    pair: [Mat<[u8; 3]>; 2],
    disparity: Disparity,
    picture: Mat<[u8; 4]>,
    screen: PinnedMat<[u8; 4]>,
}

impl Slot {
    fn new(stream: &Stream, scene: &Scene, sgm: &mut Sgm) -> Result<Self> {
        let (device, size) = (stream.device(), scene.left.size());
        let pair = [stream.upload(&scene.left)?, stream.upload(&scene.right)?];
        let mut cameras = [
            device.pinned(size, HostMemory::PageLocked)?,
            device.pinned(size, HostMemory::PageLocked)?,
        ];
        pair.iter()
            .zip(&mut cameras)
            .try_for_each(|(image, camera)| stream.download_into(image, camera))?;
        let disparity = sgm.compute(stream, &pair[0], &pair[1])?;
        let picture = stream.color_disparity(&disparity)?;
        Ok(Self {
            cameras,
            pair,
            disparity,
            picture,
            screen: device.pinned(size, HostMemory::PageLocked)?,
        })
    }
}

fn main() -> Result<()> {
    let (device, scene) = (Device::best()?, Scene::render((1280, 720))?);
    let streams @ [upload, compute, download] =
        &[device.stream()?, device.stream()?, device.stream()?];
    let mut sgm = Sgm::new(&device, SgmParams { disparities: 64, ..Default::default() })?;
    let mut slots =
        (0..IN_FLIGHT).map(|_| Slot::new(compute, &scene, &mut sgm)).collect::<Result<Vec<_>>>()?;

    println!("{}", device.info());
    let runs = [
        ("upload", [true, false, false]),
        ("matching", [false, true, false]),
        ("download", [false, false, true]),
        ("all three", [true; 3]),
    ];
    for (name, [uploads, computes, downloads]) in runs {
        streams.iter().try_for_each(Stream::wait)?;
        let start = Instant::now();
        for frame in 0..FRAMES {
            let Slot { cameras, pair: [left, right], disparity, picture, screen } =
                &mut slots[frame % IN_FLIGHT];
            // A program would show the slot's previous frame here. That waits for nothing newer.
            screen.as_view()?;
            if uploads {
                upload.upload_into(&cameras[0], left)?;
                upload.upload_into(&cameras[1], right)?;
            }
            if computes {
                sgm.compute_into(compute, left, right, disparity)?;
                compute.color_disparity_into(disparity, picture)?;
            }
            if downloads {
                download.download_into(picture, screen)?;
            }
        }
        streams.iter().try_for_each(Stream::wait)?;
        println!(
            "{name:>9}: {:.0} µs a frame",
            start.elapsed().as_secs_f64() * 1e6 / FRAMES as f64
        );
    }
    Ok(())
}
