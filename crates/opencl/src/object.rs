use std::ffi::c_void;

type Release = unsafe extern "system" fn(*mut c_void) -> i32;

/// One reference to an object of the driver.
pub(crate) struct Object {
    raw: *mut c_void,
    release: Release,
}

pub(crate) type CommandQueue = Object;
pub(crate) type Context = Object;
pub(crate) type Event = Object;
pub(crate) type Kernel = Object;
pub(crate) type Mem = Object;
pub(crate) type Program = Object;

// SAFETY: any thread may use an OpenCL object, and several at once, except to set a kernel's
// arguments, for which `ClKernel` has a lock.
unsafe impl Send for Object {}
// SAFETY: likewise.
unsafe impl Sync for Object {}

impl Object {
    /// What `make` returns, or the status that it sets.
    ///
    /// # Safety
    /// Unless it sets a failure, `make` must return a new reference of the kind that `release` takes.
    pub(crate) unsafe fn create(
        release: Release,
        make: impl FnOnce(&mut i32) -> *mut c_void,
    ) -> Result<Self, i32> {
        let mut status = 0;
        let raw = make(&mut status);
        if status == 0 { Ok(Self { raw, release }) } else { Err(status) }
    }

    pub(crate) fn as_ptr(&self) -> *mut c_void {
        self.raw
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        // SAFETY: it is released once. A lost device may refuse, and nothing can be done about that.
        unsafe { (self.release)(self.raw) };
    }
}
