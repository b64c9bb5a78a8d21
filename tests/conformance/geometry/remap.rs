use std::thread;

use gpumat::geometry::Interpolation::{Cubic, Linear, Nearest};
use gpumat::geometry::{Interpolation, Map, RemapParams};
use gpumat::{Border, HostMat, Pixel, Size, Stream};
use gpumat_tests::oracle::geometry::{self as oracle, Image};
use gpumat_tests::{Guarded, assert_same, noise, stream, widths_and_offsets};

use super::{apply, check_on_views, pixel_types, random_image, spoiled_image};

pub(super) const INTERPOLATIONS: [Interpolation; 3] = [Nearest, Linear, Cubic];
const BORDERS: [Border; 5] = [
    Border::Constant([1.5, -1.0, 0.25, 1.75]),
    Border::Replicate,
    Border::Reflect,
    Border::Reflect101,
    Border::Wrap,
];
const WILD: [f32; 6] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 3e9, -3e9, 1e30];

type Points = HostMat<[f32; 2]>;

/// Points in and around a source: any, on halves of a pixel and of a step, and wild.
fn random_points(size: Size, src: Size) -> Points {
    let random = noise::<[u16; 4]>(size, 11);
    let coordinate = |kind: u16, amount: u16, side: usize| {
        let near = f32::from(amount) / 65521.0 * (side + 8) as f32 - 4.0;
        match kind % 32 {
            0 => WILD[usize::from(amount) % WILD.len()],
            1 => [-0.0, 1e-42, -1e-42, -0.000_244_140_64][usize::from(amount) % 4],
            2 => near * -977.0,
            3..8 => (2.0 * near).round() / 2.0,
            8..12 => (4096.0 * near).round() / 4096.0,
            _ => near,
        }
    };
    let point = |x, y| {
        let [a, b, c, d] = random.get(x, y).unwrap();
        [coordinate(a, b, src.width), coordinate(c, d, src.height)]
    };
    HostMat::from_fn(size, point).unwrap()
}

fn map_of<P: Pixel>(points: &Points, value: impl Fn([f32; 2]) -> P) -> HostMat<P> {
    HostMat::from_fn(points.size(), |x, y| value(points.get(x, y).unwrap())).unwrap()
}

/// `turn` picks the kind of map and the views' offsets.
#[track_caller]
fn check(stream: &Stream, image: &HostMat, points: &Points, params: RemapParams, turn: usize) {
    let planes = [0, 1].map(|axis| Guarded::holding(stream, &map_of(points, |it| it[axis]), axis));
    let pairs = Guarded::holding(stream, points, 3);
    let compact = Guarded::holding(stream, &map_of(points, |it| oracle::compact_point(it).0), 1);
    let (x, y, pairs, compact) = (planes[0].view(), planes[1].view(), pairs.view(), compact.view());
    let map = [Map::planes(&x, &y), Map::pairs(&pairs), Map::compact(&compact)][turn % 3];
    let point = |x, y| {
        let point = points.get(x, y).unwrap();
        if turn % 3 == 2 { oracle::compact_point(point).1 } else { point }
    };
    let expected = oracle::remap(&Image::of(image), points.size(), params, point);
    let (offsets, case) = ((turn % 4, turn / 4 % 4), format!("{params:?} {map:?}"));
    check_on_views(stream, image, offsets, &expected, case, |src, dst| {
        stream.remap_into(src, map, params, dst)
    });
}

fn remapped<P: Pixel>(
    pixels: &[P],
    width: usize,
    points: &[[f32; 2]],
    params: RemapParams,
) -> Vec<P> {
    apply(pixels, width, |stream, src| {
        let points = stream.upload(&HostMat::from_pixels(points.to_vec(), (points.len(), 1))?)?;
        stream.remap(src, Map::pairs(&points), params)
    })
}

fn with_border(interpolation: Interpolation, border: Border) -> RemapParams {
    RemapParams { interpolation, border }
}

#[test]
fn every_type_border_and_map_equals_the_oracle() {
    let stream = stream();
    let points = random_points(Size::new(150, 9), Size::new(41, 23));
    for (index, pixel_type) in pixel_types().enumerate() {
        let image = random_image((41, 23), pixel_type, 1);
        for (turn, border) in (index..).zip(BORDERS) {
            for interpolation in INTERPOLATIONS {
                check(&stream, &image, &points, with_border(interpolation, border), turn);
            }
        }
    }
}

#[test]
fn every_width_and_tiny_sources_equal_the_oracle() {
    let stream = stream();
    let mut pixel_types = pixel_types().cycle();
    for (turn, (size, ..)) in widths_and_offsets().enumerate() {
        let src = Size::new(1 + turn % 6, 1 + turn / 6 % 6);
        let points = random_points(size, src);
        for (interpolation, pixel_type) in INTERPOLATIONS.into_iter().zip(&mut pixel_types) {
            let params = with_border(interpolation, BORDERS[turn % 5]);
            check(&stream, &random_image(src, pixel_type, 2), &points, params, turn);
        }
    }
}

