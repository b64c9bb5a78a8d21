//! Circular convolution with a prepared spectrum. Each column goes to its spectrum and back while it
//! is in the cache.

use std::sync::Arc;

use gpumat_core::{RawMat, Result, Size};
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use rustfft::{Fft, FftPlanner};

use super::columns::{Scratch, Source, for_each_column};
use super::plan::check_memory;
use super::{Point, row_fft};
use crate::device::CpuStream;
use crate::memory::large_vector;
use crate::rows::{Rows, RowsMut};

pub(super) struct CpuFilter {
    from_real: Arc<dyn RealToComplex<f32>>,
    to_real: Arc<dyn ComplexToReal<f32>>,
    /// Forward and inverse.
    columns: [Arc<dyn Fft<f32>>; 2],
    /// The response's half spectrum divided by its area, column by column.
    spectrum: Vec<Point>,
}

impl CpuFilter {
    pub(super) fn new(stream: &CpuStream, response: &RawMat) -> Result<Self> {
        let Size { width, height } = response.size();
        let half = Size::new(width / 2 + 1, height);
        check_memory(response.size())?;
        let (mut real, mut complex) = (RealFftPlanner::new(), FftPlanner::new());
        let (from_real, to_real) = (real.plan_fft_forward(width), real.plan_fft_inverse(width));
        let columns = [complex.plan_fft_forward(height), complex.plan_fft_inverse(height)];

        let (mut halves, scale) =
            (Scratch::new(stream, half)?, 1.0 / response.size().area() as f32);
        row_fft::from_real(&*from_real, Rows::of(response), scale, halves.top(height)?);
        let halves = halves.top(height)?;
        let halves = halves.as_rows();
        let mut spectrum = large_vector(half.area())?;
        (0..half.width).for_each(|x| spectrum.extend((0..height).map(|y| halves.row(y)[x])));
        columns[0].process(&mut spectrum);
        Ok(Self { from_real, to_real, columns, spectrum })
    }

    pub(super) fn run(&self, stream: &CpuStream, src: &RawMat, dst: &mut RawMat) -> Result<()> {
        let ([forward, inverse], height) = (&self.columns, dst.height());
        let size = Size::new(self.from_real.complex_len(), src.height().max(height));
        let mut halves = Scratch::new(stream, size)?;
        row_fft::from_real(&*self.from_real, Rows::of(src), 1.0, halves.top(src.height())?);
        let scratch = forward.get_inplace_scratch_len().max(inverse.get_inplace_scratch_len());
        let convolve = |x: usize, line: &mut [Point], scratch: &mut [Point]| {
            forward.process_with_scratch(line, scratch);
            let factors = &self.spectrum[x * line.len()..];
            line.iter_mut().zip(factors).for_each(|(value, factor)| *value *= factor);
            inverse.process_with_scratch(line, scratch);
        };
        let lengths = [forward.len(), scratch];
        for_each_column(
            stream.simd,
            Source::Top(src.height()),
            halves.top(size.height)?,
            lengths,
            &convolve,
        );
        row_fft::to_real(&*self.to_real, halves.top(height)?.as_rows(), 1.0, RowsMut::of(dst));
        Ok(())
    }
}
