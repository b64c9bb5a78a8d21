//! Turns a kernel's arguments into launches of the driver.

use gpumat_core::{RawMat, Result};
use gpumat_kernels::{Kernel, KernelSpec, Module};

use crate::driver::{DeviceRows, Launch};
use crate::pool::{Block, GpuBuffer};
use crate::stream::GpuStream;

/// Rows of a buffer, as an argument of a kernel.
#[derive(Clone, Copy)]
pub(crate) struct Binding<'a> {
    pub(crate) block: &'a Block,
    pub(crate) offset: usize,
    pub(crate) pitch: usize,
}

#[inline]
pub(crate) fn bind(mat: &RawMat) -> Binding<'_> {
    Binding { block: mat.buffer::<GpuBuffer>().block(), offset: mat.offset(), pitch: mat.pitch() }
}

impl<'a> Binding<'a> {
    pub(crate) fn rows(self) -> DeviceRows<'a> {
        DeviceRows { buffer: &self.block.handle, offset: self.offset, pitch: self.pitch }
    }
}

impl Block {
    pub(crate) fn bind(&self) -> Binding<'_> {
        Binding { block: self, offset: 0, pitch: 0 }
    }
}

impl GpuBuffer {
    /// The buffer as one flat array.
    pub(crate) fn bind(&self) -> Binding<'_> {
        self.bind_rows(0)
    }

    pub(crate) fn bind_rows(&self, pitch: usize) -> Binding<'_> {
        Binding { block: self.block(), offset: 0, pitch }
    }
}

impl GpuStream {
    /// Runs a kernel on at least this many threads along x and y, in whole groups.
    #[inline]
    pub(crate) fn launch<'a>(
        &self,
        kernel: impl Kernel<Buffer = Binding<'a>>,
        threads: [usize; 2],
    ) -> Result<()> {
        let [x, y] = kernel.module().spec().group.map(|side| side as usize);
        self.launch_groups(kernel, [threads[0].div_ceil(x), threads[1].div_ceil(y)])
    }

    /// Runs a kernel on this many groups along x and y, of which there can be any number.
    #[inline]
    pub(crate) fn launch_groups<'a>(
        &self,
        kernel: impl Kernel<Buffer = Binding<'a>>,
        groups: [usize; 2],
    ) -> Result<()> {
        let module = kernel.module();
        let mut words = [0; KernelSpec::MAX_BLOCK_BYTES / 4];
        kernel.write_params(bytemuck::cast_slice_mut(
            &mut words[4 + 4 * module.spec().buffer_count()..],
        ));
        let block = &mut words[..module.spec().block_bytes() / 4];
        self.launch_module(
            module,
            kernel.buffers().as_ref(),
            block,
            groups.map(|count| count as u32),
        )
    }

    fn launch_module(
        &self,
        module: Module,
        bindings: &[Binding<'_>],
        block: &mut [u32],
        groups: [u32; 2],
    ) -> Result<()> {
        if groups.contains(&0) {
            return Ok(());
        }
        let loaded = self.device.loaded(module)?;
        let mut buffers = [&bindings[0].block.handle; KernelSpec::MAX_BUFFERS];
        for (index, binding) in bindings.iter().enumerate() {
            buffers[index] = &binding.block.handle;
            let offset = binding.offset as u64;
            let words = [offset as u32, (offset >> 32) as u32, binding.pitch as u32];
            block[4 + 4 * index..][..3].copy_from_slice(&words);
        }
        let buffers = &buffers[..bindings.len()];
        let (reads, writes) = bindings.split_at(module.spec().reads.len());
        self.submit(reads, writes, |queue| {
            self.device.limits.split_grid(groups).try_for_each(|(first, groups)| {
                block[..2].copy_from_slice(&first);
                let block = bytemuck::cast_slice(block);
                queue.launch(&Launch { module, loaded, groups, buffers, block })
            })
        })
    }
}
