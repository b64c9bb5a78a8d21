//! Work that is not submitted yet. A submission costs as much as dozens of launches.

use gpumat_core::Result;
use gpumat_kernels::KernelSpec;
use wgpu::{BindGroup, BindGroupLayout, BufferUsages, CommandEncoder, ComputePipeline};

use crate::buffer::own_buffer;
use crate::context::{Context, Submission};

const MAX_LAUNCHES: usize = 64;
/// An idle device starts on this many while the host prepares the rest.
const FIRST_LAUNCHES: usize = 8;
/// A multiple of any adapter's alignment of uniform buffers.
const SLOT_BYTES: usize = KernelSpec::MAX_BLOCK_BYTES;

pub(crate) struct Batch {
    commands: Option<CommandEncoder>,
    /// Those after `commands`, which will share a pass.
    launches: Vec<(ComputePipeline, BindGroup, [u32; 2])>,
    /// A slot for each launch's parameter block.
    blocks: Vec<u8>,
    slots: usize,
    /// Each submission starts by overwriting it, which wgpu orders after the earlier ones' reads.
    block_buffer: wgpu::Buffer,
    block_group: BindGroup,
    last_submission: Submission,
}

/// The layout of bind group 0, which every kernel has.
pub(crate) fn block_layout(context: &Context) -> BindGroupLayout {
    let entry = wgpu::BindGroupLayoutEntry {
        binding: 0,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: wgpu::BufferSize::new(SLOT_BYTES as u64),
        },
        count: None,
    };
    let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries: &[entry] };
    context.device.create_bind_group_layout(&descriptor)
}

impl Batch {
    pub(crate) fn new(context: &Context, layout: &BindGroupLayout) -> Result<Self> {
        let usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        let block_buffer = own_buffer(context, MAX_LAUNCHES * SLOT_BYTES, usage)?;
        let resource = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            size: wgpu::BufferSize::new(SLOT_BYTES as u64),
            ..block_buffer.as_entire_buffer_binding()
        });
        let block_group = context.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &[wgpu::BindGroupEntry { binding: 0, resource }],
        });
        context.check("open the device")?;
        let (commands, launches, blocks, slots) = Default::default();
        Ok(Self {
            commands,
            launches,
            blocks,
            slots,
            block_buffer,
            block_group,
            last_submission: 0,
        })
    }

    pub(crate) fn launch(
        &mut self,
        context: &Context,
        (pipeline, buffers): (ComputePipeline, BindGroup),
        block: &[u8],
        groups: [u32; 2],
    ) -> Result<()> {
        self.blocks.resize(self.slots * SLOT_BYTES, 0);
        self.blocks.extend_from_slice(block);
        self.launches.push((pipeline, buffers, groups));
        self.slots += 1;
        // Right after a wait, the device has at most a few transfers to do.
        let is_starving = || self.last_submission <= context.known_done() + 2;
        if self.slots == MAX_LAUNCHES || (self.slots == FIRST_LAUNCHES && is_starving()) {
            self.flush(context)?;
        }
        context.check("launch a kernel")
    }

    /// Queues what `record` records, after the launches so far.
    pub(crate) fn record(&mut self, context: &Context, record: impl FnOnce(&mut CommandEncoder)) {
        let new = || context.device.create_command_encoder(&Default::default());
        let commands = self.commands.get_or_insert_with(new);
        if !self.launches.is_empty() {
            let mut pass = commands.begin_compute_pass(&Default::default());
            let slots = self.slots - self.launches.len()..;
            for (slot, (pipeline, buffers, [x, y])) in slots.zip(self.launches.drain(..)) {
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(0, &self.block_group, &[(slot * SLOT_BYTES) as u32]);
                pass.set_bind_group(1, &buffers, &[]);
                pass.dispatch_workgroups(x, y, 1);
            }
        }
        record(commands);
    }

    /// Submits the work, if there is any. All work so far is done when the result is.
    pub(crate) fn flush(&mut self, context: &Context) -> Result<Submission> {
        if self.launches.is_empty() && self.commands.is_none() {
            Ok(self.last_submission)
        } else {
            self.submit(context, |_| ())
        }
    }

    /// Submits the queue's pending writes, the work so far, and then what `append` records.
    pub(crate) fn submit(
        &mut self,
        context: &Context,
        append: impl FnOnce(&mut CommandEncoder),
    ) -> Result<Submission> {
        self.record(context, append);
        let commands = self.commands.take().expect("it has just recorded");
        if std::mem::take(&mut self.slots) > 0 {
            context.write(&self.block_buffer, &self.blocks)?;
        }
        self.last_submission = context.submit(commands)?;
        Ok(self.last_submission)
    }
}
