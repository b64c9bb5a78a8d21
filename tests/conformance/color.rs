use gpumat::color::{ChannelOrder, ColorFormat, Frame};
use gpumat::{HostMat, Scalar};
use gpumat_tests::{
    AWKWARD_SIZES, Guarded, assert_refused, assert_same, noise, oracle, stream, widths_and_offsets,
};

fn check_grey<S: Scalar, const N: usize>(order: ChannelOrder) {
    let stream = stream();
    for (size, src_offset, dst_offset) in
        widths_and_offsets().chain(AWKWARD_SIZES.map(|size| (size, 0, 0)))
    {
        let image = noise::<[S; N]>(size, 1);
        let expected = HostMat::from_fn(size, |x, y| {
            let pixel = image.get(x, y).unwrap().map(|value| value.to_f64() as u64);
            let (red, blue) = if order == ChannelOrder::Rgb { (0, 2) } else { (2, 0) };
            S::saturate(oracle::color::grey(pixel[red], pixel[1], pixel[blue]) as f64)
        });
        let src = Guarded::holding(&stream, &image, src_offset);
        let mut dst = Guarded::<S>::output(&stream, size, S::TYPE, dst_offset);
        match order {
            ChannelOrder::Rgb => stream.to_gray_into(&src.view(), &mut dst.view_mut()),
            ChannelOrder::Bgr => stream.convert_color_into(
                Frame::bgr(&src.view()),
                ColorFormat::Gray,
                &mut dst.view_mut(),
            ),
        }
        .unwrap();
        assert_same(&dst.finish(&stream), &expected.unwrap(), format_args!("{image:?} {order:?}"));
    }
}

#[test]
fn grey_equals_the_oracle() {
    check_grey::<u8, 3>(ChannelOrder::Rgb);
    check_grey::<u8, 4>(ChannelOrder::Bgr);
    check_grey::<u16, 3>(ChannelOrder::Bgr);
    check_grey::<u16, 4>(ChannelOrder::Rgb);
}

#[test]
fn grey_of_known_colours() {
    let stream = stream();
    let colors = HostMat::from_pixels(vec![[200_u8, 100, 50], [255; 3], [0; 3]], (3, 1)).unwrap();
    let grey = stream.to_gray(&stream.upload(&colors).unwrap()).unwrap();
    assert_eq!(stream.download(&grey).unwrap().pixels(), [124, 255, 0]);
    let deep = stream.filled((1, 1), [20_000_u16, 10_000, 5_000]).unwrap();
    let grey = stream.convert_color(&deep, ColorFormat::Gray).unwrap();
    assert_eq!(stream.download(&grey).unwrap().values::<u16>().unwrap(), [12_420]);
}

#[test]
fn grey_refuses_other_types_and_sizes() {
    let stream = stream();
    assert_refused(
        stream.to_gray(&stream.zeros::<[f32; 3]>((4, 4)).unwrap()),
        &["src", "f32c3", "u8"],
    );
    let (src, mut dst) =
        (stream.zeros::<[u8; 3]>((4, 4)).unwrap(), stream.zeros::<u8>((4, 5)).unwrap());
    assert_refused(stream.to_gray_into(&src, &mut dst), &["dst", "4x5", "4x4"]);
}
