use std::sync::Arc;
use std::time::Duration;

use gpumat_core::Result;
use gpumat_core::backend::BackendEvent;
use gpumat_core::interop::Erased;
use gpumat_gpu::driver::{DeviceRows, Launch, PinnedRows, Queue};
use gpumat_kernels::KernelSpec;

use crate::buffer::WgpuBuffer;
use crate::context::Submission;
use crate::device::Shared;
use crate::interop::WgpuStream;
use crate::pipeline::WgpuKernel;
use crate::timestamp::Timestamp;
use crate::transfer::Direction;

pub(crate) struct WgpuQueue(pub(crate) Arc<Shared>);

impl Queue for WgpuQueue {
    fn launch(&self, launch: &Launch<'_>) -> Result<()> {
        let (Shared { context, batch, .. }, count) = (&*self.0, launch.buffers.len());
        let buffers: [&WgpuBuffer; KernelSpec::MAX_BUFFERS] =
            std::array::from_fn(|index| launch.buffers[index.min(count - 1)].get());
        let bound = launch.loaded.get::<WgpuKernel>().bind(context, &buffers[..count])?;
        batch.lock().launch(context, bound, launch.block, launch.groups)
    }

    fn start_upload(&self, src: PinnedRows<'_>, dst: DeviceRows<'_>) -> Result<()> {
        self.0.start_transfer(Direction::Upload, src, dst)
    }

    fn start_download(&self, src: DeviceRows<'_>, dst: PinnedRows<'_>) -> Result<()> {
        self.0.start_transfer(Direction::Download, dst, src)
    }

    fn lend(&self, work: Box<dyn FnOnce(Erased) + '_>) -> Result<()> {
        let context = &self.0.context;
        self.0.flush()?;
        work(Box::new(WgpuStream { device: context.device.clone(), queue: context.queue.clone() }));
        // Waiting for this submission covers the user's.
        self.0.batch.lock().submit(context, |_| ()).map(drop)
    }

    fn record(&self, timed: bool) -> Result<Box<dyn BackendEvent>> {
        let (submission, time) =
            if timed { Timestamp::record(&self.0)? } else { (self.0.flush()?, None) };
        Ok(Box::new(WgpuEvent { submission, time, shared: self.0.clone() }))
    }

    /// The event's work is already ahead in the one queue.
    fn wait_for(&self, _: &dyn BackendEvent) -> Result<()> {
        Ok(())
    }

    fn finish(&self) -> Result<()> {
        self.0.context.wait(self.0.flush()?)
    }
}

struct WgpuEvent {
    submission: Submission,
    time: Option<Timestamp>,
    shared: Arc<Shared>,
}

impl WgpuEvent {
    fn ticks(&self) -> Result<Option<u64>> {
        self.time.as_ref().map(|it| it.ticks(&self.shared.context, self.submission)).transpose()
    }
}

impl Drop for WgpuEvent {
    fn drop(&mut self) {
        if let Some(time) = self.time.take() {
            time.recycle(&self.shared);
        }
    }
}

impl BackendEvent for WgpuEvent {
    fn is_done(&self) -> Result<bool> {
        self.shared.context.is_done(self.submission)
    }

    fn wait(&self) -> Result<()> {
        self.shared.context.wait(self.submission)
    }

    fn elapsed_since(&self, earlier: &dyn BackendEvent) -> Result<Option<Duration>> {
        let Some((end, start)) = self.ticks()?.zip(earlier.get::<Self>().ticks()?) else {
            return Ok(None);
        };
        let ticks = end.saturating_sub(start);
        let nanoseconds =
            ticks as f64 * f64::from(self.shared.context.queue.get_timestamp_period());
        Ok(Some(Duration::from_nanos(nanoseconds as u64)))
    }
}
