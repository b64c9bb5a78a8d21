//! Transfers of ordinary host memory. They go through reused page-locked blocks in pieces, so that
//! several threads copy while the device's engine moves the other pieces.

use std::collections::VecDeque;

use gpumat_core::{Dyn, HostMemory, HostView, HostViewMut, Layout, Result};
use parking_lot::Mutex;

use crate::driver::{DeviceRows, PinnedRows};
use crate::host_memory::{Slot, Slots};
use crate::launch::Binding;
use crate::pool::Block;
use crate::stream::GpuStream;

/// The least and the most bytes in a piece of an upload, which one thread fills.
const UPLOAD_PIECE_BYTES: (usize, usize) = (512 << 10, 1 << 20);
/// Threads empty a download's pieces in parts of this size.
const DOWNLOAD_PART_BYTES: usize = 256 << 10;
// More threads only contend for the driver.
const UPLOAD_THREADS: usize = 6;
const DOWNLOAD_THREADS: usize = 8;

/// The bytes of a block and how many of them may be in flight, for small and for large transfers.
const CLASSES: [(usize, usize); 2] = [(64 << 10, 64), (8 << 20, 4)];

/// The blocks of each class that no call is filling, the longest unused first.
#[derive(Default)]
pub(crate) struct Staging([Mutex<VecDeque<Block>>; 2]);

impl Staging {
    pub(crate) fn release(&self) {
        for class in &self.0 {
            // Freeing a block waits for its work, so the lock is let go first.
            let blocks = std::mem::take(&mut *class.lock());
            drop(blocks);
        }
    }
}

/// Whole rows, or a part of one long row.
#[derive(Clone, Copy)]
struct Piece {
    host_offset: usize,
    device_offset: usize,
    row_bytes: usize,
    rows: usize,
}

/// A transfer's pieces in the order of their addresses.
fn pieces(
    host: &Layout,
    device_pitch: usize,
    piece_bytes: usize,
) -> impl Iterator<Item = Piece> + use<> {
    let (mut row_bytes, mut height, host_pitch) = (host.row_bytes(), host.height(), host.pitch());
    if [host_pitch, device_pitch] == [row_bytes; 2] {
        (row_bytes, height) = (host.span_bytes(), 1);
    }
    let whole = Piece { host_offset: 0, device_offset: 0, row_bytes, rows: height };
    whole.split([host_pitch, device_pitch], piece_bytes)
}

impl Piece {
    /// Its parts in the order of their addresses, given the host's pitch and the device's.
    fn split(self, pitches: [usize; 2], bytes: usize) -> impl Iterator<Item = Self> {
        let rows = (bytes / self.row_bytes).max(1);
        (0..self.rows).step_by(rows).flat_map(move |y| {
            (0..self.row_bytes).step_by(bytes).map(move |x| Self {
                host_offset: self.host_offset + y * pitches[0] + x,
                device_offset: self.device_offset + y * pitches[1] + x,
                row_bytes: bytes.min(self.row_bytes - x),
                rows: rows.min(self.rows - y),
            })
        })
    }

    fn ends<'a>(
        &self,
        block: &'a Block,
        slot: &Slot<'_>,
        device: Binding<'a>,
    ) -> (PinnedRows<'a>, DeviceRows<'a>) {
        let Self { row_bytes, rows, .. } = *self;
        let staged = PinnedRows {
            memory: &block.handle,
            offset: slot.offset,
            pitch: row_bytes,
            row_bytes,
            rows,
        };
        let pitch = if rows == 1 { row_bytes } else { device.pitch };
        (
            staged,
            DeviceRows {
                buffer: &device.block.handle,
                offset: device.offset + self.device_offset,
                pitch,
            },
        )
    }

    fn host_span(&self, pitch: usize) -> usize {
        (self.rows - 1) * pitch + self.row_bytes
    }
}

