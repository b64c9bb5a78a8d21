use std::any::Any;
use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;

use cudarc::driver::result::{self, DriverError, event, stream};
use cudarc::driver::sys::{self, CUmemorytype};
use gpumat_core::{Dyn, HostView, HostViewMut, Layout, Result};
use gpumat_gpu::driver::{DeviceRows, Event, Launch, Queue};
use gpumat_kernels::KernelSpec;

use crate::context::{Context, failed};
use crate::device::{CudaBuffer, CudaKernel};

pub(crate) struct CudaQueue {
    raw: sys::CUstream,
    context: Arc<Context>,
}

// SAFETY: any thread may use a CUDA stream, and several at once.
unsafe impl Send for CudaQueue {}
// SAFETY: likewise.
unsafe impl Sync for CudaQueue {}

impl CudaQueue {
    pub(crate) fn new(context: Arc<Context>) -> Result<Self> {
        let raw = context.enter(|| stream::create(stream::StreamKind::NonBlocking));
        Ok(Self { raw: raw.map_err(failed("open a stream"))?, context })
    }

    /// Copies between two sides that hold rows of this layout, and waits.
    ///
    /// # Safety
    /// Both sides must be valid for the copy.
    unsafe fn copy(&self, src: Side, dst: Side, layout: &Layout) -> Result<(), DriverError> {
        let packed = [&src, &dst].iter().all(|side| side.pitch == layout.row_bytes());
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
            WidthInBytes: layout.row_bytes(),
            Height: layout.height(),
        };
        // SAFETY: the caller vouches for both sides, and the copy is over when this returns.
        self.context.enter(|| unsafe {
            if packed {
                sys::cuMemcpyAsync(dst.address, src.address, layout.span_bytes(), self.raw)
                    .result()?;
            } else {
                sys::cuMemcpy2DAsync_v2(&copy, self.raw).result()?;
            }
            stream::synchronize(self.raw)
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
    fn host(start: *const u8, pitch: usize) -> Self {
        Self { memory: CUmemorytype::CU_MEMORYTYPE_HOST, address: start as u64, pitch }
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
        let function = launch.loaded.get::<CudaKernel>().function;
        let ([groups_x, groups_y], [x, y]) = (launch.groups, launch.module.spec().group);
        // SAFETY: the kernel's signature was generated from the interface that these arguments follow,
        // and the driver copies them before it returns.
        let launched = self.context.enter(|| unsafe {
            result::launch_kernel(
                function,
                (groups_x, groups_y, 1),
                (x, y, 1),
                0,
                self.raw,
                &mut arguments,
            )
        });
        launched.map_err(failed("launch a kernel"))
    }

    fn upload(&self, src: HostView<'_, Dyn>, dst: DeviceRows<'_>) -> Result<()> {
        let host = Side::host(src.bytes().as_ptr(), src.pitch());
        // SAFETY: `src` is borrowed, and `dst` has rows of the same length and count.
        unsafe { self.copy(host, Side::device(dst), src.layout()) }.map_err(failed("upload"))
    }

    fn download(&self, src: DeviceRows<'_>, dst: HostViewMut<'_, Dyn>) -> Result<()> {
        let layout = *dst.layout();
        let host = Side::host(dst.into_bytes().as_mut_ptr(), layout.pitch());
        // SAFETY: `dst` is exclusively borrowed, and `src` has rows of the same length and count.
        unsafe { self.copy(Side::device(src), host, &layout) }.map_err(failed("download"))
    }

    fn record(&self) -> Result<Box<dyn Event>> {
        let recorded = self.context.enter(|| {
            let raw = event::create(sys::CUevent_flags::CU_EVENT_DISABLE_TIMING)?;
            let event = CudaEvent { raw, context: self.context.clone() };
            // SAFETY: the event and the stream are alive, and of one context.
            unsafe { event::record(raw, self.raw) }.map(|()| event)
        });
        Ok(Box::new(recorded.map_err(failed("record an event"))?))
    }

    fn wait_for(&self, event: &dyn Event) -> Result<()> {
        let event: &CudaEvent = (event as &dyn Any).downcast_ref().expect("it is of this device");
        let flags = sys::CUevent_wait_flags::CU_EVENT_WAIT_DEFAULT;
        // SAFETY: the event and the stream are alive.
        let queued =
            self.context.enter(|| unsafe { stream::wait_event(self.raw, event.raw, flags) });
        queued.map_err(failed("order two streams"))
    }

    fn finish(&self) -> Result<()> {
        // SAFETY: the stream is alive.
        self.context
            .enter(|| unsafe { stream::synchronize(self.raw) })
            .map_err(failed("finish its work"))
    }
}

impl Drop for CudaQueue {
    fn drop(&mut self) {
        // SAFETY: it is destroyed once. The driver lets queued work finish.
        let _ = self.context.enter(|| unsafe { stream::destroy(self.raw) });
    }
}

struct CudaEvent {
    raw: sys::CUevent,
    context: Arc<Context>,
}

// SAFETY: any thread may use a CUDA event, and several at once.
unsafe impl Send for CudaEvent {}
// SAFETY: likewise.
unsafe impl Sync for CudaEvent {}

impl Event for CudaEvent {
    fn has_happened(&self) -> Result<bool> {
        // SAFETY: the event is alive.
        match self.context.enter(|| unsafe { event::query(self.raw) }) {
            Err(DriverError(sys::CUresult::CUDA_ERROR_NOT_READY)) => Ok(false),
            asked => asked.map(|()| true).map_err(failed("finish its work")),
        }
    }

    fn wait(&self) -> Result<()> {
        // SAFETY: the event is alive.
        self.context
            .enter(|| unsafe { event::synchronize(self.raw) })
            .map_err(failed("finish its work"))
    }
}

impl Drop for CudaEvent {
    fn drop(&mut self) {
        // SAFETY: it is destroyed once. The driver keeps it while a stream waits for it.
        let _ = self.context.enter(|| unsafe { event::destroy(self.raw) });
    }
}
