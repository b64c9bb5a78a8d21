use std::ffi::c_void;
use std::sync::Arc;

use cudarc::driver::sys;
use gpumat_core::{Error, HostMemory, Result};
use gpumat_gpu::driver::{Foreign, Handle};

use crate::context::{Context, failed};
use crate::library::{Code, driver, output};

#[derive(Clone, Copy)]
enum Owner {
    Device,
    /// With its address on the host.
    Host(usize),
    User,
}

pub(crate) struct CudaBuffer {
    /// As kernels see it.
    pub(crate) address: sys::CUdeviceptr,
    owner: Owner,
    context: Arc<Context>,
}

fn unless_out_of_memory(made: Result<CudaBuffer, Code>) -> Result<Option<Handle>> {
    match made {
        Ok(buffer) => Ok(Some(Handle::new(buffer))),
        Err(Code::OUT_OF_MEMORY) => Ok(None),
        Err(error) => Err(failed("allocate memory")(error)),
    }
}

impl CudaBuffer {
    pub(crate) fn on_device(context: &Arc<Context>, bytes: usize) -> Result<Option<Handle>> {
        // SAFETY: the host never reads device memory directly, so it may be uninitialised.
        let address =
            context.enter(|| output(|address| unsafe { driver::cuMemAlloc_v2(address, bytes) }));
        unless_out_of_memory(address.map(|address| Self {
            address,
            owner: Owner::Device,
            context: context.clone(),
        }))
    }

    pub(crate) fn on_host(
        context: &Arc<Context>,
        bytes: usize,
        kind: HostMemory,
    ) -> Result<Option<Handle>> {
        let flags = match kind {
            HostMemory::PageLocked => 0,
            HostMemory::ZeroCopy => sys::CU_MEMHOSTALLOC_DEVICEMAP,
            HostMemory::WriteCombined => sys::CU_MEMHOSTALLOC_WRITECOMBINED,
        };
        unless_out_of_memory(context.enter(|| {
            // SAFETY: the layer above initialises it.
            let start = output(|start| unsafe { driver::cuMemHostAlloc(start, bytes, flags) })?;
            let mut buffer = Self {
                address: 0,
                owner: Owner::Host(start.expose_provenance()),
                context: context.clone(),
            };
            if kind == HostMemory::ZeroCopy {
                // SAFETY: it was allocated as mapped memory.
                unsafe { driver::cuMemHostGetDevicePointer_v2(&mut buffer.address, start, 0) }?;
            }
            Ok(buffer)
        }))
    }

    pub(crate) fn of_user(context: &Arc<Context>, pointer: sys::CUdeviceptr) -> Result<Foreign> {
        use sys::CUpointer_attribute::CU_POINTER_ATTRIBUTE_DEVICE_POINTER;
        let (mut seen, mut base, mut bytes) = (0_u64, 0, 0);
        // SAFETY: both calls only look the address up, and write to live integers of the right size.
        let known_end = context.enter(|| unsafe {
            driver::cuPointerGetAttribute(
                (&raw mut seen).cast(),
                CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
                pointer,
            )?;
            // Memory that was mapped piece by piece has no context, and no one range.
            let mut owner: sys::CUcontext = std::ptr::null_mut();
            let attribute = sys::CUpointer_attribute::CU_POINTER_ATTRIBUTE_CONTEXT;
            let is_plain =
                driver::cuPointerGetAttribute((&raw mut owner).cast(), attribute, pointer).is_ok()
                    && !owner.is_null()
                    && driver::cuMemGetAddressRange_v2(&mut base, &mut bytes, seen).is_ok();
            Ok(is_plain.then_some(base + bytes as u64))
        });
        let known_end = known_end.map_err(|_| {
            Error::invalid(
                "wrap",
                "memory",
                format_args!("{pointer:#x}"),
                "an address that this GPU can reach",
            )
        })?;
        let address = seen & !15;
        let handle = Handle::new(Self { address, owner: Owner::User, context: context.clone() });
        Ok(Foreign {
            handle,
            offset: (seen - address) as usize,
            bytes: known_end.map(|end| (end - address) as usize),
        })
    }

    /// Null unless it is host memory.
    pub(crate) fn host_start(&self) -> *mut u8 {
        std::ptr::with_exposed_provenance_mut(if let Owner::Host(start) = self.owner {
            start
        } else {
            0
        })
    }
}

impl Drop for CudaBuffer {
    fn drop(&mut self) {
        // SAFETY: it is freed once, as what it was allocated, and the layer above has waited for its uses.
        let _ = self.context.enter(|| unsafe {
            match self.owner {
                Owner::Device => driver::cuMemFree_v2(self.address),
                Owner::Host(_) => driver::cuMemFreeHost(self.host_start().cast::<c_void>()),
                Owner::User => Ok(()),
            }
        });
    }
}
