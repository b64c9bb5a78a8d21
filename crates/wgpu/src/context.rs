//! An open wgpu device, whose failures are errors. wgpu's own default is to panic.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use gpumat_core::{BackendKind, Error, Result};
use gpumat_gpu::driver::Limits;
use gpumat_kernels::WgslForm;
use wgpu::ErrorFilter;
use wgpu::wgt::PollType;

use crate::bind_groups::BindGroups;
use crate::features;

/// The number of a submission. They rise, and 0 comes before all.
pub(crate) type Submission = u64;

pub(crate) struct Context {
    pub(crate) bind_groups: BindGroups,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) limits: Limits,
    /// The fullest form of kernel to try.
    pub(crate) form: WgslForm,
    /// How long a wait keeps asking before it sleeps.
    spin: Duration,
    /// The last submission that was seen to be done.
    known_done: AtomicU64,
    /// The first failure that no call was waiting for. Work was lost, so nothing later can be trusted.
    failure: Arc<OnceLock<String>>,
    /// Whether the driver has failed without losing the device, as when its own memory has run out.
    is_ailing: Arc<AtomicBool>,
}

/// Makes one of wgpu's errors say what was being done.
pub(crate) fn failed<E: ToString>(action: &'static str) -> impl Fn(E) -> Error {
    move |error| {
        let source = error.to_string().trim().into();
        Error::Driver { backend: BackendKind::Wgpu, action, source }
    }
}

/// wgpu panics if the driver has no memory to start the commands of the queue's own writes.
fn unless_wgpu_panics<T>(call: impl FnOnce() -> T) -> Result<T, &'static str> {
    panic::catch_unwind(AssertUnwindSafe(call)).or(Err("wgpu could not record its commands"))
}

impl Context {
    pub(crate) fn open(adapter: &wgpu::Adapter) -> Result<Self> {
        let form = features::form(adapter);
        let descriptor = wgpu::DeviceDescriptor {
            required_features: features::wanted(adapter),
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) =
            unless_wgpu_panics(|| pollster::block_on(adapter.request_device(&descriptor)))
                .map_err(failed("open the device"))?
                .map_err(failed("open the device"))?;
        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| error.to_string());
        }));
        let is_ailing = Arc::new(AtomicBool::new(false));
        let ails = is_ailing.clone();
        // wgpu gives the device up after any failure of the driver, and only the words tell which.
        device.set_device_lost_callback(move |reason, message| {
            let is_failure = reason == wgpu::DeviceLostReason::Unknown;
            ails.fetch_or(
                is_failure && message != wgpu::hal::DeviceError::Lost.to_string(),
                Ordering::AcqRel,
            );
            on_loss.get_or_init(|| format!("the device was lost: {message}"));
        });
        let (limits, known_done) = (features::limits(adapter, form), AtomicU64::new(0));
        // Waking takes long beside a frame's work, but a software adapter needs the core.
        let spin = Duration::from_millis(if features::is_software(adapter) { 0 } else { 4 });
        let bind_groups = BindGroups::default();
        Ok(Self { bind_groups, device, queue, limits, form, spin, known_done, failure, is_ailing })
    }

    #[inline]
    pub(crate) fn check(&self, action: &'static str) -> Result<()> {
        self.failure.get().map_or(Ok(()), |message| Err(failed(action)(message)))
    }

    pub(crate) fn known_done(&self) -> Submission {
        self.known_done.load(Ordering::Acquire)
    }

    /// Reports a failure that has lost work, as every later call then does.
    pub(crate) fn give_up<E: ToString>(&self, action: &'static str) -> impl Fn(E) -> Error {
        move |error| failed(action)(self.failure.get_or_init(|| error.to_string()))
    }

    /// Creates something. A failure to do so leaves the device usable.
    pub(crate) fn create<T>(
        &self,
        make: impl FnOnce(&wgpu::Device) -> T,
    ) -> Result<T, wgpu::Error> {
        let filters = [ErrorFilter::Internal, ErrorFilter::Validation, ErrorFilter::OutOfMemory];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let made = make(&self.device);
        let errors: Vec<_> =
            scopes.into_iter().rev().map(|it| pollster::block_on(it.pop())).collect();
        errors.into_iter().flatten().next().map_or(Ok(made), Err)
    }

    /// Has the next submission start by overwriting the start of `buffer`.
    pub(crate) fn write(&self, buffer: &wgpu::Buffer, bytes: &[u8]) -> Result<()> {
        unless_wgpu_panics(|| self.queue.write_buffer(buffer, 0, bytes))
            .inspect_err(|_| self.is_ailing.store(true, Ordering::Release))
            .map_err(self.give_up("queue its work"))?;
        // Kernels must not run on the parameters of earlier ones.
        self.check("queue its work")
    }

    // These call wgpu-core, because wgpu's `poll` panics when the device is lost.

    pub(crate) fn submit(&self, commands: wgpu::CommandEncoder) -> Result<Submission> {
        let (queue, commands) = (self.queue.as_core(), commands.finish());
        let submission = queue.zip(commands.as_core()).and_then(|(it, list)| it.submit(&[list]));
        self.check("queue its work")?;
        submission.ok_or_else(|| self.give_up("queue its work")("the device refused it"))
    }

    /// Finishes the mappings that wait for no work.
    pub(crate) fn run_callbacks(&self) -> Result<()> {
        const ACTION: &str = "map memory";
        let polled = self.device.as_core().map(|device| device.poll(PollType::Poll));
        self.check(ACTION)?;
        polled.transpose().map(drop).map_err(failed(ACTION))
    }

    /// Blocks until a submission is done.
    pub(crate) fn wait(&self, submission: Submission) -> Result<()> {
        let start = Instant::now();
        while start.elapsed() < self.spin {
            if self.is_done(submission)? {
                return Ok(());
            }
            std::thread::yield_now();
        }
        self.poll(submission, None).map(drop)
    }

    pub(crate) fn is_done(&self, submission: Submission) -> Result<bool> {
        self.poll(submission, Some(Duration::ZERO))
    }

    /// Whether a submission is done within `timeout`. With none, it blocks until then.
    fn poll(&self, submission: Submission, timeout: Option<Duration>) -> Result<bool> {
        const ACTION: &str = "finish its work";
        let Some(device) = self.device.as_core().filter(|_| submission > self.known_done()) else {
            return self.check(ACTION).map(|()| true);
        };
        let polled = device.poll(PollType::Wait { submission_index: Some(submission), timeout });
        self.check(ACTION)?;
        match polled {
            Ok(_) => {
                self.known_done.fetch_max(submission, Ordering::AcqRel);
                Ok(true)
            }
            Err(error) if matches!(error.to_poll_error(), Some(wgpu::PollError::Timeout)) => {
                Ok(false)
            }
            Err(error) => Err(failed(ACTION)(error)),
        }
    }
}

impl Drop for Context {
    /// Dropping the last handle of a queue aborts the process if the driver then fails in any way but
    /// by losing the device, and panics if it has failed to end the commands of a write. So the queue
    /// of an ailing device stays, once the buffers that its work held are free.
    fn drop(&mut self) {
        if let Some(device) =
            self.device.as_core().filter(|_| self.is_ailing.load(Ordering::Acquire))
        {
            let _ = device.poll(PollType::wait_indefinitely());
            std::mem::forget(self.queue.clone());
        }
    }
}
