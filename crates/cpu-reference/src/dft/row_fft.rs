//! Transforms of each row. An input row is cropped or padded with zeros, and so is a real output.

use std::ops::Mul;

use bytemuck::{Pod, cast_slice_mut};
use realfft::{ComplexToReal, RealToComplex};
use rustfft::Fft;

use super::{Aligned, COST, Point};
use crate::rows::{Rows, RowsMut};

/// It is empty below the input.
pub(super) fn row<T: Pod>(src: Rows<'_, T>, y: usize) -> &[T] {
    if y < src.height() { src.row(y) } else { &[] }
}

fn load<T: Pod + Mul<f32, Output = T>>(src: Rows<'_, T>, y: usize, scale: f32, line: &mut [T]) {
    let from = row(src, y);
    let (values, padding) = line.split_at_mut(from.len().min(line.len()));
    values.iter_mut().zip(from).for_each(|(to, &from)| *to = from * scale);
    padding.fill(T::zeroed());
}

pub(super) fn complex(
    fft: &dyn Fft<f32>,
    src: Rows<'_, Point>,
    scale: f32,
    dst: RowsMut<'_, Point>,
) {
    dst.par_bands(COST, |first, mut band| {
        let mut scratch = Aligned::new(fft.get_inplace_scratch_len());
        for y in 0..band.height() {
            load(src, first + y, scale, band.row(y));
            fft.process_with_scratch(band.row(y), scratch.points());
        }
    });
}

pub(super) fn from_real(
    fft: &dyn RealToComplex<f32>,
    src: Rows<'_, f32>,
    scale: f32,
    dst: RowsMut<'_, Point>,
) {
    dst.par_bands(COST, |first, mut band| {
        let [mut line, mut scratch] = [fft.complex_len(), fft.get_scratch_len()].map(Aligned::new);
        let line = &mut cast_slice_mut(line.points())[..fft.len()];
        for y in 0..band.height() {
            load(src, first + y, scale, line);
            fft.process_with_scratch(line, band.row(y), scratch.points())
                .expect("the lengths are the plan's");
        }
    });
}

pub(super) fn to_real(
    fft: &dyn ComplexToReal<f32>,
    src: Rows<'_, Point>,
    scale: f32,
    dst: RowsMut<'_, f32>,
) {
    dst.par_bands(COST, |first, mut band| {
        let [mut line, mut scratch] = [fft.complex_len(), fft.get_scratch_len()].map(Aligned::new);
        let line = line.points();
        let mut uncropped = (band.width() < fft.len()).then(|| fft.make_output_vec());
        for y in 0..band.height() {
            load(src, first + y, scale, line);
            line[0].im = 0.0;
            if fft.len().is_multiple_of(2) {
                line[fft.len() / 2].im = 0.0;
            }
            let row = band.row(y);
            fft.process_with_scratch(
                line,
                uncropped.as_deref_mut().unwrap_or(row),
                scratch.points(),
            )
            .expect("the lengths are the plan's, and the ends are real");
            if let Some(uncropped) = &uncropped {
                row.copy_from_slice(&uncropped[..row.len()]);
            }
        }
    });
}
