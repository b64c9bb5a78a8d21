//! The contract between the public API and whatever computes.
//!
//! Sizes, types, ranges and device identity are checked before a backend is called, and Rust's
//! borrows keep outputs apart from inputs. So a backend holds no argument checks, and reports only
//! what no caller could foresee: too little memory, a limit of the device, a failing driver.
//! Matrices can be empty unless an operation says otherwise.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use crate::cloud::CloudOps;
use crate::color::ColorOps;
use crate::dft::DftOps;
use crate::geometry::GeometryOps;
use crate::histogram::HistogramOps;
use crate::interop::Erased;
use crate::matrix::MatrixOps;
use crate::stereo::belief::BeliefOps;
use crate::stereo::{Matching, StereoOps};
use crate::{
    DeviceInfo, Dyn, HostMemory, HostView, HostViewMut, Layout, MemoryInfo, RawMat, Result, Size,
};

/// An open device.
pub trait Backend: Any + Send + Sync {
    /// Its description. The allocation's address is the device's identity.
    fn info(&self) -> &Arc<DeviceInfo>;

    /// How its memory is used now.
    fn memory(&self) -> Result<MemoryInfo>;

    /// Returns pooled memory to the system.
    fn release_pooled_memory(&self);

    /// The memory that a matcher keeps in its [`Scratch`] for pairs of this size.
    fn scratch_bytes(&self, matching: Matching<'_>, size: Size) -> u64;

    /// Opens a queue of work.
    fn stream(self: Arc<Self>) -> Result<Box<dyn BackendStream>>;

    /// Allocates zeroed host memory of a kind that the device has.
    fn allocate_pinned(self: Arc<Self>, bytes: usize, kind: HostMemory) -> Result<Box<dyn Buffer>>;

    /// Waits for the work that writes a pinned matrix, and gives the bytes from its first pixel on.
    /// Nobody else may be writing any part of its buffer.
    fn pinned_bytes<'a>(&self, mat: &'a RawMat) -> Result<&'a [u8]>;

    /// [`Self::pinned_bytes`] after all work on it. Nobody else may be using any part of its buffer.
    fn pinned_bytes_mut<'a>(&self, mat: &'a mut RawMat) -> Result<&'a mut [u8]>;

    /// A matrix's buffer as the backend's `NativeApi::Memory`.
    fn native_memory(&self, mat: &RawMat) -> Erased;

    /// A buffer over the user's `NativeApi::Memory`, and the offset in it of that memory's start.
    ///
    /// # Safety
    /// The memory must be valid wherever a matrix is laid over it, for as long as the buffer lives.
    #[allow(unsafe_code, reason = "the caller vouches for foreign memory")]
    unsafe fn wrap(self: Arc<Self>, memory: Erased) -> Result<(Box<dyn Buffer>, usize)>;
}

/// A queue of work on one device, with one trait for each family of operations.
pub trait BackendStream:
    MatrixOps
    + ColorOps
    + HistogramOps
    + GeometryOps
    + StereoOps
    + BeliefOps
    + DftOps
    + CloudOps
    + Any
    + Send
    + Sync
{
    /// Allocates a matrix's rows, which the caller will overwrite before anyone reads them.
    fn allocate(&self, layout: &Layout) -> Result<Box<dyn Buffer>>;

    /// Copies pixels to the device, and returns once it has read `src`.
    fn upload(&self, src: HostView<'_, Dyn>, dst: &mut RawMat) -> Result<()>;

    /// Copies pixels to the host, and returns once they are there.
    fn download(&self, src: &RawMat, dst: HostViewMut<'_, Dyn>) -> Result<()>;

    /// Queues a copy from a pinned matrix of this device.
    fn upload_pinned(&self, src: &RawMat, dst: &mut RawMat) -> Result<()>;

    /// Queues a copy to a pinned matrix of this device.
    fn download_pinned(&self, src: &RawMat, dst: &mut RawMat) -> Result<()>;

    /// Gives `work` the backend's `NativeApi::Stream`, to queue work that reads and writes these.
    fn lend(
        &self,
        reads: &[&RawMat],
        writes: &[&RawMat],
        work: Box<dyn FnOnce(Erased) + '_>,
    ) -> Result<()>;

    /// An event after the work queued so far.
    fn record(&self) -> Result<Box<dyn BackendEvent>>;

    /// Holds back later work until an event of this device.
    fn wait_for(&self, event: &dyn BackendEvent) -> Result<()>;

    /// Whether all queued work has finished.
    fn is_done(&self) -> Result<bool>;

    /// Blocks until all queued work has finished.
    fn wait(&self) -> Result<()>;
}

/// A point in a stream.
pub trait BackendEvent: Any + Send + Sync {
    /// Whether the work before it is done.
    fn is_done(&self) -> Result<bool>;

    /// Blocks until the work before it is done.
    fn wait(&self) -> Result<()>;

    /// The time since an event of the same device, or zero if that came later, if the device has a
    /// clock. Both have been awaited.
    fn elapsed_since(&self, earlier: &dyn BackendEvent) -> Result<Option<Duration>>;
}

impl dyn BackendEvent {
    /// The event as the backend's own type.
    ///
    /// # Panics
    /// If it is another backend's, which the check of device identity rules out.
    pub fn get<T: BackendEvent>(&self) -> &T {
        (self as &dyn Any).downcast_ref().expect("the event was checked to be of this device")
    }
}

/// One allocation of a backend.
pub trait Buffer: Any + Send + Sync {
    /// The device that owns it.
    fn device(&self) -> &Arc<DeviceInfo>;

    /// Its size.
    fn bytes(&self) -> usize;
}

/// Memory that a backend keeps from one call of an operation to the next.
#[derive(Default)]
pub struct Scratch(Option<Box<dyn Any + Send + Sync>>);

impl Scratch {
    /// The backend's own state, which starts as `T::default()`.
    pub fn get<T: Any + Default + Send + Sync>(&mut self) -> &mut T {
        if !self.0.as_ref().is_some_and(|state| state.is::<T>()) {
            self.0 = Some(Box::new(T::default()));
        }
        self.0.as_mut().and_then(|state| state.downcast_mut()).expect("it was just given this type")
    }
}

impl std::fmt::Debug for Scratch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scratch").finish_non_exhaustive()
    }
}