#[test]
fn a_border_value_saturates() {
    let params = with_border(Linear, Border::Constant([300.0, -5.0, 2.5, f64::NAN]));
    assert_eq!(remapped(&[[9_u8; 4]; 4], 2, &[[-3.0, 0.0]], params), [[255, 0, 2, 0]]);
}

#[test]
fn values_that_are_not_finite_spoil_only_their_footprint() {
    let stream = stream();
    let points = map_of(&random_points(Size::new(90, 9), Size::new(31, 17)), |point| {
        point.map(|coordinate| (8.0 * coordinate).round() / 8.0)
    });
    for (channels, interpolation) in (1..=4).flat_map(|count| INTERPOLATIONS.map(|it| (count, it)))
    {
        let params = with_border(interpolation, Border::constant(f64::NAN));
        check(&stream, &spoiled_image((31, 17), channels), &points, params, channels);
    }
}

#[test]
fn a_compact_map_equals_the_oracle() {
    let stream = stream();
    let points = random_points(Size::new(131, 47), Size::new(4000, 300));
    let expected = map_of(&points, |point| oracle::compact_point(point).0);
    let [x, y] = [0, 1].map(|axis| stream.upload(&map_of(&points, |it| it[axis])).unwrap());
    let (pairs, compact) = (stream.upload(&points).unwrap(), stream.upload(&expected).unwrap());
    for map in [Map::planes(&x, &y), Map::pairs(&pairs), Map::compact(&compact)] {
        let mut dst = Guarded::<[i16; 3]>::output(&stream, map.size(), expected.pixel_type(), 1);
        stream.compact_map_into(map, &mut dst.view_mut()).unwrap();
        assert_same(&dst.finish(&stream), &expected, format_args!("{map:?}"));
    }
}

#[test]
fn known_points() {
    let along = |xs: &[f32]| xs.iter().map(|&x| [x, 0.0]).collect::<Vec<_>>();
    let ramp =
        remapped(&[0.0_f32, 1000.0, 0.0, 1000.0], 2, &along(&[0.01, 0.3, 0.99]), Linear.into());
    let mut errors = ramp.iter().zip([10.0, 300.0, 990.0]).map(|(is, should_be)| is - should_be);
    assert!(errors.all(|error| error.abs() <= 1e-3), "{ramp:?}");
    let edges = along(&[-1.0, -0.5, 1.0, 1.25, 2.0]);
    assert_eq!(remapped(&[100_u8, 200, 100, 200], 2, &edges, Linear.into()), [0, 50, 200, 150, 0]);
}

#[test]
fn wild_points_give_the_border() {
    let image = [10_u8, 20, 30, 40, 50, 60];
    for interpolation in INTERPOLATIONS {
        let sevens = with_border(interpolation, Border::constant(7.0));
        let points = [WILD.map(|x| [x, 0.0]), WILD.map(|y| [0.0, y]), [[1.0, 0.0]; 6]];
        assert_eq!(
            remapped(&image, 3, points.as_flattened(), sevens),
            [[7; 6], [7; 6], [20; 6]].concat()
        );
        let replicated = with_border(interpolation, Border::Replicate);
        assert_eq!(remapped(&image, 3, &[[3e9, 0.0], [-3e9, 0.0]], replicated), [30, 10]);
        for &border in &BORDERS[1..] {
            assert_eq!(
                remapped(&[9_u8], 1, &[[-2.5, 1.0]], with_border(interpolation, border)),
                [9]
            );
        }
    }
}

#[test]
fn an_identity_map_gives_the_input_at_any_size() {
    let stream = stream();
    for size in [(40_000, 2), (2, 40_000), (2, 65_537), (1, 1_100_000)] {
        let image = HostMat::from_fn(size, |x, y| ((x + y) % 251) as u8).unwrap();
        let points = HostMat::from_fn(size, |x, y| [x as f32, y as f32]).unwrap();
        let (src, points) = (stream.upload(&image).unwrap(), stream.upload(&points).unwrap());
        for interpolation in INTERPOLATIONS {
            let mut dst = Guarded::<u8>::output(&stream, image.size(), u8::TYPE, 0);
            stream
                .remap_into(&src, Map::pairs(&points), interpolation, &mut dst.view_mut())
                .unwrap();
            assert_same(&dst.finish(&stream), &image, format_args!("{interpolation:?}"));
        }
    }
}

#[test]
fn threads_do_not_see_each_other() {
    let remap_ones = |level: u8| {
        let stream = stream();
        let src = stream.upload(&HostMat::from_fn((9, 9), |_, _| level).unwrap()).unwrap();
        let points = HostMat::from_fn((12, 3), |x, y| [x as f32, y as f32]).unwrap();
        let (points, mut dst) =
            (stream.upload(&points).unwrap(), stream.zeros::<u8>((12, 3)).unwrap());
        let params = with_border(Linear, Border::constant(level.into()));
        for _ in 0..1000 {
            stream.remap_into(&src, Map::pairs(&points), params, &mut dst).unwrap();
            assert_eq!(stream.download(&dst).unwrap().pixels(), [level; 36]);
        }
    };
    thread::scope(|scope| [1, 2].map(|level| drop(scope.spawn(move || remap_ones(level)))));
}
