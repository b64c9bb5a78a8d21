use gpumat::color::{ChannelOrder, Fit, NetworkInput, YuvEncoding};
use gpumat::{Rect, Scalar, Size, f16};
use gpumat_tests::{Guarded, assert_refused, assert_same, oracle, stream};

use super::sample::{Sample, Source, sources};

fn check<S: Scalar>(sample: &Sample, regions: &[Rect], input: &NetworkInput, offset: usize) {
    let stream = stream();
    let mut dst = Guarded::<S>::output(&stream, input.tensor_size(regions.len()), S::TYPE, offset);
    let mappings = sample
        .with_frame(|src| stream.network_batch_into(src, regions, input, &mut dst.view_mut()))
        .unwrap();
    assert!(mappings.iter().map(|mapping| &mapping.source).eq(regions));
    let Size { width, height } = input.size;
    for (index, found) in dst.finish(&stream).pixels().iter().enumerate() {
        let (x, y, plane) = (index % width, index / width % height, index / width / height);
        let mapping = mappings[plane / 3];
        let exact = oracle::color::network_value(&sample.rgba, input, mapping, plane % 3, [x, y]);
        // What lies within the tolerance of f32 may round either way to f16.
        let slack = 1e-5 / f64::from(input.std[plane % 3]);
        let [least, most] = [exact - slack, exact + slack].map(|it| S::saturate(it).to_f64());
        let found = found.to_f64();
        assert!(
            (least..=most).contains(&found),
            "({x}, {y}) of plane {plane} is {found}, not {exact}, for {mapping:?} of {input:?}"
        );
    }
}

fn unusual(size: impl Into<Size>) -> NetworkInput {
    NetworkInput {
        fit: Fit::Letterbox,
        order: ChannelOrder::Bgr,
        padding: [3, 100, 250],
        ..NetworkInput::imagenet(size)
    }
}

#[test]
fn every_format_equals_the_oracle() {
    for (turn, source) in sources().enumerate() {
        let sample = Sample::new(&stream(), source, Size::new(131, 47), turn % 4);
        let regions = [sample.rgba.size().into(), Rect::new(3, 5, 9, 40), Rect::new(130, 46, 1, 1)];
        check::<f32>(&sample, &regions, &unusual((67, 33)), turn % 3);
        check::<f16>(&sample, &regions, &NetworkInput::imagenet((33 + turn, 21)), turn % 4);
    }
}

#[test]
fn large_batches_and_extreme_sizes_equal_the_oracle() {
    let source = Source::Nv12(YuvEncoding::Bt709Limited);
    let sample = Sample::new(&stream(), source, Size::new(200, 120), 1);
    let regions: Vec<_> = (0..37).map(|i| Rect::new(i, 2 * i, 1 + 4 * i, 40 - i)).collect();
    check::<f32>(&sample, &regions, &unusual((20, 12)), 0);
    check::<f16>(&sample, &regions, &unusual((1, 1)), 1);
    check::<f32>(&sample, &regions[20..21], &unusual((300, 290)), 0);
    check::<f32>(&sample, &[], &unusual((20, 12)), 0);
    let wide = Sample::new(&stream(), source, Size::new(200_002, 2), 0);
    for width in [7, NetworkInput::MAX_SIDE] {
        check::<f32>(&wide, &[wide.rgba.size().into()], &NetworkInput::new((width, 1)), 0);
    }
}

#[test]
fn the_mapping_leads_back_to_the_frame() {
    let (stream, input) = (stream(), NetworkInput::letterbox((64, 64)));
    let frame = stream.upload(&gpumat_tests::noise::<[u8; 3]>((192, 108), 1)).unwrap();
    let (tensor, mapping) = stream.network_input::<f32>(&frame, &input).unwrap();
    assert!(tensor.is_continuous());
    assert_eq!(mapping.content, Rect::new(0, 14, 64, 36));
    assert_eq!(mapping.to_source([64.0, 32.0]), [192.0, 54.0]);

    let mut again = stream.zeros::<f32>(input.tensor_size(1)).unwrap();
    assert_eq!(stream.network_input_into(&frame, &input, &mut again).unwrap(), mapping);
    assert_same(&stream.download(&again).unwrap(), &stream.download(&tensor).unwrap(), "into");

    let regions = [Rect::new(10, 20, 30, 70), Rect::new(0, 0, 190, 1)];
    let (_, mappings) = stream.network_batch::<f16>(&frame, &regions, &input).unwrap();
    assert_eq!(mappings[0].content, Rect::new(18, 0, 27, 64));
    assert_eq!(mappings[0].to_source([45.0, 0.0]), [40.0, 20.0]);
    assert_eq!(mappings[1].content, Rect::new(0, 31, 64, 1));
    let (_, stretched) = stream.network_input::<f32>(&frame, &NetworkInput::new((8, 9))).unwrap();
    assert_eq!(stretched.content, Rect::new(0, 0, 8, 9));
}

#[test]
fn impossible_inputs_are_refused() {
    let (stream, good) = (stream(), NetworkInput::new((8, 8)));
    let frame = stream.zeros::<[u8; 3]>((20, 10)).unwrap();
    for (input, argument) in [
        (NetworkInput::new((0, 8)), "size"),
        (NetworkInput::new((8, usize::MAX)), "size"),
        (NetworkInput { mean: [0.0, f32::NAN, 0.0], ..good }, "mean"),
        (NetworkInput { std: [1.0, 1.0, 0.0], ..good }, "std"),
        (NetworkInput { std: [1e-44; 3], ..good }, "std"),
    ] {
        assert_refused(stream.network_input::<f32>(&frame, &input), &[argument]);
    }
    for region in [Rect::new(0, 0, 0, 5), Rect::new(15, 0, 6, 5), Rect::new(usize::MAX, 0, 2, 2)] {
        let batch = stream.network_batch::<f32>(&frame, &[Rect::new(0, 0, 1, 1), region], &good);
        assert_refused(batch, &["regions", "index 1", "20x10"]);
    }
    assert_refused(stream.network_input::<f32>(&frame.rows(0..0).unwrap(), &good), &["src"]);
    assert_refused(stream.network_input::<u8>(&frame, &good), &["dst", "f32 or f16"]);
    let mut short = stream.zeros::<f32>((8, 8)).unwrap();
    assert_refused(stream.network_input_into(&frame, &good, &mut short), &["dst", "8x24"]);
}
