use fearless_simd::Level;
use gpumat_core::color::{ColorFormat, ColorOps, Frame, MeanShiftParams, YuvEncoding};
use gpumat_core::{Pixel, Size};

use super::convert::Converter;
use crate::CpuBackend;
use crate::device::CpuStream;
use crate::testing::{assert_always_equal, bytes_of, noise, pools};

const SIZE: Size = Size::new(86, 12);

fn run_all(stream: &CpuStream) -> Vec<u8> {
    let images = ColorFormat::ALL.map(|format| noise(stream, SIZE, format.pixel_type(), 0));
    let (nv12, yuyv) =
        (noise(stream, Size::new(86, 18), u8::TYPE, 0), noise(stream, SIZE, <[u8; 2]>::TYPE, 0));
    let yuv =
        [Frame::nv12(&nv12, YuvEncoding::Bt709Full), Frame::yuyv(&yuyv, YuvEncoding::default())];
    let frames =
        images.iter().zip(ColorFormat::ALL).map(|(image, format)| Frame::new(image, format));
    let mut outputs = vec![noise(stream, SIZE, <[u8; 3]>::TYPE, 0)];
    stream
        .mean_shift(images[2].raw(), &MeanShiftParams::new(9, 120.0), outputs[0].raw_mut())
        .unwrap();
    for frame in frames.chain(yuv) {
        for to in ColorFormat::ALL {
            let mut dst = noise(stream, SIZE, to.pixel_type(), 0);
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

#[test]
fn writing_past_the_caches_changes_no_colour() {
    let stream = CpuBackend::open().stream_at(Level::new());
    let (width, height, to) = (1302, 6, ColorFormat::Rgb);
    let nv12 = noise(&stream, Size::new(width, height * 3 / 2), u8::TYPE, 0);
    let frame = Frame::nv12(&nv12, YuvEncoding::default());
    let mut streamed = noise(&stream, Size::new(width, height), to.pixel_type(), 1);
    stream.convert_color(&frame, to, streamed.raw_mut()).unwrap();

    let (converter, mut rows) =
        (Converter::new(stream.simd, frame.packing(), to), vec![0; 3 * width * height]);
    rows.chunks_mut(3 * width).enumerate().for_each(|(y, row)| converter.convert(0, y, 0, row));
    assert!(bytes_of(&streamed) == rows);
}

#[test]
fn picked_pairs_have_the_colours_of_the_whole_row() {
    let (stream, left) = (CpuBackend::open().stream_at(Level::new()), 2);
    for format in ColorFormat::ALL {
        let image = noise(&stream, SIZE, format.pixel_type(), 0);
        let frame = Frame::new(&image, format);
        let converter = Converter::new(stream.simd, frame.packing(), ColorFormat::Bgra);
        let mut row = vec![0; 4 * (SIZE.width - left)];
        converter.convert(left, 1, 0, &mut row);
        for step in [1, 9] {
            let starts: Vec<_> = (0..(SIZE.width - left) as u32).rev().step_by(step).collect();
            let [mut picked, mut pairs] = [(); 2].map(|()| vec![0; 8 * starts.len()]);
            converter.convert_pairs((left, &starts), 1, 0, &mut picked, &mut pairs);
            for (pair, start) in pairs.chunks(8).zip(starts) {
                let rest = &row[4 * start as usize..];
                assert!(pair.starts_with(&rest[..rest.len().min(8)]), "{format:?} {start}");
            }
        }
    }
}