impl GpuStream {
    /// Calls `transfer` with a block for each run of as many pieces as one holds.
    fn in_blocks(
        &self,
        host: &Layout,
        device_pitch: usize,
        piece_bytes: usize,
        mut transfer: impl FnMut(&Block, Vec<Slot<'_>>, &[Piece]) -> Result<()>,
    ) -> Result<()> {
        let class = usize::from(host.row_bytes() * host.height() > CLASSES[0].0);
        let mut pieces = pieces(host, device_pitch, piece_bytes).peekable();
        while pieces.peek().is_some() {
            let mut block = self.take_block(class)?;
            let mut slots = Slots::new(&self.device, &mut block, piece_bytes)?;
            let (shared, slots) = (slots.block, slots.split());
            let run: Vec<_> = pieces.by_ref().take(slots.len()).collect();
            transfer(shared, slots, &run)?;
            let mut spare = self.device.staging.0[class].lock();
            spare.push_back(block);
            let surplus = (spare.len() > CLASSES[class].1).then(|| spare.pop_front());
            drop(spare);
            drop(surplus);
        }
        Ok(())
    }

    fn take_block(&self, class: usize) -> Result<Block> {
        let (bytes, most) = CLASSES[class];
        let mut spare = self.device.staging.0[class].lock();
        let is_full = spare.len() >= most;
        if let Some(block) = spare.pop_front_if(|oldest| is_full || oldest.uses.is_idle()) {
            return Ok(block);
        }
        drop(spare);
        self.device.host_block(bytes, HostMemory::PageLocked)
    }

    pub(crate) fn staged_upload(&self, src: HostView<'_, Dyn>, dst: Binding<'_>) -> Result<()> {
        let (least, most) = UPLOAD_PIECE_BYTES;
        let piece_bytes = self.device.limits.transfer_bytes.clamp(least, most);
        self.in_blocks(src.layout(), dst.pitch, piece_bytes, |block, slots, run| {
            self.submit(&[block.bind()], &[dst], |queue| {
                share_out(slots.into_iter().zip(run), UPLOAD_THREADS, |(mut slot, piece)| {
                    let from = &src.bytes()[piece.host_offset..];
                    let rows = slot.bytes_mut().chunks_mut(piece.row_bytes).take(piece.rows);
                    for (y, row) in rows.enumerate() {
                        row.copy_from_slice(&from[y * src.pitch()..][..row.len()]);
                    }
                    let (staged, target) = piece.ends(block, &slot, dst);
                    queue.start_upload(staged, target)
                })
            })?;
            self.timeline.mark_now()
        })
    }

    pub(crate) fn staged_download(
        &self,
        src: Binding<'_>,
        dst: HostViewMut<'_, Dyn>,
    ) -> Result<()> {
        let (layout, pitch) = (*dst.layout(), dst.pitch());
        let (mut rest, mut passed) = (dst.into_bytes(), 0);
        let mut target_of = |part: Piece| {
            let end = part.host_offset + part.host_span(pitch);
            let (own, after) = std::mem::take(&mut rest).split_at_mut(end - passed);
            let target = &mut own[part.host_offset - passed..];
            (rest, passed) = (after, end);
            target
        };
        let piece_bytes = self.device.limits.transfer_bytes;
        self.in_blocks(&layout, src.pitch, piece_bytes, |block, slots, run| {
            self.submit(&[src], &[block.bind()], |queue| {
                let start = |(slot, piece): (&Slot<'_>, &Piece)| {
                    let (staged, source) = piece.ends(block, slot, src);
                    queue.start_download(source, staged)?;
                    queue.record(false)
                };
                let events = slots.iter().zip(run).map(start).collect::<Result<Vec<_>>>()?;
                let mut parts = Vec::new();
                for ((slot, piece), event) in slots.iter().zip(run).zip(&events) {
                    let mut staged = 0..0;
                    for part in piece.split([pitch, src.pitch], DOWNLOAD_PART_BYTES) {
                        staged = staged.end..staged.end + part.rows * part.row_bytes;
                        parts.push((event, slot, staged.clone(), part.row_bytes, target_of(part)));
                    }
                }
                // Earlier work may take long, and only the calling thread should wait for that.
                events[0].wait()?;
                share_out(parts.into_iter(), DOWNLOAD_THREADS, |part| {
                    let (event, slot, staged, row_bytes, to) = part;
                    event.wait()?;
                    for (y, row) in slot.bytes()[staged].chunks(row_bytes).enumerate() {
                        to[y * pitch..][..row.len()].copy_from_slice(row);
                    }
                    Ok(())
                })
            })?;
            // Nothing uses the block any more, whatever its stream has queued since.
            block.uses.forget();
            Ok(())
        })
    }
}

/// Does the pieces in order on a few threads. The calling one takes part: waking another, or being
/// woken, takes about as long as copying a piece.
fn share_out<T>(
    pieces: impl ExactSizeIterator<Item = T> + Send,
    most_threads: usize,
    work: impl Fn(T) -> Result<()> + Sync,
) -> Result<()> {
    let (count, pieces, outcome) = (pieces.len(), Mutex::new(pieces), Mutex::new(Ok(())));
    let take_part = || {
        if let Err(error) = std::iter::from_fn(|| pieces.lock().next()).try_for_each(&work) {
            *outcome.lock() = Err(error);
        }
    };
    if count == 1 {
        take_part();
    } else {
        rayon::in_place_scope(|scope| {
            let threads = count.min(most_threads).min(rayon::current_num_threads());
            (1..threads).for_each(|_| scope.spawn(|_| take_part()));
            take_part();
        });
    }
    outcome.into_inner()
}
