use anyhow::Result;
use gpumat::{Border, Depth, Flip, HostMat, Lut, Margins, Mat, MatRef, PixelType, Size};

use super::{Bench, Cases, Timing};

const MARGIN: usize = 16;

pub fn add(cases: &mut Cases) {
    for size in cases.video_sizes() {
        add_movers(cases, size);
        add_values(cases, size);
        add_channels(cases, size);
    }
}

fn color(bench: &Bench<'_>, size: Size) -> Result<Mat> {
    Ok(bench.stream.copy(&*bench.content.color(size)?)?.into_dyn())
}

/// Times a call from copies of `src` to matrices of this size and type.
fn time(
    bench: &Bench<'_>,
    src: &Mat,
    (size, pixel_type): (Size, PixelType),
    call: impl Fn(&MatRef, &mut MatRef) -> gpumat::Result<()>,
) -> Result<Timing> {
    let stream = bench.stream;
    bench.time(
        || Ok((stream.copy(src)?, stream.zeros_of_type(size, pixel_type)?)),
        |(src, dst)| call(src, dst),
    )
}

fn add_movers(cases: &mut Cases, size: Size) {
    let padded = Size::new(size.width + 2 * MARGIN, size.height + 2 * MARGIN);
    let name = format!("border_reflect101_{MARGIN}");
    cases.add(name, size, "u8c3", 3 * (size.area() + padded.area()), move |bench| {
        let src = color(bench, size)?;
        time(bench, &src, (padded, src.pixel_type()), |src, dst| {
            bench.stream.pad_into(src, Margins::all(MARGIN), Border::Reflect101, dst)
        })
    });
    cases.add("flip_horizontal", size, "u8c3", 6 * size.area(), move |bench| {
        let src = color(bench, size)?;
        time(bench, &src, (size, src.pixel_type()), |src, dst| {
            bench.stream.flip_into(src, Flip::Horizontal, dst)
        })
    });
    for (types, depth, channels) in
        [("u8c1", Depth::U8, 1), ("u8c3", Depth::U8, 3), ("f32c1", Depth::F32, 1)]
    {
        cases.add(
            "transpose",
            size,
            types,
            2 * depth.bytes() * channels * size.area(),
            move |bench| {
                let (stream, grey) = (bench.stream, bench.content.grey(size)?);
                let src = if channels == 1 {
                    stream.convert_to_depth(&*grey, depth, 1.0, 0.0)?
                } else {
                    color(bench, size)?
                };
                time(bench, &src, (size.transposed(), src.pixel_type()), |src, dst| {
                    stream.transpose_into(src, dst)
                })
            },
        );
    }
    cases.add("masked_copy", size, "u8c3", 7 * size.area(), move |bench| {
        let (stream, src, mask) =
            (bench.stream, color(bench, size)?, brighter_than_mean(bench, size)?);
        bench.time(
            || Ok((stream.copy(&src)?, stream.copy(&mask)?, stream.zeros::<[u8; 3]>(size)?)),
            |(src, mask, dst)| stream.copy_masked_into(src, mask, dst),
        )
    });
}

fn brighter_than_mean(bench: &Bench<'_>, size: Size) -> Result<Mat<u8>> {
    let mut grey = bench.stream.download(&*bench.content.grey(size)?)?;
    let mean = grey.pixels().iter().map(|&level| usize::from(level)).sum::<usize>() / size.area();
    grey.pixels_mut().iter_mut().for_each(|level| *level = u8::from(usize::from(*level) > mean));
    Ok(bench.stream.upload(&grey)?)
}

fn add_values(cases: &mut Cases, size: Size) {
    for (from, to) in [(Depth::U8, Depth::F32), (Depth::F32, Depth::U8)] {
        let (types, bytes) =
            (format!("{from}c3->{to}c3"), 3 * (from.bytes() + to.bytes()) * size.area());
        cases.add("convert_scaled", size, types, bytes, move |bench| {
            let src =
                bench.stream.convert_to_depth(&*bench.content.color(size)?, from, 1.0, 0.0)?;
            time(bench, &src, (size, src.pixel_type().with_depth(to)), |src, dst| {
                bench.stream.convert_into(src, 0.75, 2.0, dst)
            })
        });
    }
    for (name, channels) in [("lut_one_table", 1), ("lut_three_tables", 3)] {
        cases.add(name, size, "u8c3", 6 * size.area(), move |bench| {
            let entries = (0..256 * channels).map(|index| (index * 7) as u8).collect();
            let table: HostMat = HostMat::from_values::<u8>(entries, (256, 1), channels)?;
            let (lut, src) = (Lut::from_host(bench.stream, &table)?, color(bench, size)?);
            time(bench, &src, (size, src.pixel_type()), |src, dst| {
                bench.stream.look_up_into(src, &lut, dst)
            })
        });
    }
    cases.add("fill", size, "u8c3", 3 * size.area(), move |bench| {
        bench.time(|| bench.stream.zeros::<[u8; 3]>(size), |dst| bench.stream.fill([1, 2, 3], dst))
    });
}

fn add_channels(cases: &mut Cases, size: Size) {
    for merges in [true, false] {
        cases.add(
            if merges { "merge" } else { "split" },
            size,
            "u8c3",
            6 * size.area(),
            move |bench| {
                let (stream, color) = (bench.stream, bench.content.color(size)?);
                bench.time(
                    || Ok((stream.copy(&color)?, stream.split(&color)?)),
                    |(whole, planes)| match &mut planes[..] {
                        [red, green, blue] if merges => {
                            stream.merge_into(&[red, green, blue], whole)
                        }
                        [red, green, blue] => stream.split_into(whole, &mut [red, green, blue]),
                        _ => unreachable!("a colour image has three planes"),
                    },
                )
            },
        );
    }
}
