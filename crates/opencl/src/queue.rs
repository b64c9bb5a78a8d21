use std::any::Any;
use std::ffi::c_void;
use std::ptr::{null, null_mut};

use gpumat_core::{Dyn, HostView, HostViewMut, Layout, Result};
use gpumat_gpu::driver::{DeviceRows, Event, Launch, Queue};
use ocl::core::{CommandQueue, Mem};
use ocl::ffi;

use crate::device::ClKernel;
use crate::status::check;

pub(crate) struct ClQueue(pub(crate) CommandQueue);

/// A transfer as OpenCL's calls for rectangles take it.
struct Transfer {
    buffer: ffi::cl_mem,
    origin: [usize; 3],
    region: [usize; 3],
    pitches: [usize; 2],
}

impl Transfer {
    fn new(device: DeviceRows<'_>, host: &Layout) -> Self {
        let buffer = device.buffer.get::<Mem>().as_ptr();
        let origin = [device.offset, 0, 0];
        // Drivers copy row by row, so rows with no gaps go as one.
        if host.height() == 1 || [device.pitch, host.pitch()] == [host.row_bytes(); 2] {
            return Self { buffer, origin, region: [host.span_bytes(), 1, 1], pitches: [0; 2] };
        }
        // A driver may check whole rows from the origin, so it counts them from the buffer's start.
        let origin = [device.offset % device.pitch, device.offset / device.pitch, 0];
        Self {
            buffer,
            origin,
            region: [host.row_bytes(), host.height(), 1],
            pitches: [device.pitch, host.pitch()],
        }
    }
}

impl Queue for ClQueue {
    fn launch(&self, launch: &Launch<'_>) -> Result<()> {
        let kernel = launch.loaded.get::<ClKernel>().lock();
        let set = |index: usize, bytes: usize, value: *const c_void| {
            // SAFETY: the kernel's signature was generated from the interface that the arguments
            // follow, the lock is held, and the driver copies the value.
            check("launch a kernel", unsafe {
                ffi::clSetKernelArg(kernel.as_ptr(), index as u32, bytes, value)
            })
        };
        for (index, buffer) in launch.buffers.iter().enumerate() {
            let memory = buffer.get::<Mem>().as_ptr();
            set(index, size_of_val(&memory), (&raw const memory).cast())?;
        }
        set(launch.buffers.len(), launch.block.len(), launch.block.as_ptr().cast())?;
        let local = launch.module.spec().group.map(|side| side as usize);
        let global = [0, 1].map(|axis| local[axis] * launch.groups[axis] as usize);
        // SAFETY: all arguments are set, and both sizes have two entries.
        check("launch a kernel", unsafe {
            let (queue, global, local) = (self.0.as_ptr(), global.as_ptr(), local.as_ptr());
            ffi::clEnqueueNDRangeKernel(
                queue,
                kernel.as_ptr(),
                2,
                null(),
                global,
                local,
                0,
                null(),
                null_mut(),
            )
        })
    }

    #[rustfmt::skip]
    fn upload(&self, src: HostView<'_, Dyn>, dst: DeviceRows<'_>) -> Result<()> {
        let Transfer { buffer, origin, region, pitches } = Transfer::new(dst, src.layout());
        // SAFETY: the call blocks, and reads only the rows of `src`.
        check("upload", unsafe {
            ffi::clEnqueueWriteBufferRect(
                self.0.as_ptr(), buffer, ffi::CL_TRUE, origin.as_ptr(), [0; 3].as_ptr(), region.as_ptr(),
                pitches[0], 0, pitches[1], 0, src.bytes().as_ptr().cast(), 0, null(), null_mut(),
            )
        })
    }

    #[rustfmt::skip]
    fn download(&self, src: DeviceRows<'_>, dst: HostViewMut<'_, Dyn>) -> Result<()> {
        let Transfer { buffer, origin, region, pitches } = Transfer::new(src, dst.layout());
        // SAFETY: the call blocks, and writes only the rows of `dst`.
        check("download", unsafe {
            ffi::clEnqueueReadBufferRect(
                self.0.as_ptr(), buffer, ffi::CL_TRUE, origin.as_ptr(), [0; 3].as_ptr(), region.as_ptr(),
                pitches[0], 0, pitches[1], 0, dst.into_bytes().as_mut_ptr().cast(), 0, null(), null_mut(),
            )
        })
    }

    fn record(&self) -> Result<Box<dyn Event>> {
        let mut raw = null_mut();
        // SAFETY: the queue is alive, and `raw` receives an event that `ClEvent` releases.
        let queued =
            unsafe { ffi::clEnqueueMarkerWithWaitList(self.0.as_ptr(), 0, null(), &mut raw) };
        check("record an event", queued)?;
        let event = ClEvent(raw);
        // SAFETY: the queue is alive. Without a flush, another queue could wait for it forever.
        check("record an event", unsafe { ffi::clFlush(self.0.as_ptr()) })?;
        Ok(Box::new(event))
    }

    fn wait_for(&self, event: &dyn Event) -> Result<()> {
        let event: &ClEvent = (event as &dyn Any).downcast_ref().expect("it is of this device");
        // SAFETY: the queue and the event are alive.
        check("order two streams", unsafe {
            ffi::clEnqueueBarrierWithWaitList(self.0.as_ptr(), 1, &event.0, null_mut())
        })
    }

    fn finish(&self) -> Result<()> {
        // SAFETY: the queue is alive.
        check("finish its work", unsafe { ffi::clFinish(self.0.as_ptr()) })
    }
}

struct ClEvent(ffi::cl_event);

// SAFETY: any thread may use an OpenCL event, and several at once.
unsafe impl Send for ClEvent {}
// SAFETY: likewise.
unsafe impl Sync for ClEvent {}

impl Event for ClEvent {
    fn has_happened(&self) -> Result<bool> {
        let mut status = 0_i32;
        // SAFETY: the event is alive, and this property is a 32-bit integer.
        check("finish its work", unsafe {
            let property = ffi::CL_EVENT_COMMAND_EXECUTION_STATUS;
            ffi::clGetEventInfo(
                self.0,
                property,
                size_of_val(&status),
                (&raw mut status).cast(),
                null_mut(),
            )
        })?;
        // A negative status is the error that ended the work.
        check("finish its work", status.min(0)).map(|()| status == ffi::CL_COMPLETE)
    }

    fn wait(&self) -> Result<()> {
        // SAFETY: the event is alive.
        check("finish its work", unsafe { ffi::clWaitForEvents(1, &self.0) })
    }
}

impl Drop for ClEvent {
    fn drop(&mut self) {
        // SAFETY: it is released once.
        unsafe { ffi::clReleaseEvent(self.0) };
    }
}
