//! A stereo pair in, a picture of its depth out.
//!
//!     cargo run --release --example one_pair -- left.png right.png disparity.png

use gpumat::{DenseParams, Device, Sgm, SgmParams};

fn main() -> anyhow::Result<()> {
    let [_, left, right, output] = &std::env::args().collect::<Vec<_>>()[..] else {
        anyhow::bail!("usage: one_pair LEFT.png RIGHT.png OUTPUT.png");
    };
    let device = Device::best()?;
    let stream = device.stream()?;
    let left = stream.upload(&image::open(left)?.into_rgb8())?;
    let right = stream.upload(&image::open(right)?.into_rgb8())?;

    let mut sgm = Sgm::new(&device, SgmParams { disparities: 128, ..Default::default() })?;
    let matched = sgm.compute(&stream, &left, &right)?;
    let dense = stream.make_dense(&matched, &left, &DenseParams::default())?;
    stream.download(&stream.color_disparity(&dense.disparity)?)?.into_image().save(output)?;
    Ok(())
}
