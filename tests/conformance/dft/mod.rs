mod convolution;
mod plans;
mod shift;
mod spectra;
mod transforms;

use std::fmt::Display;

use gpumat::dft::{DftEngine, DftKind, DftParams, DftPlan};
use gpumat::{BackendKind, Complex, Element, HostMat};
use gpumat::{Pixel, PixelType, Size, Stream};
use gpumat_tests::oracle::dft::{self as oracle, Value};
use gpumat_tests::{Guarded, assert_same, noise_of_type};

const KINDS: [DftKind; 4] =
    [DftKind::Forward, DftKind::Inverse, DftKind::RealForward, DftKind::RealInverse];

/// The engine that needs no library.
fn own_engine(stream: &Stream) -> DftEngine {
    let is_cpu = stream.device().info().backend == BackendKind::Cpu;
    if is_cpu { DftEngine::RustFft } else { DftEngine::Kernels }
}

fn own_params(stream: &Stream) -> DftParams {
    DftParams { engine: Some(own_engine(stream)), ..Default::default() }
}

/// The engines to sweep through many sizes. On CUDA that needs cuFFT. clFFT compiles kernels for each
/// plan, so it has a shorter test of its own. So has cuFFT under a sanitizer, which would spend its
/// time on that library's kernels.
pub fn engines(stream: &Stream) -> Vec<DftEngine> {
    let is_cuda = stream.device().info().backend == BackendKind::Cuda;
    let with_cufft = is_cuda && std::env::var_os("GPUMAT_EXACT_MEMORY").is_none();
    [own_engine(stream)].into_iter().chain(with_cufft.then_some(DftEngine::CuFft)).collect()
}

/// Noise from −1 to 1.
fn signal_of_type(size: impl Into<Size>, pixel_type: PixelType, seed: u64) -> HostMat {
    let mut mat: HostMat = noise_of_type(size, pixel_type, seed);
    for bytes in mat.bytes_mut().as_chunks_mut().0 {
        *bytes = (i32::from_ne_bytes(*bytes) as f32 / i32::MAX as f32).to_ne_bytes();
    }
    mat
}

fn signal<P: Pixel<Scalar = f32>>(size: impl Into<Size>, seed: u64) -> HostMat<P> {
    signal_of_type(size, P::TYPE, seed).into_typed().unwrap()
}

/// The error must be under 2e-6 in the L2 norm, and under 1e-5 of the largest value everywhere.
#[track_caller]
fn assert_close(found: HostMat<impl Element>, expected: &[Value], case: impl Display) {
    let found = oracle::values(&found.into_dyn());
    assert_eq!(found.len(), expected.len(), "{case}");
    let errors: Vec<_> = found.iter().zip(expected).map(|(a, b)| (a - b).norm_sqr()).collect();
    let squares: Vec<_> = expected.iter().map(Complex::norm_sqr).collect();
    let [error, norm] = [&errors, &squares].map(|it| it.iter().sum::<f64>().sqrt());
    let [worst, largest] = [errors, squares].map(|it| it.into_iter().fold(0.0, f64::max).sqrt());
    assert!(error <= 2e-6 * norm, "{case}: the relative error is {:e}", error / norm);
    assert!(worst <= 1e-5 * largest, "{case}: the worst error is {:e}", worst / largest);
}

/// One transform with the default scaling.
#[derive(Clone, Copy, Debug)]
struct Case {
    kind: DftKind,
    size: Size,
    rows: bool,
    /// The size of the input, unless it is a half spectrum.
    input: Size,
    /// Those of the input and the output in guarded parents, or `None` for matrices of their own.
    offsets: Option<[usize; 2]>,
}

impl Case {
    fn new(kind: DftKind, size: impl Into<Size>, rows: bool) -> Self {
        let size = size.into();
        Self { kind, size, rows, input: size, offsets: None }
    }

    fn noise(&self) -> HostMat {
        let half = Size::new(self.size.width / 2 + 1, self.size.height);
        let seed = self.size.area() as u64;
        match self.kind {
            DftKind::RealForward => signal_of_type(self.input, f32::TYPE, seed),
            DftKind::RealInverse => signal_of_type(half, PixelType::COMPLEX, seed),
            _ => signal_of_type(self.input, PixelType::COMPLEX, seed),
        }
    }

    fn expected(&self, src: &HostMat) -> Vec<Value> {
        let count = if self.rows { self.size.width } else { self.size.area() };
        let scale = if self.kind.is_inverse() { 1.0 / count as f64 } else { 1.0 };
        oracle::dft(src, self.kind, self.size, self.rows).iter().map(|it| it * scale).collect()
    }

    fn plan(&self, stream: &Stream, input: Size, engine: DftEngine) -> DftPlan {
        let (rows, size) = (self.rows, Some(self.size));
        let params = DftParams { rows, size, engine: Some(engine), scaling: None };
        let plan = DftPlan::new(stream, self.kind, input, &params);
        let plan = plan.unwrap_or_else(|error| panic!("{self:?}: {error:?}"));
        assert_eq!(plan.engine(), engine);
        plan
    }

    /// Also checks that the input stays as it was.
    fn run(&self, stream: &Stream, plan: &DftPlan, src: &HostMat) -> HostMat {
        let Some([src_offset, dst_offset]) = self.offsets else {
            let input = stream.upload(src).unwrap();
            let output = stream.download(&plan.run(stream, &input).unwrap()).unwrap();
            assert_same(&stream.download(&input).unwrap(), src, "the input");
            return output;
        };
        let is_real = self.kind == DftKind::RealInverse;
        let pixel_type = if is_real { f32::TYPE } else { PixelType::COMPLEX };
        let input = Guarded::holding(stream, src, src_offset);
        let mut output = Guarded::output(stream, plan.output_size(), pixel_type, dst_offset);
        plan.run_into(stream, &input.view(), &mut output.view_mut()).unwrap();
        assert_same(&input.finish(stream), src, "the input");
        output.finish(stream)
    }

    fn check_on(&self, stream: &Stream, engines: &[DftEngine], src: &HostMat) {
        let expected = self.expected(src);
        for &engine in engines {
            let found = self.run(stream, &self.plan(stream, src.size(), engine), src);
            assert_close(found, &expected, format_args!("{self:?} by {engine}"));
        }
    }

    fn check(&self, stream: &Stream) {
        self.check_on(stream, &engines(stream), &self.noise());
    }
}
