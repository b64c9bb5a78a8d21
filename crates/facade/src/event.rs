use std::fmt;
use std::time::Duration;

use gpumat_core::backend::BackendEvent;
use gpumat_core::{Error, Result};

use crate::{Device, Stream};

/// A point in a stream's work, to wait for and to time.
///
/// ```
/// let stream = gpumat::Device::cpu().stream()?;
/// let start = stream.record()?;
/// let zeros = stream.zeros::<f32>((1920, 1080))?;
/// let end = stream.record()?;
/// println!("{:?}", end.elapsed_since(&start)?);
/// assert!(end.is_done()?);
/// # Ok::<(), gpumat::Error>(())
/// ```
pub struct Event {
    inner: Box<dyn BackendEvent>,
    device: Device,
}

impl Event {
    /// Whether the work before it is done, without blocking.
    ///
    /// # Errors
    /// If the driver reports a failure, also of work that was queued earlier.
    pub fn is_done(&self) -> Result<bool> {
        self.inner.is_done()
    }

    /// Blocks until the work before it is done.
    ///
    /// # Errors
    /// If the driver reports a failure, also of work that was queued earlier.
    pub fn wait(&self) -> Result<()> {
        self.inner.wait()
    }

    /// Waits for both events, and gives the time between them by the device's clock. It is zero if
    /// `earlier` came later.
    ///
    /// # Errors
    /// If `earlier` is of another device, the device has no clock, or the driver fails.
    pub fn elapsed_since(&self, earlier: &Self) -> Result<Duration> {
        self.device.check("elapsed_since").owner("earlier", earlier.device.backend.info())?;
        earlier.wait()?;
        self.wait()?;
        self.inner.elapsed_since(&*earlier.inner)?.ok_or_else(|| Error::Unsupported {
            operation: "elapsed_since",
            device: self.device.info().to_string(),
            reason: "has no clock".into(),
        })
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Event({})", self.device.info())
    }
}

/// Events.
impl Stream {
    /// An event that is done when the work queued so far is.
    ///
    /// # Errors
    /// If the driver reports a failure, also of work that was queued earlier.
    pub fn record(&self) -> Result<Event> {
        Ok(Event { inner: self.ops.record()?, device: self.device.clone() })
    }

    /// Holds back later work until an event of the same device is done, without blocking. Work on the
    /// same matrices is ordered without it.
    ///
    /// ```
    /// let device = gpumat::Device::cpu();
    /// let (urgent, background) = (device.stream()?, device.stream()?);
    /// let frame = urgent.zeros::<u8>((640, 480))?;
    /// let done = urgent.record()?;
    /// background.wait_for(&done)?;
    /// background.wait()?;
    /// assert!(done.is_done()?);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the event is of another device, or the driver fails.
    pub fn wait_for(&self, event: &Event) -> Result<()> {
        self.check("wait_for").owner("event", event.device.backend.info())?;
        self.ops.wait_for(&*event.inner)
    }
}
