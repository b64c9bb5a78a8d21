//! A pixel's cell is the number of its bin in the whole histogram, row by row.

use std::sync::Arc;

use bytemuck::{Pod, cast_slice};
use fearless_simd::Level;
use gpumat_core::Depth;
use gpumat_core::histogram::{Bins, HistogramAxis, NO_BIN};

use crate::device::CpuStream;
use crate::rows::Rows;
use crate::simd::dispatch;
use crate::tables::Tables;

/// The pixels whose cells are found together.
const RUN: usize = 128;

/// What is done with the cells of a row.
pub(super) trait Sink {
    /// Takes those from column `x` on. A pixel with no bin has a number past the last cell.
    fn take(&mut self, x: usize, cells: impl Iterator<Item = u32>);
}

enum Lookup {
    /// What each value adds to the cell.
    Bytes(Arc<[u32; 256]>),
    Words(Arc<[u32; 1 << 16]>),
    Floats {
        edges: Arc<Vec<f32>>,
        bins: Bins,
        cells_per_bin: u32,
    },
}

struct Axis<'a> {
    rows: Rows<'a, u8>,
    channel: usize,
    channels: usize,
    lookup: Lookup,
}

pub(super) struct Cells<'a> {
    pub(super) simd: Level,
    axes: Vec<Axis<'a>>,
    /// The number of cells.
    pub(super) count: usize,
}

impl<'a> Cells<'a> {
    pub(super) fn new(stream: &CpuStream, axes: &[HistogramAxis<'a>]) -> Self {
        let cells_from = |first: usize| axes[first..].iter().map(|it| it.bins.count).product();
        let axes =
            (0..axes.len()).map(|index| Axis::new(stream, &axes[index], cells_from(index + 1)));
        Self { simd: stream.simd, axes: axes.collect(), count: cells_from(0) }
    }

    /// The cell of each value, if there is one axis and its image has one channel of integers.
    pub(super) fn of_values(&self) -> Option<&[u32]> {
        match &self.axes[..] {
            [Axis { channels: 1, lookup: Lookup::Bytes(table), .. }] => Some(&table[..]),
            [Axis { channels: 1, lookup: Lookup::Words(table), .. }] => Some(&table[..]),
            _ => None,
        }
    }

    /// Gives `sink` the cells of row `y`. The usual histograms need no list of them in between.
    #[inline(always)]
    pub(super) fn feed_row(&self, y: usize, sink: &mut impl Sink) {
        let (first, last) = (&self.axes[0], &self.axes[self.axes.len() - 1]);
        let (row, is_pair) = (first.rows.row(y), self.axes.len() == 2);
        match (&first.lookup, &last.lookup, is_pair) {
            (Lookup::Bytes(table), _, false) => {
                let table: &[u32; 256] = table;
                sink.take(0, first.values(row).map(move |value: u8| table[usize::from(value)]));
            }
            (Lookup::Words(table), _, false) if first.channels == 1 => {
                let table: &[u32; 1 << 16] = table;
                sink.take(
                    0,
                    cast_slice::<u8, u16>(row).iter().map(move |&it| table[usize::from(it)]),
                );
            }
            (Lookup::Bytes(rows), Lookup::Bytes(columns), true) => {
                let [rows, columns]: [&[u32; 256]; 2] = [rows, columns];
                let pairs = first.values::<u8>(row).zip(last.values::<u8>(last.rows.row(y)));
                sink.take(
                    0,
                    pairs.map(move |(a, b)| rows[usize::from(a)] + columns[usize::from(b)]),
                );
            }
            _ => {
                for x in (0..first.rows.width()).step_by(RUN) {
                    let cells = &mut [0; RUN][..RUN.min(first.rows.width() - x)];
                    self.axes.iter().for_each(|axis| axis.add_to(self.simd, x, y, cells));
                    sink.take(x, cells.iter().copied());
                }
            }
        }
    }
}

impl<'a> Axis<'a> {
    fn new(
        stream: &CpuStream,
        &HistogramAxis { image, channel, bins }: &HistogramAxis<'a>,
        cells: usize,
    ) -> Self {
        let (cells_per_bin, tables) = (cells as u32, &stream.tables);
        let lookup = match image.depth() {
            Depth::U8 => Lookup::Bytes(scaled_table(tables, bins, Depth::U8, cells_per_bin)),
            Depth::U16 => Lookup::Words(scaled_table(tables, bins, Depth::U16, cells_per_bin)),
            _ => Lookup::Floats { edges: tables.get(bins, || bins.edges()), bins, cells_per_bin },
        };
        Self { rows: Rows::of(image), channel, channels: image.channels(), lookup }
    }

