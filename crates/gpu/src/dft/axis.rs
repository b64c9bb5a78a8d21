//! Complex transforms of any length.

use gpumat_core::dft::next_fast_length;
use gpumat_core::{Complex, Result};

use super::chain::Chain;
use super::lines::Lines;
use super::stages::{is_smooth, radices, root};
use super::tile::Ends;
use crate::pool::GpuBuffer;
use crate::stream::GpuStream;

pub(super) struct Axis {
    length: usize,
    chain: Chain,
    bluestein: Option<Bluestein>,
}

/// Bluestein's algorithm: between two products with a chirp, a transform is a convolution with the
/// chirp's conjugate, which can be padded to a fast length.
struct Bluestein {
    padded: usize,
    chirp: GpuBuffer,
    /// The conjugate of the spectrum to convolve with, divided by `padded`.
    spectrum: GpuBuffer,
}

/// The fast length from `least` to the next power of two that takes the least work.
fn cheapest_length(least: usize) -> usize {
    let lengths =
        std::iter::successors(Some(next_fast_length(least)), |it| Some(next_fast_length(it + 1)));
    let candidates = lengths.take_while(|&length| length <= least.next_power_of_two());
    candidates.min_by_key(|&length| length * radices(length).len()).expect("a power of two is fast")
}

impl Axis {
    /// `adjacent_lines` is how many lines a group should hold, to use memory well.
    pub(super) fn new(stream: &GpuStream, length: usize, adjacent_lines: usize) -> Result<Self> {
        if is_smooth(length) {
            let chain = Chain::new(stream, length, adjacent_lines)?;
            return Ok(Self { length, chain, bluestein: None });
        }
        let padded = cheapest_length(2 * length - 1);
        let phase = |n: usize| ((n as u64).pow(2) % (2 * length as u64)) as usize;
        let chirp: Vec<_> = (0..length).map(|n| root(phase(n), 2 * length)).collect();
        let wrapped = |n: usize| chirp.get(n.min(padded - n)).map_or(Complex::ZERO, Complex::conj);
        let response: Vec<_> = (0..padded).map(wrapped).collect();
        let chirp = stream.buffer_with(bytemuck::cast_slice(&chirp))?;
        let spectrum = stream.buffer_with(bytemuck::cast_slice(&response))?;

        let chain = Chain::new(stream, padded, 1)?;
        let line = Lines::repeated(&spectrum, padded).band(0..1);
        let ends = Ends { conjugate_src: false, ..Ends::of(true, 1.0 / padded as f32) };
        chain.run(stream, line, line, ends)?;
        Ok(Self { length, chain, bluestein: Some(Bluestein { padded, chirp, spectrum }) })
    }

    /// Transforms each line of `dst`, which may be `src` itself. `ends` has no tables.
    pub(super) fn run(
        &self,
        stream: &GpuStream,
        src: Lines<'_>,
        dst: Lines<'_>,
        ends: Ends<'_>,
    ) -> Result<()> {
        let Some(Bluestein { padded, chirp, spectrum }) = &self.bluestein else {
            return self.chain.run(stream, src, dst, ends);
        };
        let after = Some(Lines::repeated(chirp, self.length));
        let ends = Ends { before: Some(chirp.bind()), after, ..ends };
        self.chain.filter(stream, [src, Lines::repeated(spectrum, *padded), dst], ends)
    }
}
