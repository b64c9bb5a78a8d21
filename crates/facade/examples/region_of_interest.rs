//! Matches only a band of the image, and measures the distance to what is in its middle.

use gpumat::demo::Scene;
use gpumat::{Device, Rect, Sgm, SgmParams};

fn main() -> anyhow::Result<()> {
    let scene = Scene::render((640, 360))?;
    let device = Device::best()?;
    let stream = device.stream()?;
    let (left, right) = (stream.upload(&scene.left)?, stream.upload(&scene.right)?);

    let mut sgm =
        Sgm::new(&device, SgmParams { disparities: scene.disparities, ..Default::default() })?;
    let band = sgm.compute(&stream, &left.rows(160..200)?, &right.rows(160..200)?)?;
    let ahead = stream.disparity_to_pixels(&band.view(Rect::new(300, 10, 40, 20))?)?;

    // Invalid pixels are NaN, which `max` passes over.
    let nearest = stream.download(&ahead)?.into_pixels().into_iter().fold(0.0, f32::max);
    println!("{:.2} m ahead", scene.focal_length * scene.baseline / f64::from(nearest));
    Ok(())
}
