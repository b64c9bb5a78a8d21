use gpumat::Depth::{F32, I16, I32, U8, U16};
use gpumat::stereo::{
    BilateralParams, DenseParams, Disparity, DisparityScale, INVALID_DISPARITY, MedianParams,
    Point, SpeckleParams,
};
use gpumat::{HostMat, MatRef, MatView, MatViewMut, Size};
use gpumat_tests::oracle::matrix::{convert, select};
use gpumat_tests::oracle::{blocks, dense, stereo as oracle};

use super::{channels, from_fn, from_numbers, map, typed};
use crate::stress::content::Content::{Gentle, Mask, Steps, Wild};
use crate::stress::operation::{Operand, Operation, Turn, mat};

type Q = [[f64; 4]; 4];

/// Its points depend on the disparity alone, so they repeat with it.
const LEVEL: Q =
    [[0.0, 0.0, 1.0, -3.0], [0.0, 0.0, 2.0, 5.0], [0.0, 0.0, 0.0, 50.0], [0.0, 0.0, 1.0, 5.0]];
const TILTED: Q = [
    [0.9, 0.1, -0.3, -31.5],
    [-0.2, 1.1, 0.4, -20.25],
    [0.05, 0.07, 0.6, 480.0],
    [0.0, 0.0, 1.5, 90.0],
];
const SPECKLES: SpeckleParams = SpeckleParams { max_size: 6, max_difference: 1.0 };

fn scale() -> DisparityScale {
    DisparityScale::new(0, 16, 16).unwrap()
}

fn steps() -> Operand {
    mat(I16, 1).of(Steps)
}

fn guide(turn: &Turn) -> Operand {
    mat(U8, turn.pick([1, 3, 4])).of(Gentle)
}

fn read(steps: &MatRef) -> Disparity<MatView<'_>> {
    Disparity::new(steps.as_view(), scale()).unwrap()
}

fn written(steps: &mut MatRef) -> Disparity<MatViewMut<'_>> {
    Disparity::new(steps.as_view_mut(), scale()).unwrap()
}

pub fn filter_speckles(turn: &Turn) -> Operation {
    let is_plain = turn.pick([false, true]);
    Operation::new(&[], &[steps()], move |stream, _, dst| match is_plain {
        true => stream.filter_speckles_in_image(
            dst[0],
            INVALID_DISPARITY.into(),
            &SpeckleParams { max_difference: 16.0, ..SPECKLES },
        ),
        false => stream.filter_speckles(&mut written(dst[0]), &SPECKLES),
    })
    .oracle(|all| [oracle::filter_speckles(&typed(&all[0]), 6, 16).into_dyn()])
    .with_scratch(4, 0)
}

pub fn fill_holes(_: &Turn) -> Operation {
    Operation::new(&[], &[steps()], |stream, _, dst| stream.fill_holes(&mut written(dst[0])))
        .oracle(|all| [oracle::fill_holes(&typed(&all[0])).into_dyn()])
}

pub fn weighted_median(turn: &Turn) -> Operation {
    let params = MedianParams { radius: turn.pick([1, 4, 7]), ..Default::default() };
    Operation::new(&[steps(), guide(turn)], &[mat(I16, 1)], move |stream, src, dst| {
        stream.weighted_median_into(&read(src[0]), src[1], &params, &mut written(dst[0]))
    })
    .oracle(move |all| {
        [oracle::weighted_median(&typed(&all[0]), &channels(&all[1]), &params).into_dyn()]
    })
}

pub fn bilateral(turn: &Turn) -> Operation {
    let params = BilateralParams { radius: turn.pick([1, 3]), ..Default::default() };
    Operation::new(&[steps(), guide(turn)], &[mat(I16, 1)], move |stream, src, dst| {
        stream.disparity_bilateral_into(&read(src[0]), src[1], &params, &mut written(dst[0]))
    })
    .oracle(move |all| {
        [blocks::bilateral(&typed(&all[0]), scale(), &channels(&all[1]), &params).into_dyn()]
    })
}

pub fn make_dense(turn: &Turn) -> Operation {
    let median = MedianParams { radius: 1, ..Default::default() };
    let params = DenseParams { speckles: SPECKLES, median, significant_bits: 8 };
    let left = turn.pick([mat(U8, 4), mat(U8, 1), mat(U8, 3), mat(U16, 1)]).of(Gentle);
    Operation::new(&[steps(), left], &[mat(I16, 1), mat(U8, 1)], move |stream, src, dst| {
        let [dense, measured] = dst else { unreachable!() };
        stream.make_dense_into(&read(src[0]), src[1], &params, &mut written(dense), measured)
    })
    .oracle(move |all| {
        let (matched, guide) = (typed(&all[0]), channels(&convert(&all[1], U8, 1.0, 0.0)));
        let trimmed = dense::trim(&oracle::filter_speckles(&matched, 6, 16), &guide, 16);
        let filled = dense::fill(&trimmed, &guide, 16, 0..=240);
        let smooth = dense::smooth(&oracle::weighted_median(&filled, &guide, &median), 16);
        let measured = dense::measured(&smooth, &matched, 16);
        [smooth.into_dyn(), measured.into_dyn()]
    })
    .with_scratch(4, 0)
}

