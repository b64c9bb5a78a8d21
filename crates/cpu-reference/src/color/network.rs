//! Decodes and stretches only the rows that the output needs, and blends each pair of them.

use std::mem;

use bytemuck::{cast_slice_mut, pod_read_unaligned};
use fearless_simd::Level;
use gpumat_core::color::{ChannelOrder, ColorFormat, Frame, InputMapping, NetworkInput};
use gpumat_core::geometry::Alignment;
use gpumat_core::{Depth, RawMat};

use super::convert::Converter;
use crate::half_floats;
use crate::rows::{RowsMut, bands_of_each};
use crate::simd::dispatch;
use crate::threads::{band_rows, share_out, threads_for};

/// The work for each output pixel.
const PIXEL_WORK: usize = 32;
/// Each band finds its own taps.
const MIN_BAND_ROWS: usize = 16;
/// From this factor on, picking the taps before decoding them beats decoding the whole row.
const MIN_PICKED_SHRINK: usize = 4;

pub(super) fn prepare(
    simd: Level,
    src: &Frame<'_>,
    mappings: &[InputMapping],
    input: &NetworkInput,
    dst: &mut RawMat,
) {
    let format = match input.order {
        ChannelOrder::Rgb => ColorFormat::Rgba,
        ChannelOrder::Bgr => ColorFormat::Bgra,
    };
    let (converter, depth) = (Converter::new(simd, src.packing(), format), dst.depth());
    let threads = threads_for(&[mappings.len(), input.size.area(), PIXEL_WORK]);
    let rows = band_rows(mappings.len() * input.size.height, threads).max(MIN_BAND_ROWS);
    let mut planes = RowsMut::of(dst).bands(input.size.height).into_iter().map(|(_, plane)| plane);
    let bands = mappings.iter().flat_map(|mapping| {
        bands_of_each(planes.by_ref().take(3), rows).into_iter().map(move |band| (mapping, band))
    });
    share_out(bands, threads, &|_, (mapping, (top, mut planes))| {
        Region::new(simd, &converter, input, mapping).write_band(top, &mut planes, depth);
    });
}

/// The input at or before an output, and the weight of the next. At the edges that weight is 0.
fn tap(output: usize, inputs: usize, outputs: usize) -> (usize, f32) {
    let (before, fraction) = Alignment::Center.position(output, inputs, outputs);
    let between = (0..inputs as i64 - 1).contains(&before);
    (before.max(0) as usize, if between { fraction as f32 } else { 0.0 })
}

struct Region<'a> {
    simd: Level,
    converter: &'a Converter<'a>,
    input: &'a NetworkInput,
    mapping: InputMapping,
    /// The even column that decoding starts at.
    left: usize,
    /// For each column of the content, the first of its two decoded pixels.
    starts: Vec<u32>,
    weights: Vec<f32>,
}

/// A row of the frame at the content's width, one channel after another.
struct Stretched {
    y: Option<usize>,
    levels: Vec<f32>,
}

impl<'a> Region<'a> {
    fn new(
        simd: Level,
        converter: &'a Converter<'a>,
        input: &'a NetworkInput,
        &mapping: &InputMapping,
    ) -> Self {
        let InputMapping { source, content } = mapping;
        let taps = (0..content.width).map(|x| tap(x, source.width, content.width));
        let (starts, weights) = taps.map(|(x, weight)| ((x + source.x % 2) as u32, weight)).unzip();
        Self { simd, converter, input, mapping, left: source.x & !1, starts, weights }
    }

