mod axes;

use axes::Axes;
use gpumat_core::histogram::{HistogramAxis, HistogramOps};
use gpumat_core::matrix::MatrixOps;
use gpumat_core::{Depth, Pixel, RawMat, Result, Size};
use gpumat_kernels::histogram::{BackProject, Histogram, HistogramBytes};

use crate::launch::bind;
use crate::stream::GpuStream;
use crate::tables::TableKey;

/// The pixels that a thread of the general kernels takes at a time.
const RUN: usize = 4;
const BYTE_VALUES: usize = 256;
const GROUP_THREADS: usize = Histogram::SPEC.group[0] as usize;

/// The shape of a launch on histogram/walk.h.
struct Walk {
    groups: usize,
    row_runs: u32,
    /// The runs and rows from a thread's run to its next.
    step: [u32; 2],
}

impl Walk {
    /// Each group ends by adding to every bin, so there are at most `enough_groups`, unless the
    /// threads' loops would then be too long for some drivers.
    fn new(size: Size, run: usize, enough_groups: usize) -> Self {
        let row_runs = size.width.div_ceil(run).max(1);
        let with_runs_each = |runs: usize| (row_runs * size.height).div_ceil(runs * GROUP_THREADS);
        let groups = with_runs_each(4).min(enough_groups).max(with_runs_each(256)).max(1);
        let threads = groups * GROUP_THREADS;
        let step = [threads % row_runs, threads / row_runs].map(|count| count as u32);
        Self { groups, row_runs: row_runs as u32, step }
    }
}

impl GpuStream {
    fn count_bytes(&self, axis: &HistogramAxis<'_>, dst: &mut RawMat) -> Result<()> {
        let size = axis.image.size();
        let walk = Walk::new(size, 16, 256);
        let spare_bits = u32::BITS - walk.groups.max(2).next_power_of_two().ilog2();
        let count_bits = if size.area() < 1 << spare_bits { spare_bits } else { 0 };
        if count_bits == 0 {
            self.fill(&[0; 4], None, dst)?;
        }
        let table = axes::table(self, axis)?;
        let tallies =
            self.table(TableKey::new("histogram tallies", []), || vec![0_u32; BYTE_VALUES])?;
        let kernel = HistogramBytes {
            src: bind(axis.image),
            table: table.bind(),
            tallies: tallies.bind(),
            dst: bind(dst),
            width: size.width as u32,
            height: size.height as u32,
            row_runs: walk.row_runs,
            step: walk.step,
            bins: axis.bins.count as u32,
            stride: axes::strides(1, dst)[0],
            groups: walk.groups as u32,
            count_bits,
        };
        self.launch_groups(kernel, [walk.groups, 1])
    }
}

impl HistogramOps for GpuStream {
    fn histogram(
        &self,
        axes: &[HistogramAxis<'_>],
        mask: Option<&RawMat>,
        dst: &mut RawMat,
    ) -> Result<()> {
        let size = axes[0].image.size();
        if size.is_empty() {
            return self.fill(&[0; 4], None, dst);
        }
        if let ([axis], None) = (axes, mask)
            && axis.image.pixel_type() == u8::TYPE
            && axis.bins.count <= BYTE_VALUES
        {
            return self.count_bytes(axis, dst);
        }
        let (pair, walk) = (Axes::new(self, axes)?, Walk::new(size, RUN, 512));
        self.fill(&[0; 4], None, dst)?;
        let ([first, second], [first_table, second_table]) = (pair.channels(), pair.tables());
        let kernel = Histogram {
            first,
            second,
            first_table,
            second_table,
            mask: mask.map_or(first, bind),
            dst: bind(dst),
            width: size.width as u32,
            height: size.height as u32,
            row_runs: walk.row_runs,
            step: walk.step,
            masked: mask.is_some().into(),
            value_bytes: pair.value_bytes,
            pixel_bytes: pair.pixel_bytes,
            bins: pair.bins,
            strides: axes::strides(axes.len(), dst),
            lows: pair.lows,
            slopes: pair.slopes,
        };
        self.launch_groups(kernel, [walk.groups, 1])
    }

    fn back_project(
        &self,
        axes: &[HistogramAxis<'_>],
        histogram: &RawMat,
        scale: f32,
        dst: &mut RawMat,
    ) -> Result<()> {
        let pair = Axes::new(self, axes)?;
        let ([first, second], [first_table, second_table]) = (pair.channels(), pair.tables());
        let kernel = BackProject {
            first,
            second,
            first_table,
            second_table,
            entries: bind(histogram),
            dst: bind(dst),
            width: dst.width() as u32,
            height: dst.height() as u32,
            float_entries: (histogram.depth() == Depth::F32).into(),
            scale,
            value_bytes: pair.value_bytes,
            pixel_bytes: pair.pixel_bytes,
            bins: pair.bins,
            strides: axes::strides(axes.len(), histogram),
            lows: pair.lows,
            slopes: pair.slopes,
        };
        self.launch(kernel, [dst.width().div_ceil(RUN), dst.height()])
    }
}
