//! Filling holes: by vote, and at the left edge by extending surfaces.

mod extend;
mod planes;
mod sides;
mod vote;

use gpumat_core::Result;
use gpumat_core::stereo::DenseRule;

use self::extend::Slope;
use self::planes::Planes;
use self::sides::Sides;
use self::vote::Ballot;
use crate::device::CpuStream;
use crate::rows::RowsMut;
use crate::simd::dispatch_shuffles;
use crate::stereo::guide::{Guided, WeightTable};
use crate::threads::{share_out, threads_for};

pub fn fill(
    stream: &CpuStream,
    rule: DenseRule,
    inputs: Guided<'_>,
    dst: RowsMut<'_, i16>,
) -> Result<()> {
    let table = &*WeightTable::of_likeness(stream, inputs);
    let mut memory = stream.buffer(Planes::bytes(inputs))?;
    let planes = &Planes::new(stream.simd, inputs, memory.bytes_mut());
    let mut slopes = vec![Slope::default(); dst.height()];
    share_out(&mut slopes, threads_for(&[dst.height(), Slope::WORK]), &|y, slope| {
        *slope = Slope::of_row(rule, inputs.map.row(y));
    });
    dst.par_bands(16, |top, mut band| {
        let mut sides = Sides::new(band.width());
        for y in top..top + band.height() {
            let (source, output) = (inputs.map.row(y), band.row(y - top));
            output.copy_from_slice(source);
            let first = extend::to_left_edge(rule, &slopes, y, output);
            dispatch_shuffles!(stream.simd, simd => {
                sides.find(simd, rule, planes.row(y), first..output.len());
                Ballot { planes, sides: &sides, table, y }.fill_row(simd, first, output);
            });
        }
    });
    Ok(())
}
