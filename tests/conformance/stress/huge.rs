//! Over 2³² bytes for the operations whose results do not repeat, against known values.

use std::f64::consts::TAU;

use gpumat::color::NetworkInput;
use gpumat::dft::DftParams;
use gpumat::histogram::HistogramAxis;
use gpumat::stereo::PointCloud;
use gpumat::{Complex, HostMat, HostMemory, Mat, Pixel, Rect, Stream};
use gpumat_tests::{assert_refused, device, stream};

use super::large::is_past_the_limit;
use super::one_at_a_time;
use crate::dft::engines;

fn mark<P: Pixel>(stream: &Stream, mat: &mut Mat<P>, (x, y): (usize, usize), value: P) {
    stream.fill(value, &mut mat.view_mut(Rect::new(x, y, 1, 1)).unwrap()).unwrap();
}

#[test]
#[ignore = "it needs 6 GiB"]
fn a_histogram_counts_up_to_its_limit() {
    let (_turn, stream) = (one_at_a_time(), stream());
    let image = stream.filled((46_341, 46_341), [1_u8, 2, 3]);
    if is_past_the_limit(&image) {
        return;
    }
    let mut image = image.unwrap();
    for y in [0, 15_440, 15_460, 30_880, 30_900, 46_339] {
        mark(&stream, &mut image, (y, y), [0, 0, 1]);
    }
    let counts = |rows, channel| {
        let rows = image.rows(0..rows)?;
        stream
            .download(&*stream.histogram(&[HistogramAxis::new(&rows, channel, 4, 0.0..4.0)], None)?)
    };
    assert_eq!(counts(46_340, 2).unwrap().pixels(), [0, 6, 0, 46_341 * 46_340 - 6]);
    assert_refused(counts(46_341, 0), &["46341x46341", "2147483647"]);
}

#[test]
#[ignore = "it needs 4 GiB"]
fn a_network_takes_the_last_corner_of_a_frame() {
    let (_turn, stream) = (one_at_a_time(), stream());
    let frame = stream.zeros::<u8>((65_537, 65_537));
    if is_past_the_limit(&frame) {
        return;
    }
    let mut frame = frame.unwrap();
    mark(&stream, &mut frame, (65_536, 65_536), 255);
    let (corner, input) = (Rect::new(65_535, 65_536, 2, 1), NetworkInput::new((2, 1)));
    let (tensor, _) = stream.network_batch::<f32>(&frame, &[corner], &input).unwrap();
    assert_eq!(stream.download(&tensor).unwrap().pixels(), [0.0, 1.0, 0.0, 1.0, 0.0, 1.0]);
}

#[test]
#[ignore = "it needs 2 GiB"]
fn a_cloud_is_full_at_its_limit() {
    let (_turn, stream, side) = (one_at_a_time(), stream(), PointCloud::MAX_PIXELS.isqrt());
    let points = stream.filled((side, side + 1), [1_f32, 2.0, 3.0]);
    if points.is_err() && is_past_the_limit(&points) {
        return;
    }
    let (mut points, colors) = (points.unwrap(), stream.zeros::<u8>((side, side + 1)).unwrap());
    mark(&stream, &mut points, (side - 1, side - 1), [4.0, 5.0, 6.0]);
    assert_refused(stream.compact_points(&points, &colors, 9.0), &["pixel count"]);
    let (points, colors) = (points.rows(0..side).unwrap(), colors.rows(0..side).unwrap());
    let cloud = stream.compact_points(&points, &colors, 9.0).unwrap();
    let packed = cloud.points(&stream).unwrap();
    assert_eq!(packed.width(), PointCloud::MAX_PIXELS);
    let last = stream.download(&packed.column(packed.width() - 1).unwrap()).unwrap();
    assert_eq!(last.pixels()[0][..3], [4_f32, 5.0, 6.0].map(|it| it.to_bits() as i32));
}

#[test]
#[ignore = "it needs up to 20 GiB"]
fn the_transform_of_an_impulse_is_a_wave() {
    const SIZE: (usize, usize) = (24_000, 22_500);
    const AT: (usize, usize) = (23_987, 22_499);
    let (_turn, stream) = (one_at_a_time(), stream());
    let impulse = stream.zeros::<Complex<f32>>(SIZE);
    if is_past_the_limit(&impulse) {
        return;
    }
    let mut impulse = impulse.unwrap();
    mark(&stream, &mut impulse, AT, Complex::ONE);
    for engine in engines(&stream) {
        let params = DftParams { engine: Some(engine), ..Default::default() };
        let wave = stream.dft(&impulse, &params).unwrap();
        for y in [0, 11_184, 11_185, 22_369, 22_370, 22_499] {
            let row = stream.download(&wave.row(y).unwrap()).unwrap();
            for (x, found) in row.pixels().iter().enumerate() {
                let turns = (x * AT.0) as f64 / SIZE.0 as f64 + (y * AT.1) as f64 / SIZE.1 as f64;
                let error = Complex::new(f64::from(found.re), f64::from(found.im))
                    - Complex::cis(-TAU * turns);
                assert!(error.norm() <= 1e-5, "({x}, {y}) by {engine} is {found}");
            }
        }
        device().release_pooled_memory();
    }
}

#[test]
fn a_byte_count_past_64_bits_is_refused() {
    for size in [(1 << 32, 1 << 32), (usize::MAX, 2), (2, usize::MAX), (1 << 61, 1)] {
        assert_refused(stream().zeros::<f64>(size), &["size", "at most"]);
        assert_refused(HostMat::<f64>::zeros(size), &["size", "at most"]);
        assert_refused(device().pinned::<f64>(size, HostMemory::PageLocked), &["size", "at most"]);
    }
}
