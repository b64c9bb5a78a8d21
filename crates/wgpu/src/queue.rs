use std::sync::Arc;
use std::time::Duration;

use gpumat_core::{Dyn, HostView, HostViewMut, Result};
use gpumat_gpu::driver::{DeviceRows, Event, Launch, Queue};
use gpumat_kernels::KernelSpec;

use crate::buffer::WgpuBuffer;
use crate::context::Submission;
use crate::device::Shared;
use crate::pipeline::WgpuKernel;

pub(crate) struct WgpuQueue(pub(crate) Arc<Shared>);

impl Queue for WgpuQueue {
    fn launch(&self, launch: &Launch<'_>) -> Result<()> {
        let (Shared { context, batch, .. }, count) = (&*self.0, launch.buffers.len());
        let buffers: [&WgpuBuffer; KernelSpec::MAX_BUFFERS] =
            std::array::from_fn(|index| launch.buffers[index.min(count - 1)].get());
        let bound = launch.loaded.get::<WgpuKernel>().bind(context, &buffers[..count])?;
        batch.lock().launch(context, bound, launch.block, launch.groups)
    }

    fn upload(&self, src: HostView<'_, Dyn>, dst: DeviceRows<'_>) -> Result<()> {
        self.0.upload(src, dst)
    }

    fn download(&self, src: DeviceRows<'_>, dst: HostViewMut<'_, Dyn>) -> Result<()> {
        self.0.download(src, dst)
    }

    fn record(&self) -> Result<Box<dyn Event>> {
        Ok(Box::new(WgpuEvent { submission: self.0.flush()?, shared: self.0.clone() }))
    }

    /// The event's work is already ahead in the one queue.
    fn wait_for(&self, _: &dyn Event) -> Result<()> {
        Ok(())
    }

    fn finish(&self) -> Result<()> {
        self.0.context.wait(self.0.flush()?, None).map(drop)
    }
}

struct WgpuEvent {
    submission: Submission,
    shared: Arc<Shared>,
}

impl Event for WgpuEvent {
    fn has_happened(&self) -> Result<bool> {
        self.shared.context.wait(self.submission, Some(Duration::ZERO))
    }

    fn wait(&self) -> Result<()> {
        self.shared.context.wait(self.submission, None).map(drop)
    }
}
