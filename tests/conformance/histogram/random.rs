//! Histograms of noise, and their back projections, against the oracle.

use std::ops::Range;

use gpumat::histogram::HistogramAxis;
use gpumat::{Depth, Dyn, HostMat, Pixel, PixelType, Scalar, Size, with_scalar};
use gpumat_tests::{
    AWKWARD_SIZES, Guarded, assert_same, noise, noise_of_type, oracle, stream, widths_and_offsets,
};

/// The image's depth and channel count, and then the axis's channel, bins and range.
#[derive(Clone, Debug)]
struct Axis(Depth, usize, usize, usize, Range<f64>);

const BYTES: Axis = Axis(Depth::U8, 1, 0, 256, 0.0..256.0);

impl Axis {
    /// Floats lie on the bins' edges or next to them, but a few are not finite.
    fn image(&self, size: Size, seed: u64) -> HostMat {
        let &Self(depth, channels, _, bins, ref range) = self;
        let mut image = noise_of_type(size, PixelType::new(depth, channels).unwrap(), seed);
        if depth == Depth::F32 {
            for bits in bytemuck::cast_slice_mut::<u8, u32>(image.bytes_mut()) {
                let edge = (*bits >> 8) as usize % (bins + 3);
                let step = (range.end - range.start) / bins as f64;
                let value = (range.start + (edge as f64 - 1.0) * step) as f32;
                let near = [value.next_down(), value, value.next_up(), value + step as f32 / 3.0];
                let value = match *bits as u8 {
                    special @ 0..4 => {
                        [f32::NAN, -f32::NAN, f32::INFINITY, f32::MIN][special as usize]
                    }
                    _ if value.abs() < 1e-9 => -0.0,
                    other => near[other as usize % 4],
                };
                *bits = value.to_bits();
            }
        }
        image
    }

    fn bins_of(&self, image: &HostMat) -> Vec<Option<usize>> {
        let &Self(depth, channels, channel, bins, ref range) = self;
        let values: Vec<f64> = with_scalar!(depth, S => image.values::<S>().unwrap().iter().map(|it| it.to_f64()).collect());
        values
            .chunks(channels)
            .map(|pixel| oracle::histogram::bin(pixel[channel], bins, range))
            .collect()
    }
}

fn check(specs: &[Axis], size: Size, masked: bool, offsets: [usize; 2]) {
    let (stream, case) = (stream(), format!("{specs:?} at {size}, masked: {masked}"));
    let mut cells = vec![Some(0); size.area()];
    let mut images = Vec::new();
    for (seed, spec) in specs.iter().enumerate() {
        let image = spec.image(size, seed as u64);
        for (cell, bin) in cells.iter_mut().zip(spec.bins_of(&image)) {
            *cell = cell.zip(bin).map(|(cell, bin)| cell * spec.3 + bin);
        }
        images.push(Guarded::<Dyn>::holding(&stream, &image, offsets[seed]));
    }
    let views: Vec<_> = images.iter().map(Guarded::view).collect();
    let axes: Vec<_> = (views.iter().zip(specs))
        .map(|(view, spec)| HistogramAxis::new(view, spec.2, spec.3, spec.4.clone()))
        .collect();
    let shape = match specs {
        [rows, columns] => Size::new(columns.3, rows.3),
        _ if offsets[1] % 2 == 1 => Size::new(1, specs[0].3),
        _ => Size::new(specs[0].3, 1),
    };

    let mut mask = noise::<u8>(size, 7);
    mask.pixels_mut().iter_mut().for_each(|value| *value &= 0x82);
    let mut expected = HostMat::<i32>::zeros(shape).unwrap();
    for (cell, &selected) in cells.iter().zip(mask.pixels()) {
        if let Some(cell) = cell.filter(|_| !masked || selected != 0) {
            expected.pixels_mut()[cell] += 1;
        }
    }
    let mask = Guarded::holding(&stream, &mask, offsets[1]);
    let mut counts = Guarded::<i32>::output(&stream, shape, i32::TYPE, offsets[1]);
    let mask = masked.then(|| mask.view());
    stream.histogram_into(&axes, mask.as_deref(), &mut counts.view_mut()).unwrap();

    let project = |entries: &gpumat::MatRef, entry: &dyn Fn(usize) -> f32, scale: f32| {
        let mut dst = Guarded::<u8>::output(&stream, size, u8::TYPE, offsets[1]);
        stream.back_project_into(&axes, entries, scale, &mut dst.view_mut()).unwrap();
        let level = |cell| oracle::histogram::level(entry(cell), scale);
        let levels = cells.iter().map(|cell| cell.map_or(0, level)).collect();
        assert_same(&dst.finish(&stream), &HostMat::from_pixels(levels, size).unwrap(), &case);
    };
    project(&counts.view().into_dyn(), &|cell| expected.pixels()[cell] as f32, 2.5);
    assert_same(&counts.finish(&stream), &expected, &case);
    let floats = noise::<f32>(shape, 9);
    project(&stream.upload(&floats).unwrap().into_dyn(), &|cell| floats.pixels()[cell], -0.75);
}