    /// The channel's values in some pixels of a row.
    #[inline(always)]
    fn values<T: Pod>(&self, pixels: &'a [u8]) -> impl Iterator<Item = T> + use<'a, T> {
        let (channel, pixels) = (self.channel, cast_slice(pixels).chunks_exact(self.channels));
        assert!(channel < self.channels);
        pixels.map(move |pixel: &[T]| pixel[channel])
    }

    fn add_to(&self, simd: Level, x: usize, y: usize, cells: &mut [u32]) {
        let pixels = |bytes: usize| &self.rows.row(y)[x * self.channels * bytes..];
        match &self.lookup {
            Lookup::Bytes(table) => (cells.iter_mut().zip(self.values::<u8>(pixels(1))))
                .for_each(|(cell, value)| *cell += table[usize::from(value)]),
            Lookup::Words(table) => (cells.iter_mut().zip(self.values::<u16>(pixels(2))))
                .for_each(|(cell, value)| *cell += table[usize::from(value)]),
            Lookup::Floats { edges, bins, cells_per_bin } => {
                let mut gathered = [0.0; RUN];
                let values = if self.channels == 1 {
                    cast_slice(pixels(4))
                } else {
                    gathered.iter_mut().zip(self.values(pixels(4))).for_each(|(to, it)| *to = it);
                    &gathered[..]
                };
                dispatch!(simd, _simd => add_floats(values, edges, bins, *cells_per_bin, cells));
            }
        }
    }
}

fn scaled_table<const N: usize>(
    tables: &Tables,
    bins: Bins,
    depth: Depth,
    cells_per_bin: u32,
) -> Arc<[u32; N]> {
    tables.get_shared((bins, cells_per_bin), || {
        let scaled = |bin| if bin == NO_BIN { NO_BIN } else { bin * cells_per_bin };
        let table: Arc<[u32]> = bins.table(depth).into_iter().map(scaled).collect();
        table.try_into().expect("the table has an entry for each value")
    })
}

/// f64 finds the nearest edge for certain, so one comparison with that edge settles the bin.
#[inline(always)]
fn add_floats(values: &[f32], edges: &[f32], bins: &Bins, cells_per_bin: u32, cells: &mut [u32]) {
    // Adding it rounds to an integer, which then is the sum's low bits.
    const ROUNDER: f64 = (1_u64 << 52) as f64;
    let (slope, last) = (bins.slope(), edges.len() - 1);
    let (mut nearest, mut limits) = ([0; RUN], [0.0; RUN]);
    // Apart from the look-ups, the other two loops become vector code.
    for (edge, &value) in nearest[..cells.len()].iter_mut().zip(values) {
        // Written like this, each limit is one instruction.
        let place = (f64::from(value) - bins.low) * slope;
        let place = if place > 0.0 { place } else { 0.0 };
        let place = if place < last as f64 { place } else { last as f64 };
        *edge = (place + ROUNDER).to_bits() as u32;
    }
    for (limit, &edge) in limits[..cells.len()].iter_mut().zip(&nearest) {
        *limit = edges[edge as usize];
    }
    for (((cell, value), edge), limit) in cells.iter_mut().zip(values).zip(&nearest).zip(&limits) {
        let bin = (edge + u32::from(value >= limit)).wrapping_sub(1);
        *cell += if bin < last as u32 { bin * cells_per_bin } else { NO_BIN };
    }
}
