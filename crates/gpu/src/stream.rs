use std::sync::Arc;

use gpumat_core::backend::{BackendEvent, BackendStream, Buffer};
use gpumat_core::interop::Erased;
use gpumat_core::{Dyn, HostView, HostViewMut, Layout, Mat, PixelType, RawMat, Result, Size};

use crate::GpuBackend;
use crate::driver::{PinnedRows, Queue};
use crate::launch::{Binding, bind};
use crate::pool::GpuBuffer;
use crate::tables::Tables;
use crate::timeline::{Access, Timeline};

pub(crate) struct GpuStream {
    pub(crate) tables: Tables,
    pub(crate) timeline: Arc<Timeline>,
    pub(crate) device: Arc<GpuBackend>,
}

impl GpuStream {
    pub(crate) fn new(device: Arc<GpuBackend>) -> Result<Self> {
        let timeline = Arc::new(Timeline::new(device.driver.queue()?));
        Ok(Self { tables: Tables::default(), timeline, device })
    }

    /// Memory from the pool, with whatever it held before.
    pub(crate) fn buffer(&self, bytes: usize) -> Result<GpuBuffer> {
        self.rows_buffer(bytes, bytes, 1)
    }

    /// A matrix from the pool with aligned rows, which have room for at least `columns` pixels.
    pub(crate) fn scratch_mat(
        &self,
        size: Size,
        pixel_type: PixelType,
        columns: usize,
    ) -> Result<Mat> {
        let pitch = (size.width.max(columns) * pixel_type.bytes()).next_multiple_of(16);
        let layout = Layout::new(size, pixel_type, pitch)?;
        Mat::from_buffer(self.allocate(&layout)?, 0, layout)
    }

    /// [`Self::buffer`] for rows that end before the next one starts.
    pub(crate) fn rows_buffer(
        &self,
        row_bytes: usize,
        pitch: usize,
        rows: usize,
    ) -> Result<GpuBuffer> {
        let buffer = GpuBuffer::new(&self.device, &self.timeline, pitch * rows)?;
        if self.device.pool.is_exact() {
            // Kernels read the whole word that holds a row's last byte, and ignore the rest of it.
            let (block, end) = (buffer.block(), pitch * rows);
            for (offset, bytes, rows) in
                [(row_bytes, pitch - row_bytes, rows), (end, block.bytes - end, 1)]
            {
                let junk = vec![0xA5_u8; bytes * rows];
                let gaps = Binding { block, offset, pitch: pitch.max(bytes) };
                self.upload_rows(HostView::from_pixels(&junk, (bytes, rows))?.into_dyn(), gaps)?;
            }
        }
        Ok(buffer)
    }

    /// Queues `work`, after whatever other streams do to the memory that it reads and writes.
    #[inline]
    pub(crate) fn submit(
        &self,
        reads: &[Binding<'_>],
        writes: &[Binding<'_>],
        work: impl FnOnce(&dyn Queue) -> Result<()>,
    ) -> Result<()> {
        let timeline = &self.timeline;
        let accesses = || {
            let reads = reads.iter().map(|binding| (&binding.block.uses, Access::Read));
            reads.chain(writes.iter().map(|binding| (&binding.block.uses, Access::Write)))
        };
        accesses().try_for_each(|(uses, access)| uses.order(timeline, access))?;
        // Part of the work may be queued even if it fails.
        let queued = work(&*timeline.queue);
        let ticket = timeline.take_ticket();
        accesses().for_each(|(uses, access)| uses.record(timeline, access, ticket));
        queued.and_then(|()| timeline.throttle(ticket))
    }

    pub(crate) fn upload_rows(&self, src: HostView<'_, Dyn>, dst: Binding<'_>) -> Result<()> {
        if src.is_empty() {
            return Ok(());
        }
        self.staged_upload(src, dst)
    }

    fn transfer(
        &self,
        src: &RawMat,
        dst: &RawMat,
        start: impl FnOnce(&dyn Queue) -> Result<()>,
    ) -> Result<()> {
        if src.is_empty() {
            return Ok(());
        }
        self.submit(&[bind(src)], &[bind(dst)], start)?;
        self.timeline.mark_now()
    }
}

fn pinned_rows(mat: &RawMat) -> PinnedRows<'_> {
    let Binding { block, offset, pitch } = bind(mat);
    PinnedRows {
        memory: &block.handle,
        offset,
        pitch,
        row_bytes: mat.layout().row_bytes(),
        rows: mat.height(),
    }
}

impl BackendStream for GpuStream {
    fn allocate(&self, layout: &Layout) -> Result<Box<dyn Buffer>> {
        Ok(Box::new(self.rows_buffer(layout.row_bytes(), layout.pitch(), layout.height())?))
    }

    fn upload(&self, src: HostView<'_, Dyn>, dst: &mut RawMat) -> Result<()> {
        self.upload_rows(src, bind(dst))
    }

    fn download(&self, src: &RawMat, dst: HostViewMut<'_, Dyn>) -> Result<()> {
        if src.is_empty() {
            return Ok(());
        }
        self.staged_download(bind(src), dst)
    }

    fn upload_pinned(&self, src: &RawMat, dst: &mut RawMat) -> Result<()> {
        self.transfer(src, dst, |queue| queue.start_upload(pinned_rows(src), bind(dst).rows()))
    }

    fn download_pinned(&self, src: &RawMat, dst: &mut RawMat) -> Result<()> {
        self.transfer(src, dst, |queue| queue.start_download(bind(src).rows(), pinned_rows(dst)))
    }

    fn lend(
        &self,
        reads: &[&RawMat],
        writes: &[&RawMat],
        work: Box<dyn FnOnce(Erased) + '_>,
    ) -> Result<()> {
        let [reads, writes] =
            [reads, writes].map(|mats| mats.iter().map(|mat| bind(mat)).collect::<Vec<_>>());
        self.submit(&reads, &writes, |queue| queue.lend(work))
    }

    fn record(&self) -> Result<Box<dyn BackendEvent>> {
        // Another stream that needs the work so far then waits for no later work.
        self.timeline.mark_now()?;
        self.timeline.queue.record(true)
    }

    fn wait_for(&self, event: &dyn BackendEvent) -> Result<()> {
        self.submit(&[], &[], |queue| queue.wait_for(event))
    }

    fn is_done(&self) -> Result<bool> {
        self.timeline.is_done()
    }

    fn wait(&self) -> Result<()> {
        self.timeline.finish()
    }
}

impl Drop for GpuStream {
    /// Waiting lets allocations forget this stream, and keeps kernels loaded while they run.
    fn drop(&mut self) {
        let _ = self.timeline.finish();
    }
}
