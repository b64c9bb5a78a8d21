use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::sync::Arc;

use gpumat_core::Result;
use gpumat_core::backend::BackendEvent;
use gpumat_core::interop::Erased;
use gpumat_gpu::driver::{DeviceRows, Launch, PinnedRows, Queue};
use ocl::ffi;

use crate::device::ClKernel;
use crate::event::{ClEvent, event_of};
use crate::host_memory::MappedBuffer;
use crate::interop::OpenClStream;
use crate::object::{CommandQueue, Context, Event, Mem};
use crate::properties::ClDevice;
use crate::status::check;

pub(crate) struct ClQueue {
    pub(crate) raw: CommandQueue,
    /// A queue that keeps time does so for all its work, which slows each launch. So this second one
    /// times events, by filling the buffer: NVIDIA's driver would not time a bare marker.
    pub(crate) clock: (CommandQueue, Mem),
    pub(crate) context: Arc<Context>,
    pub(crate) device: ClDevice,
}

/// A transfer as OpenCL's calls take it.
struct Transfer {
    buffer: ffi::cl_mem,
    host: *mut c_void,
    shape: Shape,
}

enum Shape {
    /// Rows with no gaps. As a rectangle they would be copied row by row, and as a rectangle of one
    /// row NVIDIA's driver would cut their offset to 32 bits.
    Run {
        offset: usize,
        bytes: usize,
    },
    Rectangle {
        origin: [usize; 3],
        region: [usize; 3],
        pitches: [usize; 2],
    },
}

impl Transfer {
    fn new(device: DeviceRows<'_>, rows: PinnedRows<'_>) -> Self {
        let buffer = device.buffer.get::<Mem>().as_ptr();
        let host = rows.memory.get::<MappedBuffer>().start().wrapping_add(rows.offset).cast();
        let pitches = [device.pitch, rows.pitch];
        let shape = if rows.rows == 1 || pitches == [rows.row_bytes; 2] {
            Shape::Run { offset: device.offset, bytes: rows.rows * rows.row_bytes }
        } else {
            // A driver may check whole rows from the origin, so it counts them from the buffer's start.
            let origin = [device.offset % device.pitch, device.offset / device.pitch, 0];
            Shape::Rectangle { origin, region: [rows.row_bytes, rows.rows, 1], pitches }
        };
        Self { buffer, host, shape }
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
            let (queue, global, local) = (self.raw.as_ptr(), global.as_ptr(), local.as_ptr());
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
    fn start_upload(&self, src: PinnedRows<'_>, dst: DeviceRows<'_>) -> Result<()> {
        let (Transfer { buffer, host, shape }, queue) = (Transfer::new(dst, src), self.raw.as_ptr());
        // SAFETY: both sides hold the rows, and the layer above keeps them alive and ordered.
        check("upload", unsafe {
            match shape {
                Shape::Run { offset, bytes } => ffi::clEnqueueWriteBuffer(
                    queue, buffer, ffi::CL_FALSE, offset, bytes, host, 0, null(), null_mut(),
                ),
                Shape::Rectangle { origin, region, pitches } => ffi::clEnqueueWriteBufferRect(
                    queue, buffer, ffi::CL_FALSE, origin.as_ptr(), [0; 3].as_ptr(),
                    region.as_ptr(), pitches[0], 0, pitches[1], 0, host, 0, null(), null_mut(),
                ),
            }
        })
    }

    #[rustfmt::skip]
    fn start_download(&self, src: DeviceRows<'_>, dst: PinnedRows<'_>) -> Result<()> {
        let (Transfer { buffer, host, shape }, queue) = (Transfer::new(src, dst), self.raw.as_ptr());
        // SAFETY: both sides hold the rows, and the layer above keeps them alive and ordered.
        check("download", unsafe {
            match shape {
                Shape::Run { offset, bytes } => ffi::clEnqueueReadBuffer(
                    queue, buffer, ffi::CL_FALSE, offset, bytes, host, 0, null(), null_mut(),
                ),
                Shape::Rectangle { origin, region, pitches } => ffi::clEnqueueReadBufferRect(
                    queue, buffer, ffi::CL_FALSE, origin.as_ptr(), [0; 3].as_ptr(),
                    region.as_ptr(), pitches[0], 0, pitches[1], 0, host, 0, null(), null_mut(),
                ),
            }
        })
    }

    fn lend(&self, work: Box<dyn FnOnce(Erased) + '_>) -> Result<()> {
        let (context, device) = (self.context.as_ptr(), self.device.raw);
        work(Box::new(OpenClStream { context, device, queue: self.raw.as_ptr() }));
        Ok(())
    }

    fn record(&self, timed: bool) -> Result<Box<dyn BackendEvent>> {
        // SAFETY: the queue is alive, and the call makes an event.
        let done = event_of(&self.raw, |queue, event| unsafe {
            ffi::clEnqueueMarkerWithWaitList(queue, 0, null(), event)
        })?;
        let time = timed.then(|| self.read_clock(&done)).transpose()?;
        Ok(Box::new(ClEvent { done, time }))
    }

    fn wait_for(&self, event: &dyn BackendEvent) -> Result<()> {
        self.follow(&event.get::<ClEvent>().done)
    }

    fn finish(&self) -> Result<()> {
        // SAFETY: the queue is alive.
        check("finish its work", unsafe { ffi::clFinish(self.raw.as_ptr()) })
    }
}

impl ClQueue {
    fn follow(&self, event: &Event) -> Result<()> {
        // SAFETY: the queue and the event are alive.
        check("order two streams", unsafe {
            ffi::clEnqueueBarrierWithWaitList(self.raw.as_ptr(), 1, &event.as_ptr(), null_mut())
        })
    }

    /// A timed event between `done` and the queue's later work.
    fn read_clock(&self, done: &Event) -> Result<Event> {
        let ((clock, buffer), zero) = (&self.clock, 0_u32);
        // SAFETY: all objects are alive, the buffer has 4 bytes, and the driver copies the pattern.
        let time = event_of(clock, |queue, event| unsafe {
            let (buffer, pattern) = (buffer.as_ptr(), (&raw const zero).cast());
            ffi::clEnqueueFillBuffer(queue, buffer, pattern, 4, 0, 4, 1, &done.as_ptr(), event)
        })?;
        self.follow(&time).map(|()| time)
    }
}
