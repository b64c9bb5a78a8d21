//! Transforms of a smooth length, in one launch or in several.

use gpumat_core::Result;
use gpumat_kernels::dft::LineMode;

use super::lines::{LineScratch, Lines, bands};
use super::stages::{radices, root};
use super::tile::{Ends, Pass, Tile, best_capacity, capacity};
use crate::pool::GpuBuffer;
use crate::stream::GpuStream;

/// Lengths whose product is `length`, each short enough for a group to hold several of.
fn split(length: usize, capacity: usize) -> Vec<usize> {
    let longest = capacity / 8;
    let divisors = (2..=longest).filter(|&divisor| length.is_multiple_of(divisor));
    let halves = divisors.clone().map(|first| [first, length / first]);
    // Radices 1 and 2 keep too few loads in flight.
    let stages = |factor| radices(factor).into_iter().map(|radix| 1 + 2 / radix).sum::<usize>();
    let stages = |factor| if factor == 1 { 0 } else { stages(factor) };
    let cost = |pair: &[usize; 2]| (stages(pair[0]) + stages(pair[1]), pair[0].max(pair[1]));
    if let Some(pair) = halves.filter(|pair| pair[1] <= longest).min_by_key(cost) {
        return pair.into_iter().filter(|&factor| factor > 1).collect();
    }
    let first = divisors.max().expect("a smooth length has a small factor");
    [vec![first], split(length / first, capacity)].concat()
}

pub(super) struct Chain {
    length: usize,
    tiles: Vec<Tile>,
    /// The length's roots of unity, which go between tiles.
    roots: Option<GpuBuffer>,
}

impl Chain {
    /// It is one launch if a group can hold `lines` lines.
    pub(super) fn new(stream: &GpuStream, length: usize, lines: usize) -> Result<Self> {
        if length * lines <= capacity(stream) {
            return Ok(Self { length, tiles: vec![Tile::new(stream, length)?], roots: None });
        }
        let tiles =
            split(length, best_capacity(stream)).into_iter().map(|it| Tile::new(stream, it));
        let roots: Vec<_> = (0..length).map(|turn| root(turn, length)).collect();
        let roots = Some(stream.buffer_with(bytemuck::cast_slice(&roots))?);
        Ok(Self { length, tiles: tiles.collect::<Result<_>>()?, roots })
    }

    /// Transforms each line of `dst`, which may be `src` itself.
    pub(super) fn run(
        &self,
        stream: &GpuStream,
        src: Lines<'_>,
        dst: Lines<'_>,
        ends: Ends<'_>,
    ) -> Result<()> {
        if let [tile] = &self.tiles[..] {
            return tile.launch(stream, Pass::whole(LineMode::Complex, src, dst, ends));
        }
        bands(dst.count, self.length).try_for_each(|band| {
            let ends = Ends { after: ends.after.map(|it| it.band(band.clone())), ..ends };
            self.run_in_parts(stream, src.band(band.clone()), dst.band(band), ends)
        })
    }

    fn run_in_parts(
        &self,
        stream: &GpuStream,
        src: Lines<'_>,
        dst: Lines<'_>,
        ends: Ends<'_>,
    ) -> Result<()> {
        let roots = self.roots.as_ref().map(GpuBuffer::bind);
        let (mut input, mut done) = (None::<LineScratch>, 1);
        for tile in &self.tiles {
            let (is_first, is_last) = (done == 1, done * tile.length == self.length);
            let output =
                (!is_last).then(|| LineScratch::like(stream, self.length, dst)).transpose()?;
            let pass = Pass {
                mode: LineMode::Complex,
                src: input.as_ref().map_or(src, LineScratch::lines),
                dst: output.as_ref().map_or(dst, LineScratch::lines),
                middle: None,
                ends: Ends {
                    conjugate_src: is_first && ends.conjugate_src,
                    before: if is_first { ends.before } else { roots },
                    ..if is_last { ends } else { Ends::PLAIN }
                },
                parts: self.length / tile.length,
                done,
            };
            tile.launch(stream, pass)?;
            (input, done) = (output, done * tile.length);
        }
        Ok(())
    }

    /// Transforms, multiplies the conjugate by `middle`, and transforms again. If `middle` is the
    /// conjugate of a spectrum, that gives the conjugate of a circular convolution. The length must be
    /// fast.
    pub(super) fn filter(
        &self,
        stream: &GpuStream,
        [src, middle, dst]: [Lines<'_>; 3],
        ends: Ends<'_>,
    ) -> Result<()> {
        if let [tile] = &self.tiles[..] {
            let pass = Pass::whole(LineMode::Filter, src, dst, ends);
            return tile.launch(stream, Pass { middle: Some(middle), ..pass });
        }
        bands(dst.count, self.length).try_for_each(|band| {
            let [src, middle, dst] = [src, middle, dst].map(|lines| lines.band(band.clone()));
            let product = LineScratch::like(stream, self.length, dst)?;
            let there = Ends { after: Some(middle), scale: [1.0; 2], ..ends };
            self.run_in_parts(stream, src, product.lines(), there)?;
            let after = ends.after.map(|it| it.band(band));
            self.run_in_parts(
                stream,
                product.lines(),
                dst,
                Ends { after, scale: ends.scale, ..Ends::PLAIN },
            )
        })
    }
}
