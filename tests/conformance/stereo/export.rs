//! Disparities as colours and as numbers.

use gpumat::color::ChannelOrder;
use gpumat::stereo::{ColorMap, Disparity, DisparityScale, INVALID_DISPARITY, Palette};
use gpumat::{Depth, HostMat, Pixel, Scalar, with_scalar};
use gpumat_tests::{
    AWKWARD_SIZES, Guarded, assert_refused, assert_same, noise, oracle, stream, widths_and_offsets,
};

use super::inputs::{map_pixels, noisy_map, sixteenths};

fn check_exports<P: Pixel + Into<i16>>(
    map: &HostMat<P>,
    (min, count, unit): (i32, usize, u32),
    (src_offset, dst_offset): (usize, usize),
) {
    let (stream, scale) = (stream(), DisparityScale::new(min, count, unit).unwrap());
    let src = Guarded::holding(&stream, map, src_offset);
    let src = Disparity::new(src.view(), scale).unwrap();
    for order in [ChannelOrder::Rgb, ChannelOrder::Bgr] {
        let mut dst = Guarded::<[u8; 4]>::output(&stream, map.size(), <[u8; 4]>::TYPE, dst_offset);
        stream.color_disparity_with_into(&src, order, &mut dst.view_mut()).unwrap();
        let expected = map_pixels(map, |value| {
            let [r, g, b, a] =
                oracle::stereo::color(value.into(), min.into(), count as i64, unit.into());
            if order == ChannelOrder::Rgb { [r, g, b, a] } else { [b, g, r, a] }
        });
        assert_same(&dst.finish(&stream), &expected, format_args!("{scale} {order:?}"));
    }
    let mut dst = Guarded::<f32>::output(&stream, map.size(), f32::TYPE, dst_offset);
    stream.disparity_to_pixels_into(&src, &mut dst.view_mut()).unwrap();
    let expected = map_pixels(map, |value| match value.into() {
        INVALID_DISPARITY => f32::NAN,
        steps => (f64::from(steps) / f64::from(unit)) as f32,
    });
    assert_same(&dst.finish(&stream), &expected, scale);
}

#[test]
fn exports_equal_the_oracle_at_every_size() {
    for (size, src_offset, dst_offset) in
        widths_and_offsets().chain(AWKWARD_SIZES.map(|size| (size, 0, 0)))
    {
        check_exports(&noisy_map(size, 600, 10, 1), (-30, 64, 16), (src_offset, dst_offset));
        check_exports(&noise::<u8>(size, 1), (10, 200, 1), (src_offset, dst_offset));
    }
}

#[test]
fn exports_equal_the_oracle_for_every_value() {
    let every_value = HostMat::from_fn((256, 256), |x, y| (256 * y + x) as i16).unwrap();
    for scale in [(0, 1, 1), (0, 128, 16), (-2047, 4095, 16), (2047, 1, 16), (-32767, 65535, 1)] {
        check_exports(&every_value, scale, (1, 1));
    }
}

#[test]
fn known_disparities_have_their_colours_and_values() {
    let stream = stream();
    let steps =
        HostMat::from_pixels(vec![0, 128, 512, 1008, INVALID_DISPARITY, 200], (6, 1)).unwrap();
    let map = Disparity::new(stream.upload(&steps).unwrap(), sixteenths()).unwrap();
    let colors = stream.download(&stream.color_disparity(&map).unwrap()).unwrap();
    let expected =
        [[0, 0, 255, 255], [0, 127, 255, 255], [0, 255, 0, 255], [255, 12, 0, 255], [0, 0, 0, 255]];
    assert_eq!(colors.pixels()[..5], expected);
    let pixels = stream.download(&stream.disparity_to_pixels(&map).unwrap()).unwrap();
    assert_eq!(format!("{:?}", pixels.pixels()), "[0.0, 8.0, 32.0, 63.0, NaN, 12.5]");
}

