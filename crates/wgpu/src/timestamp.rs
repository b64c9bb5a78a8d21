//! The device's clock at one point of its queue.

use std::sync::mpsc;

use gpumat_core::Result;
use parking_lot::Mutex;
use wgpu::{BufferUsages, Features};

use crate::buffer::own_buffer;
use crate::context::{Submission, failed};
use crate::device::Shared;

pub(crate) struct Timestamp {
    buffer: wgpu::Buffer,
    /// Taken when the mapping has been awaited.
    mapped: Mutex<Option<mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>>>,
}

impl Timestamp {
    /// Submits all work so far, and then reads the clock if the adapter has one.
    pub(crate) fn record(shared: &Shared) -> Result<(Submission, Option<Self>)> {
        let context = &shared.context;
        if !context.device.features().contains(Features::TIMESTAMP_QUERY) {
            return Ok((shared.flush()?, None));
        }
        let descriptor =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 1 };
        let query_set = context
            .create(|device| device.create_query_set(&descriptor))
            .map_err(failed("record an event"))?;
        let resolved =
            own_buffer(context, 8, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC)?;
        let buffer = own_buffer(context, 8, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
        let submission = shared.batch.lock().submit(context, |commands| {
            let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
                query_set: &query_set,
                beginning_of_pass_write_index: None,
                end_of_pass_write_index: Some(0),
            });
            drop(commands.begin_compute_pass(&wgpu::ComputePassDescriptor {
                label: None,
                timestamp_writes,
            }));
            commands.resolve_query_set(&query_set, 0..1, &resolved, 0);
            commands.copy_buffer_to_buffer(&resolved, 0, &buffer, 0, 8);
        })?;
        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        Ok((submission, Some(Self { buffer, mapped: Mutex::new(Some(mapped)) })))
    }

    /// Its submission must have been awaited.
    pub(crate) fn ticks(&self) -> Result<u64> {
        const ACTION: &str = "time its work";
        let mut mapped = self.mapped.lock();
        if let Some(mapped) = mapped.take() {
            mapped.recv().map_err(failed(ACTION))?.map_err(failed(ACTION))?;
        }
        Ok(bytemuck::pod_read_unaligned(&self.buffer.get_mapped_range(..).map_err(failed(ACTION))?))
    }
}
