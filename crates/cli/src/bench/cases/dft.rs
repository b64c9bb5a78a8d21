use anyhow::Result;
use gpumat::dft::{Convolver, ConvolverParams, DftEngine, DftParams};
use gpumat::geometry::ResizeFilter;
use gpumat::{Border, Complex, HostMat, Mat, MatRef, Pixel, PixelType, Size, Stream};

use super::{Bench, Case, Cases, FULL_HD, Input, Sweep};

const SQUARE: Size = Size::new(2048, 2048);
const SIZES: [Size; 4] = [Size::new(512, 512), FULL_HD, SQUARE, Size::new(4096, 4096)];
const REAL: PixelType = f32::TYPE;
/// A complex value, as the labels name it.
const PAIR: PixelType = <[f32; 2]>::TYPE;

pub fn add(cases: &mut Cases, engine: Option<DftEngine>) {
    let params = DftParams { engine, ..Default::default() };
    cases.add_at(&SIZES, PAIR, |input| forward(input, params));
    cases.add_at(&SIZES, REAL, |input| forward(input, params));
    cases.add_at(&[SQUARE], PAIR, |input| inverse(input, params));
    cases.add_at(&[SQUARE], REAL, convolve);
}

pub fn sweep(sweep: &mut Sweep, engine: Option<DftEngine>) {
    let params = DftParams { engine, ..Default::default() };
    let (complex, real) = (Input::new(SQUARE, PAIR), Input::new(SQUARE, REAL));
    for usual in [complex, real] {
        sweep.around(usual, &[], |input| forward(input, params));
        sweep.beside(forward(Input { view: true, ..usual }, params).size_suffix(" view"));
        sweep.beside(forward(usual, DftParams { rows: true, ..params }).size_suffix(" rows"));
    }
    sweep.around(complex, &[], |input| inverse(input, params));
    sweep.around(real, &[], convolve);

    sweep.around(complex, &[], |input| {
        Case::new("spectrum_product", input, 3 * input.bytes(), move |bench| {
            let values = noise(bench, input)?;
            bench.time_on(
                [&values, &values],
                (input.size, PixelType::COMPLEX),
                |[a, b], mut dst| bench.stream.multiply_spectra_into(&a, &b, &mut dst),
            )
        })
    });
    let steps: [(&str, PixelType, Step); 3] = [
        ("spectrum_magnitude", REAL, |stream, src, dst| stream.magnitude_into(src, dst)),
        ("spectrum_phase", REAL, |stream, src, dst| stream.phase_into(src, dst)),
        ("spectrum_centered", PAIR, |stream, src, dst| {
            stream.center_spectrum_into(src, &DftParams::default(), dst)
        }),
    ];
    for (name, output, step) in steps {
        sweep.with_types(complex, &[PAIR], |it| on_noise(name, it, it, (it.size, output), step));
    }
}

type Step = fn(&Stream, &MatRef, &mut MatRef) -> gpumat::Result<()>;

/// The library's type for the one in a label.
fn stored(pixel_type: PixelType) -> PixelType {
    if pixel_type == PAIR { PixelType::COMPLEX } else { pixel_type }
}

/// Repeatable noise from −1 to 1. A transform's time does not depend on its content.
fn noise(bench: &Bench<'_>, input: Input) -> Result<Mat> {
    let value = |x: usize, y: usize| {
        let hash = ((y << 16 | x) as u32).wrapping_mul(0x9E37_79B9).rotate_left(13);
        hash.wrapping_mul(0x85EB_CA6B) as i32 as f32 / i32::MAX as f32
    };
    let (stream, Size { width, height }) = (bench.stream, input.size);
    let tile = stream.upload(&HostMat::from_fn((509, 503), value)?)?;
    let size = Size::new(width * input.pixel_type.channels(), height);
    let values = stream.resize(&tile, size, ResizeFilter::Nearest)?;
    Ok(match input.pixel_type.channels() {
        1 => values.into_dyn(),
        _ => values.reshape(2, None)?.into_typed::<Complex<f32>>()?.into_dyn(),
    })
}

/// A call on noise like `src`, labelled by `input`.
fn on_noise(
    name: &str,
    input: Input,
    src: Input,
    (size, output): (Size, PixelType),
    call: impl Fn(&Stream, &MatRef, &mut MatRef) -> gpumat::Result<()> + 'static,
) -> Case {
    let case = Case::new(name, input, src.bytes() + size.area() * output.bytes(), move |bench| {
        let values = noise(bench, src)?;
        bench.time_on([&values], (size, stored(output)), |[src], mut dst| {
            call(bench.stream, &src, &mut dst)
        })
    });
    case.giving(output)
}

fn half(size: Size) -> Size {
    Size::new(size.width / 2 + 1, size.height)
}

fn with_transform_work(case: Case) -> Case {
    let steps = (case.input.size.area() as f64).log2().max(1.0);
    case.steps_per_pixel(steps)
}

fn forward(input: Input, params: DftParams) -> Case {
    let (name, size) = if input.pixel_type == REAL {
        ("dft_r2c", half(input.size))
    } else {
        ("dft_c2c", input.size)
    };
    with_transform_work(on_noise(name, input, input, (size, PAIR), move |stream, src, dst| {
        stream.dft_into(src, &params, dst)
    }))
}

fn inverse(input: Input, params: DftParams) -> Case {
    let spectrum = Input { size: half(input.size), ..input };
    with_transform_work(on_noise(
        "dft_c2r",
        input,
        spectrum,
        (input.size, REAL),
        move |stream, src, dst| stream.inverse_real_dft_into(src, &params, dst),
    ))
}

/// Wrapping makes it what a transform, a product and an inverse of this size compute.
fn convolve(input: Input) -> Case {
    with_transform_work(Case::new("dft_convolve", input, 2 * input.bytes(), move |bench| {
        let (stream, size) = (bench.stream, input.size);
        let kernel =
            noise(bench, Input::new(Size::new(size.width.min(65), size.height.min(65)), REAL))?;
        let params = ConvolverParams { border: Border::Wrap, ..Default::default() };
        let convolver = Convolver::new(stream, &kernel, size, &params)?;
        bench.time_on([&noise(bench, input)?], input.shape(), |[src], mut dst| {
            convolver.apply_into(stream, &src, &mut dst)
        })
    }))
}
