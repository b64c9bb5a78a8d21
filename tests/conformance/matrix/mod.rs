mod channels;
mod convert;
mod fill;
mod lut;
mod rearrange;

use gpumat::{Depth, Dyn, HostMat, MatRef, PixelType, Rect, Result, Size, Stream};
use gpumat_tests::{AWKWARD_SIZES, Guarded, assert_same, noise_of_type, widths_and_offsets};

/// The type and size of an input, and where it and the output lie in their parents.
#[derive(Clone, Copy, Debug)]
struct Case {
    pixel_type: PixelType,
    size: Size,
    src_offset: usize,
    dst_offset: usize,
}

fn typed(depth: Depth, channels: usize) -> PixelType {
    PixelType::new(depth, channels).unwrap()
}

/// Every `step`-th of the widths from 1 to 67, the awkward sizes and the empty ones.
fn shapes(pixel_type: PixelType, step: usize) -> impl Iterator<Item = Case> {
    let awkward = AWKWARD_SIZES.into_iter().flat_map(|size| [(size, 0, 0), (size, 3, 1)]);
    let empty = [(Size::new(0, 3), 0, 0), (Size::new(3, 0), 0, 0)];
    let all = widths_and_offsets().chain(awkward).chain(empty);
    all.skip(pixel_type.bytes() % step).step_by(step).map(move |(size, src_offset, dst_offset)| {
        Case { pixel_type, size, src_offset, dst_offset }
    })
}

/// Rows and columns past 16-bit indices and the groups of one launch, and enough for threads.
fn large_shapes(pixel_type: PixelType) -> impl Iterator<Item = Case> {
    [(40_000, 2), (2, 65_537), (701, 523)].into_iter().zip(0..).map(move |(size, offset)| Case {
        pixel_type,
        size: size.into(),
        src_offset: offset,
        dst_offset: offset / 2,
    })
}

/// Every size of a pixel with up to four channels, and some with more. The small ones, where most
/// can go wrong, take every shape.
fn cases() -> impl Iterator<Item = Case> {
    use Depth::{F16, F32, F64, I8, I16, I32, U8, U16};
    let small = (1..=4).flat_map(|channels| shapes(typed(U8, channels), 1));
    let others = [(I8, 5), (I16, 1), (F16, 2), (U16, 3), (I16, 4), (U8, 7), (F32, 1), (I32, 2)];
    let wide = [(F32, 3), (F32, 4), (F64, 1), (F64, 2), (F64, 3), (F64, 4), (U8, 33), (F32, 9)];
    let others = others.into_iter().chain(wide).flat_map(|(depth, n)| shapes(typed(depth, n), 5));
    let widest = shapes(typed(F64, 512), 9).filter(|case| case.size.area() < 100);
    small.chain(others).chain(widest).chain(large_shapes(typed(U8, 3)))
}

impl Case {
    fn noise(self, seed: u64) -> HostMat {
        noise_of_type(self.size, self.pixel_type, seed)
    }

    /// What `run` writes into a guarded view that is like `expected`, from a guarded `src`.
    fn output(
        self,
        stream: &Stream,
        src: &HostMat,
        expected: &HostMat,
        run: impl Fn(&MatRef, &mut MatRef) -> Result<()>,
    ) -> HostMat {
        let src = Guarded::holding(stream, src, self.src_offset);
        let (size, pixel_type) = (expected.size(), expected.pixel_type());
        let mut dst = Guarded::<Dyn>::output(stream, size, pixel_type, self.dst_offset);
        run(&src.view(), &mut dst.view_mut()).unwrap();
        dst.finish(stream)
    }

    /// Compares an operation on noise with its oracle.
    #[track_caller]
    fn check(
        self,
        stream: &Stream,
        oracle: impl Fn(&HostMat) -> HostMat,
        run: impl Fn(&MatRef, &mut MatRef) -> Result<()>,
    ) {
        let src = self.noise(1);
        let expected = oracle(&src);
        assert_same(
            &self.output(stream, &src, &expected, &run),
            &expected,
            format_args!("{self:?}"),
        );
        if self.size.area() > 1000 {
            check_packed(stream, &src, &expected, run);
        }
    }
}

/// Runs an operation on matrices with no gaps, whose rows each have another alignment.
#[track_caller]
fn check_packed(
    stream: &Stream,
    src: &HostMat,
    expected: &HostMat,
    run: impl Fn(&MatRef, &mut MatRef) -> Result<()>,
) {
    let packed = |like: &HostMat| {
        let row = stream.filled_dyn((like.size().area() + 1, 1), like.pixel_type(), 99).unwrap();
        (row, Rect::new(1, 0, like.size().area(), 1))
    };
    let ((mut input, input_part), (mut output, output_part)) = (packed(src), packed(expected));
    let mut input = input.view_mut(input_part).unwrap().reshape(None, src.height()).unwrap();
    let mut output =
        output.view_mut(output_part).unwrap().reshape(None, expected.height()).unwrap();
    stream.upload_into(src, &mut input).unwrap();
    run(&input, &mut output).unwrap();
    assert_same(&stream.download(&output).unwrap(), expected, format_args!("packed {src:?}"));
}
