//! Uploads and downloads, in pieces of bounded size.
//!
//! wgpu copies only runs of whole words. Any other piece passes through a buffer on the device, where
//! the kernel `copy_rows` moves it to or from its place.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{OnceLock, mpsc};

use gpumat_core::{Dyn, HostView, HostViewMut, Layout, Result};
use gpumat_gpu::driver::{DeviceRows, OwnStaging};
use gpumat_kernels::matrix::CopyRows;
use gpumat_kernels::{Kernel, Module};
use parking_lot::Mutex;
use wgpu::BufferUsages;

use crate::batch::Batch;
use crate::buffer::{WgpuBuffer, own_buffer};
use crate::context::{Submission, failed};
use crate::device::Shared;
use crate::pipeline::WgpuKernel;

const PIECE_BYTES: usize = 4 << 20;
/// Few enough for one launch on any adapter.
const PIECE_ROWS: usize = 65_535;
const MAX_BYTES_IN_FLIGHT: usize = 8 * PIECE_BYTES;
const MAX_UPLOADS_IN_FLIGHT: usize = 256;
const MAX_SPARE_READBACKS: usize = 4;

#[derive(Default)]
pub(crate) struct Staging {
    detour: OnceLock<Detour>,
    /// The submissions and sizes of recent pieces, for which wgpu may still hold memory.
    uploads: Mutex<VecDeque<(Submission, usize)>>,
    spare_readbacks: Mutex<Vec<wgpu::Buffer>>,
}

/// The batch's lock guards the buffer's contents.
struct Detour {
    buffer: WgpuBuffer,
    copy_rows: WgpuKernel,
}

/// A rectangle of a transfer.
struct Piece {
    rows: Range<usize>,
    columns: Range<usize>,
    /// Where its first byte lies on the device.
    offset: usize,
    /// The bytes from one of its rows to the next in staging memory.
    pitch: usize,
}

impl Piece {
    fn bytes(&self) -> usize {
        (self.rows.len() - 1) * self.pitch + self.columns.len()
    }

    /// Its rows' numbers, with where each lies in staging memory.
    fn staged_rows(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let starts = (0..).step_by(self.pitch);
        self.rows.clone().zip(starts.map(|start| start..start + self.columns.len()))
    }

    /// Whether it lies in staging memory as it does on the device.
    fn has_layout_of(&self, device: DeviceRows<'_>) -> bool {
        self.rows.len() == 1 || self.pitch == device.pitch
    }
}

/// Staged rows keep the device's pitch if it is at most `max_pitch`, and are packed otherwise.
fn pieces(
    host: &Layout,
    device: DeviceRows<'_>,
    max_pitch: usize,
) -> impl Iterator<Item = Piece> + use<> {
    let (row_bytes, height) = (host.row_bytes(), host.height());
    let DeviceRows { offset, pitch: device_pitch, .. } = device;
    let keeps_pitch = (row_bytes..=max_pitch).contains(&device_pitch);
    let pitch = if keeps_pitch { device_pitch } else { row_bytes.next_multiple_of(16) };
    let rows = (PIECE_BYTES / pitch).clamp(1, PIECE_ROWS);
    (0..height).step_by(rows).flat_map(move |y| {
        (0..row_bytes).step_by(PIECE_BYTES).map(move |x| Piece {
            rows: y..height.min(y + rows),
            columns: x..row_bytes.min(x + PIECE_BYTES),
            offset: offset + y * device_pitch + x,
            pitch,
        })
    })
}

/// A piece on its way to the host.
pub(crate) struct Readback {
    piece: Piece,
    buffer: wgpu::Buffer,
    /// Where the piece lies in `buffer`.
    range: Range<usize>,
    submission: Submission,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl OwnStaging for Shared {
    fn upload(&self, src: HostView<'_, Dyn>, dst: DeviceRows<'_>) -> Result<()> {
        let (context, target) = (&self.context, dst.buffer.get::<WgpuBuffer>());
        for piece in pieces(src.layout(), dst, src.layout().row_bytes()) {
            let has_gaps = piece.bytes() != piece.rows.len() * piece.columns.len();
            let is_direct =
                !has_gaps && piece.has_layout_of(dst) && (piece.offset | piece.bytes()) % 4 == 0;
            let detour = (!is_direct).then(|| self.detour()).transpose()?;
            let (buffer, offset) = detour.map_or((target, piece.offset), |it| (&it.buffer, 0));
            let size = wgpu::BufferSize::new(piece.bytes().next_multiple_of(4) as u64);
            let staged =
                size.and_then(|it| context.queue.write_buffer_with(&buffer.raw, offset as u64, it));
            context.check("upload")?;
            let mut staged = staged.ok_or_else(|| failed("upload")("it has no staging memory"))?;
            for (y, range) in piece.staged_rows() {
                staged.slice(range).copy_from_slice(&src.row_bytes(y)[piece.columns.clone()]);
            }

            // The write is queued when it is dropped, and goes ahead of all that is not submitted.
            let mut batch = self.batch.lock();
            batch.flush(context)?;
            drop(staged);
            if let Some(detour) = detour {
                let ends = [(&detour.buffer, 0, piece.pitch), (target, piece.offset, dst.pitch)];
                self.copy_rows(&mut batch, detour, &piece, ends)?;
            }
            let submission = batch.submit(context, |_| ())?;
            drop(batch);
            self.limit_uploads(submission, piece.bytes())?;
        }
        Ok(())
    }

    /// The device fetches each piece while the host copies out the one before.
    fn download(&self, src: DeviceRows<'_>, mut dst: HostViewMut<'_, Dyn>) -> Result<()> {
        let mut earlier = None;
        for readback in self.readbacks(src, dst.layout()) {
            if let Some(readback) = earlier.replace(readback?) {
                self.finish_readback(readback, &mut dst)?;
            }
        }
        earlier.map_or(Ok(()), |readback| self.finish_readback(readback, &mut dst))
    }
}

impl Shared {
    fn limit_uploads(&self, submission: Submission, bytes: usize) -> Result<()> {
        let mut uploads = self.staging.uploads.lock();
        uploads.push_back((submission, bytes));
        let mut oldest = 0;
        while uploads.len() > MAX_UPLOADS_IN_FLIGHT
            || uploads.iter().map(|upload| upload.1).sum::<usize>() > MAX_BYTES_IN_FLIGHT
        {
            oldest = uploads.pop_front().map_or(oldest, |upload| upload.0);
        }
        drop(uploads);
        self.context.wait(oldest, None).map(drop)
    }

