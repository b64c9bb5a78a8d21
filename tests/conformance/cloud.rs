use gpumat::stereo::Point;
use gpumat::{HostMat, Pixel, Size};
use gpumat_tests::{AWKWARD_SIZES, Guarded, assert_refused, noise, stream};

const MAX_DEPTH: f32 = 200.0;

/// Each point holds its own place, and about a third have a depth that leaves them out.
fn points(size: Size) -> HostMat<[f32; 3]> {
    let levels = noise::<u8>(size, 3);
    let depth = |level: u8| match level {
        0..30 => [f32::NAN, -f32::NAN, 0.0, -0.0, -1.0, f32::INFINITY][usize::from(level % 6)],
        _ => f32::from(level),
    };
    HostMat::from_fn(size, |x, y| [x as f32, y as f32, depth(levels.get(x, y).unwrap())]).unwrap()
}

fn check<P: Pixel>(size: Size, rgb: impl Fn(P) -> [u8; 3]) {
    let (stream, points, colors) = (stream(), points(size), noise::<P>(size, 4));
    let views = (Guarded::holding(&stream, &points, 1), Guarded::holding(&stream, &colors, 3));
    let cloud = stream.compact_points(&views.0.view(), &views.1.view(), MAX_DEPTH).unwrap();
    let mut expected = Vec::new();
    for (&position, &color) in points.pixels().iter().zip(colors.pixels()) {
        let [red, green, blue] = rgb(color);
        if position[2] > 0.0 && position[2] <= MAX_DEPTH {
            expected.push(Point { position, color: [red, green, blue, 255] });
        }
    }
    assert!(stream.download_cloud(&cloud).unwrap() == expected, "{size} of {}", P::TYPE);
}

#[test]
fn points_keep_their_order_and_colour() {
    for size in AWKWARD_SIZES.into_iter().chain([Size::new(256, 2), Size::new(1031, 1021)]) {
        check::<[u8; 3]>(size, |rgb| rgb);
    }
    check::<u8>(Size::new(67, 31), |grey| [grey; 3]);
    check::<[u8; 4]>(Size::new(67, 31), |[red, green, blue, _]| [red, green, blue]);
}

#[test]
fn a_cloud_can_be_full_and_then_empty() {
    let stream = stream();
    let points = stream.filled((300, 5), [1.0_f32, 2.0, 3.0]).unwrap();
    let colors = stream.zeros::<u8>((300, 5)).unwrap();
    let mut cloud = stream.compact_points(&points, &colors, f32::INFINITY).unwrap();
    let mut on_host = stream.download_cloud(&cloud).unwrap();
    assert_eq!(on_host.len(), 1500);
    stream.compact_points_into(&points, &colors, 2.5, &mut cloud).unwrap();
    stream.download_cloud_into(&cloud, &mut on_host).unwrap();
    assert_eq!(on_host, []);
}

#[test]
fn wrong_arguments_are_named() {
    let stream = stream();
    let points = stream.zeros::<[f32; 3]>((8, 4)).unwrap();
    let colors = stream.zeros::<u8>((8, 4)).unwrap();
    let rows = (points.rows(0..2).unwrap(), colors.rows(0..2).unwrap());
    assert_refused(stream.compact_points(&colors, &colors, 1.0), &["points", "f32"]);
    assert_refused(stream.compact_points(&points, &points, 1.0), &["colors", "u8"]);
    assert_refused(stream.compact_points(&points, &rows.1, 1.0), &["colors", "8x2", "8x4"]);
    assert_refused(stream.compact_points(&points, &colors, f32::NAN), &["max_depth"]);
    let mut small = stream.compact_points(&rows.0, &rows.1, 1.0).unwrap();
    assert_refused(stream.compact_points_into(&points, &colors, 1.0, &mut small), &["32", "16"]);
}