pub fn valid_mask(_: &Turn) -> Operation {
    Operation::new(&[steps()], &[mat(U8, 1)], |stream, src, dst| {
        stream.valid_mask_into(&read(src[0]), dst[0])
    })
    .oracle(|all| [map(&all[0], |it: i16| if it == INVALID_DISPARITY { 0_u8 } else { 255 })])
}

pub fn keep_measured(_: &Turn) -> Operation {
    Operation::new(&[steps(), mat(U8, 1).of(Mask)], &[mat(I16, 1)], |stream, src, dst| {
        stream.keep_measured_into(&read(src[0]), src[1], &mut written(dst[0]))
    })
    .oracle(|all| [select(&all[1], &all[0], &from_fn(all[0].size(), |_, _| INVALID_DISPARITY))])
}

pub fn color_disparity(_: &Turn) -> Operation {
    Operation::new(&[steps()], &[mat(U8, 4)], |stream, src, dst| {
        stream.color_disparity_into(&read(src[0]), dst[0])
    })
    .oracle(|all| [map(&all[0], |it| oracle::color(it, 0, 16, 16))])
}

fn exported(all: &[HostMat], factor: f64, invalid: f64) -> [HostMat; 1] {
    let value =
        |&it: &i16| if it == INVALID_DISPARITY { invalid } else { f64::from(it) / 16.0 * factor };
    [from_numbers(all[1].size(), all[1].pixel_type(), all[0].values().unwrap().iter().map(value))]
}

pub fn disparity_to_pixels(_: &Turn) -> Operation {
    Operation::new(&[steps()], &[mat(F32, 1)], |stream, src, dst| {
        stream.disparity_to_pixels_into(&read(src[0]), dst[0])
    })
    .oracle(|all| exported(all, 1.0, f64::NAN))
    .within(0.0)
}

pub fn export_disparity(turn: &Turn) -> Operation {
    Operation::new(&[steps()], &[mat(turn.pick([U16, U8]), 1)], |stream, src, dst| {
        stream.export_disparity_into(&read(src[0]), 20.0, 99.0, dst[0])
    })
    .oracle(|all| exported(all, 20.0, 99.0))
}

/// These values of each point, of which the fourth is 1.
fn points(all: &[HostMat], q: &Q, values: std::ops::Range<usize>) -> [HostMat; 1] {
    let (steps, width) = (all[0].values::<i16>().unwrap(), all[0].width());
    let point = |(index, &value): (usize, &i16)| {
        let [x, y, z] = oracle::point(q, (index % width, index / width), value, 16);
        [x, y, z, 1.0].into_iter().take(values.end).skip(values.start)
    };
    [from_numbers(all[1].size(), all[1].pixel_type(), steps.iter().enumerate().flat_map(point))]
}

pub fn reproject(turn: &Turn) -> Operation {
    let (q, count) = turn.pick([(LEVEL, 3), (TILTED, 4)]);
    Operation::new(&[steps()], &[mat(F32, count)], move |stream, src, dst| {
        stream.reproject_to_3d_into(&read(src[0]), &q, dst[0])
    })
    .oracle(move |all| points(all, &q, 0..count))
    .within(1e-6)
    .repeating([q == LEVEL; 2])
}

pub fn depth_map(_: &Turn) -> Operation {
    Operation::new(&[steps()], &[mat(F32, 1)], |stream, src, dst| {
        stream.depth_map_into(&read(src[0]), &LEVEL, dst[0])
    })
    .oracle(|all| points(all, &LEVEL, 2..3))
    .within(1e-6)
}

/// The points replace the start of a row that has room for one more than all.
pub fn compact_points(turn: &Turn) -> Operation {
    let row = mat(I32, 4).sized(|it| Size::new(it.area() + 1, 1));
    Operation::new(&[mat(F32, 3).of(Wild), guide(turn)], &[row], |stream, src, dst| {
        let cloud = stream.compact_points(src[0], src[1], 0.75)?;
        let points = cloud.points(stream)?;
        stream.copy_into(&points, &mut *dst[0].columns_mut(0..points.width())?)
    })
    .oracle(|all| {
        let (positions, colors) = (typed::<[f32; 3]>(&all[0]), channels::<3>(&all[1]));
        let pairs = positions.pixels().iter().zip(colors.pixels());
        let kept = pairs.filter(|(position, _)| position[2] > 0.0 && position[2] <= 0.75);
        let kept: Vec<_> =
            kept.map(|(&position, &[r, g, b])| Point { position, color: [r, g, b, 255] }).collect();
        let (mut row, bytes) = (all[2].clone(), bytemuck::cast_slice(&kept));
        row.bytes_mut()[..bytes.len()].copy_from_slice(bytes);
        [row]
    })
    .repeating([false; 2])
}
