use std::ops::Range;

use gpumat::Depth::{F32, I32, U8, U16};
use gpumat::histogram::HistogramAxis;
use gpumat::{HostMat, MatRef, Size};
use gpumat_tests::oracle::histogram as oracle;
use gpumat_tests::oracle::matrix::numbers;

use super::from_numbers;
use crate::stress::content::Content::{Coordinates, Gentle, Mask};
use crate::stress::operation::{Operand, Operation, Turn, mat};

/// An image, and the range of the bins on its last channel.
fn binned(turn: &Turn) -> (Operand, Range<f64>) {
    let (image, low, high) = turn.pick([
        (mat(U8, 1), 0.0, 256.0),
        (mat(U16, 2), 99.0, 60_000.0),
        (mat(U8, 3), 10.0, 180.0),
        (mat(F32, 4).of(Coordinates), -9.0, 15.5),
    ]);
    (image, low..high)
}

fn axis<'a>(image: &'a MatRef, bins: usize, range: &Range<f64>) -> HistogramAxis<'a> {
    HistogramAxis::new(image, image.channels() - 1, bins, range.clone())
}

fn bins_of(image: &HostMat, bins: usize, range: &Range<f64>) -> Vec<Option<usize>> {
    let last = |pixel: &[f64]| oracle::bin(pixel[pixel.len() - 1], bins, range);
    numbers(image).chunks(image.channels()).map(last).collect()
}

fn counted(cells: impl IntoIterator<Item = Option<usize>>, like: &HostMat) -> [HostMat; 1] {
    let mut counts = vec![0.0; like.size().area()];
    cells.into_iter().flatten().for_each(|cell| counts[cell] += 1.0);
    [from_numbers(like.size(), like.pixel_type(), counts)]
}

pub fn histogram(turn: &Turn) -> Operation {
    let ((image, range), (_, same)) = (binned(turn), binned(turn));
    Operation::new(
        &[image],
        &[mat(I32, 1).sized(|_| Size::new(256, 1))],
        move |stream, src, dst| stream.histogram_into(&[axis(src[0], 256, &range)], None, dst[0]),
    )
    .oracle(move |all| counted(bins_of(&all[0], 256, &same), &all[1]))
    .repeating([false; 2])
}

pub fn histogram_of_pairs(_: &Turn) -> Operation {
    const RANGE: Range<f64> = 3.0..250.0;
    let inputs = [mat(U8, 1), mat(U8, 3), mat(U8, 1).of(Mask)];
    Operation::new(&inputs, &[mat(I32, 1).sized(|_| Size::new(7, 5))], |stream, src, dst| {
        let axes = [axis(src[0], 5, &RANGE), axis(src[1], 7, &RANGE)];
        stream.histogram_into(&axes, Some(&*src[2].as_view().into_typed()?), dst[0])
    })
    .oracle(|all| {
        let pairs = bins_of(&all[0], 5, &RANGE).into_iter().zip(bins_of(&all[1], 7, &RANGE));
        let kept = pairs.zip(all[2].bytes()).filter(|(_, mask)| **mask != 0);
        counted(kept.map(|((row, column), _)| Some(7 * row? + column?)), &all[3])
    })
    .repeating([false; 2])
}

pub fn back_project(turn: &Turn) -> Operation {
    let ((image, range), (_, same)) = (binned(turn), binned(turn));
    let counts = mat(I32, 1).of(Gentle).sized(|_| Size::new(30, 1));
    Operation::new(&[image, counts], &[mat(U8, 1)], move |stream, src, dst| {
        stream.back_project_into(&[axis(src[0], 30, &range)], src[1], 1.5, dst[0])
    })
    .oracle(move |all| {
        let counts = numbers(&all[1]);
        let level = |bin: Option<usize>| bin.map_or(0, |it| oracle::level(counts[it] as f32, 1.5));
        let levels = bins_of(&all[0], 30, &same).into_iter().map(level).map(f64::from);
        [from_numbers(all[2].size(), all[2].pixel_type(), levels)]
    })
}