fn axes() -> [Axis; 11] {
    [
        BYTES,
        Axis(Depth::U8, 1, 0, 26, 0.0..180.0),
        Axis(Depth::U8, 1, 0, 700, -3.5..300.1),
        Axis(Depth::U8, 3, 2, 75, 10.0..190.0),
        Axis(Depth::U8, 7, 5, 1, 100.0..200.0),
        Axis(Depth::U16, 1, 0, 500, 0.0..65_536.0),
        Axis(Depth::U16, 4, 1, 33, 1000.5..60_000.0),
        Axis(Depth::F32, 1, 0, 10, 0.0..1.0),
        Axis(Depth::F32, 2, 1, 77, -0.3..0.8),
        Axis(Depth::F32, 3, 0, 50, 1e6..1e6 + 1.0),
        Axis(Depth::U8, 2, 0, 32, 0.0..256.0),
    ]
}

#[test]
fn plain_bytes_of_every_width_equal_the_oracle() {
    for (size, src, dst) in widths_and_offsets().chain(AWKWARD_SIZES.map(|size| (size, 0, 0))) {
        check(&[axes()[size.width % 2].clone()], size, false, [src, dst]);
    }
}

#[test]
fn few_bins_of_words_equal_the_oracle() {
    let widths_of_powers_of_two =
        [(256, 0.0..256.0), (256, 0.0..65_536.0), (255, 9.0..1029.0), (3, 65_512.0..65_536.0)];
    let others = [
        (1, 0.0..65_536.0),
        (256, 8.0..65_544.0),
        (16, -8.0..56.0),
        (16, 0.5..64.5),
        (256, 0.0..128.0),
        (200, 0.0..600.0),
    ];
    for (bins, range) in widths_of_powers_of_two.into_iter().chain(others) {
        check(&[Axis(Depth::U16, 1, 0, bins, range)], Size::new(1031, 70), false, [1, 0]);
    }
}

#[test]
fn every_axis_equals_the_oracle() {
    for (turn, axis) in axes().into_iter().enumerate() {
        for masked in [false, true] {
            check(std::slice::from_ref(&axis), Size::new(1031, 9), masked, [turn % 4, turn / 2]);
        }
    }
    check(&[Axis(Depth::U16, 1, 0, 65_536, 0.0..65_536.0)], Size::new(131, 47), false, [1, 0]);
    check(&[Axis(Depth::F32, 1, 0, 65_536, -7.0..0.1)], Size::new(131, 47), false, [1, 0]);
}

#[test]
fn a_large_image_of_words_equals_the_oracle() {
    check(&[Axis(Depth::U16, 1, 0, 300, 7.0..60_000.0)], Size::new(1031, 520), false, [1, 0]);
}

#[test]
fn more_bins_than_a_group_holds_equal_the_oracle() {
    let pair = [Axis(Depth::U8, 3, 0, 180, 0.0..180.0), Axis(Depth::U8, 3, 1, 256, 0.0..256.0)];
    check(&pair, Size::new(701, 403), true, [0, 1]);
}

#[test]
fn pairs_of_axes_equal_the_oracle() {
    let (axes, shapes) =
        (axes(), widths_and_offsets().chain(AWKWARD_SIZES.map(|size| (size, 0, 0))));
    for (turn, (size, first, second)) in shapes.enumerate() {
        let pair = [turn, turn + turn / axes.len() * 2].map(|it| axes[it % axes.len()].clone());
        check(&pair, size, turn % 3 == 0, [first, second]);
    }
}

#[test]
fn empty_wide_and_tall_images_equal_the_oracle() {
    for size in [(0, 5), (5, 0), (40_000, 2), (2, 65_537), (701, 403)].map(Size::from) {
        check(&[BYTES], size, false, [1, 0]);
        check(&[axes()[3].clone(), axes()[10].clone()], size, true, [0, 1]);
    }
}
