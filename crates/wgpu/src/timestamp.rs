//! The device's clock at one point of its queue.

use gpumat_core::{Error, Result};
use wgpu::{BufferUsages, Features};

use crate::buffer::own_buffer;
use crate::context::{Context, Submission, failed};
use crate::device::Shared;
use crate::host_memory::HostBuffer;

const BYTES: usize = size_of::<u64>();
const MAX_SPARE: usize = 16;

/// Making one takes far longer than using it, so they are reused.
pub(crate) struct Timestamp {
    query_set: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    on_host: HostBuffer,
}

impl Timestamp {
    fn new(context: &Context) -> Result<Self> {
        let descriptor =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 1 };
        let query_set = context
            .create(|device| device.create_query_set(&descriptor))
            .map_err(failed("record an event"))?;
        let resolved =
            own_buffer(context, BYTES, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC)?;
        let on_host = HostBuffer::allocate(context, BYTES)?;
        let on_host = on_host.ok_or_else(|| Error::out_of_host_memory(BYTES))?;
        Ok(Self { query_set, resolved, on_host })
    }

    /// Submits all work so far, and then reads the clock if the adapter has one.
    pub(crate) fn record(shared: &Shared) -> Result<(Submission, Option<Self>)> {
        let context = &shared.context;
        if !context.device.features().contains(Features::TIMESTAMP_QUERY) {
            return Ok((shared.flush()?, None));
        }
        let spare = shared.spare_timestamps.lock().pop();
        let time = spare.map_or_else(|| Self::new(context), Ok)?;
        let Self { query_set, resolved, on_host } = &time;
        let submission = shared.batch.lock().submit(context, |commands| {
            let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: None,
                end_of_pass_write_index: Some(0),
            });
            drop(commands.begin_compute_pass(&wgpu::ComputePassDescriptor {
                label: None,
                timestamp_writes,
            }));
            commands.resolve_query_set(query_set, 0..1, resolved, 0);
            commands.copy_buffer_to_buffer(resolved, 0, &on_host.buffer.raw, 0, BYTES as u64);
            on_host.publish(commands);
        })?;
        Ok((submission, Some(time)))
    }

    /// Waits for its submission.
    #[allow(unsafe_code, reason = "it reads mapped memory")]
    pub(crate) fn ticks(&self, context: &Context, submission: Submission) -> Result<u64> {
        context.wait(submission)?;
        // SAFETY: the device has written these bytes, and does so again only after `recycle`.
        Ok(unsafe { self.on_host.start.cast::<u64>().read_unaligned() })
    }

    pub(crate) fn recycle(self, shared: &Shared) {
        let mut spare = shared.spare_timestamps.lock();
        if spare.len() < MAX_SPARE {
            spare.push(self);
        }
    }
}
