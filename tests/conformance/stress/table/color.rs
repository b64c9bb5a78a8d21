use gpumat::Depth::{F16, F32, U8, U16};
use gpumat::color::ColorFormat::{Bgr, Bgra, Gray, Hsv, Rgb, Rgba};
use gpumat::color::{ColorFormat, Frame, MeanShiftParams, NetworkInput, YuvEncoding};
use gpumat::{HostMat, Rect, Size};
use gpumat_tests::oracle::color as oracle;
use gpumat_tests::oracle::matrix::{build, numbers, pixel};

use super::{channels, from_numbers};
use crate::stress::content::Content::Gentle;
use crate::stress::operation::{Operand, Operation, Turn, mat};

const ENCODING: YuvEncoding = YuvEncoding::Bt709Limited;

fn image(format: ColorFormat) -> Operand {
    mat(U8, format.pixel_type().channels())
}

pub fn to_gray(turn: &Turn) -> Operation {
    let (depth, channels) = turn.pick([(U8, 3), (U8, 4), (U16, 3)]);
    Operation::new(&[mat(depth, channels)], &[mat(depth, 1)], |stream, src, dst| {
        stream.to_gray_into(src[0], dst[0])
    })
    .oracle(move |all| {
        let grey = |it: &[f64]| oracle::grey(it[0] as u64, it[1] as u64, it[2] as u64) as f64;
        [from_numbers(
            all[1].size(),
            all[1].pixel_type(),
            numbers(&all[0]).chunks(channels).map(grey),
        )]
    })
}

pub fn convert_color(turn: &Turn) -> Operation {
    let (from, to) = turn.pick([(Rgb, Hsv), (Gray, Bgra), (Rgba, Bgr), (Hsv, Gray)]);
    Operation::new(&[image(from)], &[image(to)], move |stream, src, dst| {
        stream.convert_color_into(Frame::new(src[0], from), to, dst[0])
    })
    .oracle(move |all| {
        let convert = |x, y| oracle::encode(oracle::decode(pixel(&all[0], x, y), from), to);
        [build(all[0].size(), to.pixel_type(), convert)]
    })
}

fn even(size: Size) -> Size {
    Size::new(size.width.next_multiple_of(2), size.height.next_multiple_of(2))
}

fn decoded(size: Size, to: ColorFormat, yuv: impl Fn(usize, usize) -> [u8; 3]) -> [HostMat; 1] {
    let rgba = |x, y| oracle::decode(&oracle::from_yuv(yuv(x, y), ENCODING), Rgb);
    [build(size, to.pixel_type(), |x, y| oracle::encode(rgba(x, y), to))]
}

pub fn from_nv12(turn: &Turn) -> Operation {
    let to = turn.pick([Rgb, Bgra, Gray]);
    let chroma = mat(U8, 2).sized(|it| Size::new(it.width.div_ceil(2), it.height.div_ceil(2)));
    Operation::new(
        &[mat(U8, 1).sized(even), chroma],
        &[image(to).sized(even)],
        move |stream, src, dst| {
            stream.convert_color_into(Frame::nv12_planes(src[0], src[1], ENCODING), to, dst[0])
        },
    )
    .oracle(move |all| {
        decoded(all[0].size(), to, |x, y| {
            let chroma = pixel(&all[1], x / 2, y / 2);
            [pixel(&all[0], x, y)[0], chroma[0], chroma[1]]
        })
    })
}

pub fn from_yuyv(turn: &Turn) -> Operation {
    let to = turn.pick([Rgb, Bgra, Gray]);
    Operation::new(&[mat(U8, 2).sized(even)], &[image(to).sized(even)], move |stream, src, dst| {
        stream.convert_color_into(Frame::yuyv(src[0], ENCODING), to, dst[0])
    })
    .oracle(move |all| {
        decoded(all[0].size(), to, |x, y| {
            [(x, 0), (x & !1, 1), (x | 1, 1)].map(|(x, byte)| pixel(&all[0], x, y)[byte])
        })
    })
}

pub fn mean_shift(turn: &Turn) -> Operation {
    let (count, radius) = turn.pick([(4, 1), (3, 3)]);
    let params = MeanShiftParams { iterations: 2, ..MeanShiftParams::new(radius, 20.0) };
    Operation::new(&[mat(U8, count).of(Gentle)], &[mat(U8, count)], move |stream, src, dst| {
        stream.mean_shift_into(src[0], &params, dst[0])
    })
    .oracle(move |all| {
        let image = channels(&all[0]);
        let shifted = |x, y| oracle::mean_shift(&image, x, y, &params)[..count].to_vec();
        [build(image.size(), all[0].pixel_type(), shifted)]
    })
}

fn tensor(all: &[HostMat], regions: &[Rect], input: &NetworkInput) -> [HostMat; 1] {
    let (frame, Size { width, height }) = (channels(&all[0]), input.size);
    let value = |index: usize| {
        let (x, y, plane) = (index % width, index / width % height, index / width / height);
        oracle::network_value(&frame, input, input.mapping(regions[plane / 3]), plane % 3, [x, y])
    };
    [from_numbers(all[1].size(), all[1].pixel_type(), (0..all[1].size().area()).map(value))]
}

pub fn network_input(turn: &Turn) -> Operation {
    let (count, depth, tolerance) = turn.pick([(3, F32, 1e-5), (1, F16, 1e-3), (4, F32, 1e-5)]);
    let planes = mat(depth, 1).sized(|it| Size::new(it.width, 3 * it.height)).in_parts([1, 3]);
    Operation::new(&[mat(U8, count)], &[planes], |stream, src, dst| {
        stream.network_input_into(src[0], &NetworkInput::imagenet(src[0].size()), dst[0]).map(drop)
    })
    .oracle(|all| tensor(all, &[all[0].size().into()], &NetworkInput::imagenet(all[0].size())))
    .within(tolerance)
    .with_sides(1..=NetworkInput::MAX_SIDE)
}

pub fn network_batch(_: &Turn) -> Operation {
    let input = NetworkInput::imagenet((9, 7));
    let regions = |size: Size| {
        let (x, y) = (size.width.saturating_sub(5), size.height.saturating_sub(20));
        [size.into(), Rect::new(x, y, size.width - x, size.height - y)]
    };
    let planes = mat(F32, 1).sized(|_| Size::new(9, 42));
    Operation::new(&[mat(U8, 3)], &[planes], move |stream, src, dst| {
        stream.network_batch_into(src[0], &regions(src[0].size()), &input, dst[0]).map(drop)
    })
    .oracle(move |all| tensor(all, &regions(all[0].size()), &input))
    .within(1e-5)
    .repeating([false; 2])
}
