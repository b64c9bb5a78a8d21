use std::rc::Rc;

use anyhow::Result;
use gpumat::{
    Border, Complex, Convolver, ConvolverParams, DftEngine, DftParams, HostMat, Mat, Pixel, Size,
};

use super::{Cases, FULL_HD};
use crate::bench::timing::Bench;

const SIZES: [Size; 4] =
    [Size::new(512, 512), FULL_HD, Size::new(2048, 2048), Size::new(4096, 4096)];

/// Repeatable noise from −1 to 1. A transform's time does not depend on its content.
fn noise<P: Pixel<Scalar = f32>>(bench: &Bench<'_>, size: Size) -> Result<Rc<Mat<P>>> {
    bench.content.shared(std::any::type_name::<P>(), size, || {
        let mut values = HostMat::<P>::zeros(size)?;
        for (index, bytes) in values.bytes_mut().as_chunks_mut().0.iter_mut().enumerate() {
            let hash =
                (index as u32).wrapping_mul(0x9E37_79B9).rotate_left(13).wrapping_mul(0x85EB_CA6B);
            *bytes = (hash as i32 as f32 / i32::MAX as f32).to_ne_bytes();
        }
        Ok(bench.stream.upload(&values)?)
    })
}

pub fn add(cases: &mut Cases, engine: Option<DftEngine>) {
    let params = DftParams { engine, ..Default::default() };
    let sizes = SIZES.map(|usual| cases.size(usual));
    let half = |size: Size| Size::new(size.width / 2 + 1, size.height);
    for size in sizes {
        cases.add("dft_c2c", size, "f32c2", 16 * size.area(), move |bench| {
            let (stream, values) = (bench.stream, noise::<Complex<f32>>(bench, size)?);
            bench.time(
                || Ok((stream.copy(&values)?, stream.copy(&values)?)),
                |(src, dst)| stream.dft_into(src, &params, dst),
            )
        });
    }
    for size in sizes {
        cases.add("dft_r2c", size, "f32c1->f32c2", 8 * size.area(), move |bench| {
            let (stream, values) = (bench.stream, noise::<f32>(bench, size)?);
            bench.time(
                || Ok((stream.copy(&values)?, stream.zeros::<Complex<f32>>(half(size))?)),
                |(src, dst)| stream.dft_into(src, &params, dst),
            )
        });
    }
    let size = sizes[2];
    cases.add("dft_c2r", size, "f32c2->f32c1", 8 * size.area(), move |bench| {
        let (stream, values) = (bench.stream, noise::<Complex<f32>>(bench, half(size))?);
        bench.time(
            || Ok((stream.copy(&values)?, stream.zeros::<f32>(size)?)),
            |(src, dst)| stream.inverse_real_dft_into(src, &params, dst),
        )
    });
    // Wrapping makes it what a transform, a product and an inverse of this size compute.
    cases.add("dft_convolve", size, "f32c1", 8 * size.area(), move |bench| {
        let (stream, values) = (bench.stream, noise::<f32>(bench, size)?);
        let kernel = noise::<f32>(bench, Size::new(size.width.min(65), size.height.min(65)))?;
        let params = ConvolverParams { border: Border::Wrap, ..Default::default() };
        let convolver = Convolver::new(stream, &kernel, size, &params)?;
        bench.time(
            || Ok((stream.copy(&values)?, stream.copy(&values)?)),
            |(src, dst)| convolver.apply_into(stream, src, dst),
        )
    });
}