    /// Starts each piece of a download as the iterator reaches it.
    pub(crate) fn readbacks<'a>(
        &'a self,
        src: DeviceRows<'a>,
        host: &Layout,
    ) -> impl Iterator<Item = Result<Readback>> + use<'a> {
        // Reading small gaps costs less than packing the rows.
        let max_pitch = host.row_bytes() + host.row_bytes() / 4 + 256;
        pieces(host, src, max_pitch).map(move |piece| self.start_readback(src, piece))
    }

    fn start_readback(&self, src: DeviceRows<'_>, piece: Piece) -> Result<Readback> {
        let (context, source) = (&self.context, src.buffer.get::<WgpuBuffer>());
        let spare = self.staging.spare_readbacks.lock().pop();
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let buffer = spare.map_or_else(|| own_buffer(context, PIECE_BYTES + 8, usage), Ok)?;
        let detour = (!piece.has_layout_of(src)).then(|| self.detour()).transpose()?;
        let (from, offset) = detour.map_or((source, piece.offset), |it| (&it.buffer, 0));
        let range = offset % 4..offset % 4 + piece.bytes();
        let (start, bytes) = ((offset - range.start) as u64, range.end.next_multiple_of(4) as u64);

        let mut batch = self.batch.lock();
        if let Some(detour) = detour {
            let ends = [(source, piece.offset, src.pitch), (&detour.buffer, 0, piece.pitch)];
            self.copy_rows(&mut batch, detour, &piece, ends)?;
        }
        let submission = batch.submit(context, |commands| {
            commands.copy_buffer_to_buffer(&from.raw, start, &buffer, 0, bytes);
        })?;
        drop(batch);
        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, ..bytes, move |result| drop(sender.send(result)));
        Ok(Readback { piece, buffer, range, submission, mapped })
    }

    pub(crate) fn finish_readback(
        &self,
        readback: Readback,
        dst: &mut HostViewMut<'_, Dyn>,
    ) -> Result<()> {
        let Readback { piece, buffer, range, submission, mapped } = readback;
        self.context.wait(submission, None)?;
        // Another thread's wait may be the one that maps it.
        mapped.recv().map_err(failed("download"))?.map_err(failed("download"))?;
        let view = buffer.get_mapped_range(..range.end.next_multiple_of(4) as u64);
        let view = view.map_err(failed("download"))?;
        for (y, row) in piece.staged_rows() {
            dst.row_bytes_mut(y)[piece.columns.clone()].copy_from_slice(&view[range.start..][row]);
        }
        drop(view);
        buffer.unmap();
        let mut spare = self.staging.spare_readbacks.lock();
        if spare.len() < MAX_SPARE_READBACKS {
            spare.push(buffer);
        }
        Ok(())
    }

    fn detour(&self) -> Result<&Detour> {
        if let Some(detour) = self.staging.detour.get() {
            return Ok(detour);
        }
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let buffer = WgpuBuffer::new(own_buffer(&self.context, PIECE_BYTES, usage)?);
        let module = Module::variants_of(&CopyRows::SPEC).next().expect("a kernel has a variant");
        let detour = Detour { buffer, copy_rows: self.load(module)? };
        Ok(self.staging.detour.get_or_init(|| detour))
    }

    /// `ends` are the buffer, offset and pitch of the source and of the target.
    fn copy_rows(
        &self,
        batch: &mut Batch,
        detour: &Detour,
        piece: &Piece,
        ends: [(&WgpuBuffer, usize, usize); 2],
    ) -> Result<()> {
        let [src, dst] = ends.map(|(_, offset, pitch)| [offset, 0, pitch, 0].map(|it| it as u32));
        let (row_bytes, height) = (piece.columns.len() as u32, piece.rows.len() as u32);
        // A row that is not aligned has one more thread.
        let per_row = row_bytes.div_ceil(16) + 1;
        let row_shift = per_row.next_power_of_two().ilog2().min(6);
        let mut block = [[0; 4], src, dst, [0; 4]];
        CopyRows { src: (), dst: (), upside_down: 0, row_shift, row_bytes, height }
            .write_params(bytemuck::bytes_of_mut(&mut block[3]));
        let rows = CopyRows::SPEC.group[0] >> row_shift;
        let groups = [per_row.div_ceil(1 << row_shift), height.div_ceil(rows)];
        let bound = detour.copy_rows.bind(&self.context, &ends.map(|end| end.0))?;
        batch.launch(&self.context, bound, bytemuck::bytes_of(&block), groups)
    }
}
