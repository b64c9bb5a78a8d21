use gpumat::HostMat;
use gpumat::dft::Shift;
use gpumat_tests::{assert_refused, stream};

use super::signal;

/// The side of the square of the scene that one pixel gathers.
const FINE: usize = 4;
const SIZE: (usize, usize) = (136, 95);

/// A camera's picture of a random scene, which has moved by quarters of a pixel.
fn picture(seed: u64, [right, down]: [isize; 2], gain: f32) -> HostMat<f32> {
    let scene = signal::<f32>((1000, 800), seed);
    let pixel = |x: usize, y: usize| {
        let left = (200 + FINE * x).wrapping_add_signed(-right);
        let top = (200 + FINE * y).wrapping_add_signed(-down);
        // The lens spreads light over the neighbours.
        let weight = |i: usize| (i + 1).min(2 * FINE - i) as f32;
        let samples = (0..2 * FINE).flat_map(|j| (0..2 * FINE).map(move |i| (i, j)));
        samples
            .map(|(i, j)| weight(i) * weight(j) * scene.get(left + i, top + j).unwrap())
            .sum::<f32>()
    };
    HostMat::from_fn(SIZE, |x, y| gain * (300.0 + pixel(x, y))).unwrap()
}

fn shift_between(reference: &HostMat<f32>, moved: &HostMat<f32>) -> Shift {
    let stream = stream();
    let [reference, moved] = [reference, moved].map(|image| stream.upload(image).unwrap());
    stream.phase_correlate(&reference, &moved).unwrap()
}

#[test]
fn shifts_are_found_to_a_twentieth_of_a_pixel() {
    let reference = picture(1, [0, 0], 1.0);
    for quarters in [[0, 0], [1, -1], [-2, 2], [13, -30], [-45, 7], [80, 50]] {
        let shift = shift_between(&reference, &picture(1, quarters, 0.3));
        let [x, y] = quarters.map(|it| it as f64 / FINE as f64);
        assert!((shift.x - x).abs() < 0.05 && (shift.y - y).abs() < 0.05, "({x}, {y}): {shift:?}");
        assert!(shift.response > 0.5, "({x}, {y}): {shift:?}");
    }
}

#[test]
fn the_response_tells_equal_images_from_unrelated_ones() {
    let mut image = picture(1, [0, 0], 1.0);
    assert!(shift_between(&image, &image).response > 0.999);
    let unrelated = picture(2, [0, 0], 1.0);
    assert!(shift_between(&image, &unrelated).response < 0.25);
    assert_eq!(shift_between(&image, &HostMat::zeros(SIZE).unwrap()), Shift::default());
    image.pixels_mut()[500] = f32::NAN;
    assert_eq!(shift_between(&image, &unrelated), Shift::default());
}

#[test]
fn wrong_arguments_are_refused() {
    let stream = stream();
    let [empty, small, large] = [0, 3, 4].map(|width| stream.zeros::<f32>((width, 2)).unwrap());
    assert_refused(stream.phase_correlate(&small, &large), &["moved", "4x2", "3x2"]);
    assert_refused(stream.phase_correlate(&empty, &empty), &["reference", "0x2"]);
}
