use gpumat::{Element, HostMat, Pixel, PixelType, Size};
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rand::rngs::SmallRng;
use rand::{RngCore, SeedableRng};

/// Single pixels, rows and columns, and sizes that are a multiple of no tile.
pub const AWKWARD_SIZES: [Size; 6] = [
    Size::new(1, 1),
    Size::new(1, 37),
    Size::new(131, 1),
    Size::new(2, 3),
    Size::new(131, 47),
    Size::new(1031, 9),
];

/// Every width from 1 to 67 with a few rows, each with a source and a destination offset. All pairs
/// of offsets from 0 to 3 occur, and then larger ones up to 17.
pub fn widths_and_offsets() -> impl Iterator<Item = (Size, usize, usize)> {
    (1..=67).map(|width| {
        let (src, dst) =
            if width <= 48 { (width % 4, width / 4 % 4) } else { (width % 18, width * 7 % 18) };
        (Size::new(width, 1 + width % 5), src, dst)
    })
}

/// Random bytes, so floats include NaNs and infinities.
pub fn noise<P: Pixel>(size: impl Into<Size>, seed: u64) -> HostMat<P> {
    noise_of_type(size, P::TYPE, seed)
}

/// [`noise`] of a type given at run time.
pub fn noise_of_type<P: Element>(
    size: impl Into<Size>,
    pixel_type: PixelType,
    seed: u64,
) -> HostMat<P> {
    let mut mat = HostMat::zeros_dyn(size, pixel_type).unwrap();
    SmallRng::seed_from_u64(seed).fill_bytes(mat.bytes_mut());
    mat
}

/// Runs `test`, which panics to fail, on the same `cases` random inputs every time.
pub fn check_property<S: Strategy>(cases: u32, inputs: S, test: impl Fn(S::Value)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 64,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&inputs, |input| {
        test(input);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}
