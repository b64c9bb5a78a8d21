//! Small and awkward sizes, in views of every kind.

use gpumat::{Dyn, Error, HostMat, Result, Size, Stream};
use gpumat_tests::{Guarded, assert_same, stream, widths_and_offsets};

use super::operation::{Entry, Operation, variant, variants};

/// Where an operand lies.
#[derive(Clone, Copy, Debug)]
enum Place {
    /// It fills its allocation, so that a sanitizer sees any step past either end.
    Packed,
    /// In a parent with aligned rows, at this offset.
    Aligned(usize),
    OddPitch(usize),
}

/// Runs an operation, whose inputs and guards must stay as they are, and gives its outputs.
fn run_at(
    operation: &mut Operation,
    stream: &Stream,
    operands: &[HostMat],
    [src, dst]: [Place; 2],
) -> Result<Vec<HostMat>> {
    let upload = |(index, pixels)| match if index < operation.inputs { src } else { dst } {
        Place::Packed => Guarded::<Dyn>::packed(stream, pixels),
        Place::Aligned(offset) => Guarded::holding(stream, pixels, (offset + index) % 18),
        Place::OddPitch(offset) => Guarded::with_odd_pitch(stream, pixels, (offset + index) % 18),
    };
    let mut mats: Vec<_> = operands.iter().enumerate().map(upload).collect();
    let mut views: Vec<_> = mats.iter_mut().map(Guarded::view_mut).collect();
    let outcome = operation.call(stream, views.iter_mut().map(|view| &mut **view));
    drop(views);
    let mut after: Vec<_> = mats.into_iter().map(|mat| mat.finish(stream)).collect();
    let untouched = if outcome.is_ok() { operation.inputs } else { operands.len() };
    for (after, before) in after.iter().zip(operands).take(untouched) {
        assert_same(after, before, "an input, or the output of a refused call");
    }
    outcome.map(|()| after.split_off(operation.inputs))
}

#[track_caller]
pub fn assert_invalid<T>(outcome: Result<T>, size: Size) {
    let error = outcome.err();
    assert!(matches!(error, Some(Error::Invalid { .. })), "{size} gave {error:?}");
}

fn check(operation: &mut Operation, stream: &Stream, size: Size, places: &[[Place; 2]]) {
    let operands = operation.random_operands(size, size.area());
    if !operation.takes(size) {
        return assert_invalid(run_at(operation, stream, &operands, places[0]), size);
    }
    let expected = operation.expected(&operands);
    for &places in places {
        let case = format!("{size} of {}, {places:?}", operands[0].pixel_type());
        let found = run_at(operation, stream, &operands, places);
        let found = found.unwrap_or_else(|error| panic!("{case}: {error}"));
        assert_eq!(found.len(), expected.len());
        found
            .iter()
            .zip(&expected)
            .for_each(|(is, should_be)| operation.judge(is, should_be, &case));
    }
}

/// Every variant once, which is little enough for the slowest sanitizer.
pub fn packed(entry: Entry) {
    let stream = stream();
    for mut operation in variants(entry) {
        check(&mut operation, &stream, Size::new(37, 11), &[[Place::Packed; 2]]);
    }
}

pub fn tiny_and_awkward(entry: Entry) {
    let stream = stream();
    let places = [[Place::Packed; 2], [Place::OddPitch(1), Place::OddPitch(2)]];
    for mut operation in variants(entry) {
        for size in [(1, 1), (1, 37), (37, 1), (2, 2), (3, 3), (131, 47)] {
            check(&mut operation, &stream, size.into(), &places);
        }
    }
}

pub fn every_width(entry: Entry) {
    let stream = stream();
    for (turn, mut operation) in variants(entry).enumerate() {
        for (Size { width, height }, src, dst) in widths_and_offsets() {
            let places = match (width / 16 + turn) % 3 {
                0 => [Place::Aligned(src), Place::OddPitch(dst)],
                1 => [Place::OddPitch(src), Place::Aligned(dst)],
                _ => [Place::Aligned(src), Place::Aligned(dst)],
            };
            let size = Size::new(width, height.max(*operation.sides.start()));
            check(&mut operation, &stream, size, &[places]);
        }
    }
}

/// An empty job is done or refused, and the next one is right.
pub fn empty(entry: Entry) {
    let (stream, mut operation) = (stream(), variant(entry, 0));
    for size in [(0, 0), (0, 5), (5, 0)].map(Size::from) {
        let operands = operation.random_operands(size, 1);
        let outcome = run_at(&mut operation, &stream, &operands, [Place::Aligned(1); 2]);
        if outcome.is_err() {
            assert_invalid(outcome, size);
        }
    }
    check(&mut operation, &stream, Size::new(9, 5), &[[Place::Packed; 2]]);
}
