//! The speckle filter on images that are not disparity maps.

use gpumat::stereo::{INVALID_DISPARITY, SpeckleParams};
use gpumat::{HostMat, Scalar};
use gpumat_tests::{
    AWKWARD_SIZES, Guarded, assert_refused, assert_same, noise, oracle, stream, widths_and_offsets,
};

use super::inputs::map_pixels;

fn despeckled<S: Scalar>(
    image: &HostMat<S>,
    new_value: i32,
    max_size: u32,
    offset: usize,
) -> HostMat<S> {
    let (stream, params) = (stream(), SpeckleParams { max_size, max_difference: 2.9 });
    let mut guarded = Guarded::holding(&stream, image, offset);
    stream.filter_speckles_in_image(&mut guarded.view_mut(), new_value, &params).unwrap();
    guarded.finish(&stream)
}

fn check<S: Scalar + Into<i16>>(image: &HostMat<S>, new_value: i16, offset: usize) {
    let swap = |value: i16, from, to| if value == from { to } else { value };
    let map = map_pixels(image, |value| swap(value.into(), new_value, INVALID_DISPARITY));
    let filtered = oracle::stereo::filter_speckles(&map, 4, 2);
    let expected = map_pixels(&filtered, |value| swap(value, INVALID_DISPARITY, new_value));
    let found = map_pixels(&despeckled(image, new_value.into(), 4, offset), S::into);
    assert_same(&found, &expected, new_value);
}

#[test]
fn plain_images_equal_the_oracle() {
    for (size, offset, _) in widths_and_offsets().chain(AWKWARD_SIZES.map(|size| (size, 0, 0))) {
        let values = noise::<u8>(size, 1);
        check(&map_pixels(&values, |value| (value % 12).wrapping_sub(6)), 255, offset);
        check(&map_pixels(&values, |value| i16::from(value % 10) - 20), -16, offset);
    }
}

#[test]
fn only_the_new_value_is_invalid() {
    let low = i16::MIN;
    let image = HostMat::from_pixels(vec![low, low, low, 1, 0, 1, 1, low], (8, 1)).unwrap();
    assert_eq!(despeckled(&image, 0, 2, 0).pixels(), [low, low, low, 0, 0, 0, 0, 0]);
}

#[test]
fn wrong_images_and_values_are_refused() {
    let (stream, params) = (stream(), SpeckleParams::default());
    let mut bytes = stream.zeros::<u8>((4, 3)).unwrap();
    assert_refused(stream.filter_speckles_in_image(&mut bytes, -1, &params), &["new_value", "255"]);
    let mut shorts = stream.zeros::<i16>((4, 3)).unwrap();
    assert_refused(
        stream.filter_speckles_in_image(&mut shorts, 32768, &params),
        &["new_value", "32767"],
    );
    let mut floats = stream.zeros::<f32>((4, 3)).unwrap();
    assert_refused(stream.filter_speckles_in_image(&mut floats, 0, &params), &["image", "f32"]);
}
