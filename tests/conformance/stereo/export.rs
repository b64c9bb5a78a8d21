//! Disparities as colours and as pixels.

use gpumat::{ChannelOrder, Disparity, DisparityScale, HostMat, INVALID_DISPARITY, Pixel};
use gpumat_tests::{
    AWKWARD_SIZES, Guarded, assert_same, noise, oracle, stream, widths_and_offsets,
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
        stream.color_disparity_into(&src, order, &mut dst.view_mut()).unwrap();
        let expected = map_pixels(map, |value| {
            let [r, g, b, a] =
                oracle::stereo::color(value.into(), min.into(), count as i64, unit.into());
            if order == ChannelOrder::Rgb { [r, g, b, a] } else { [b, g, r, a] }
        });
        assert_same(&dst.finish(&stream), &expected, format_args!("{scale} {order:?}"));
    }
    let mut dst = Guarded::<f32>::output(&stream, map.size(), f32::TYPE, dst_offset);
    stream.disparity_to_pixels_into(&src, f32::NEG_INFINITY, &mut dst.view_mut()).unwrap();
    let expected = map_pixels(map, |value| match value.into() {
        INVALID_DISPARITY => f32::NEG_INFINITY,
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
