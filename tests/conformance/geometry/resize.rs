use gpumat::geometry::ResizeFilter::{
    AntialiasedCubic, AntialiasedLinear, Area, Cubic, Linear, Nearest,
};
use gpumat::geometry::{Alignment, ResizeFilter, ResizeParams};
use gpumat::{Depth, HostMat, Pixel, PixelType, Rect, Size, Stream};
use gpumat_tests::oracle::geometry::{self as oracle, Image};
use gpumat_tests::{assert_same, noise, stream, widths_and_offsets};

use super::{apply, check_on_views, pixel_types, random_image, spoiled_image};

const FILTERS: [ResizeFilter; 6] =
    [Nearest, Linear, Cubic, Area, AntialiasedLinear, AntialiasedCubic];

fn corner(filter: ResizeFilter) -> ResizeParams {
    ResizeParams { filter, alignment: Alignment::Corner }
}

#[track_caller]
fn check(
    stream: &Stream,
    image: &HostMat,
    size: Size,
    params: ResizeParams,
    offsets: (usize, usize),
) {
    let expected = oracle::resize(&Image::of(image), size, params);
    check_on_views(stream, image, offsets, &expected, format_args!("{params:?}"), |src, dst| {
        stream.resize_into(src, params, dst)
    });
}

fn resized<P: Pixel>(
    pixels: &[P],
    width: usize,
    size: (usize, usize),
    params: impl Into<ResizeParams>,
) -> Vec<P> {
    apply(pixels, width, |stream, src| stream.resize(src, size, params))
}

#[test]
fn every_type_and_filter_equals_the_oracle() {
    let stream = stream();
    let sizes = [
        ((131, 23), (301, 77)),
        ((403, 61), (143, 22)),
        ((300, 36), (150, 18)),
        ((150, 12), (450, 24)),
        ((611, 97), (29, 7)),
        ((97, 40), (140, 9)),
        ((5, 61), (37, 6)),
        ((1, 1), (9, 5)),
        ((3, 2), (1, 1)),
    ];
    for (index, pixel_type) in pixel_types().enumerate() {
        for (case, (from, to)) in sizes.into_iter().enumerate() {
            let (image, turn) = (random_image(from, pixel_type, 1), index + case);
            for filter in FILTERS {
                let params = if turn % 3 == 0 { corner(filter) } else { filter.into() };
                check(&stream, &image, to.into(), params, (turn % 4, turn / 2 % 2 * (turn % 5)));
            }
        }
    }
}

/// On wgpu, the last thread of a row that fills its groups also writes a view's first bytes.
#[test]
fn rows_that_fill_whole_groups_equal_the_oracle_in_views() {
    let stream = stream();
    for pixel_type in [u8::TYPE, <[u8; 2]>::TYPE, <[u8; 3]>::TYPE, u16::TYPE] {
        let image = random_image(Size::new(150, 3), pixel_type, 4);
        for (filter, width) in [(Nearest, 256), (Linear, 255), (Cubic, 254), (Cubic, 128)] {
            for (offset, height) in [(1, 5), (2, 2), (3, 5)] {
                check(&stream, &image, Size::new(width, height), filter.into(), (0, offset));
            }
        }
    }
}

#[test]
fn every_width_and_offset_equals_the_oracle() {
    let stream = stream();
    let mut pixel_types = pixel_types().cycle();
    for (size, src_offset, dst_offset) in widths_and_offsets() {
        let other = Size::new(1 + size.width * 29 % 67, 1 + size.width % 7);
        for (filter, pixel_type) in FILTERS.into_iter().zip(&mut pixel_types) {
            let image = random_image(size, pixel_type, 2);
            check(&stream, &image, other, filter.into(), (src_offset, dst_offset));
        }
        pixel_types.next();
    }
}