    fn write_band(&self, top: usize, planes: &mut [RowsMut<'_, u8>], depth: Depth) {
        let InputMapping { source, content } = self.mapping;
        let mut decoded =
            vec![[0; 4]; self.converter.whole_end(source.x + source.width) - self.left + 1];
        let mut pairs = vec![0; content.width];
        let [mut upper, mut lower] =
            [(); 2].map(|()| Stretched { y: None, levels: vec![0.0; 3 * content.width] });
        let (mut singles, normalization) =
            (vec![0.0; self.input.size.width], self.input.normalization());
        for row in 0..planes[0].height() {
            let y = (top + row).checked_sub(content.y).filter(|&y| y < content.height);
            let down = y.map(|y| tap(y, source.height, content.height));
            if let Some((y, weight)) = down {
                if lower.y == Some(source.y + y) {
                    mem::swap(&mut upper, &mut lower);
                }
                let next = tap(
                    (top + row + 1 - content.y).min(content.height - 1),
                    source.height,
                    content.height,
                )
                .0;
                let (y, next) = (source.y + y, source.y + next);
                self.stretch(
                    [y, if weight > 0.0 { y } else { next }],
                    &mut decoded,
                    &mut pairs,
                    &mut upper,
                );
                if weight > 0.0 {
                    self.stretch([y + 1, next], &mut decoded, &mut pairs, &mut lower);
                }
            }
            for (index, plane) in planes.iter_mut().enumerate() {
                let [gain, bias] = normalization[index];
                let values = match depth {
                    Depth::F32 => cast_slice_mut(plane.row(row)),
                    _ => &mut singles[..],
                };
                let (before, rest) = values.split_at_mut(content.x);
                let (inside, after) = rest.split_at_mut(down.map_or(0, |_| content.width));
                let bar = f32::from(self.input.padding[index]) * gain + bias;
                let weight = down.map_or(0.0, |(_, weight)| weight);
                let [upper, lower] = [&upper, &lower].map(|it| &it.levels[index * content.width..]);
                dispatch!(self.simd, _simd => {
                    before.fill(bar);
                    for ((value, upper), lower) in inside.iter_mut().zip(upper).zip(lower) {
                        *value = blend(*upper, *lower, weight) * gain + bias;
                    }
                    after.fill(bar);
                });
                if depth == Depth::F16 {
                    half_floats::narrow(self.simd, &singles, cast_slice_mut(plane.row(row)));
                }
            }
        }
    }

    /// `decoded` has one pixel to spare, which only a weight of 0 meets. Meanwhile it fetches row
    /// `next`, or else the one below.
    fn stretch(
        &self,
        [y, next]: [usize; 2],
        decoded: &mut [[u8; 4]],
        pairs: &mut [u64],
        row: &mut Stretched,
    ) {
        if row.y.replace(y) == Some(y) {
            return;
        }
        let (width, pixels) = (pairs.len(), decoded.len() - 1);
        let to_next_row = next.saturating_sub(y).max(1) as isize * self.converter.pitch();
        if self.converter.has_separate_pixels() && pixels >= MIN_PICKED_SHRINK * width {
            let (picked, starts) = (decoded.as_flattened_mut(), (self.left, &self.starts[..]));
            self.converter.convert_pairs(starts, y, to_next_row, picked, cast_slice_mut(pairs));
        } else {
            self.converter.convert(self.left, y, to_next_row, decoded[..pixels].as_flattened_mut());
            for (pair, &start) in pairs.iter_mut().zip(&self.starts) {
                *pair =
                    pod_read_unaligned(decoded[start as usize..start as usize + 2].as_flattened());
            }
        }
        dispatch!(self.simd, _simd => {
            for (channel, levels) in row.levels.chunks_exact_mut(width).enumerate() {
                let level_of = |pixel: u32| ((pixel >> (8 * channel)) & 0xff) as i32 as f32;
                for ((level, &pair), &weight) in levels.iter_mut().zip(&*pairs).zip(&self.weights) {
                    *level = blend(level_of(pair as u32), level_of((pair >> 32) as u32), weight);
                }
            }
        });
    }
}

#[inline(always)]
fn blend(first: f32, second: f32, weight: f32) -> f32 {
    first + (second - first) * weight
}
