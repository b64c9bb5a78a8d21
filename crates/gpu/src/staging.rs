//! Transfers of ordinary host memory. They go through reused page-locked blocks in pieces, so that
//! several threads copy while the device's engine moves the other pieces.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use gpumat_core::backend::BackendEvent;
use gpumat_core::{Dyn, HostMemory, HostView, HostViewMut, Layout, Result, team, uncached};
use parking_lot::Mutex;

use crate::driver::{DeviceRows, PinnedRows};
use crate::host_memory::{Slot, Slots};
use crate::launch::Binding;
use crate::pool::Block;
use crate::stream::GpuStream;

/// Threads fill and empty the pieces in parts of this size.
const PART_BYTES: usize = 256 << 10;
const THREADS: usize = 8;
/// Pieces follow each other faster than this, unless the device is busy with other work.
const SPIN: Duration = Duration::from_micros(200);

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

    fn bytes(&self) -> usize {
        self.rows * self.row_bytes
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
        mut transfer: impl FnMut(&Block, Vec<Slot<'_>>, &[Piece]) -> Result<()>,
    ) -> Result<()> {
        let class = usize::from(host.row_bytes() * host.height() > CLASSES[0].0);
        let piece_bytes = self.device.limits.transfer_bytes;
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
        // A device is slow to read lines that a core still holds.
        let skips_caches = src.layout().row_bytes() * src.height() > PART_BYTES;
        self.in_blocks(src.layout(), dst.pitch, |block, mut slots, run| {
            let (mut copies, mut parts) = (Vec::new(), Vec::new());
            for (slot, piece) in slots.iter_mut().zip(run) {
                let (ends, earlier) = (piece.ends(block, slot, dst), parts.len());
                let mut rest = slot.bytes_mut();
                for part in piece.split([src.pitch(), dst.pitch], PART_BYTES) {
                    let staged = rest.split_off_mut(..part.bytes()).expect("a slot holds a piece");
                    parts.push((copies.len(), part, staged));
                }
                copies.push((ends, AtomicUsize::new(parts.len() - earlier)));
            }
            self.submit(&[block.bind()], &[dst], |queue| {
                share_out(parts, |(index, part, staged)| {
                    let rows =
                        src.bytes()[part.host_offset..].chunks(src.pitch().max(part.row_bytes));
                    let rows = staged.chunks_mut(part.row_bytes).zip(rows);
                    match skips_caches {
                        true => uncached::copy_rows(rows),
                        false => rows.for_each(|(to, from)| to.copy_from_slice(&from[..to.len()])),
                    }
                    let ((staged, target), unfilled) = &copies[index];
                    match unfilled.fetch_sub(1, Ordering::AcqRel) {
                        1 => queue.start_upload(*staged, *target),
                        _ => Ok(()),
                    }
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
        self.in_blocks(&layout, src.pitch, |block, slots, run| {
            self.submit(&[src], &[block.bind()], |queue| {
                let start = |(slot, piece): (&Slot<'_>, &Piece)| {
                    let (staged, source) = piece.ends(block, slot, src);
                    queue.start_download(source, staged)?;
                    queue.record(false)
                };
                let events = slots.iter().zip(run).map(start).collect::<Result<_>>()?;
                let arrivals = Arrivals { events, count: 0.into(), asking: Mutex::new(()) };
                let mut parts = Vec::new();
                for (index, (slot, piece)) in slots.iter().zip(run).enumerate() {
                    let mut staged = 0..0;
                    for part in piece.split([pitch, src.pitch], PART_BYTES) {
                        staged = staged.end..staged.end + part.bytes();
                        parts.push((index, slot, staged.clone(), part.row_bytes, target_of(part)));
                    }
                }
                // Earlier work may take long, and only the calling thread should wait for that.
                arrivals.wait_for(0)?;
                share_out(parts, |(index, slot, staged, row_bytes, to)| {
                    arrivals.wait_for(index)?;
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

/// The pieces of a download. One thread at a time asks the driver, whose lock would put the others to sleep.
struct Arrivals {
    events: Vec<Box<dyn BackendEvent>>,
    count: AtomicUsize,
    asking: Mutex<()>,
}

impl Arrivals {
    fn wait_for(&self, piece: usize) -> Result<()> {
        let start = Instant::now();
        while self.count.load(Ordering::Acquire) <= piece {
            let asleep = || (start.elapsed() > SPIN).then(|| self.asking.lock());
            let Some(_turn) = self.asking.try_lock().or_else(asleep) else {
                std::hint::spin_loop();
                continue;
            };
            let next = self.count.load(Ordering::Acquire);
            if next <= piece {
                self.events[next].wait()?;
                self.count.store(next + 1, Ordering::Release);
            }
        }
        Ok(())
    }
}

/// Does the parts in order on a few threads.
fn share_out<T: Send>(parts: Vec<T>, work: impl Fn(T) -> Result<()> + Sync) -> Result<()> {
    let (count, parts, outcome) = (parts.len(), Mutex::new(parts.into_iter()), Mutex::new(Ok(())));
    // A small transfer does not even start the pool.
    let threads = if count == 1 { 1 } else { THREADS.min(rayon::current_num_threads()) };
    team::run(count, 1, threads, &|turns, _| {
        if let Err(error) = turns.filter_map(|_| parts.lock().next()).try_for_each(&work) {
            *outcome.lock() = Err(error);
        }
    });
    outcome.into_inner()
}
