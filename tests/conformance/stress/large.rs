//! Sizes past the limits of a launch, and of 16-bit and 32-bit numbers.

use gpumat::{BackendKind, Depth, Error, HostMat, Mat, PixelType, Rect, Result, Size, Stream};
use gpumat_tests::{device, stream};

use super::operation::{Entry, Operation, variant, variants};
use super::shapes::assert_invalid;
use super::tiled::Tiled;
use super::{TABLE, one_at_a_time};

fn check_long(entry: Entry, sizes: &[(usize, usize)]) {
    let stream = stream();
    for (turn, &(width, height)) in sizes.iter().enumerate() {
        let mut operation = variant(entry, turn);
        let least = *operation.sides.start();
        let size = Size::new(width.max(least), height.max(least));
        let tiled = Tiled::new(&operation, size);
        let outputs = tiled.start(&mut operation, &stream);
        if !operation.takes(size) {
            assert_invalid(outputs, size);
            continue;
        }
        for output in outputs.unwrap_or_else(|error| panic!("{size}: {error}")).iter().enumerate() {
            tiled.judge(&mut operation, &stream, output, 0..output.1.height());
        }
    }
}

pub fn past_16_bits(entry: Entry) {
    check_long(entry, &[(3, 65_537), (40_000, 2), (2, 40_000), (1, 65_535), (2, 65_536)]);
}

pub fn a_million_rows(entry: Entry) {
    check_long(entry, &[(3, 1_100_000)]);
}

/// Whether the device is wgpu's, which must have refused a buffer of over 2 GiB.
pub fn is_past_the_limit<T>(outcome: &Result<T>) -> bool {
    let is_wgpu = device().info().backend == BackendKind::Wgpu;
    if is_wgpu {
        let error = outcome.as_ref().err().expect("wgpu has no such buffers");
        assert!(matches!(error, Error::OutOfMemory { .. }), "{error}");
        assert!(error.to_string().contains("buffers hold at most"), "{error}");
    }
    is_wgpu
}

fn is_cpu() -> bool {
    device().info().backend == BackendKind::Cpu
}

/// The least job with odd sides in which an operand, or the scratch memory, has over `bytes`.
fn size_past(operation: &Operation, bytes: usize) -> Size {
    let scratch = operation.scratch[usize::from(is_cpu())];
    let of_side = |side| match operation.repeats {
        [true, true] => Size::new(side, side),
        [false, true] => Size::new(301, side * side / 301),
        _ => panic!("the result does not repeat"),
    };
    let is_past = |size: &Size| {
        let all =
            operation.operands.iter().map(|it| (it.size)(*size).area() * it.pixel_type.bytes());
        all.chain([scratch * size.area()]).any(|largest| largest > bytes)
    };
    (1..).step_by(2).map(of_side).find(is_past).unwrap()
}

/// Judges the first and last rows, those around 2³¹ bytes, and some all over.
fn check_past(entry: Entry, bytes: usize) {
    let (_turn, stream, mut operation) = (one_at_a_time(), stream(), variant(entry, 0));
    let size = size_past(&operation, bytes);
    let tiled = Tiled::new(&operation, size);
    let outputs = tiled.start(&mut operation, &stream);
    let memory = device().memory().unwrap();
    println!("{size} leaves {memory:?}");
    if is_cpu() && operation.scratch[1] > 0 && outputs.is_ok() {
        let kept = memory.used - (size.area() * size_of::<i16>()) as u64;
        assert!(kept > bytes as u64, "the table overstates the matcher's scratch memory");
    }
    // Scratch memory is split over several buffers.
    if (operation.scratch[0] == 0 || outputs.is_err()) && is_past_the_limit(&outputs) {
        return;
    }
    for output in outputs.unwrap_or_else(|error| panic!("{size}: {error}")).iter().enumerate() {
        let (height, pitch) = (output.1.height(), output.1.layout().pitch());
        let spread = (0..=16).map(|sixteenth| height * sixteenth / 16);
        for y in spread.chain([(1 << 31) / pitch, (1 << 32) / pitch]).filter(|&y| y <= height) {
            tiled.judge(&mut operation, &stream, output, y.saturating_sub(3)..height.min(y + 3));
        }
    }
}

pub fn past_31_bits(entry: Entry) {
    check_past(entry, 1 << 31);
}

pub fn past_32_bits(entry: Entry) {
    check_past(entry, 1 << 32);
}

/// Has the operand in the last rows and columns of `parent`, reshaped to about as few rows.
fn check_in_parent(operation: &mut Operation, stream: &Stream, far: usize, parent: &mut Mat) {
    let operands = operation.random_operands(Size::new(45, 35), far);
    let (expected, pixels): (_, &HostMat) = (operation.expected(&operands), &operands[far]);
    let values = parent.size().area();
    let rows = (pixels.height().max(5)..).find(|&rows| values.is_multiple_of(rows)).unwrap();
    let width = pixels.width() * pixels.channels();
    let corner = Rect::new(values / rows - width, rows - pixels.height(), width, pixels.height());
    let mut parent = parent.as_view_mut().reshape(1, rows).unwrap();
    let mut view = parent.view_mut(corner).unwrap().reshape(pixels.channels(), None).unwrap();
    stream.upload_into(pixels, &mut view).unwrap();

    let mut mats: Vec<_> = operands.iter().map(|it| stream.upload(it).unwrap()).collect();
    let mut views: Vec<_> = mats.iter_mut().map(|it| &mut **it).collect();
    views[far] = &mut view;
    operation.call(stream, views.iter_mut().map(|it| &mut **it)).unwrap();
    for (output, expected) in views[operation.inputs..].iter().zip(&expected) {
        let case = format_args!("operand {far} of {:?}", operands[0]);
        operation.judge(&stream.download(output).unwrap(), expected, case);
    }
}

/// Each operand in turn has its few rows spread over 4.9 GiB, or over nearly all that wgpu allows.
#[test]
#[ignore = "it needs 5 GiB"]
fn rows_that_lie_gibibytes_apart() {
    let (_turn, stream) = (one_at_a_time(), stream());
    for depth in [Depth::U8, Depth::U16, Depth::I16, Depth::I32, Depth::F16, Depth::F32] {
        let allocate = |mebibytes| {
            stream.zeros_dyn(((1 << 20) / depth.bytes(), mebibytes), PixelType::single(depth))
        };
        let mut parent = allocate(5040);
        if is_past_the_limit(&parent) {
            parent = allocate(2016).or_else(|_| allocate(126));
        }
        let mut parent = parent.unwrap();
        for (name, entry) in TABLE {
            println!("{name} with {depth}");
            for mut operation in variants(*entry) {
                for far in 0..operation.operands.len() {
                    if operation.operands[far].pixel_type.depth() == depth {
                        check_in_parent(&mut operation, &stream, far, &mut parent);
                    }
                }
            }
        }
    }
}
