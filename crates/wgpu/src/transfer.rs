//! Copies between the device and host memory that it can use.
//!
//! wgpu copies only runs of whole words. The kernel `copy_rows` moves all other rows.

use gpumat_core::Result;
use gpumat_gpu::driver::{DeviceRows, PinnedRows};
use gpumat_kernels::matrix::CopyRows;
use gpumat_kernels::{Kernel, Module};

use crate::batch::Batch;
use crate::buffer::WgpuBuffer;
use crate::device::Shared;
use crate::host_memory::HostBuffer;
use crate::pipeline::WgpuKernel;

/// One side of a transfer.
#[derive(Clone, Copy)]
struct End<'a> {
    buffer: &'a WgpuBuffer,
    offset: usize,
    pitch: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    Upload,
    Download,
}

impl Shared {
    /// The layer above records an event after each transfer, which submits it.
    pub(crate) fn start_transfer(
        &self,
        direction: Direction,
        host: PinnedRows<'_>,
        device: DeviceRows<'_>,
    ) -> Result<()> {
        let PinnedRows { memory, offset, pitch, mut row_bytes, mut rows } = host;
        let host = End { buffer: &memory.get::<HostBuffer>().buffer, offset, pitch };
        let device =
            End { buffer: device.buffer.get(), offset: device.offset, pitch: device.pitch };
        if [host.pitch, device.pitch] == [row_bytes; 2] {
            (row_bytes, rows) = (row_bytes * rows, 1);
        }
        let [src, dst] =
            if direction == Direction::Upload { [host, device] } else { [device, host] };
        let is_run = rows == 1 && (src.offset | dst.offset | row_bytes) % 4 == 0;
        let kernel = (!is_run).then(|| self.row_copier()).transpose()?;

        let mut batch = self.batch.lock();
        if let Some(kernel) = kernel {
            self.copy_rows(&mut batch, kernel, [src, dst], [row_bytes, rows])?;
        }
        batch.record(&self.context, |commands| {
            if is_run {
                let [from, to, bytes] = [src.offset, dst.offset, row_bytes].map(|it| it as u64);
                commands.copy_buffer_to_buffer(&src.buffer.raw, from, &dst.buffer.raw, to, bytes);
            }
            if direction == Direction::Download {
                memory.get::<HostBuffer>().publish(commands);
            }
        });
        self.context.check("start a transfer")
    }

    fn row_copier(&self) -> Result<&WgpuKernel> {
        if let Some(kernel) = self.row_copier.get() {
            return Ok(kernel);
        }
        let module = Module::variants_of(&CopyRows::SPEC).next().expect("a kernel has a variant");
        let kernel = self.load(module)?;
        Ok(self.row_copier.get_or_init(|| kernel))
    }

    fn copy_rows(
        &self,
        batch: &mut Batch,
        kernel: &WgpuKernel,
        ends: [End<'_>; 2],
        size: [usize; 2],
    ) -> Result<()> {
        let [row_bytes, height] = size.map(|it| it as u32);
        // A row that is not aligned has one more thread.
        let (per_row, threads) = (row_bytes.div_ceil(16) + 1, CopyRows::SPEC.group[0]);
        let row_shift = per_row.next_power_of_two().min(threads).ilog2();
        let groups = [per_row.div_ceil(1 << row_shift), height.div_ceil(threads >> row_shift)];
        let [src, dst] = ends.map(|end| [end.offset as u32, 0, end.pitch as u32, 0]);
        let mut block = [[0; 4], src, dst, [0; 4]];
        CopyRows { src: (), dst: (), upside_down: 0, row_shift, row_bytes, height }
            .write_params(bytemuck::bytes_of_mut(&mut block[3]));
        let bound = kernel.bind(&self.context, &ends.map(|end| end.buffer))?;
        self.context.limits.split_grid(groups).try_for_each(|(first, groups)| {
            block[0][..2].copy_from_slice(&first);
            batch.launch(&self.context, bound.clone(), bytemuck::bytes_of(&block), groups)
        })
    }
}
