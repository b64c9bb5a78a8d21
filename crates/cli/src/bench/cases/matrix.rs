use gpumat::Depth::{self, F16, F32, F64, I8, I16, I32, U8, U16};
use gpumat::{Border, Flip, HostMat, Lut, Margins, MatRef, Pixel, PixelType, Size, Stream};

use super::{Case, Cases, FULL_HD, GREY, Input, RGB, RGBA, Sweep, ULTRA_HD, odd, pixel};
use crate::bench::placed::Placed;

const SIZES: [Size; 2] = [FULL_HD, ULTRA_HD];

pub fn add(cases: &mut Cases) {
    cases.add_at(&SIZES, RGB, |input| pad(input, "reflect101", Border::Reflect101, 16));
    cases.add_at(&SIZES, RGB, |input| flip(input, "horizontal", Flip::Horizontal));
    for pixel_type in [GREY, RGB, f32::TYPE] {
        cases.add_at(&SIZES, pixel_type, transpose);
    }
    cases.add_at(&SIZES, RGB, masked_copy);
    cases.add_at(&SIZES, RGB, |input| convert(input, F32));
    cases.add_at(&SIZES, pixel(F32, 3), |input| convert(input, U8));
    cases.add_at(&SIZES, RGB, |input| look_up(input, "one_table", 1));
    cases.add_at(&SIZES, RGB, |input| look_up(input, "three_tables", 3));
    cases.add_at(&SIZES, RGB, fill);
    cases.add_at(&SIZES, RGB, |input| channels(input, true));
    cases.add_at(&SIZES, RGB, |input| channels(input, false));
}

pub fn sweep(sweep: &mut Sweep) {
    let usual = Input::new(ULTRA_HD, RGB);
    let types = |list: &[(Depth, usize)]| -> Vec<PixelType> {
        list.iter().map(|&(depth, channels)| pixel(depth, channels)).collect()
    };
    // Moving pixels depends only on their size.
    let sizes = types(&[
        (U8, 1),
        (U8, 2),
        (U8, 4),
        (U8, 5),
        (U16, 3),
        (F32, 2),
        (F32, 3),
        (F32, 4),
        (F32, 7),
    ]);
    sweep.around(usual, &sizes, |input| pad(input, "reflect101", Border::Reflect101, 16));
    for (name, border) in [("constant", Border::constant(7.0)), ("wrap", Border::Wrap)] {
        sweep.beside(pad(odd(usual), name, border, 3));
        sweep.beside(pad(odd(usual), name, border, 501));
    }
    sweep.around(usual, &sizes, |input| flip(input, "horizontal", Flip::Horizontal));
    sweep.with_types(usual, &[RGB], |input| flip(input, "vertical", Flip::Vertical));
    sweep.with_types(usual, &[RGB], |input| flip(input, "both", Flip::Both));
    sweep.with_types(usual, &[GREY, RGB], |input| {
        unary("copy", input, input.shape(), |stream, src, dst| stream.copy_into(src, dst))
    });
    sweep.around(usual, &sizes, transpose);
    sweep.around(usual, &sizes, masked_copy);
    sweep.with_types(usual, &[GREY, RGB, pixel(F32, 3)], masked_fill);
    sweep.around(usual, &sizes, fill);

    sweep.around(usual, &[GREY], |input| convert(input, F32));
    let depths = [(U8, U8), (I8, I16), (U16, U8), (I16, F32), (F32, U16), (F32, F16), (F16, F32)];
    for (from, to) in depths.into_iter().chain([(I32, F32), (F32, F64), (F64, U8)]) {
        sweep.with_types(usual, &[pixel(from, 1)], |input| convert(input, to));
    }
    sweep.around(usual, &[GREY], |input| look_up(input, "one_table", 1));
    sweep.with_types(usual, &[pixel(U8, 2), RGB, RGBA, pixel(U8, 5)], |input| {
        look_up(input, "own_tables", input.pixel_type.channels())
    });
    let planes =
        types(&[(U8, 2), (U8, 4), (U8, 5), (U8, 8), (U16, 3), (F32, 3), (F32, 7), (F64, 2)]);
    sweep.around(usual, &planes, |input| channels(input, true));
    sweep.around(usual, &planes, |input| channels(input, false));
}

