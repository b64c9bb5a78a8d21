use std::sync::Arc;
use std::time::Duration;

use cudarc::driver::sys;
use gpumat_core::Result;
use gpumat_core::backend::BackendEvent;

use crate::context::{Context, failed};
use crate::library::{Code, driver, output};

pub(crate) struct CudaEvent {
    pub(crate) raw: sys::CUevent,
    context: Arc<Context>,
}

// SAFETY: any thread may use a CUDA event, and several at once.
unsafe impl Send for CudaEvent {}
// SAFETY: likewise.
unsafe impl Sync for CudaEvent {}

impl CudaEvent {
    /// An event after the work so far.
    ///
    /// # Safety
    /// `stream` must be a live stream of `context`.
    pub(crate) unsafe fn record(
        context: &Arc<Context>,
        stream: sys::CUstream,
        timed: bool,
    ) -> Result<Self> {
        use sys::CUevent_flags::{CU_EVENT_DEFAULT, CU_EVENT_DISABLE_TIMING};
        let recorded = context.enter(|| {
            let flags = if timed { CU_EVENT_DEFAULT } else { CU_EVENT_DISABLE_TIMING };
            // SAFETY: dropping `event` destroys it.
            let raw = output(|raw| unsafe { driver::cuEventCreate(raw, flags as u32) })?;
            let event = Self { raw, context: context.clone() };
            // SAFETY: the event and the stream are alive, and of one context.
            unsafe { driver::cuEventRecord(raw, stream) }.map(|()| event)
        });
        recorded.map_err(failed("record an event"))
    }
}

impl BackendEvent for CudaEvent {
    fn is_done(&self) -> Result<bool> {
        // SAFETY: the event is alive.
        match self.context.enter(|| unsafe { driver::cuEventQuery(self.raw) }) {
            Err(Code::NOT_READY) => Ok(false),
            asked => asked.map(|()| true).map_err(failed("finish its work")),
        }
    }

    fn wait(&self) -> Result<()> {
        // SAFETY: the event is alive.
        self.context
            .enter(|| unsafe { driver::cuEventSynchronize(self.raw) })
            .map_err(failed("finish its work"))
    }

    fn elapsed_since(&self, earlier: &dyn BackendEvent) -> Result<Option<Duration>> {
        let (start, end) = (earlier.get::<Self>().raw, self.raw);
        // SAFETY: both events are alive.
        let ask = || output(|time| unsafe { driver::cuEventElapsedTime(time, start, end) });
        let milliseconds = self.context.enter(ask).map_err(failed("time its work"))?;
        Ok(Some(Duration::try_from_secs_f64(f64::from(milliseconds) / 1e3).unwrap_or_default()))
    }
}

impl Drop for CudaEvent {
    fn drop(&mut self) {
        // SAFETY: it is destroyed once. The driver keeps it while a stream waits for it.
        let _ = self.context.enter(|| unsafe { driver::cuEventDestroy_v2(self.raw) });
    }
}
