use cudarc::driver::sys;
use gpumat_core::{BackendKind, Error, Result};

use crate::library::{Code, driver, output};

/// Makes a driver's error say what was being done.
pub(crate) fn failed(action: &'static str) -> impl Fn(Code) -> Error {
    move |error| Error::Driver {
        backend: BackendKind::Cuda,
        action,
        source: driver::explain(error).into(),
    }
}

/// A device's primary context, which other CUDA libraries in the process share.
pub(crate) struct Context {
    device: sys::CUdevice,
    pub(crate) raw: sys::CUcontext,
}

// SAFETY: any thread may use a CUDA context, and several at once.
unsafe impl Send for Context {}
// SAFETY: likewise.
unsafe impl Sync for Context {}

impl Context {
    pub(crate) fn retain(device: sys::CUdevice) -> Result<Self> {
        // SAFETY: the driver gave out `device`, and `drop` releases the context.
        let raw = output(|raw| unsafe { driver::cuDevicePrimaryCtxRetain(raw, device) });
        Ok(Self { device, raw: raw.map_err(failed("open the device"))? })
    }

    /// Calls the driver with this context current. If the thread had another, it gets that back.
    #[inline]
    pub(crate) fn enter<T>(&self, call: impl FnOnce() -> Result<T, Code>) -> Result<T, Code> {
        // SAFETY: it only writes the output.
        let previous = output(|current| unsafe { driver::cuCtxGetCurrent(current) })?;
        if previous == self.raw {
            return call();
        }
        // SAFETY: the context is retained.
        unsafe { driver::cuCtxSetCurrent(self.raw) }?;
        let result = call();
        if !previous.is_null() {
            // SAFETY: it was current a moment ago.
            unsafe { driver::cuCtxSetCurrent(previous) }?;
        }
        result
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: it was retained once, and everything made in it has held on to `self`.
        let _ = unsafe { driver::cuDevicePrimaryCtxRelease_v2(self.device) };
    }
}
