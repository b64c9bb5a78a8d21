use gpumat_core::geometry::{
    Coordinates, GeometryOps, Interpolation, ResizeFilter, Transform, check_resize,
};
use gpumat_core::{Check, Depth, Mat, PixelType, Size};

use crate::device::CpuStream;
use crate::rows::Rows;
use crate::testing::{bytes_of, in_every_way, noise, pools};

const FILTERS: [ResizeFilter; 6] = [
    ResizeFilter::Nearest,
    ResizeFilter::Linear,
    ResizeFilter::Cubic,
    ResizeFilter::Area,
    ResizeFilter::AntialiasedLinear,
    ResizeFilter::AntialiasedCubic,
];

fn run_all(stream: &CpuStream, pixel_type: PixelType) -> Vec<Mat> {
    let src = noise(stream, Size::new(371, 143), pixel_type, 0);
    let (src, mut results) = (src.raw(), Vec::new());
    let check = Check::new("test", src.device());
    for size in [(500, 150), (187, 61), (23, 9)].map(Size::from) {
        for filter in FILTERS {
            let mut dst = noise(stream, size, pixel_type, 1);
            let plan = check_resize(check, src, filter.into(), dst.raw()).unwrap();
            stream.resize(src, &plan, dst.raw_mut()).unwrap();
            results.push(dst);
        }
    }
    // The last run of a row that is streamed may be shorter than a vector.
    for width in [5, 647, 1031] {
        let src = noise(stream, Size::new(2 * width, 6), pixel_type, 2);
        let mut dst = noise(stream, Size::new(width, 3), pixel_type, 1);
        let plan = check_resize(check, src.raw(), ResizeFilter::Area.into(), dst.raw()).unwrap();
        stream.resize(src.raw(), &plan, dst.raw_mut()).unwrap();
        results.push(dst);
    }
    let tilted = Transform::perspective([[0.9, 0.2, 3.0], [-0.1, 1.1, 9.0], [1e-3, 0.0, 1.0]]);
    // Turned this far, some groups of points just fit a window of the source, and others do not.
    for transform in [tilted, Transform::rotation((150.0, 20.0), 23.0, 1.0)] {
        for interpolation in [Interpolation::Nearest, Interpolation::Linear, Interpolation::Cubic] {
            let mut dst = noise(stream, Size::new(300, 40), pixel_type, 1);
            let warp = transform.check(check, src, dst.raw()).unwrap();
            stream
                .remap(src, Coordinates::Warp(&warp), &interpolation.into(), dst.raw_mut())
                .unwrap();
            results.push(dst);
        }
    }
    results
}

/// Floats, which lie below 0.01, may be summed in another order.
fn are_alike(a: &Mat, b: &Mat) -> bool {
    (0..a.height()).all(|y| match a.depth() {
        Depth::F32 => {
            let [a, b] = [a, b].map(|mat| Rows::<f32>::of(mat.raw()).row(y));
            a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-8)
        }
        _ => Rows::<u8>::of(a.raw()).row(y) == Rows::<u8>::of(b.raw()).row(y),
    })
}

#[test]
fn every_simd_level_and_pool_gives_the_same_images() {
    let pools = pools();
    for depth in [Depth::U8, Depth::U16, Depth::I16, Depth::F32] {
        for pixel_type in (1..=4).map(|channels| PixelType::new(depth, channels).unwrap()) {
            let results = in_every_way(&pools, &|stream| run_all(stream, pixel_type));
            for (index, (way, found)) in results.iter().enumerate() {
                let is_pool = index >= results.len() - pools.len();
                let agree =
                    |(a, b)| if is_pool { bytes_of(a) == bytes_of(b) } else { are_alike(a, b) };
                let wrong = found.iter().zip(&results[0].1).position(|pair| !agree(pair));
                assert_eq!(wrong, None, "{way} {pixel_type}");
            }
        }
    }
}
