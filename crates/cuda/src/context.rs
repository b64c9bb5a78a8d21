use std::ptr;

use cudarc::driver::result::{DriverError, ctx, primary_ctx};
use cudarc::driver::sys;
use gpumat_core::{BackendKind, Error, Result};

/// A newer driver has codes that cudarc's enum lacks, so only the driver is asked what one means.
pub(crate) fn describe(error: &DriverError) -> String {
    match (error.error_string(), error.error_name()) {
        (Ok(text), Ok(name)) => format!("{} ({})", text.to_string_lossy(), name.to_string_lossy()),
        _ => format!("CUDA error {}", error.0 as u32),
    }
}

/// Makes a driver's error say what was being done.
pub(crate) fn failed(action: &'static str) -> impl Fn(DriverError) -> Error {
    move |error| Error::Driver {
        backend: BackendKind::Cuda,
        action,
        source: describe(&error).into(),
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
        let raw = unsafe { primary_ctx::retain(device) }.map_err(failed("open the device"))?;
        Ok(Self { device, raw })
    }

    /// Calls the driver with this context current. If the thread had another, it gets that back.
    #[inline]
    pub(crate) fn enter<T>(
        &self,
        call: impl FnOnce() -> Result<T, DriverError>,
    ) -> Result<T, DriverError> {
        let previous = ctx::get_current()?.unwrap_or(ptr::null_mut());
        if previous == self.raw {
            return call();
        }
        // SAFETY: the context is retained.
        unsafe { ctx::set_current(self.raw) }?;
        let result = call();
        if !previous.is_null() {
            // SAFETY: it was current a moment ago.
            unsafe { ctx::set_current(previous) }?;
        }
        result
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: it was retained once, and everything made in it has held on to `self`.
        let _ = unsafe { primary_ctx::release(self.device) };
    }
}