fn check_depth<P: Pixel + Into<i16>, S: Scalar>(
    map: &HostMat<P>,
    factor: f64,
    offsets: (usize, usize),
) {
    let stream = stream();
    let src = Guarded::holding(&stream, map, offsets.0);
    let src = Disparity::new(src.view(), sixteenths()).unwrap();
    let mut dst = Guarded::<S>::output(&stream, map.size(), S::TYPE, offsets.1);
    stream.export_disparity_into(&src, factor, 99.0, &mut dst.view_mut()).unwrap();
    let expected = map_pixels(map, |value| match value.into() {
        INVALID_DISPARITY => S::saturate(99.0),
        steps => S::saturate(f64::from(steps) / 16.0 * factor),
    });
    assert_same(&dst.finish(&stream), &expected, factor);
}

#[test]
fn every_depth_gets_its_rounded_and_saturated_values() {
    let every_value = HostMat::from_fn((256, 256), |x, y| (256 * y + x) as i16).unwrap();
    for depth in Depth::ALL {
        with_scalar!(depth, S => {
            check_depth::<_, S>(&every_value, 1.0, (0, 0));
            check_depth::<_, S>(&every_value, -3e6, (1, 1));
            for (size, src, dst) in widths_and_offsets().take(20) {
                check_depth::<_, S>(&noisy_map(size, 600, 10, 1), 256.0, (src, dst));
                check_depth::<_, S>(&noise::<u8>(size, 1), 0.7, (src, dst));
            }
        });
    }
}

#[test]
fn known_disparities_are_exported_and_impossible_exports_refused() {
    let stream = stream();
    let steps = HostMat::from_pixels(vec![0, 200, 216, -16, 4800, INVALID_DISPARITY], (6, 1));
    let map = Disparity::new(stream.upload(&steps.unwrap()).unwrap(), sixteenths()).unwrap();
    let mut bytes = stream.export_disparity(&map, 1.0, 254_u8).unwrap();
    assert_eq!(stream.download(&bytes).unwrap().pixels(), [0, 12, 14, 0, 255, 254]);
    for invalid in [-1.0, 0.5, f64::NAN] {
        assert_refused(
            stream.export_disparity_into(&map, 1.0, invalid, &mut bytes),
            &["invalid", "u8"],
        );
    }
    assert_refused(stream.export_disparity(&map, f64::INFINITY, 0_u8), &["factor", "finite"]);
    let mut pairs = stream.zeros::<[u8; 2]>((6, 1)).unwrap();
    assert_refused(stream.export_disparity_into(&map, 1.0, 0.0, &mut pairs), &["dst", "u8c2"]);
}

#[test]
fn the_perceptual_map_brightens_evenly_and_keeps_black_for_invalid() {
    let stream = stream();
    let steps =
        HostMat::from_fn((34, 1), |x, _| if x < 33 { 32 * x as i16 } else { INVALID_DISPARITY });
    let map = Disparity::new(stream.upload(&steps.unwrap()).unwrap(), sixteenths()).unwrap();
    let colors = |order| {
        let picture =
            stream.color_disparity_with(&map, Palette { map: ColorMap::Perceptual, order });
        stream.download(&picture.unwrap()).unwrap()
    };
    let rgb = colors(ChannelOrder::Rgb);
    assert_same(&colors(ChannelOrder::Bgr), &map_pixels(&rgb, |[r, g, b, a]| [b, g, r, a]), "BGR");
    assert_eq!(rgb.pixels()[33], [0, 0, 0, 255]);

    // CIE lightness, from 0 to 100.
    let lightness = |color: &[u8; 4]| {
        let [r, g, b, _] =
            color.map(|value| ((f64::from(value) / 255.0 + 0.055) / 1.055).powf(2.4));
        116.0 * (0.2126 * r + 0.7152 * g + 0.0722 * b).cbrt() - 16.0
    };
    let lightness: Vec<_> = rgb.pixels()[..33].iter().map(lightness).collect();
    assert!(lightness[0] > 15.0 && lightness[32] > 90.0, "{lightness:?}");
    assert!(
        lightness.windows(2).all(|pair| (1.5..3.2).contains(&(pair[1] - pair[0]))),
        "{lightness:?}"
    );
}
