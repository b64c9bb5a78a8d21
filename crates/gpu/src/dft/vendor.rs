//! Plans that run on a vendor's library. Copies around it supply what such libraries lack: padding,
//! scaling, any pitch and offset, an input that stays as it was, and one answer for any half spectrum.

use gpumat_core::dft::{DftEngine, DftKind, Plan, Roll, Transform};
use gpumat_core::{Layout, Result};
use parking_lot::Mutex;

use super::surface::{Scratch, Surface};
use crate::driver::{DeviceRows, Handle, Queue};
use crate::pool::GpuBuffer;
use crate::stream::GpuStream;
use crate::timeline::Access;

/// A transform for a vendor's library to plan. It is out of place and ignores the scale.
pub struct FftRequest {
    /// What to compute.
    pub transform: Transform,
    /// The layouts of the input and of the output.
    pub layouts: [Layout; 2],
}

/// A plan of a vendor's library. It is dropped only when its work is done.
pub trait VendorFft: Send {
    /// What it asks of the layer above.
    fn needs(&self) -> FftNeeds;

    /// Queues the transform, which may overwrite a half spectrum that it reads.
    fn run(&mut self, queue: &dyn Queue, buffers: [DeviceRows<'_>; 2], work: &Handle)
    -> Result<()>;
}

/// What a vendor's plan asks of the layer above.
#[derive(Clone, Copy)]
pub struct FftNeeds {
    /// The library.
    pub engine: DftEngine,
    /// The size of each run's `work` buffer.
    pub work_bytes: usize,
    /// The offsets of the input and output are multiples of this. With 0 they are 0.
    pub alignment: usize,
    /// Whether it has scratch of its own besides, so that its runs must not overlap.
    pub runs_alone: bool,
}

pub(super) struct VendorPlan {
    request: FftRequest,
    needs: FftNeeds,
    fft: Mutex<Box<dyn VendorFft>>,
    /// Each run counts as a use of this, which orders the runs and tells when they are done.
    token: GpuBuffer,
}

impl Plan for VendorPlan {
    fn engine(&self) -> DftEngine {
        self.needs.engine
    }
}

impl VendorPlan {
    pub(super) fn new(stream: &GpuStream, transform: &Transform) -> Result<Option<Self>> {
        let [input, output] = [transform.input(), transform.output()];
        let layouts = [Layout::aligned(input.0, input.1)?, Layout::aligned(output.0, output.1)?];
        let request = FftRequest { transform: *transform, layouts };
        let Some(fft) = stream.device.driver.plan_fft(&request)? else { return Ok(None) };
        let (needs, token) = (fft.needs(), stream.buffer(1)?);
        Ok(Some(Self { request, needs, fft: Mutex::new(fft), token }))
    }

    fn takes(&self, surface: Surface<'_>, layout: &Layout) -> bool {
        let has_pitch = surface.binding.pitch == layout.pitch() || layout.height() == 1;
        let is_aligned = surface.binding.offset.is_multiple_of(self.needs.alignment);
        surface.size == layout.size() && has_pitch && is_aligned
    }

    pub(super) fn run(&self, stream: &GpuStream, src: Surface<'_>, dst: Surface<'_>) -> Result<()> {
        let FftRequest { transform, layouts: [input, output] } = &self.request;
        let Transform { kind, size, rows, scale, .. } = *transform;
        let src = src.cropped(input.size());
        let usable = kind != DftKind::RealInverse && scale == 1.0 && self.takes(src, input);
        let staged = (!usable).then(|| Scratch::new(stream, input.size(), input.pixel_type()));
        let staged = staged.transpose()?;
        let staged = staged.as_ref().map(Scratch::surface);
        match (staged, kind) {
            (None, _) => {}
            (Some(to), DftKind::RealInverse) => {
                src.mirror_to(stream, to, size.width, rows, scale)?
            }
            (Some(to), _) => src.roll_to(stream, to, Roll::default(), scale)?,
        }
        dst.write_through(stream, self.takes(dst, output), output.size(), |dst| {
            self.submit(stream, staged.unwrap_or(src), dst)
        })
    }

    fn submit(&self, stream: &GpuStream, src: Surface<'_>, dst: Surface<'_>) -> Result<()> {
        let work = (self.needs.work_bytes > 0).then(|| stream.buffer(self.needs.work_bytes));
        let work = work.transpose()?;
        let (src, dst, token) = (src.binding, dst.binding, self.token.bind());
        let work = work.as_ref().map_or(dst, GpuBuffer::bind);
        let or_dst = |written: bool, binding| if written { binding } else { dst };
        let overwrites_src = self.request.transform.kind == DftKind::RealInverse;
        let writes = [dst, work, or_dst(overwrites_src, src), or_dst(self.needs.runs_alone, token)];
        let mut fft = self.fft.lock();
        stream.submit(&[src, token], &writes, |queue| {
            fft.run(queue, [src.rows(), dst.rows()], &work.block.handle)
        })
    }
}

impl Drop for VendorPlan {
    fn drop(&mut self) {
        // After a failure no work runs any more.
        let _ = self.token.block().uses.wait(Access::Write);
    }
}
