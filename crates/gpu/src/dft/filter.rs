//! Circular convolution with a prepared spectrum. One launch takes each column to its spectrum,
//! multiplies and takes it back, so the image's spectrum never reaches device memory.

use gpumat_core::{Result, Size};

use super::chain::Chain;
use super::lines::LineScratch;
use super::real::RealRows;
use super::surface::Surface;
use super::tile::{Ends, capacity};
use crate::stream::GpuStream;

pub(super) struct GpuFilter {
    rows: RealRows,
    columns: Chain,
    /// The conjugate of the response's half spectrum, divided by its area.
    spectrum: LineScratch,
    /// Whether half spectra are stored column by column. A group holds only a few whole columns, so it
    /// reads them best that way.
    transposed: bool,
}

impl GpuFilter {
    pub(super) fn new(stream: &GpuStream, response: Surface<'_>) -> Result<Self> {
        let Size { width, height } = response.size;
        let rows = RealRows::new(stream, width)?;
        let transposed = rows.takes_any_strides() && height <= capacity(stream);
        let columns = Chain::new(stream, height, 1)?;
        let spectrum = LineScratch::new(stream, width / 2 + 1, height, transposed)?;
        rows.forward(stream, response, spectrum.lines(), 1.0 / response.size.area() as f32)?;
        let lines = spectrum.lines().transposed();
        columns.run(stream, lines, lines, Ends { scale: [1.0, -1.0], ..Ends::PLAIN })?;
        Ok(Self { rows, columns, spectrum, transposed })
    }

    pub(super) fn run(&self, stream: &GpuStream, src: Surface<'_>, dst: Surface<'_>) -> Result<()> {
        let spectrum = self.spectrum.lines();
        let height = src.size.height.max(dst.size.height);
        let halves = LineScratch::new(stream, spectrum.points, height, self.transposed)?;
        let [input, output] = [src, dst].map(|it| halves.lines().band(0..it.size.height));
        self.rows.forward(stream, src, input, 1.0)?;
        let columns = [input, spectrum, output].map(|rows| rows.transposed());
        self.columns.filter(stream, columns, Ends { scale: [1.0, -1.0], ..Ends::PLAIN })?;
        self.rows.inverse(stream, output, dst, 1.0)
    }
}
