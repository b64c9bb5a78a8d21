//! cuFFT, which is loaded at run time where it is installed.

use std::any::Any;
use std::sync::Arc;

use cudarc::cufft::sys::{cufftHandle, cufftResult, cufftType};
use gpumat_core::dft::{DftEngine, DftKind};
use gpumat_core::{BackendKind, Error, Result};
use gpumat_gpu::driver::{DeviceRows, FftNeeds, FftRequest, Handle, Queue, VendorFft};

use crate::context::{Context, failed};
use crate::library::{Code, fft};
use crate::memory::CudaBuffer;
use crate::queue::CudaQueue;

const INVALID_SIZE: Code = Code(cufftResult::CUFFT_INVALID_SIZE as u32);
const NOT_SUPPORTED: Code = Code(cufftResult::CUFFT_NOT_SUPPORTED as u32);

struct CuFft {
    plan: cufftHandle,
    kind: DftKind,
    work_bytes: usize,
    context: Arc<Context>,
}

fn cufft_failed(action: &'static str) -> impl Fn(Code) -> Error {
    move |Code(code)| {
        let source = format!("cuFFT error {code}").into();
        Error::Driver { backend: BackendKind::Cuda, action, source }
    }
}

/// A plan, unless cuFFT is missing, is not wanted or does not take the size. Its failure is an error
/// only if it was asked for by name: it may be too new for the driver, and our kernels need none.
pub(crate) fn plan(
    context: &Arc<Context>,
    request: &FftRequest,
) -> Result<Option<Box<dyn VendorFft>>> {
    const ACTION: &str = "plan a transform with cuFFT";
    if !request.transform.allows(DftEngine::CuFft) || fft::missing().is_some() {
        return Ok(None);
    }
    match context.enter(|| Ok(CuFft::new(context, request))).map_err(failed(ACTION))? {
        Ok(plan) => Ok(Some(Box::new(plan))),
        Err(INVALID_SIZE | NOT_SUPPORTED) => Ok(None),
        Err(_) if request.transform.allows(DftEngine::Kernels) => Ok(None),
        Err(code) => Err(cufft_failed(ACTION)(code)),
    }
}

impl CuFft {
    fn new(context: &Arc<Context>, request: &FftRequest) -> Result<Self, Code> {
        let (kind, size, mut plan) = (request.transform.kind, request.transform.size, 0);
        // SAFETY: the pointer is to a live handle, which `drop` destroys.
        unsafe { fft::cufftCreate(&mut plan) }?;
        let mut made = Self { plan, kind, work_bytes: 0, context: context.clone() };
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
        unsafe {
            fft::cufftSetAutoAllocation(plan, 0)?;
            fft::cufftMakePlanMany64(
                plan,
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
                &mut made.work_bytes,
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
            fft::cufftSetStream(plan, queue.for_other_work().cast())?;
            if self.work_bytes > 0 {
                fft::cufftSetWorkArea(plan, work as _)?;
            }
            match self.kind {
                DftKind::Forward => fft::cufftExecC2C(plan, src as _, dst as _, -1),
                DftKind::Inverse => fft::cufftExecC2C(plan, src as _, dst as _, 1),
                DftKind::RealForward => fft::cufftExecR2C(plan, src as _, dst as _),
                DftKind::RealInverse => fft::cufftExecC2R(plan, src as _, dst as _),
            }
        };
        self.context.enter(|| Ok(execute())).map_err(failed(ACTION))?.map_err(cufft_failed(ACTION))
    }
}

impl Drop for CuFft {
    fn drop(&mut self) {
        // SAFETY: it is destroyed once, and the layer above has waited for its work.
        let _ = self.context.enter(|| unsafe { fft::cufftDestroy(self.plan) });
    }
}
