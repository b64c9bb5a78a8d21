use std::fmt;
use std::sync::Arc;

use gpumat_core::dft::{DftEngine, DftKind, DftParams, Plan, Transform};
use gpumat_core::{Check, Depth, DeviceInfo, Element, Mat, MatRef, RawMat, Result, Size};

use crate::Stream;

/// A matrix must be of this size, with one f32 or with two: a complex value, or `[f32; 2]`.
pub(super) fn check_floats(
    check: Check<'_>,
    argument: &'static str,
    mat: &RawMat,
    size: Size,
    channels: usize,
) -> Result<()> {
    check.shaped(argument, mat, size, &[Depth::F32], &[channels])
}

/// The transform of `src` that `params` ask for.
pub(super) fn check_transform(
    stream: &Stream,
    kind: DftKind,
    src: &RawMat,
    params: &DftParams,
) -> Result<Transform> {
    let check = stream.check("dft");
    check.typed("src", src, &[Depth::F32], if kind.is_inverse() { &[2] } else { &[1, 2] })?;
    Transform::new(check, kind, src.size(), params)
}

/// A transform that is ready to run, on any stream of its device. Holding one keeps it from being
/// planned again, and tells which engine computes it. Clones share it.
///
/// ```
/// # use gpumat::dft::{DftKind, DftParams, DftPlan};
/// # use gpumat::Device;
/// # let stream = Device::cpu().stream()?;
/// let plan = DftPlan::new(&stream, DftKind::RealForward, (640, 480), &DftParams::default())?;
/// let spectrum = plan.run(&stream, &stream.zeros::<f32>((640, 480))?)?;
/// assert_eq!((plan.engine().name(), spectrum.size()), ("rustfft", (321, 480).into()));
/// # Ok::<(), gpumat::Error>(())
/// ```
#[derive(Clone)]
pub struct DftPlan {
    plan: Arc<dyn Plan>,
    transform: Transform,
    input: Size,
    device: Arc<DeviceInfo>,
}

fn prepare(stream: &Stream, transform: &Transform) -> Result<Arc<dyn Plan>> {
    let plan = stream.ops.plan_dft(transform)?;
    plan.map(Arc::from).ok_or_else(|| transform.unsupported(stream.device.info()))
}

impl DftPlan {
    /// Plans a transform of inputs of this size. [`DftKind::RealInverse`] needs [`DftParams::size`].
    ///
    /// # Errors
    /// If the size is empty or too large, or the engine that `params` name cannot do it.
    pub fn new(
        stream: &Stream,
        kind: DftKind,
        input: impl Into<Size>,
        params: &DftParams,
    ) -> Result<Self> {
        let (input, device) = (input.into(), stream.device.backend.info().clone());
        let transform = Transform::new(stream.check("dft"), kind, input, params)?;
        Ok(Self { plan: prepare(stream, &transform)?, transform, input, device })
    }

    /// The device's plan for `src`, for a transform from [`check_transform`].
    pub(super) fn cached(stream: &Stream, transform: Transform, src: &RawMat) -> Result<Self> {
        let device = stream.device.backend.info().clone();
        let plan = stream.device.dft_plans.get(&transform, || prepare(stream, &transform))?;
        Ok(Self { plan, transform, input: src.size(), device })
    }

    /// What computes it.
    pub fn engine(&self) -> DftEngine {
        self.plan.engine()
    }

    /// The size of what it gives.
    pub fn output_size(&self) -> Size {
        self.transform.output().0
    }

    /// Transforms `src` into a new matrix, of `f32` or `Complex<f32>` as the kind says.
    ///
    /// # Errors
    /// If `src` does not have the plan's size and type, or the stream is of another device.
    pub fn run(&self, stream: &Stream, src: &MatRef<impl Element>) -> Result<Mat> {
        let (size, pixel_type) = self.transform.output();
        stream.produce(size, pixel_type, |dst| self.run_raw(stream, src.raw(), dst.raw_mut()))
    }

    /// Transforms `src` into a matrix of [`Self::output_size`].
    ///
    /// # Errors
    /// As [`Self::run`], or if `dst` is not as stated.
    pub fn run_into(
        &self,
        stream: &Stream,
        src: &MatRef<impl Element>,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        self.run_raw(stream, src.raw(), dst.raw_mut())
    }

    pub(super) fn run_raw(&self, stream: &Stream, src: &RawMat, dst: &mut RawMat) -> Result<()> {
        let (check, (size, pixel_type)) = (stream.check("dft"), self.transform.output());
        check.owner("the plan", &self.device)?;
        check_floats(check, "src", src, self.input, self.transform.input().1.channels())?;
        check_floats(check, "dst", dst, size, pixel_type.channels())?;
        stream.ops.dft(&*self.plan, src, dst)
    }
}

impl fmt::Debug for DftPlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Transform { kind, size, .. } = self.transform;
        write!(f, "DftPlan({kind:?} {size} by {} on {})", self.engine(), self.device)
    }
}
