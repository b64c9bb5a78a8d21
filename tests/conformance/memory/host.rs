use gpumat::{Depth, HostMat, HostView, Layout, PixelType, Scalar, f16};
use gpumat_tests::{assert_refused, stream};
use image::{DynamicImage, Rgb, RgbImage};
use ndarray::{Array2, Array3, s};

#[test]
fn images_move_in_and_out_with_no_copy() {
    let image = RgbImage::from_fn(5, 3, |x, y| Rgb([x as u8, y as u8, 7]));
    let (expected, start) = (image.clone(), image.as_ptr());
    let mat = HostMat::try_from(image).unwrap();
    assert_eq!((mat.get(4, 2), mat.bytes().as_ptr()), (Some([4, 2, 7]), start));
    assert_eq!(mat.into_image().as_ptr(), start);

    let (stream, deep) = (stream(), DynamicImage::from(DynamicImage::from(expected).into_rgba16()));
    let on_device = stream.upload(&deep).unwrap();
    assert_eq!(on_device.pixel_type(), PixelType::new(Depth::U16, 4).unwrap());
    assert_eq!(stream.download(&on_device).unwrap().into_image().unwrap(), deep);
    assert_refused(HostMat::<i32>::zeros((1, 1)).unwrap().into_dyn().into_image(), &["i32c1"]);
}

#[test]
fn vectors_move_in_and_out_with_no_copy() {
    let pixels = vec![[1.0_f32, 2.0]; 6];
    let start = pixels.as_ptr();
    let returned = HostMat::from_pixels(pixels, (3, 2)).unwrap().into_pixels();
    assert_eq!(returned.as_ptr(), start);
    assert_refused(HostMat::from_pixels(vec![0_u8; 5], (3, 2)), &["5", "6 for 3x2"]);
}

#[test]
fn a_camera_buffer_is_viewed_with_its_pitch() {
    let (stream, values) = (stream(), [1_u16, 2, 0, 3, 4]);
    let bytes: &[u8] = bytemuck::cast_slice(&values);
    let layout = |pitch| Layout::new((2, 2).into(), PixelType::single(Depth::U16), pitch);
    let view = HostView::<u16>::from_bytes(bytes, layout(6).unwrap()).unwrap();
    assert_eq!(stream.download(&stream.upload(&view).unwrap()).unwrap().pixels(), [1, 2, 3, 4]);
    assert_refused(layout(2), &["pitch"]);
    assert_refused(layout(5), &["pitch", "multiple of 2"]);
    assert_refused(HostView::<u16>::from_bytes(bytes, layout(8).unwrap()), &["10 bytes", "12"]);
    assert_refused(HostView::<u16>::from_bytes(&bytes[1..], layout(4).unwrap()), &["aligned"]);
}

#[test]
fn arrays_convert_in_any_layout() {
    let array = Array2::from_shape_fn((3, 4), |(y, x)| (10 * y + x) as i16);
    let stream = stream();
    let on_device = stream.upload(&array.slice(s![1.., ..])).unwrap();
    assert_eq!(stream.download(&on_device).unwrap().into_array2(), array.slice(s![1.., ..]));
    assert_refused(stream.upload(&array.t()), &["as_standard_layout"]);
    for owned in [array.clone().reversed_axes(), array.clone().slice_move(s![1..2, ..])] {
        assert_eq!(HostMat::try_from(owned.clone()).unwrap().into_array2(), owned);
    }

    let colors = Array3::<f32>::ones((2, 5, 3));
    let (start, mat) = (colors.as_ptr(), HostMat::try_from(colors).unwrap());
    assert_eq!((mat.width(), mat.channels()), (5, 3));
    assert_eq!(mat.into_array3::<f32>().unwrap().as_ptr(), start);
}

#[test]
fn f16_is_rounded_once() {
    let just_above_a_tie = 1.0 + 2_f64.powi(-11) + 2_f64.powi(-40);
    assert_eq!(f16::saturate(just_above_a_tie).to_bits(), f16::ONE.to_bits() + 1);
    assert_eq!(f16::saturate(1.0 + 2_f64.powi(-11)), f16::ONE);
}
