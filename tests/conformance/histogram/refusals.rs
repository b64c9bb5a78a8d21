use gpumat::histogram::HistogramAxis;
use gpumat_tests::{assert_refused, stream};

#[test]
fn impossible_axes_are_refused() {
    let stream = stream();
    let image = stream.zeros::<[u8; 3]>((6, 4)).unwrap();
    let (other, signed) =
        (stream.zeros::<u8>((6, 5)).unwrap(), stream.zeros::<i16>((6, 4)).unwrap());
    let axis = |channel, bins, low, high| HistogramAxis::new(&image, channel, bins, low..high);
    let (good, entries) = (axis(0, 8, 0.0, 256.0), stream.zeros::<f32>((8, 1)).unwrap());
    for (axes, words) in [
        (vec![], &["axes", "1 to 2"][..]),
        (vec![good; 3], &["axes", "3"]),
        (vec![axis(3, 8, 0.0, 1.0)], &["channel", "3", "0 to 2"]),
        (vec![good, axis(0, 0, 0.0, 1.0)], &["bins", "0"]),
        (vec![axis(0, 65_537, 0.0, 1.0)], &["bins", "65536"]),
        (vec![axis(0, 5000, 0.0, 1.0); 2], &["bins", "16777216"]),
        (vec![axis(0, 8, 5.0, 5.0)], &["range", "5.0..5.0"]),
        (vec![axis(0, 8, 9.0, 5.0)], &["range", "9.0..5.0"]),
        (vec![axis(0, 8, f64::NAN, 5.0)], &["range", "NaN"]),
        (vec![axis(0, 8, 0.0, f64::INFINITY)], &["range", "inf"]),
        (vec![good, HistogramAxis::new(&other, 0, 8, 0.0..1.0)], &["second image", "6x5", "6x4"]),
        (vec![HistogramAxis::new(&signed, 0, 8, 0.0..1.0)], &["image", "i16c1"]),
    ] {
        assert_refused(stream.histogram(&axes, None), words);
        assert_refused(stream.back_project(&axes, &entries, 1.0), words);
    }
}

#[test]
fn mismatched_matrices_are_refused() {
    let stream = stream();
    let (image, mut other) =
        (stream.zeros::<u8>((6, 4)).unwrap(), stream.zeros::<u8>((8, 1)).unwrap());
    let axes = [HistogramAxis::new(&image, 0, 8, 0.0..256.0)];
    let mut counts = stream.zeros::<i32>((9, 1)).unwrap();
    assert_refused(stream.histogram(&axes, Some(&other)), &["mask", "8x1", "6x4"]);
    assert_refused(stream.histogram_into(&axes, None, &mut counts), &["dst", "9x1", "8x1"]);
    assert_refused(stream.histogram_into(&axes, None, &mut other), &["dst", "i32"]);
    assert_refused(stream.back_project(&axes, &counts, 1.0), &["histogram", "9x1", "8x1"]);
    assert_refused(stream.back_project(&axes, &other, 1.0), &["histogram", "i32 or f32"]);
    let counts = counts.columns(0..8).unwrap();
    assert_refused(stream.back_project(&axes, &counts, f32::NAN), &["scale"]);
    assert_refused(stream.back_project_into(&axes, &counts, 1.0, &mut other), &["dst", "6x4"]);
}
