//! The conformance suite holds this processor's best SIMD level to the oracles. This holds the other
//! levels to that one.

use gpumat_core::backend::BackendStream;
use gpumat_core::color::{ColorFormat, ColorOps, Frame, MeanShiftParams, YuvEncoding};
use gpumat_core::{Layout, Mat, Pixel, PixelType, Size};

use crate::CpuBackend;
use crate::device::CpuStream;
use crate::rows::{Rows, RowsMut};
use crate::testing::{hash, levels};

const SIZE: Size = Size::new(86, 12);

fn noise(stream: &CpuStream, size: Size, pixel_type: PixelType) -> Mat {
    let layout = Layout::packed(size, pixel_type).unwrap();
    let mut mat =
        Mat::from_buffer(stream.allocate(layout.span_bytes()).unwrap(), 0, layout).unwrap();
    RowsMut::<u8>::of(mat.raw_mut())
        .par_rows(1, |y, row| row.iter_mut().enumerate().for_each(|(x, byte)| *byte = hash(x, y)));
    mat
}

fn run_all(stream: &CpuStream) -> Vec<u8> {
    let images = ColorFormat::ALL.map(|format| noise(stream, SIZE, format.pixel_type()));
    let (nv12, yuyv) =
        (noise(stream, Size::new(86, 18), u8::TYPE), noise(stream, SIZE, <[u8; 2]>::TYPE));
    let yuv =
        [Frame::nv12(&nv12, YuvEncoding::Bt709Full), Frame::yuyv(&yuyv, YuvEncoding::default())];
    let frames =
        images.iter().zip(ColorFormat::ALL).map(|(image, format)| Frame::new(image, format));
    let mut outputs = vec![noise(stream, SIZE, <[u8; 3]>::TYPE)];
    stream
        .mean_shift(images[2].raw(), &MeanShiftParams::new(9, 120.0), outputs[0].raw_mut())
        .unwrap();
    for frame in frames.chain(yuv) {
        for to in ColorFormat::ALL {
            let mut dst = noise(stream, SIZE, to.pixel_type());
            stream.convert_color(&frame, to, dst.raw_mut()).unwrap();
            outputs.push(dst);
        }
    }
    let rows =
        outputs.iter().flat_map(|mat| (0..SIZE.height).map(|y| Rows::<u8>::of(mat.raw()).row(y)));
    rows.flatten().copied().collect()
}

#[test]
fn every_simd_level_gives_the_same_colours() {
    let results: Vec<_> =
        levels().into_iter().map(|it| run_all(&CpuBackend::open().stream_at(it))).collect();
    assert!(results.iter().all(|result| *result == results[0]));
}
