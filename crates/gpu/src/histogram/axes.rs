//! A histogram's axes as the arguments of histogram/axis.h.

use std::sync::Arc;

use gpumat_core::histogram::{Bins, HistogramAxis, ordered_key};
use gpumat_core::{Depth, RawMat, Result};

use crate::launch::{Binding, bind};
use crate::pool::GpuBuffer;
use crate::stream::GpuStream;
use crate::tables::TableKey;

/// A missing second axis has one bin, values of no bytes, and the first one's buffers.
pub(super) struct Axes<'a> {
    axes: [HistogramAxis<'a>; 2],
    tables: [Arc<GpuBuffer>; 2],
    pub(super) value_bytes: [u32; 2],
    pub(super) pixel_bytes: [u32; 2],
    pub(super) bins: [u32; 2],
    pub(super) lows: [f32; 2],
    pub(super) slopes: [f32; 2],
}

impl<'a> Axes<'a> {
    pub(super) fn new(stream: &GpuStream, given: &[HistogramAxis<'a>]) -> Result<Self> {
        let axes = [given[0], given[given.len() - 1]];
        let mut pair = Self {
            axes,
            tables: [table(stream, &axes[0])?, table(stream, &axes[1])?],
            value_bytes: axes.map(|axis| axis.image.depth().bytes() as u32),
            pixel_bytes: axes.map(|axis| axis.image.pixel_type().bytes() as u32),
            bins: axes.map(|axis| axis.bins.count as u32),
            lows: axes.map(|axis| axis.bins.low as f32),
            slopes: axes.map(|axis| axis.bins.slope() as f32),
        };
        if given.len() == 1 {
            (pair.value_bytes[1], pair.bins[1]) = (0, 1);
        }
        Ok(pair)
    }

    /// The images, from the first value of the channel.
    pub(super) fn channels(&self) -> [Binding<'a>; 2] {
        self.axes.map(|HistogramAxis { image, channel, .. }| Binding {
            offset: image.offset() + channel * image.depth().bytes(),
            ..bind(image)
        })
    }

    pub(super) fn tables(&self) -> [Binding<'_>; 2] {
        self.tables.each_ref().map(|table| table.bind())
    }
}

/// The bin of each integer, or the keys of the edges for f32.
pub(super) fn table(stream: &GpuStream, axis: &HistogramAxis<'_>) -> Result<Arc<GpuBuffer>> {
    let (depth, Bins { count, low, high }) = (axis.image.depth(), axis.bins);
    let key = TableKey::new("bins", [depth as u64, count as u64, low.to_bits(), high.to_bits()]);
    stream.table(key, || match depth {
        Depth::F32 => axis.bins.edges().into_iter().map(|edge| ordered_key(edge) as u32).collect(),
        _ => axis.bins.table(depth),
    })
}

/// The bytes from one bin to the next along each axis.
pub(super) fn strides(axes: usize, histogram: &RawMat) -> [u32; 2] {
    let is_row = axes == 1 && histogram.height() == 1;
    [if is_row { 4 } else { histogram.pitch() as u32 }, 4]
}
