use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cudarc::driver::sys::{self, CUmemorytype};
use gpumat_core::Result;
use gpumat_core::backend::BackendEvent;
use gpumat_core::interop::Erased;
use gpumat_gpu::driver::{DeviceRows, Launch, PinnedRows, Queue};
use gpumat_kernels::KernelSpec;

use crate::context::{Context, failed};
use crate::device::CudaKernel;
use crate::event::CudaEvent;
use crate::interop::CudaStream;
use crate::library::{Code, driver, output};
use crate::memory::CudaBuffer;
use crate::overlap;

pub(crate) struct CudaQueue {
    raw: sys::CUstream,
    /// Whether the kernels went through [`overlap::rewrite`].
    overlaps: bool,
    /// Whether the last thing queued was one of our kernels, since nothing else gains from the overlap.
    /// Threads that share the stream can make it wrong, and the driver then keeps the order anyway.
    ends_in_kernel: AtomicBool,
    context: Arc<Context>,
}

// SAFETY: any thread may use a CUDA stream, and several at once.
unsafe impl Send for CudaQueue {}
// SAFETY: likewise.
unsafe impl Sync for CudaQueue {}

impl CudaQueue {
    pub(crate) fn new(context: Arc<Context>, overlaps: bool) -> Result<Self> {
        let flags = sys::CUstream_flags::CU_STREAM_NON_BLOCKING as u32;
        // SAFETY: `drop` destroys it.
        let raw = context.enter(|| output(|raw| unsafe { driver::cuStreamCreate(raw, flags) }));
        Ok(Self {
            raw: raw.map_err(failed("open a stream"))?,
            overlaps,
            ends_in_kernel: false.into(),
            context,
        })
    }

    /// The stream, for queueing anything but our kernels.
    pub(crate) fn for_other_work(&self) -> sys::CUstream {
        self.ends_in_kernel.store(false, Ordering::Relaxed);
        self.raw
    }

    /// Queues a copy of as many rows and bytes as `shape` has.
    fn copy(&self, src: Side, dst: Side, shape: PinnedRows<'_>) -> Result<(), Code> {
        let packed =
            shape.rows == 1 || [&src, &dst].iter().all(|side| side.pitch == shape.row_bytes);
        let copy = sys::CUDA_MEMCPY2D {
            srcXInBytes: 0,
            srcY: 0,
            srcMemoryType: src.memory,
            srcHost: src.address as *const c_void,
            srcDevice: src.address,
            srcArray: ptr::null_mut(),
            srcPitch: src.pitch,
            dstXInBytes: 0,
            dstY: 0,
            dstMemoryType: dst.memory,
            dstHost: dst.address as *mut c_void,
            dstDevice: dst.address,
            dstArray: ptr::null_mut(),
            dstPitch: dst.pitch,
            WidthInBytes: shape.row_bytes,
            Height: shape.rows,
        };
        // SAFETY: both sides hold the rows, and the layer above keeps them alive and ordered.
        self.context.enter(|| unsafe {
            match packed {
                true => driver::cuMemcpyAsync(
                    dst.address,
                    src.address,
                    shape.rows * shape.row_bytes,
                    self.for_other_work(),
                ),
                false => driver::cuMemcpy2DAsync_v2(&copy, self.for_other_work()),
            }
        })
    }
}

/// One end of a copy.
struct Side {
    memory: CUmemorytype,
    address: u64,
    pitch: usize,
}

impl Side {
    fn host(rows: PinnedRows<'_>) -> Self {
        let address =
            (rows.memory.get::<CudaBuffer>().host_start().expose_provenance() + rows.offset) as u64;
        Self { memory: CUmemorytype::CU_MEMORYTYPE_HOST, address, pitch: rows.pitch }
    }

    fn device(rows: DeviceRows<'_>) -> Self {
        let address = rows.buffer.get::<CudaBuffer>().address + rows.offset as u64;
        Self { memory: CUmemorytype::CU_MEMORYTYPE_DEVICE, address, pitch: rows.pitch }
    }
}

impl Queue for CudaQueue {
    fn launch(&self, launch: &Launch<'_>) -> Result<()> {
        let mut arguments = [ptr::null_mut::<c_void>(); KernelSpec::MAX_BUFFERS + 1];
        for (argument, buffer) in arguments.iter_mut().zip(launch.buffers) {
            *argument = (&raw const buffer.get::<CudaBuffer>().address).cast_mut().cast();
        }
        arguments[launch.buffers.len()] = launch.block.as_ptr().cast_mut().cast();
        let (kernel, mut attribute) = (launch.loaded.get::<CudaKernel>(), overlap::attribute());
        let ([groups_x, groups_y], [x, y]) = (launch.groups, launch.module.spec().group);
        let follows_kernel = self.ends_in_kernel.swap(true, Ordering::Relaxed);
        let config = sys::CUlaunchConfig {
            gridDimX: groups_x,
            gridDimY: groups_y,
            gridDimZ: 1,
            blockDimX: x,
            blockDimY: y,
            blockDimZ: 1,
            sharedMemBytes: 0,
            hStream: self.raw,
            attrs: &mut attribute,
            numAttrs: (self.overlaps && follows_kernel).into(),
        };
        // SAFETY: the kernel's signature was generated from the interface that these arguments follow,
        // and the driver copies them before it returns.
        let launched = self.context.enter(|| unsafe {
            driver::cuLaunchKernelEx(
                &config,
                kernel.function,
                arguments.as_mut_ptr(),
                ptr::null_mut(),
            )
        });
        launched.map_err(failed("launch a kernel"))
    }

    fn start_upload(&self, src: PinnedRows<'_>, dst: DeviceRows<'_>) -> Result<()> {
        self.copy(Side::host(src), Side::device(dst), src).map_err(failed("upload"))
    }

    fn start_download(&self, src: DeviceRows<'_>, dst: PinnedRows<'_>) -> Result<()> {
        self.copy(Side::device(src), Side::host(dst), dst).map_err(failed("download"))
    }

    fn lend(&self, work: Box<dyn FnOnce(Erased) + '_>) -> Result<()> {
        let native =
            CudaStream { context: self.context.raw.cast(), stream: self.for_other_work().cast() };
        let lent = self.context.enter(|| {
            work(Box::new(native));
            Ok(())
        });
        lent.map_err(failed("lend a stream"))
    }

    fn record(&self, timed: bool) -> Result<Box<dyn BackendEvent>> {
        // SAFETY: the stream is alive, and of this context.
        Ok(Box::new(unsafe { CudaEvent::record(&self.context, self.for_other_work(), timed) }?))
    }

    fn wait_for(&self, event: &dyn BackendEvent) -> Result<()> {
        let event: &CudaEvent = event.get();
        let flags = sys::CUevent_wait_flags::CU_EVENT_WAIT_DEFAULT as u32;
        // SAFETY: the event and the stream are alive.
        let queued = self.context.enter(|| unsafe {
            driver::cuStreamWaitEvent(self.for_other_work(), event.raw, flags)
        });
        queued.map_err(failed("order two streams"))
    }

    fn finish(&self) -> Result<()> {
        // SAFETY: the stream is alive.
        self.context
            .enter(|| unsafe { driver::cuStreamSynchronize(self.raw) })
            .map_err(failed("finish its work"))
    }
}

impl Drop for CudaQueue {
    fn drop(&mut self) {
        // SAFETY: it is destroyed once. The driver lets queued work finish.
        let _ = self.context.enter(|| unsafe { driver::cuStreamDestroy_v2(self.raw) });
    }
}