#[test]
fn halved_bytes_of_every_width_equal_the_oracle() {
    let stream = stream();
    for (width, channels) in (1..70).flat_map(|width| (2..=4).map(move |it| (width, it))) {
        let pixel_type = PixelType::new(Depth::U8, channels).unwrap();
        let image = random_image(Size::new(2 * width, 4), pixel_type, 5);
        for filter in [Linear, Area] {
            check(&stream, &image, Size::new(width, 2), filter.into(), (width % 3, width % 4));
        }
    }
}

#[test]
fn repeated_rows_just_longer_than_a_page_equal_the_oracle() {
    let image = random_image(Size::new(683, 3), <[u8; 3]>::TYPE, 6);
    check(&stream(), &image, Size::new(1366, 7), Nearest.into(), (0, 0));
}

#[test]
fn long_and_tall_images_equal_the_oracle() {
    let stream = stream();
    let sizes = [
        ((40_000, 2), (2, 40_000)),
        ((2, 40_000), (40_000, 2)),
        ((70_001, 1), (40_000, 2)),
        ((2, 65_535), (1, 65_537)),
    ];
    let types = [<[u8; 3]>::TYPE, u16::TYPE, f32::TYPE];
    for ((from, to), pixel_type) in sizes.into_iter().flat_map(|sizes| types.map(|it| (sizes, it)))
    {
        let image = random_image(from, pixel_type, 3);
        for filter in [Nearest, Cubic, Area, AntialiasedLinear] {
            check(&stream, &image, to.into(), filter.into(), (0, 0));
        }
    }
    let image = random_image((1, 1_100_000), u8::TYPE, 4);
    for filter in [Nearest, Linear, AntialiasedCubic] {
        check(&stream, &image, Size::new(1, 1_099_999), filter.into(), (0, 0));
    }
}

/// With enough outputs, a GPU's thread makes several rows.
#[test]
fn large_results_of_many_taps_equal_the_oracle() {
    let stream = stream();
    for (pixel_type, filter, from, to) in [
        (<[u8; 3]>::TYPE, AntialiasedCubic, (907, 1033), (701, 411)),
        (i16::TYPE, AntialiasedCubic, (1201, 307), (401, 523)),
        (<[u16; 2]>::TYPE, Area, (907, 1033), (353, 411)),
        (f32::TYPE, AntialiasedLinear, (907, 1033), (353, 411)),
    ] {
        check(&stream, &random_image(from, pixel_type, 7), to.into(), filter.into(), (1, 2));
    }
}

#[test]
fn area_sums_may_pass_32_bits() {
    let stream = stream();
    for (from, pixel_type) in
        [((4099, 2053), u8::TYPE), ((1031, 257), u16::TYPE), ((1031, 257), i16::TYPE)]
    {
        let to = Size::new(from.0 / 2, from.1 / 8);
        check(&stream, &random_image(from, pixel_type, 5), to, Area.into(), (0, 0));
    }
    assert_eq!(resized(&vec![u16::MAX; 1000 * 1000], 1000, (1, 1), Area), [u16::MAX]);
}

#[test]
fn a_source_with_an_odd_pitch_equals_a_packed_one() {
    let stream = stream();
    let bytes = noise::<u8>((1 + 12 * 35 * 9, 1), 6);
    let parent = stream.upload(&bytes).unwrap();
    for channels in 1..=4 {
        let rect = Rect::new(1, 0, channels * 35 * 9, 1);
        let src = parent.view(rect).unwrap().reshape(channels, 9).unwrap();
        let packed = stream.upload(&stream.download(&src).unwrap()).unwrap();
        for filter in FILTERS {
            let [found, expected] = [&*src, &*packed]
                .map(|src| stream.download(&stream.resize(src, (50, 7), filter).unwrap()).unwrap());
            assert_same(&found, &expected, format_args!("{filter:?}"));
        }
    }
}

