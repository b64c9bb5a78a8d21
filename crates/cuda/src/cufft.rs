//! cuFFT, which is loaded at run time where it is installed.

use std::any::Any;
use std::sync::{Arc, LazyLock};

use cudarc::cufft::result::{self as fft, CufftError};
use cudarc::cufft::sys::{self, cufftResult, cufftType};
use gpumat_core::dft::{DftEngine, DftKind};
use gpumat_core::{BackendKind, Error, Result};
use gpumat_gpu::driver::{DeviceRows, FftNeeds, FftRequest, Handle, Queue, VendorFft};

use crate::context::{Context, failed};
use crate::memory::CudaBuffer;
use crate::queue::CudaQueue;

// SAFETY: loading cuFFT runs nothing harmful. cudarc panics if it is called without the library.
static IS_INSTALLED: LazyLock<bool> = LazyLock::new(|| unsafe { sys::is_culib_present() });

struct CuFft {
    plan: sys::cufftHandle,
    kind: DftKind,
    work_bytes: usize,
    context: Arc<Context>,
}

fn cufft_failed(action: &'static str) -> impl Fn(CufftError) -> Error {
    move |error| Error::Driver { backend: BackendKind::Cuda, action, source: Box::new(error) }
}

/// A plan, unless cuFFT is missing, is not wanted or does not take the size.
pub(crate) fn plan(
    context: &Arc<Context>,
    request: &FftRequest,
) -> Result<Option<Box<dyn VendorFft>>> {
    const ACTION: &str = "plan a transform with cuFFT";
    if !request.transform.allows(DftEngine::CuFft) || !*IS_INSTALLED {
        return Ok(None);
    }
    match context.enter(|| Ok(CuFft::new(context, request))).map_err(failed(ACTION))? {
        Ok(plan) => Ok(Some(Box::new(plan))),
        Err(CufftError(cufftResult::CUFFT_INVALID_SIZE | cufftResult::CUFFT_NOT_SUPPORTED)) => {
            Ok(None)
        }
        Err(error) => Err(cufft_failed(ACTION)(error)),
    }
}

impl CuFft {
    fn new(context: &Arc<Context>, request: &FftRequest) -> Result<Self, CufftError> {
        let (kind, size) = (request.transform.kind, request.transform.size);
        let mut made = Self { plan: fft::create()?, kind, work_bytes: 0, context: context.clone() };
        let height = size.height as i64;
        let mut lengths = [height, size.width as i64];
        let [mut input, mut output] =
            request.layouts.map(|it| [height, (it.pitch() / it.pixel_type().bytes()) as i64]);
        // By rows the plan has the last axis only, and the first is its batch.
        let (first, batch) = if request.transform.rows { (1, height) } else { (0, 1) };
        let distances = [input, output].map(|shape| shape[first..].iter().product());
        let value_types = match kind {
            DftKind::Forward | DftKind::Inverse => cufftType::CUFFT_C2C,
            DftKind::RealForward => cufftType::CUFFT_R2C,
            DftKind::RealInverse => cufftType::CUFFT_C2R,
        };
        // SAFETY: the plan is alive, and each array has an entry for each of its axes.
        made.work_bytes = unsafe {
            fft::set_auto_allocation(made.plan, false)?;
            fft::make_plan_many64(
                made.plan,
                2 - first as i32,
                lengths[first..].as_mut_ptr(),
                input[first..].as_mut_ptr(),
                1,
                distances[0],
                output[first..].as_mut_ptr(),
                1,
                distances[1],
                value_types,
                batch,
            )
        }?;
        Ok(made)
    }
}

impl VendorFft for CuFft {
    fn needs(&self) -> FftNeeds {
        let work_bytes = self.work_bytes;
        FftNeeds { engine: DftEngine::CuFft, work_bytes, alignment: 16, runs_alone: false }
    }

    fn run(
        &mut self,
        queue: &dyn Queue,
        buffers: [DeviceRows<'_>; 2],
        work: &Handle,
    ) -> Result<()> {
        const ACTION: &str = "run a transform with cuFFT";
        let queue: &CudaQueue = (queue as &dyn Any).downcast_ref().expect("it is of this device");
        let [src, dst] = buffers.map(|it| it.buffer.get::<CudaBuffer>().address + it.offset as u64);
        let (plan, work) = (self.plan, work.get::<CudaBuffer>().address);
        // SAFETY: the buffers have the plan's layouts and needs, and outlive the queued work.
        let execute = || unsafe {
            fft::set_stream(plan, queue.raw.cast())?;
            if self.work_bytes > 0 {
                fft::set_work_area(plan, work as _)?;
            }
            match self.kind {
                DftKind::Forward => fft::exec_c2c(plan, src as _, dst as _, -1),
                DftKind::Inverse => fft::exec_c2c(plan, src as _, dst as _, 1),
                DftKind::RealForward => fft::exec_r2c(plan, src as _, dst as _),
                DftKind::RealInverse => fft::exec_c2r(plan, src as _, dst as _),
            }
        };
        self.context.enter(|| Ok(execute())).map_err(failed(ACTION))?.map_err(cufft_failed(ACTION))
    }
}

impl Drop for CuFft {
    fn drop(&mut self) {
        // SAFETY: it is destroyed once, and the layer above has waited for its work.
        let _ = self.context.enter(|| Ok(unsafe { fft::destroy(self.plan) }));
    }
}
