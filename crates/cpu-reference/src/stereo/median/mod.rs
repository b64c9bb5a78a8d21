//! The weighted median, by bisection for a vector of neighbouring pixels at a time.

mod band;

use gpumat_core::Result;
use gpumat_core::stereo::MedianParams;

use super::guide::{Guided, WeightTable};
use super::workspace::bytes_of;
use crate::device::CpuStream;
use crate::rows::RowsMut;
use crate::simd::dispatch_shuffles;
use crate::threads::share_out_with;
use band::Band;

/// The work for each place of each window.
const PLACE_WORK: usize = 2;

pub fn filter(
    stream: &CpuStream,
    params: &MedianParams,
    inputs: Guided<'_>,
    dst: RowsMut<'_, i16>,
) -> Result<()> {
    if dst.width() == 0 || dst.height() == 0 {
        return Ok(());
    }
    let (table, radius) = (WeightTable::of_median(stream, params, inputs), params.radius);
    let (threads, rows) = inputs.threads_and_band_rows((2 * radius + 1).pow(2) * PLACE_WORK);
    let mut memory =
        stream.buffer(bytes_of::<u8>(&[threads, Band::bytes(inputs, rows, radius)]))?;
    share_out_with(dst.bands(rows), memory.bytes_mut(), threads, &|_, (top, dst), memory| {
        let mut band = Band::new(inputs, rows, radius, &table, memory);
        dispatch_shuffles!(stream.simd, simd => band.filter(simd, top, dst));
    });
    Ok(())
}