#[test]
fn values_that_are_not_finite_spoil_only_their_footprint() {
    let stream = stream();
    for (channels, size) in [(1, (60, 30)), (3, (20, 10)), (2, (77, 41)), (4, (13, 7))] {
        for filter in FILTERS {
            check(&stream, &spoiled_image((60, 30), channels), size.into(), filter.into(), (1, 0));
        }
    }
}

#[test]
fn nearest_keeps_every_bit() {
    let (stream, image) = (stream(), noise::<[f32; 2]>((301, 9), 8));
    let doubled = stream.resize(&stream.upload(&image).unwrap(), (602, 18), Nearest).unwrap();
    let halved = stream.resize(&doubled, image.size(), Nearest).unwrap();
    assert_same(&stream.download(&halved).unwrap(), &image, "doubled and halved");
}

#[test]
fn known_rows() {
    let row = [10_u8, 20, 40, 80];
    for (filter, centered, cornered) in [
        (Nearest, [10, 20, 20, 40, 80, 80], [10, 10, 20, 40, 40, 80]),
        (Linear, [10, 15, 23, 37, 60, 80], [10, 17, 27, 40, 67, 80]),
        (Cubic, [9, 13, 23, 34, 62, 83], [10, 16, 25, 40, 69, 83]),
        (Area, [10, 15, 20, 40, 60, 80], [10, 15, 20, 40, 60, 80]),
    ] {
        assert_eq!(resized(&row, 4, (6, 1), filter), centered, "{filter:?}");
        assert_eq!(resized(&row, 4, (6, 1), corner(filter)), cornered, "{filter:?}");
    }
    assert_eq!(resized(&[0_u8, 100], 2, (4, 1), Linear), [0, 25, 75, 100]);
    assert_eq!(resized(&[0_u8, 40, 80, 120], 4, (2, 1), Linear), [20, 100]);
    let square = [0, 16, 48, 64, 32, 48, 80, 96, 96, 112, 144, 160, 128, 144, 176, 192];
    assert_eq!(resized(&[0_u8, 64, 128, 192], 2, (4, 4), Linear), square);
    assert_eq!(resized(&[10_u8, 20, 30, 40, 50, 60, 70], 7, (3, 1), Nearest), [20, 40, 60]);
    assert_eq!(resized(&[10_u8, 20, 30, 40, 50], 5, (2, 1), Area), [18, 42]);
    // The weights of the first output are 3/7, 3/7 and 1/7.
    assert_eq!(resized(&[0_u8, 70, 140, 210], 4, (2, 1), AntialiasedLinear), [50, 160]);
}

#[test]
fn area_keeps_a_flat_image_flat() {
    let means = resized(&[1.0_f32; 1077 * 2], 1077, (1024, 2), Area);
    assert!(means.iter().all(|mean| (mean - 1.0).abs() <= 1e-6));
    let mean = resized(&vec![0.7_f32; 50_001], 50_001, (1, 1), Area)[0];
    assert!((mean - 0.7).abs() <= 0.7e-5, "{mean}");
}

#[test]
fn a_view_does_not_read_its_parent() {
    let framed = [255_u8, 255, 255, 255, 255, 0, 100, 255, 255, 255, 255, 255];
    let found = apply(&framed, 4, |stream, parent| {
        stream.resize(&*parent.view(Rect::new(1, 1, 2, 1))?, (4, 1), Linear)
    });
    assert_eq!(found, [0, 25, 75, 100]);
}

#[test]
fn factors_decide_only_the_size() {
    let stream = stream();
    let src = stream.upload(&random_image((25, 7), PixelType::single(Depth::U8), 9)).unwrap();
    for (factors, size) in [((0.5, 0.5), (12, 4)), ((0.001, 2.3), (1, 16))] {
        let scaled = stream.download(&stream.resize_by(&src, factors, Linear).unwrap()).unwrap();
        let sized = stream.download(&stream.resize(&src, size, Linear).unwrap()).unwrap();
        assert_same(&scaled, &sized, format_args!("{factors:?}"));
    }
}
