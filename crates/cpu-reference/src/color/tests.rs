use gpumat_core::backend::BackendStream;
use gpumat_core::color::{ColorFormat, ColorOps, Frame, MeanShiftParams, YuvEncoding};
use gpumat_core::{Layout, Mat, Pixel, PixelType, Size};

use crate::device::CpuStream;
use crate::rows::RowsMut;
use crate::testing::{assert_always_equal, bytes_of, hash, pools};

const SIZE: Size = Size::new(86, 12);

fn noise(stream: &CpuStream, size: Size, pixel_type: PixelType) -> Mat {
    let layout = Layout::packed(size, pixel_type).unwrap();
    let mut mat = Mat::from_buffer(stream.allocate(&layout).unwrap(), 0, layout).unwrap();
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
    outputs.iter().flat_map(bytes_of).collect()
}

#[test]
fn every_simd_level_and_pool_gives_the_same_colours() {
    assert_always_equal(&pools(), SIZE, &run_all);
}
