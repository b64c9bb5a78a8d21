use gpumat::{Depth, Dyn, HostMat, MatRef, PixelType};
use gpumat_tests::oracle::matrix as oracle;
use gpumat_tests::{Guarded, assert_refused, assert_same, noise, stream};

use super::{Case, cases, typed};

/// Every other case gives each plane an alignment of its own.
fn plane_offset(case: Case, channel: usize) -> usize {
    case.src_offset + channel * (case.size.width % 2)
}

/// Rows of several tiles, with channels that take one launch, two, and three rounds of them.
fn many_channels() -> impl Iterator<Item = Case> {
    let types = [(Depth::U8, 5), (Depth::U16, 10), (Depth::F32, 7), (Depth::U8, 50)];
    types.into_iter().zip(0..).map(|((depth, channels), offset)| Case {
        pixel_type: typed(depth, channels),
        size: (3301 + offset, 3).into(),
        src_offset: offset,
        dst_offset: offset / 2,
    })
}

#[test]
fn merge_equals_the_oracle() {
    let stream = stream();
    let past_the_caches = Case {
        pixel_type: typed(Depth::F32, 3),
        size: (1201, 1201).into(),
        src_offset: 1,
        dst_offset: 0,
    };
    for case in cases().chain(many_channels()).chain([past_the_caches]) {
        let whole = case.noise(1);
        let plane =
            |at| Guarded::holding(&stream, &oracle::plane(&whole, at), plane_offset(case, at));
        let planes: Vec<_> = (0..whole.channels()).map(plane).collect();
        let views: Vec<_> = planes.iter().map(Guarded::view).collect();
        let views: Vec<_> = views.iter().map(|view| &**view).collect();
        case.check(&stream, |_| whole.clone(), |_, dst| stream.merge_into(&views, dst));
    }
}

#[test]
fn split_equals_the_oracle() {
    let stream = stream();
    for case in cases().chain(many_channels()) {
        let (whole, plane_type) = (case.noise(1), PixelType::single(case.pixel_type.depth()));
        let plane =
            |at| Guarded::<Dyn>::output(&stream, case.size, plane_type, plane_offset(case, at));
        let mut planes: Vec<_> = (0..whole.channels()).map(plane).collect();
        let mut views: Vec<_> = planes.iter_mut().map(Guarded::view_mut).collect();
        let mut views: Vec<_> = views.iter_mut().map(|view| &mut **view).collect();
        let src = Guarded::holding(&stream, &whole, case.dst_offset);
        stream.split_into(&src.view(), &mut views).unwrap();
        for (channel, plane) in planes.into_iter().enumerate() {
            let expected = oracle::plane(&whole, channel);
            assert_same(&plane.finish(&stream), &expected, format_args!("{case:?}, {channel}"));
        }
    }
}

#[test]
fn planes_can_be_merged_in_another_order_and_repeated() {
    let (stream, image) = (stream(), noise::<[u16; 3]>((37, 5), 1));
    let rgb = stream.split(&stream.upload(&image).unwrap()).unwrap();
    let merged = stream.merge([&rgb[2], &rgb[1], &rgb[0], &rgb[2]]).unwrap();
    let expected = image.pixels().iter().map(|&[red, green, blue]| [blue, green, red, blue]);
    let expected = HostMat::from_pixels(expected.collect(), image.size()).unwrap();
    assert_same(&stream.download(&merged).unwrap(), &expected, "BGRB");
}

#[test]
fn wrong_planes_are_refused() {
    let stream = stream();
    let zeros = |size, depth, channels| stream.zeros_dyn(size, typed(depth, channels)).unwrap();
    let (mut plane, pair) = (zeros((4, 3), Depth::U8, 1), zeros((4, 3), Depth::U8, 2));
    assert_refused(stream.merge_dyn(&[] as &[&MatRef]), &["merge", "planes", "0"]);
    assert_refused(stream.merge_dyn(&[&*plane; 513]), &["planes", "513", "512"]);
    assert_refused(stream.merge([&plane, &pair]), &["plane", "u8c2", "u8c1"]);
    assert_refused(stream.merge([&plane, &zeros((4, 3), Depth::I8, 1)]), &["plane", "i8c1"]);
    assert_refused(stream.merge([&plane, &zeros((3, 3), Depth::U8, 1)]), &["plane", "3x3", "4x3"]);
    assert_refused(stream.split_into(&pair, &mut [&mut plane]), &["split", "planes", "1", "2"]);
}
