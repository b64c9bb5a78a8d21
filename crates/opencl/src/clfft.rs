//! clFFT, through the raw bindings of the `clfft` crate, whose safe API has no strides.

use std::any::Any;
use std::ffi::c_int;
use std::ptr::{null, null_mut};

use clfft::ffi::clfftDirection::{CLFFT_BACKWARD, CLFFT_FORWARD};
use clfft::ffi::clfftLayout::{CLFFT_COMPLEX_INTERLEAVED, CLFFT_HERMITIAN_INTERLEAVED, CLFFT_REAL};
use clfft::ffi::{self as fft, clfftDim, clfftDirection, clfftResultLocation, clfftStatus};
use gpumat_core::Result;
use gpumat_core::dft::{DftEngine, DftKind, Transform};
use gpumat_gpu::driver::{DeviceRows, FftNeeds, FftRequest, Handle, Queue, VendorFft};
use parking_lot::Mutex;

use crate::object::{CommandQueue, Context, Mem};
use crate::queue::ClQueue;
use crate::status::check;

const PLANNING: &str = "plan a transform with clFFT";

/// clFFT's state is process-wide, and its plans share kernel objects, so every call holds this lock.
static LIBRARY: Mutex<Library> = Mutex::new(Library { plans: 0, has_exit_handler: false });

/// It is set up while it has plans.
struct Library {
    plans: usize,
    has_exit_handler: bool,
}

unsafe extern "C" {
    safe fn atexit(handler: extern "C" fn()) -> c_int;
}

/// clFFT prints a warning if it is still set up at exit, as it is when a device is never dropped.
extern "C" fn tear_down_at_exit() {
    let library = LIBRARY.lock();
    if library.plans > 0 {
        // SAFETY: the lock is held. Later calls find no plan, and fail.
        unsafe { fft::clfftTeardown() };
    }
}

/// Keeps clFFT set up.
struct Setup;

impl Setup {
    fn new() -> Result<Self> {
        let mut library = LIBRARY.lock();
        if library.plans == 0 {
            // SAFETY: the lock is held, and null asks for the default options.
            check(PLANNING, unsafe { fft::clfftSetup(null()) } as i32)?;
        }
        library.plans += 1;
        // Handlers run in reverse, so this must follow the one that clFFT's setup registers.
        library.has_exit_handler = library.has_exit_handler || atexit(tear_down_at_exit) == 0;
        Ok(Self)
    }
}

impl Drop for Setup {
    fn drop(&mut self) {
        let mut library = LIBRARY.lock();
        library.plans -= 1;
        if library.plans == 0 {
            // SAFETY: the lock is held, and no plan is left.
            unsafe { fft::clfftTeardown() };
        }
    }
}

struct ClFft {
    plan: fft::clfftPlanHandle,
    direction: clfftDirection,
    work_bytes: usize,
    _setup: Setup,
}

fn takes_length(length: usize) -> bool {
    let without = |mut rest: usize, prime: usize| {
        while rest.is_multiple_of(prime) {
            rest /= prime;
        }
        rest
    };
    length > 1 && [2, 3, 5, 7, 11, 13].into_iter().fold(length, without) == 1
}

/// A plan, unless clFFT is not wanted or does not take the size.
pub(crate) fn plan(
    context: &Context,
    open_queue: impl FnOnce() -> Result<CommandQueue>,
    request: &FftRequest,
) -> Result<Option<Box<dyn VendorFft>>> {
    let Transform { size, rows, kind, .. } = request.transform;
    let takes_size = takes_length(size.width) && (rows || takes_length(size.height));
    // gpumat's kernels are faster, so it runs only when it is named.
    if request.transform.engine != Some(DftEngine::ClFft) || !takes_size {
        return Ok(None);
    }
    let queue = open_queue()?;
    let direction = if kind.is_inverse() { CLFFT_BACKWARD } else { CLFFT_FORWARD };
    let mut made = ClFft { plan: 0, direction, work_bytes: 0, _setup: Setup::new()? };
    match made.bake(context, &queue, request) {
        Err(clfftStatus::CLFFT_NOTIMPLEMENTED) => Ok(None),
        Err(status) => check(PLANNING, status as i32).map(|()| None),
        Ok(()) => Ok(Some(Box::new(made))),
    }
}

