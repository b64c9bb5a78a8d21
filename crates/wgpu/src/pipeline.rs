//! Compiled kernels.

use std::sync::OnceLock;

use gpumat_core::{Error, Result};
use gpumat_kernels::{KernelSpec, Module, WgslForm};
use wgpu::{BindGroup, BindGroupLayout, ComputePipeline};

use crate::buffer::WgpuBuffer;
use crate::context::{Context, failed};
use crate::features::LEAST_SUBGROUP;

const READ_ONLY: &str = "<storage,read>";
const WRITABLE: &str = "<storage,read_write>";

pub(crate) struct WgpuKernel {
    module: Module,
    block_layout: BindGroupLayout,
    /// Knowing which buffers are only read lets a driver use its faster loads.
    separate: Pipeline,
    /// wgpu refuses a buffer that is bound both read-only and writable, so here all are writable.
    overlapping: OnceLock<Pipeline>,
}

struct Pipeline {
    raw: ComputePipeline,
    layout: BindGroupLayout,
    bindings: Vec<u32>,
}

impl WgpuKernel {
    pub(crate) fn load(context: &Context, block: &BindGroupLayout, module: Module) -> Result<Self> {
        let separate = Pipeline::load(context, block, module, context.form, READ_ONLY)?;
        Ok(Self { module, block_layout: block.clone(), separate, overlapping: OnceLock::new() })
    }

    /// What a launch on these buffers must set.
    pub(crate) fn bind(
        &self,
        context: &Context,
        buffers: &[&WgpuBuffer],
    ) -> Result<(ComputePipeline, BindGroup)> {
        let (reads, writes) = buffers.split_at(self.module.spec().reads.len());
        // A buffer that the user wraps twice has two ids.
        let overlaps = reads.iter().any(|read| writes.iter().any(|write| write.raw == read.raw));
        let pipeline = match (overlaps, self.overlapping.get()) {
            (false, _) => &self.separate,
            (true, Some(pipeline)) => pipeline,
            (true, None) => {
                let Self { module, block_layout, .. } = self;
                let pipeline =
                    Pipeline::load(context, block_layout, *module, context.form, WRITABLE)?;
                self.overlapping.get_or_init(|| pipeline)
            }
        };
        let make = || pipeline.bind_group(context, buffers);
        Ok((pipeline.raw.clone(), context.bind_groups.get(&pipeline.layout, buffers, make)?))
    }
}

fn buffer_of(binding: u32) -> usize {
    binding as usize / KernelSpec::WGSL_VIEWS
}

impl Pipeline {
    /// `access` is how it binds the buffers that it only reads.
    fn load(
        context: &Context,
        block_layout: &BindGroupLayout,
        module: Module,
        most: WgslForm,
        access: &str,
    ) -> Result<Self> {
        let (form, source) = module.wgsl(most).ok_or_else(|| Error::Unsupported {
            operation: module.spec().name,
            device: format!("the wgpu device {}", context.device.adapter_info().name),
            reason: "has no f64 arithmetic".into(),
        })?;
        #[cfg(feature = "test-forms")]
        let source = crate::test_forms::emulate_subgroups(source);
        let pipeline = Self::compile(context, block_layout, &source.replace(READ_ONLY, access))?;
        let is_narrow = pipeline.raw.get_subgroup_size().is_some_and(|size| size < LEAST_SUBGROUP);
        if form.subgroups && is_narrow {
            let narrow = WgslForm { subgroups: false, ..most };
            return Self::load(context, block_layout, module, narrow, access);
        }
        Ok(pipeline)
    }

    fn compile(context: &Context, block_layout: &BindGroupLayout, source: &str) -> Result<Self> {
        let declared = |line: &str| {
            let (number, rest) = line.strip_prefix("@group(1) @binding(")?.split_once(')')?;
            Some((number.parse().ok()?, rest.contains(READ_ONLY)))
        };
        let declared: Vec<(u32, bool)> = source.lines().filter_map(declared).collect();
        let entry = |&(binding, read_only): &(u32, bool)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only },
                has_dynamic_offset: false,
                min_binding_size: wgpu::BufferSize::new(16),
            },
            count: None,
        };
        let bindings = declared.iter().map(|&(binding, _)| binding).collect();
        let entries: Vec<_> = declared.iter().map(entry).collect();
        let compiled = context.create(|device| {
            let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries: &entries,
            });
            let layouts = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(block_layout), Some(&layout)],
                ..Default::default()
            });
            let raw = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&layouts),
                module: &trusted_module(device, source),
                entry_point: None,
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &[],
                    zero_initialize_workgroup_memory: false,
                },
                cache: None,
            });
            Self { raw, layout, bindings }
        });
        compiled.map_err(failed("compile a kernel"))
    }

    fn bind_group(&self, context: &Context, buffers: &[&WgpuBuffer]) -> Result<BindGroup> {
        let entry = |&binding: &u32| wgpu::BindGroupEntry {
            binding,
            resource: buffers[buffer_of(binding)].raw.as_entire_binding(),
        };
        let entries: Vec<_> = self.bindings.iter().map(entry).collect();
        let descriptor =
            wgpu::BindGroupDescriptor { label: None, layout: &self.layout, entries: &entries };
        let group = context.create(|device| device.create_bind_group(&descriptor));
        group.map_err(failed("launch a kernel"))
    }
}

#[allow(unsafe_code, reason = "checks at run time would slow every access and loop")]
fn trusted_module(device: &wgpu::Device, source: &str) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(source.into());
    // SAFETY: as on CUDA and OpenCL, gpumat's kernels end, and stay inside arguments that were checked.
    unsafe {
        device.create_shader_module_trusted(
            wgpu::ShaderModuleDescriptor { label: None, source },
            wgpu::ShaderRuntimeChecks {
                int_div_checks: true,
                ..wgpu::ShaderRuntimeChecks::unchecked()
            },
        )
    }
}
