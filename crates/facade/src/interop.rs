//! Sharing memory with your own kernels, or an inference engine, with no copy.
//!
//! [`Stream::with_native`] lends gpumat's matrices to your code, and [`Device::wrap`] lends your memory
//! to gpumat. Both name the backend that your code is written for, such as [`Cpu`] or `Cuda`. The
//! example `own_cuda_kernel` shows both.

use gpumat_core::interop::unerase;
pub use gpumat_core::interop::{NativeApi, NativeMat};
use gpumat_core::{AsMat, AsMatMut, Check, Element, Mat, RawMat, Result};
pub use gpumat_cpu_reference::Cpu;
#[cfg(feature = "cuda")]
pub use gpumat_cuda::{Cuda, CudaStream};
#[cfg(feature = "opencl")]
pub use gpumat_opencl::{OpenCl, OpenClStream};
#[cfg(feature = "wgpu")]
pub use gpumat_wgpu::{Wgpu, WgpuStream, wgpu};

use crate::{Device, Stream};

/// A matrix or view of any type that your code reads.
pub trait Input {
    #[doc(hidden)]
    fn input(&self) -> &RawMat;
}

/// A matrix or view of any type that your code writes.
pub trait Output {
    #[doc(hidden)]
    fn output(&mut self) -> &mut RawMat;
}

impl<M: AsMat> Input for M {
    fn input(&self) -> &RawMat {
        self.as_mat().raw()
    }
}

impl<M: AsMatMut> Output for M {
    fn output(&mut self) -> &mut RawMat {
        self.as_mat_mut().raw_mut()
    }
}

fn check_backend<A: NativeApi>(check: Check<'_>, device: &Device) -> Result<()> {
    let backend = device.info().backend;
    if backend == A::BACKEND {
        Ok(())
    } else {
        Err(check.invalid("the interface", A::BACKEND, backend))
    }
}

impl Stream {
    /// Lets `work` queue your own work on this stream, with these matrices in the backend's own terms.
    ///
    /// Your work is ordered with gpumat's on every stream, and the memory outlives it, provided that
    /// you queue it on the stream that you are given before `work` returns.
    ///
    /// ```
    /// use gpumat::{Device, interop::Cpu};
    ///
    /// let stream = Device::cpu().stream()?;
    /// let mut mat = stream.zeros::<u8>((4, 4))?;
    /// // SAFETY: the pointer is to the first pixel of a matrix that is lent for writing.
    /// stream.with_native(Cpu, [], [&mut mat], |(), [], [mat]| unsafe { mat.memory.write(9) })?;
    /// assert_eq!(stream.download(&mat)?.get(0, 0), Some(9));
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `A` is not the backend of this stream, or a matrix is of another device.
    pub fn with_native<A: NativeApi, T, const INPUTS: usize, const OUTPUTS: usize>(
        &self,
        _api: A,
        inputs: [&dyn Input; INPUTS],
        outputs: [&mut dyn Output; OUTPUTS],
        work: impl FnOnce(
            A::Stream,
            [NativeMat<A::Memory>; INPUTS],
            [NativeMat<A::Memory>; OUTPUTS],
        ) -> T,
    ) -> Result<T> {
        let check = self.check("with_native");
        check_backend::<A>(check, &self.device)?;
        let (inputs, outputs) = (inputs.map(Input::input), outputs.map(|mat| &*mat.output()));
        inputs.iter().try_for_each(|mat| check.on_device("an input", mat))?;
        outputs.iter().try_for_each(|mat| check.on_device("an output", mat))?;
        let native = |mat: &RawMat| {
            let (memory, offset) =
                A::locate(unerase(self.device.backend.native_memory(mat)), mat.offset());
            NativeMat { memory, offset, layout: *mat.layout() }
        };
        let mut result = None;
        let work =
            |stream| result = Some(work(unerase(stream), inputs.map(native), outputs.map(native)));
        self.ops.lend(&inputs, &outputs, Box::new(work))?;
        Ok(result.expect("a backend that succeeds has called it"))
    }
}

impl Device {
    /// A matrix over memory that you own, which gpumat never frees. Dropping the matrix waits for the
    /// work on it, so you may free the memory afterwards.
    ///
    /// An OpenCL or wgpu buffer must be made on this device's context, which [`Stream::with_native`]
    /// gives you.
    ///
    /// ```
    /// use gpumat::interop::{Cpu, NativeMat};
    /// use gpumat::{Device, Layout, Mat, Pixel, Size};
    ///
    /// let (device, mut own) = (Device::cpu(), [0_u8; 4]);
    /// let layout = Layout::packed(Size::new(2, 2), u8::TYPE)?;
    /// let native = NativeMat { memory: own.as_mut_ptr(), offset: 0, layout };
    /// // SAFETY: the array holds the layout, and is left alone until the matrix is dropped.
    /// let mut mat: Mat<u8> = unsafe { device.wrap(Cpu, native) }?;
    /// device.stream()?.fill(7, &mut *mat.row_mut(1)?)?;
    /// drop(mat);
    /// assert_eq!(own, [0, 0, 7, 7]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `A` is not this device's backend, the layout's type is not `P`, or the memory is misaligned
    /// or known to be too small.
    ///
    /// # Safety
    /// The memory must be initialised, hold the whole layout, and outlive the matrix. Until the matrix
    /// is dropped, other code may use the memory only through [`Stream::with_native`]; earlier work on
    /// it must be done, or queued that way.
    #[allow(unsafe_code, reason = "the caller vouches for foreign memory")]
    pub unsafe fn wrap<A: NativeApi, P: Element>(
        &self,
        _api: A,
        mat: NativeMat<A::Memory>,
    ) -> Result<Mat<P>> {
        check_backend::<A>(self.check("wrap"), self)?;
        let (memory, offset) = A::locate(mat.memory, mat.offset);
        // SAFETY: the caller vouches for it.
        let (buffer, start) = unsafe { self.backend.clone().wrap(Box::new(memory)) }?;
        Mat::from_buffer(buffer, start.saturating_add(offset), mat.layout)
    }
}
