//! Values that other libraries have put in the wrong bin.

use std::ops::Range;
use std::thread;

use gpumat::histogram::HistogramAxis;
use gpumat::{HostMat, Mat, Pixel, Rect, Stream};
use gpumat_tests::stream;

fn row<P: Pixel>(stream: &Stream, values: &[P]) -> Mat<P> {
    stream.upload(&HostMat::from_pixels(values.to_vec(), (values.len(), 1)).unwrap()).unwrap()
}

fn counts(stream: &Stream, axis: HistogramAxis<'_>) -> Vec<i32> {
    stream.download(&stream.histogram(&[axis], None).unwrap()).unwrap().into_pixels()
}

/// The bin of each value that has one, in ascending order.
fn bins<P: Pixel>(values: &[P], bins: usize, range: Range<f64>) -> Vec<usize> {
    let stream = stream();
    let counts = counts(&stream, HistogramAxis::new(&row(&stream, values), 0, bins, range));
    (0..bins).flat_map(|bin| vec![bin; counts[bin] as usize]).collect()
}

#[test]
fn ranges_are_half_open_in_both_directions() {
    let (stream, values) = (stream(), [9_u8, 10, 19, 20, 29, 30, 39, 40]);
    assert_eq!(bins(&values, 3, 10.0..40.0), [0, 0, 1, 1, 2, 2]);
    let image = row(&stream, &values);
    let axes = [HistogramAxis::new(&image, 0, 3, 10.0..40.0)];
    let levels = stream.back_project(&axes, &row(&stream, &[5, 100, 200]), 2.0).unwrap();
    assert_eq!(stream.download(&levels).unwrap().pixels(), [0, 10, 10, 200, 200, 255, 255, 0]);
}

#[test]
fn values_on_an_edge_are_in_the_bin_above_it() {
    assert_eq!(bins(&[120_u8, 132, 144], 75, 0.0..180.0), [50, 55, 60]);
    assert_eq!(bins(&[120_f32, 132.0, 144.0], 75, 0.0..180.0), [50, 55, 60]);
    assert_eq!(bins(&[90_u8], 26, 0.0..180.0), [13]);
    assert_eq!(bins(&[0_u16; 16], 500, 0.0..499.0), [0; 16]);
}

#[test]
fn extreme_floats_and_ranges_are_exact() {
    let (infinity, tiny) = (f32::INFINITY, f32::from_bits(1));
    assert_eq!(bins(&[f32::NAN, infinity, -infinity, 0.0, 0.75, 1.0], 2, 0.0..1.0), [0, 1]);
    assert_eq!(bins(&[-tiny, -0.0, 0.0, tiny], 2, -0.1..0.1), [0, 1, 1, 1]);
    assert_eq!(bins(&[-tiny, 0.0, tiny], 2, -1e-200..1e-200), [1]);
    assert_eq!(
        bins(&[-infinity, f32::MIN, -tiny, 0.0, f32::MAX, infinity], 4, -1e99..1e99),
        [1, 1, 2, 2]
    );
    // The edge is half of 1e-30 above 1, which no sum of f64 shows.
    assert_eq!(bins(&[1_f32], 2, 1e-30..2.0), [0]);
    assert_eq!(bins(&[1_u8], 2, -1e-30..2.0), [1]);
}

#[test]
fn a_view_counts_none_of_its_parent() {
    let stream = stream();
    for left in 0..=17 {
        let inside = |x, y| (left..left + 7).contains(&x) && (1..3).contains(&y);
        let parent = HostMat::from_fn((24, 4), |x, y| if inside(x, y) { 3_u8 } else { 255 });
        let parent = stream.upload(&parent.unwrap()).unwrap();
        let view = parent.view(Rect::new(left, 1, 7, 2)).unwrap();
        let counts = counts(&stream, HistogramAxis::new(&view, 0, 256, 0.0..256.0));
        assert_eq!((counts[3], counts.iter().sum()), (14, 14));
    }
}

#[test]
fn counts_past_24_bits_are_exact() {
    let stream = stream();
    for (width, height) in [(4097, 4097), (4097, 4095)] {
        let zeros = stream.zeros::<u8>((width, height)).unwrap();
        let counts = counts(&stream, HistogramAxis::new(&zeros, 0, 2, 0.0..256.0));
        assert_eq!(counts, [width as i32 * height as i32, 0]);
    }
}

#[test]
fn threads_that_share_a_stream_or_not_keep_their_own_counts() {
    let shared = stream();
    thread::scope(|scope| {
        for value in 0..4_u8 {
            let shared = &shared;
            scope.spawn(move || {
                let own = stream();
                let stream = if value < 2 { shared } else { &own };
                let image = row(stream, &vec![value; 50_000]);
                for _ in 0..20 {
                    let counts = counts(stream, HistogramAxis::new(&image, 0, 4, 0.0..4.0));
                    assert_eq!(counts, [0, 1, 2, 3].map(|bin| i32::from(bin == value) * 50_000));
                }
            });
        }
    });
}
