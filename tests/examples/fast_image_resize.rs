//! Times the CPU backend's u8 resize beside the `fast_image_resize` crate's, on one thread:
//!
//! ```sh
//! cargo run --release -p gpumat-tests --features peers --example fast_image_resize
//! ```

use std::error::Error;
use std::time::{Duration, Instant};

use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};
use gpumat::geometry::ResizeFilter;
use gpumat::{BackendKind, Depth, Device, HostMat, Stream};
use gpumat_tests::noise_of_type;

type Sides = (u32, u32);

const FILTERS: [(ResizeFilter, ResizeAlg); 6] = [
    (ResizeFilter::Nearest, ResizeAlg::Nearest),
    (ResizeFilter::Linear, ResizeAlg::Interpolation(FilterType::Bilinear)),
    (ResizeFilter::Cubic, ResizeAlg::Interpolation(FilterType::CatmullRom)),
    (ResizeFilter::Area, ResizeAlg::Convolution(FilterType::Box)),
    (ResizeFilter::AntialiasedLinear, ResizeAlg::Convolution(FilterType::Bilinear)),
    (ResizeFilter::AntialiasedCubic, ResizeAlg::Convolution(FilterType::CatmullRom)),
];
const SCALINGS: [(Sides, Sides); 4] = [
    ((3840, 2160), (1920, 1080)),
    ((3840, 2160), (1366, 768)),
    ((1920, 1080), (3840, 2160)),
    ((1920, 1080), (224, 224)),
];

fn main() -> Result<(), Box<dyn Error>> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    let stream = Device::open(BackendKind::Cpu, 0)?.stream()?;
    println!("{:47}{:>12}{:>12}{:>10}", "", "gpumat µs", "peer µs", "speed-up");
    for pixel_type in [PixelType::U8, PixelType::U8x3, PixelType::U8x4] {
        for (from, to) in SCALINGS {
            compare(&stream, pixel_type, from, to)?;
        }
    }
    Ok(())
}

fn compare(
    stream: &Stream,
    peer_type: PixelType,
    from: Sides,
    to: Sides,
) -> Result<(), Box<dyn Error>> {
    let [from_size, to_size] = [from, to].map(|(x, y)| gpumat::Size::new(x as usize, y as usize));
    let pixel_type = gpumat::PixelType::new(Depth::U8, peer_type.size())?;
    let image: HostMat = noise_of_type(from_size, pixel_type, 1);
    let (src, mut dst) = (stream.upload(&image)?, stream.zeros_dyn(to_size, pixel_type)?);
    let peer_src = ImageRef::new(from.0, from.1, image.bytes(), peer_type)?;
    let (mut peer_dst, mut resizer) = (Image::new(to.0, to.1, peer_type), Resizer::new());
    for (filter, algorithm) in FILTERS {
        let options = ResizeOptions::new().resize_alg(algorithm).use_alpha(false);
        // The two take turns, and the least time of each counts.
        let (mut ours, mut theirs) = (Duration::MAX, Duration::MAX);
        for _ in 0..9 {
            let start = Instant::now();
            stream.resize_into(&src, filter, &mut dst)?;
            let between = Instant::now();
            resizer.resize(&peer_src, &mut peer_dst, &options)?;
            (ours, theirs) = (ours.min(between - start), theirs.min(between.elapsed()));
        }
        let case = format!("{pixel_type} {from_size}->{to_size} {filter:?}");
        let speed_up = theirs.div_duration_f64(ours);
        println!("{case:47}{:12}{:12}{speed_up:10.2}", ours.as_micros(), theirs.as_micros());
    }
    Ok(())
}
