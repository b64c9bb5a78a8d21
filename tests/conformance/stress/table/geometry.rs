use gpumat::Depth::{F32, I16, U8, U16};
use gpumat::geometry::Interpolation::{Cubic, Linear, Nearest};
use gpumat::geometry::{Map, RemapParams, ResizeFilter, Transform};
use gpumat::{Border, HostMat, Size};
use gpumat_tests::oracle::geometry::{self as oracle, Image};

use super::{from_numbers, map, typed};
use crate::stress::content::Content::{Coordinates, Wild};
use crate::stress::operation::{Operand, Operation, Turn, mat};

fn stored(image: Image, like: &HostMat) -> [HostMat; 1] {
    [from_numbers(image.size, like.pixel_type(), image.values)]
}

fn integers(turn: &Turn) -> Operand {
    turn.pick([mat(U8, 1), mat(U8, 2), mat(U8, 3), mat(U8, 4), mat(U16, 1)])
}

fn doubled(size: Size) -> Size {
    Size::new(2 * size.width, 2 * size.height)
}

fn resize(src: Operand, dst: Operand, filter: ResizeFilter) -> Operation {
    Operation::new(&[src], &[dst], move |stream, src, dst| {
        stream.resize_into(src[0], filter, dst[0])
    })
    .oracle(move |all| {
        stored(oracle::resize(&Image::of(&all[0]), all[1].size(), filter.into()), &all[1])
    })
    .with_sides(1..=1 << 20)
}

pub fn enlarge(turn: &Turn) -> Operation {
    use ResizeFilter::{Area, Cubic, Linear, Nearest};
    let image = integers(turn);
    resize(image, image.sized(doubled), turn.pick([Linear, Nearest, Cubic, Area, Linear]))
}

pub fn shrink(turn: &Turn) -> Operation {
    use ResizeFilter::{AntialiasedCubic, AntialiasedLinear, Area, Linear, Nearest};
    let filter = turn.pick([Area, AntialiasedLinear, Linear, AntialiasedCubic, Nearest]);
    resize(integers(turn).sized(doubled), integers(turn), filter)
}

/// Past four taps, the axes take a pass each.
pub fn shrink_far(turn: &Turn) -> Operation {
    let image = turn.pick([mat(U8, 1), mat(U16, 3)]);
    let filter = turn.pick([ResizeFilter::AntialiasedCubic, ResizeFilter::Area]);
    resize(image.sized(|it| Size::new(6 * it.width, it.height)), image, filter)
        .with_sides(1..=1 << 21)
}

/// The width alone changes, so that it takes a million rows.
pub fn resize_floats(turn: &Turn) -> Operation {
    use ResizeFilter::{Area, Cubic, Linear, Nearest};
    let (image, filter) =
        (mat(F32, turn.pick([1, 2, 3, 4])), turn.pick([Linear, Cubic, Area, Nearest]));
    let wide = image.sized(|it| Size::new(2 * it.width, it.height));
    resize(image.of(Wild), wide, filter).within(1e-5).with_sides(1..=1 << 21)
}

/// The maps stay near 0, so wrapping is what reaches the far end of the source.
fn remap_params(turn: &Turn) -> RemapParams {
    let border = turn.pick([Border::Wrap, Border::constant(1.0), Border::Wrap, Border::Reflect101]);
    RemapParams { interpolation: turn.pick([Linear, Cubic, Nearest]), border }
}

pub fn remap(turn: &Turn) -> Operation {
    let (image, params, plane) = (integers(turn), remap_params(turn), mat(F32, 1).of(Coordinates));
    Operation::new(&[image, plane, plane], &[image], move |stream, src, dst| {
        stream.remap_into(src[0], Map::planes(src[1], src[2]), params, dst[0])
    })
    .oracle(move |all| {
        let planes = [&all[1], &all[2]].map(typed::<f32>);
        let point = |x, y| planes.each_ref().map(|plane| plane.get(x, y).unwrap());
        stored(oracle::remap(&Image::of(&all[0]), all[1].size(), params, point), &all[0])
    })
}

pub fn remap_floats(turn: &Turn) -> Operation {
    let (image, params) = (mat(F32, turn.pick([2, 1, 3, 4])), remap_params(turn));
    Operation::new(
        &[image.of(Wild), mat(F32, 2).of(Coordinates)],
        &[image],
        move |stream, src, dst| stream.remap_into(src[0], Map::pairs(src[1]), params, dst[0]),
    )
    .oracle(move |all| {
        let points = typed::<[f32; 2]>(&all[1]);
        let point = |x, y| points.get(x, y).unwrap();
        stored(oracle::remap(&Image::of(&all[0]), points.size(), params, point), &all[0])
    })
    .within(1e-5)
}

pub fn compact_map(_: &Turn) -> Operation {
    Operation::new(&[mat(F32, 2).of(Wild)], &[mat(I16, 3)], |stream, src, dst| {
        stream.compact_map_into(Map::pairs(src[0]), dst[0])
    })
    .oracle(|all| [map(&all[0], |point| oracle::compact_point(point).0)])
}

/// A compact map takes no large source.
pub fn remap_compact(turn: &Turn) -> Operation {
    let (image, params) = (integers(turn), remap_params(turn));
    let inputs = [image.sized(|_| Size::new(17, 13)), mat(I16, 3)];
    Operation::new(&inputs, &[image], move |stream, src, dst| {
        stream.remap_into(src[0], Map::compact(src[1]), params, dst[0])
    })
    .oracle(move |all| {
        let points = typed::<[i16; 3]>(&all[1]);
        let point = |x, y| {
            let [x, y, fractions] = points.get(x, y).unwrap();
            let [across, down] = fractions.to_le_bytes().map(|it| f32::from(it) / 256.0);
            if x == i16::MIN { [f32::NAN; 2] } else { [f32::from(x) + across, f32::from(y) + down] }
        };
        stored(oracle::remap(&Image::of(&all[0]), points.size(), params, point), &all[0])
    })
}

pub fn warp(turn: &Turn) -> Operation {
    const MOVE: [[f64; 3]; 3] = [[1.0, 0.0, 2.25], [0.0, 1.0, -1.5], [0.0, 0.0, 1.0]];
    const TILT: [[f64; 3]; 3] = [[0.9, 0.02, -3.0], [0.01, 0.97, 2.0], [1e-6, 2e-7, 0.97]];
    let (image, params, matrix) = (integers(turn), remap_params(turn), turn.pick([MOVE, TILT]));
    Operation::new(&[image], &[image], move |stream, src, dst| {
        stream.warp_into(src[0], Transform::perspective(matrix).inverted(), params, dst[0])
    })
    .oracle(move |all| {
        let point = |x, y| oracle::warp_point(matrix, all[0].size(), x, y);
        stored(oracle::remap(&Image::of(&all[0]), all[0].size(), params, point), &all[0])
    })
    .repeating([matrix == MOVE; 2])
}
