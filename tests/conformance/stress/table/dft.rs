use gpumat::Depth::F32;
use gpumat::dft::DftKind::{Forward, Inverse, RealForward, RealInverse};
use gpumat::dft::{Convolver, ConvolverParams, DftParams, DftScaling};
use gpumat::{Border, HostMat, Size};
use gpumat_tests::oracle::dft::{self as oracle, Value, values};
use gpumat_tests::oracle::matrix::{build, pixel};

use super::{from_numbers, typed};
use crate::dft::engines;
use crate::stress::content::Content::{Bits, Impulses, Left, Signal, Wild};
use crate::stress::operation::{Operation, Turn, mat};

fn stored(values: impl IntoIterator<Item = Value>, like: &HostMat) -> [HostMat; 1] {
    let numbers =
        values.into_iter().flat_map(|it| [it.re, it.im].into_iter().take(like.channels()));
    [from_numbers(like.size(), like.pixel_type(), numbers)]
}

fn half(size: Size) -> Size {
    Size::new(size.width / 2 + 1, size.height)
}

fn transform(turn: &Turn, rows: bool) -> Operation {
    let (real, complex) = (mat(F32, 1), mat(F32, 2));
    let (kind, src, dst) = turn.pick([
        (Forward, complex, complex),
        (RealForward, real, complex.sized(half)),
        (RealInverse, complex.sized(half), real),
        (Inverse, complex, complex),
    ]);
    let engine = turn.pick([0, 0, 1, 1]) ^ usize::from(rows);
    Operation::new(&[src.of(Impulses)], &[dst], move |stream, src, dst| {
        let engines = engines(stream);
        let engine = Some(engines[engine % engines.len()]);
        let params = DftParams { rows, engine, scaling: Some(DftScaling::None), size: None };
        match kind {
            Forward | RealForward => stream.dft_into(src[0], &params, dst[0]),
            Inverse => stream.inverse_dft_into(src[0], &params, dst[0]),
            RealInverse => stream.inverse_real_dft_into(src[0], &params, dst[0]),
        }
    })
    .oracle(move |all| {
        let size = all[usize::from(kind == RealInverse)].size();
        stored(oracle::dft(&all[0], kind, size, rows), &all[1])
    })
    .within(1e-5)
    .repeating([false, rows])
}

pub fn dft(turn: &Turn) -> Operation {
    transform(turn, false)
}

pub fn dft_by_rows(turn: &Turn) -> Operation {
    transform(turn, true)
}

pub fn convolve(turn: &Turn) -> Operation {
    let (correlate, border) = turn.pick([(false, Border::default()), (true, Border::Reflect)]);
    let (image, params) = (mat(F32, 1).of(Signal), ConvolverParams { correlate, border });
    Operation::new(&[image, image.sized(|_| Size::new(3, 4))], &[image], move |stream, src, dst| {
        Convolver::new(stream, src[1], src[0].size(), &params)?.apply_into(stream, src[0], dst[0])
    })
    .oracle(move |all| {
        stored(oracle::convolve(&typed(&all[0]), &typed(&all[1]), correlate, border), &all[2])
    })
    .within(1e-5)
}

pub fn multiply_spectra(turn: &Turn) -> Operation {
    let (spectrum, conjugate) = (mat(F32, 2).of(Wild), turn.pick([false, true]));
    Operation::new(&[spectrum; 2], &[spectrum], move |stream, src, dst| match conjugate {
        true => stream.multiply_conjugate_into(src[0], src[1], dst[0]),
        false => stream.multiply_spectra_into(src[0], src[1], dst[0]),
    })
    .oracle(move |all| {
        let pairs = values(&all[0]).into_iter().zip(values(&all[1]));
        stored(pairs.map(|(a, b)| a * if conjugate { b.conj() } else { b }), &all[2])
    })
    .within(1e-6)
}

pub fn magnitude(_: &Turn) -> Operation {
    Operation::new(&[mat(F32, 2).of(Wild)], &[mat(F32, 1)], |stream, src, dst| {
        stream.magnitude_into(src[0], dst[0])
    })
    .oracle(|all| stored(values(&all[0]).iter().map(|it| it.norm().into()), &all[1]))
    .within(1e-6)
}

pub fn phase(turn: &Turn) -> Operation {
    Operation::new(
        &[mat(F32, 2).of(turn.pick([Wild, Bits]))],
        &[mat(F32, 1)],
        |stream, src, dst| stream.phase_into(src[0], dst[0]),
    )
    .oracle(|all| stored(values(&all[0]).iter().map(|it| it.arg().into()), &all[1]))
    .within(1e-6)
}

/// A column that is its own mirror image keeps its symmetric part.
pub fn full_spectrum(turn: &Turn) -> Operation {
    let (spectrum, rows) = (mat(F32, 2).of(Signal), turn.pick([false, true]));
    Operation::new(&[spectrum.sized(half)], &[spectrum], move |stream, src, dst| {
        stream.full_spectrum_into(src[0], &DftParams { rows, ..Default::default() }, dst[0])
    })
    .oracle(move |all| {
        let (given, Size { width, height }) = (values(&all[0]), all[1].size());
        let at = |x: usize, y: usize| (x <= width / 2).then(|| given[y * all[0].width() + x]);
        let value = |index: usize| {
            let (x, y) = (index % width, index / width);
            let mirrored = at((width - x) % width, if rows { y } else { (height - y) % height });
            let known = Vec::from_iter(at(x, y).into_iter().chain(mirrored.map(|it| it.conj())));
            known.iter().sum::<Value>() / known.len() as f64
        };
        stored((0..width * height).map(value), &all[1])
    })
    .within(1e-7)
    .repeating([false, true])
}

pub fn center_spectrum(turn: &Turn) -> Operation {
    let (spectrum, undo) = turn.pick([(mat(F32, 1), false), (mat(F32, 2), true)]);
    Operation::new(&[spectrum], &[spectrum.in_parts([2, 2])], move |stream, src, dst| match undo {
        true => stream.uncenter_spectrum_into(src[0], &DftParams::default(), dst[0]),
        false => stream.center_spectrum_into(src[0], &DftParams::default(), dst[0]),
    })
    .oracle(move |all| {
        let from = |at: usize, side: usize| (at + (side + usize::from(!undo)) / 2) % side;
        let moved = |x, y| pixel(&all[0], from(x, all[0].width()), from(y, all[0].height()));
        [build(all[0].size(), all[0].pixel_type(), moved)]
    })
}

/// A side has the factor 17, which spares the test clFFT's compiling a plan for each size.
pub fn phase_correlate(_: &Turn) -> Operation {
    let image = mat(F32, 1).of(Left).sized(|it| match it.width < it.height {
        true => Size::new(it.width, it.height.next_multiple_of(17)),
        false => Size::new(it.width.next_multiple_of(17), it.height),
    });
    Operation::new(&[image; 2], &[mat(F32, 3).sized(|_| Size::new(1, 1))], |stream, src, dst| {
        let shift = stream.phase_correlate(src[0], src[1])?;
        stream.fill([shift.x, shift.y, shift.response], dst[0])
    })
    .within(1e-2)
    .repeating([false; 2])
}
