use gpumat::color::{ColorFormat, Frame, YuvEncoding};
use gpumat::{Dyn, HostMat, Size};
use gpumat_tests::{
    AWKWARD_SIZES, Guarded, assert_refused, assert_same, noise, oracle, stream, widths_and_offsets,
};

use super::sample::{Sample, Source, sources};

fn check(source: Source, targets: &[ColorFormat], size: Size, offsets: [usize; 2]) {
    let stream = stream();
    let sample = Sample::new(&stream, source, size, offsets[0]);
    let size = sample.rgba.size();
    for &to in targets {
        let mut expected = HostMat::<Dyn>::zeros_dyn(size, to.pixel_type()).unwrap();
        let pixels = sample.rgba.pixels().iter();
        let bytes: Vec<_> = pixels.flat_map(|&color| oracle::color::encode(color, to)).collect();
        let unchanged = source == Source::Color(to);
        expected.bytes_mut().copy_from_slice(if unchanged {
            sample.stored[0].bytes()
        } else {
            &bytes
        });
        let mut dst = Guarded::<Dyn>::output(&stream, size, to.pixel_type(), offsets[1]);
        sample.with_frame(|src| stream.convert_color_into(src, to, &mut dst.view_mut())).unwrap();
        assert_same(&dst.finish(&stream), &expected, format_args!("{source:?} to {to:?}"));
    }
}

#[test]
fn every_pair_of_formats_equals_the_oracle() {
    for source in sources() {
        for size in [Size::new(1085, 10), Size::new(13, 3), Size::new(0, 2), Size::new(2, 0)] {
            check(source, &ColorFormat::ALL, size, [0, 0]);
        }
    }
}

#[test]
fn every_width_and_offset_equals_the_oracle() {
    let shapes = widths_and_offsets().chain(AWKWARD_SIZES.map(|size| (size, 0, 0)));
    for (turn, (size, src_offset, dst_offset)) in shapes.enumerate() {
        for (index, source) in sources().enumerate().skip(turn % 2).step_by(2) {
            let to = ColorFormat::ALL[(turn / 2 + index) % ColorFormat::ALL.len()];
            check(source, &[to], size, [src_offset, dst_offset]);
        }
    }
}

#[test]
fn very_wide_and_very_tall_frames_equal_the_oracle() {
    for size in [Size::new(40_000, 2), Size::new(2, 65_538)] {
        check(Source::Nv12(YuvEncoding::Bt709Limited), &[ColorFormat::Bgr], size, [1, 2]);
    }
}

/// Hue depends on the spread and the turn alone, and saturation on the spread and the value.
#[test]
fn hsv_is_right_for_every_quotient() {
    let stream = stream();
    let colors = HostMat::from_fn((256, 256 * 8), |x, y| {
        let (a, b) = (x as u8, y as u8);
        [
            [a, b, 0],
            [a, 0, b],
            [0, a, b],
            [a, b, b],
            [a, b, 255],
            [b, a, 77],
            [a, 200, b],
            [a, b, a],
        ][y / 256]
    })
    .unwrap();
    let each = |rule: fn([u8; 3]) -> [u8; 3]| {
        HostMat::from_fn(colors.size(), |x, y| rule(colors.get(x, y).unwrap())).unwrap()
    };
    let src = stream.upload(&colors).unwrap();
    let hsv = stream.download(&stream.to_hsv(&src).unwrap()).unwrap();
    assert_same(&hsv, &each(oracle::color::hsv), "to HSV");
    let mut dst = stream.to_rgb(Frame::new(&src, ColorFormat::Hsv)).unwrap();
    assert_same(&stream.download(&dst).unwrap(), &each(oracle::color::from_hsv), "from HSV");
    stream.to_hsv_into(&src, &mut dst).unwrap();
    assert_same(&stream.download(&dst).unwrap(), &hsv, "into HSV");
    stream.to_rgb_into(&src, &mut dst).unwrap();
    assert_same(&stream.download(&dst).unwrap(), &colors, "into RGB");
}

#[test]
fn known_colours() {
    let stream = stream();
    let color =
        stream.upload(&HostMat::from_pixels(vec![[200_u8, 100, 50]], (1, 1)).unwrap()).unwrap();
    assert_eq!(
        stream.download(&stream.to_hsv(&color).unwrap()).unwrap().pixels(),
        [[10, 191, 200]]
    );
    // The published codes of pure red, which rounding has moved by up to a level.
    for (encoding, [y, u, v], expected) in [
        (YuvEncoding::Bt601Limited, [128_u8, 100, 200], [245, 83, 74]),
        (YuvEncoding::Bt601Limited, [81, 90, 240], [254, 0, 0]),
        (YuvEncoding::Bt601Full, [76, 85, 255], [254, 0, 0]),
        (YuvEncoding::Bt709Limited, [63, 102, 240], [255, 1, 0]),
        (YuvEncoding::Bt709Full, [54, 99, 255], [254, 0, 0]),
    ] {
        let pair =
            stream.upload(&HostMat::from_pixels(vec![[y, u], [y, v]], (2, 1)).unwrap()).unwrap();
        let rgb = stream.to_rgb(Frame::yuyv(&pair, encoding)).unwrap();
        assert_eq!(stream.download(&rgb).unwrap().pixels(), [expected; 2], "{encoding:?}");
    }
}

#[test]
fn nv12_planes_can_be_views_of_one_matrix() {
    let (stream, encoding) = (stream(), YuvEncoding::Bt709Limited);
    let whole = stream.upload(&noise::<u8>((38, 15), 1)).unwrap();
    let (luma, chroma) = (whole.rows(0..10).unwrap(), whole.rows(10..15).unwrap());
    let [stacked, split] =
        [Frame::nv12(&whole, encoding), Frame::nv12_planes(&luma, &chroma, encoding)]
            .map(|frame| stream.download(&stream.to_rgb(frame).unwrap()).unwrap());
    assert_same(&split, &stacked, "two views");
}

#[test]
fn frames_that_do_not_hold_their_format_are_refused() {
    let (stream, encoding) = (stream(), YuvEncoding::default());
    let plane = |width: usize, height: usize| stream.zeros::<u8>((width, height)).unwrap();
    let refused = |frame: Frame<'_>, words: &[&str]| assert_refused(stream.to_rgb(frame), words);
    refused(Frame::new(&plane(4, 4), ColorFormat::Hsv), &["src", "u8c1", "3"]);
    refused((&stream.zeros::<[f32; 3]>((4, 4)).unwrap()).into(), &["src", "f32c3", "u8"]);
    refused(Frame::nv12(&plane(5, 6), encoding), &["src", "5x6", "even"]);
    refused(Frame::nv12(&plane(4, 4), encoding), &["src", "4x4", "multiple of 3"]);
    refused(Frame::nv12_planes(&plane(4, 3), &plane(4, 1), encoding), &["luma", "4x3", "even"]);
    refused(Frame::nv12_planes(&plane(4, 4), &plane(2, 2), encoding), &["chroma", "2x2", "4x2"]);
    refused(Frame::yuyv(&plane(6, 1), encoding), &["src", "6x1", "even"]);
    let converted = stream.convert_color_into(&plane(4, 4), ColorFormat::Rgb, &mut plane(4, 4));
    assert_refused(converted, &["dst", "u8c1", "u8c3"]);
}
