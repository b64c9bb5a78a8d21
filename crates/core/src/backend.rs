//! The contract between the public API and whatever computes.
//!
//! Sizes, types, ranges and device identity are checked before a backend is called, and Rust's
//! borrows keep outputs apart from inputs. So a backend holds no argument checks, and reports only
//! what no caller could foresee: too little memory, a limit of the device, a failing driver.
//! Matrices can be empty unless an operation says otherwise.

use std::any::Any;
use std::sync::Arc;

use crate::color::ColorOps;
use crate::matrix::MatrixOps;
use crate::stereo::StereoOps;
use crate::{DeviceInfo, Dyn, HostView, HostViewMut, MemoryInfo, RawMat, Result};

/// An open device.
pub trait Backend: Any + Send + Sync {
    /// Its description. The allocation's address is the device's identity.
    fn info(&self) -> &Arc<DeviceInfo>;

    /// How its memory is used now.
    fn memory(&self) -> Result<MemoryInfo>;

    /// Returns pooled memory to the system.
    fn release_pooled_memory(&self);

    /// Opens a queue of work.
    fn stream(self: Arc<Self>) -> Result<Box<dyn BackendStream>>;
}

/// A queue of work on one device, with one trait for each family of operations.
pub trait BackendStream: MatrixOps + ColorOps + StereoOps + Any + Send + Sync {
    /// Allocates memory that the caller will overwrite before anyone reads it.
    fn allocate(&self, bytes: usize) -> Result<Box<dyn Buffer>>;

    /// Copies pixels to the device, and returns once it has read `src`.
    fn upload(&self, src: HostView<'_, Dyn>, dst: &mut RawMat) -> Result<()>;

    /// Copies pixels to the host, and returns once they are there.
    fn download(&self, src: &RawMat, dst: HostViewMut<'_, Dyn>) -> Result<()>;

    /// Whether all queued work has finished.
    fn is_done(&self) -> Result<bool>;

    /// Blocks until all queued work has finished.
    fn wait(&self) -> Result<()>;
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
