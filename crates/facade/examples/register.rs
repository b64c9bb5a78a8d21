//! Finds how far one image is shifted from another of the same size.
//!
//!     cargo run --release --example register -- reference.png moved.png

use gpumat::Device;
use gpumat::dft::Shift;

fn main() -> anyhow::Result<()> {
    let [_, reference, moved] = &std::env::args().collect::<Vec<_>>()[..] else {
        anyhow::bail!("usage: register REFERENCE.png MOVED.png");
    };
    let stream = Device::best()?.stream()?;
    let reference = stream.upload(&image::open(reference)?.to_luma32f())?;
    let moved = stream.upload(&image::open(moved)?.to_luma32f())?;

    let Shift { x, y, response, .. } = stream.phase_correlate(&reference, &moved)?;
    println!("moved {x:.2} pixels right and {y:.2} down, with a response of {response:.2}");
    Ok(())
}