/// A call from the input to one matrix of this size and type.
pub fn unary(
    name: impl std::fmt::Display,
    input: Input,
    output: (Size, PixelType),
    call: impl Fn(&Stream, &MatRef, &mut MatRef) -> gpumat::Result<()> + 'static,
) -> Case {
    let bytes = input.bytes() + output.0.area() * output.1.bytes();
    let case = Case::new(name, input, bytes, move |bench| {
        let image = bench.content.image(input)?;
        bench.time_on([&image], output, |[src], mut dst| call(bench.stream, &src, &mut dst))
    });
    case.giving(output.1)
}

fn pad(input: Input, name: &str, border: Border, margin: usize) -> Case {
    let size = Size::new(input.size.width + 2 * margin, input.size.height + 2 * margin);
    unary(
        format!("border_{name}_{margin}"),
        input,
        (size, input.pixel_type),
        move |stream, src, dst| stream.pad_into(src, Margins::all(margin), border, dst),
    )
}

fn flip(input: Input, name: &str, flip: Flip) -> Case {
    unary(format!("flip_{name}"), input, input.shape(), move |stream, src, dst| {
        stream.flip_into(src, flip, dst)
    })
}

fn transpose(input: Input) -> Case {
    let output = (input.size.transposed(), input.pixel_type);
    unary("transpose", input, output, |stream, src, dst| stream.transpose_into(src, dst))
}

fn convert(input: Input, to: Depth) -> Case {
    let output = (input.size, input.pixel_type.with_depth(to));
    unary("convert_scaled", input, output, |stream, src, dst| {
        stream.convert_into(src, 0.75, 2.0, dst)
    })
}

fn masked_copy(input: Input) -> Case {
    Case::new("masked_copy", input, 2 * input.bytes() + input.size.area(), move |bench| {
        let (image, mask) = (bench.content.image(input)?, bench.content.mask(input.size)?);
        bench.time_on([&image, &mask], input.shape(), |[src, mask], mut dst| {
            bench.stream.copy_masked_into(&src, &mask, &mut dst)
        })
    })
}

fn masked_fill(input: Input) -> Case {
    Case::new("masked_fill", input, input.bytes() + input.size.area(), move |bench| {
        bench.time_on([&*bench.content.mask(input.size)?], input.shape(), |[mask], mut dst| {
            bench.stream.fill_masked(7, &mask, &mut dst)
        })
    })
}

fn fill(input: Input) -> Case {
    let values: Vec<i32> = (1..).take(input.pixel_type.channels()).collect();
    Case::new("fill", input, input.bytes(), move |bench| {
        bench.time_on([], input.shape(), |[], mut dst| bench.stream.fill(&values[..], &mut dst))
    })
}

fn look_up(input: Input, name: &str, tables: usize) -> Case {
    Case::new(format!("lut_{name}"), input, 2 * input.bytes(), move |bench| {
        let entries = (0..256 * tables).map(|index| (index * 7) as u8).collect();
        let table: HostMat = HostMat::from_values::<u8>(entries, (256, 1), tables)?;
        let (lut, image) = (Lut::from_host(bench.stream, &table)?, bench.content.image(input)?);
        bench.time_on([&image], input.shape(), |[src], mut dst| {
            bench.stream.look_up_into(&src, &lut, &mut dst)
        })
    })
}

fn channels(input: Input, merges: bool) -> Case {
    Case::new(if merges { "merge" } else { "split" }, input, 2 * input.bytes(), move |bench| {
        let (stream, image) = (bench.stream, bench.content.image(input)?);
        let planes = stream.split(&image)?;
        let copies = || planes.iter().map(|it| bench.input(it)).collect::<gpumat::Result<Vec<_>>>();
        bench.time(
            || Ok((bench.input(&image)?, copies()?)),
            |(whole, planes)| {
                let mut views: Vec<_> = planes.iter_mut().map(Placed::view_mut).collect();
                if merges {
                    let planes: Vec<_> = views.iter().map(|view| &**view).collect();
                    return stream.merge_into(&planes, &mut whole.view_mut());
                }
                let mut planes: Vec<_> = views.iter_mut().map(|view| &mut **view).collect();
                stream.split_into(&whole.view(), &mut planes)
            },
        )
    })
}