impl ClFft {
    fn bake(
        &mut self,
        context: &Context,
        queue: &CommandQueue,
        request: &FftRequest,
    ) -> Result<(), clfftStatus> {
        let Transform { size, rows, kind, .. } = request.transform;
        let (axes, batch) =
            if rows { (clfftDim::CLFFT_1D, size.height) } else { (clfftDim::CLFFT_2D, 1) };
        let [mut input, mut output] =
            request.layouts.map(|it| [1, it.pitch() / it.pixel_type().bytes()]);
        let distances = [input, output].map(|strides| strides[1] * size.height / batch);
        let (from, to) = match kind {
            DftKind::RealForward => (CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED),
            DftKind::RealInverse => (CLFFT_HERMITIAN_INTERLEAVED, CLFFT_REAL),
            _ => (CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_INTERLEAVED),
        };
        let ok = |status| if status == clfftStatus::CLFFT_SUCCESS { Ok(()) } else { Err(status) };
        let (lengths, mut queue) = ([size.width, size.height], queue.as_ptr());
        let _library = LIBRARY.lock();
        // SAFETY: the lock is held, the context and queue are alive, and each array has two axes.
        unsafe {
            ok(fft::clfftCreateDefaultPlan(
                &mut self.plan,
                context.as_ptr(),
                axes,
                lengths.as_ptr(),
            ))?;
            let plan = self.plan;
            ok(fft::clfftSetLayout(plan, from, to))?;
            ok(fft::clfftSetResultLocation(plan, clfftResultLocation::CLFFT_OUTOFPLACE))?;
            ok(fft::clfftSetPlanInStride(plan, axes, input.as_mut_ptr()))?;
            ok(fft::clfftSetPlanOutStride(plan, axes, output.as_mut_ptr()))?;
            ok(fft::clfftSetPlanBatchSize(plan, batch))?;
            ok(fft::clfftSetPlanDistance(plan, distances[0], distances[1]))?;
            ok(fft::clfftSetPlanScale(plan, CLFFT_BACKWARD, 1.0))?;
            ok(fft::clfftBakePlan(plan, 1, &mut queue, None, null_mut()))?;
            ok(fft::clfftGetTmpBufSize(plan, &mut self.work_bytes))
        }
    }
}

impl VendorFft for ClFft {
    fn needs(&self) -> FftNeeds {
        let work_bytes = self.work_bytes;
        FftNeeds { engine: DftEngine::ClFft, work_bytes, alignment: 0, runs_alone: true }
    }

    #[rustfmt::skip]
    fn run(&mut self, queue: &dyn Queue, buffers: [DeviceRows<'_>; 2], work: &Handle) -> Result<()> {
        let queue: &ClQueue = (queue as &dyn Any).downcast_ref().expect("it is of this device");
        let [mut src, mut dst] = buffers.map(|it| it.buffer.get::<Mem>().as_ptr());
        let work = if self.work_bytes > 0 { work.get::<Mem>().as_ptr() } else { null_mut() };
        let _library = LIBRARY.lock();
        // SAFETY: the lock is held, and the buffers have the plan's layouts and needs.
        check("run a transform with clFFT", unsafe {
            fft::clfftEnqueueTransform(
                self.plan, self.direction, 1, &mut queue.raw.as_ptr(), 0, null(), null_mut(),
                &mut src, &mut dst, work,
            )
        } as i32)
    }
}

impl Drop for ClFft {
    fn drop(&mut self) {
        let _library = LIBRARY.lock();
        // SAFETY: the lock is held, and the plan's work is done. clFFT refuses a plan never made.
        unsafe { fft::clfftDestroyPlan(&mut self.plan) };
    }
}
