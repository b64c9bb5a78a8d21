//! The weighted median, by bisection for a vector of neighbouring pixels at a time.

mod band;

use fearless_simd::dispatch;
use gpumat_core::Result;
use gpumat_core::stereo::MedianParams;

use super::guide::{Guided, WeightTable};
use super::workspace::{bytes_of, share_out, workers_for};
use crate::device::CpuStream;
use crate::rows::RowsMut;
use band::Band;

const BAND_ROWS: usize = 32;

pub fn filter(
    stream: &CpuStream,
    params: &MedianParams,
    inputs: Guided<'_>,
    dst: RowsMut<'_, i16>,
) -> Result<()> {
    if dst.width() == 0 || dst.height() == 0 {
        return Ok(());
    }
    let table = WeightTable::new(params.weights(), inputs.channels == 1);
    let bands = dst.bands(BAND_ROWS);
    let workers = workers_for(bands.len());
    let mut memory =
        stream.buffer(bytes_of::<u8>(&[workers, Band::bytes(inputs, params.radius)]))?;
    share_out(bands.into_iter(), memory.bytes_mut(), workers, |(top, dst), memory| {
        let mut band = Band::new(inputs, params.radius, &table, memory);
        dispatch!(stream.simd, simd => band.filter(simd, top, dst));
    });
    Ok(())
}
