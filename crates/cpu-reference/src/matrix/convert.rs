//! Converts a piece of a row at a time in two steps, to floats and from them, so that there is a
//! loop for each depth and not for each pair.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use fearless_simd::Level;
use gpumat_core::matrix::{Conversion, limits_of};
use gpumat_core::{Depth, RawMat, Scalar, f16};

use crate::cache::prefetch_ahead;
use crate::half_floats;
use crate::rows::{Rows, RowsMut, rows_to_join};
use crate::simd::map;

const PIECE_VALUES: usize = 256;

pub(super) fn convert(simd: Level, src: &RawMat, conversion: Conversion, dst: &mut RawMat) {
    let (from, to, Conversion { scale, offset, in_f64 }) = (src.depth(), dst.depth(), conversion);
    let rows = rows_to_join([src, dst]);
    let (pixel_bytes, src, limits) =
        (src.pixel_type().bytes(), Rows::of(src).joined(rows).primed(), limits_of(to));
    RowsMut::of(dst).joined(rows).par_runs(from.bytes().div_ceil(to.bytes()), &|y, pixels, dst| {
        let src = &src.row(y)[pixels.start * pixel_bytes..pixels.end * pixel_bytes];
        // The limits of i32 are no f32 values.
        if in_f64 || to == Depth::I32 {
            Converter { simd, from, to, limits, scale, offset }.convert(src, dst);
        } else {
            let (scale, offset) = (scale as f32, offset as f32);
            let converter = Converter { simd, from, to, limits, scale, offset };
            match from {
                _ if to.is_float() || !(scale.is_finite() && offset.is_finite()) => {
                    converter.convert(src, dst)
                }
                Depth::U8 => converter.between_integers::<u8>(src, dst),
                Depth::I8 => converter.between_integers::<i8>(src, dst),
                Depth::U16 => converter.between_integers::<u16>(src, dst),
                Depth::I16 => converter.between_integers::<i16>(src, dst),
                _ => converter.convert(src, dst),
            }
        }
    });
}

#[derive(Clone, Copy)]
struct Converter<F> {
    simd: Level,
    from: Depth,
    to: Depth,
    limits: [f64; 2],
    scale: F,
    offset: F,
}

macro_rules! converter {
    ($float:ty) => {
        impl Converter<$float> {
            fn convert(self, src: &[u8], dst: &mut [u8]) {
                let mut floats = None;
                let pieces = src.chunks(PIECE_VALUES * self.from.bytes());
                for (src, dst) in pieces.zip(dst.chunks_mut(PIECE_VALUES * self.to.bytes())) {
                    prefetch_ahead(src);
                    prefetch_ahead(dst);
                    if self.to == <$float>::DEPTH {
                        self.scaled(src, cast_slice_mut(dst));
                    } else if self.from == <$float>::DEPTH && self.to != Depth::F16 {
                        self.narrow(cast_slice(src), dst);
                    } else {
                        let floats = floats.get_or_insert_with(|| [0.0; PIECE_VALUES]);
                        let floats = &mut floats[..dst.len() / self.to.bytes()];
                        self.scaled(src, floats);
                        Self { scale: 1.0, offset: -0.0, ..self }.narrow(floats, dst);
                    }
                }
            }

            fn scaled(self, src: &[u8], dst: &mut [$float]) {
                let Self { simd, scale, offset, .. } = self;
                let scaled = move |value: $float| value * scale + offset;
                match self.from {
                    Depth::U8 => map(simd, src, dst, move |it| scaled(it.into())),
                    Depth::I8 => map(simd, src, dst, move |it| scaled((it as i8).into())),
                    Depth::U16 => map(simd, cast_slice(src), dst, move |it: u16| scaled(it.into())),
                    Depth::I16 => map(simd, cast_slice(src), dst, move |it: i16| scaled(it.into())),
                    Depth::I32 => map(simd, cast_slice(src), dst, move |it: i32| scaled(it as _)),
                    Depth::F32 => map(simd, cast_slice(src), dst, move |it: f32| scaled(it as _)),
                    Depth::F64 => map(simd, cast_slice(src), dst, move |it: f64| scaled(it as _)),
                    Depth::F16 => {
                        let mut wide = [0.0; PIECE_VALUES];
                        half_floats::widen(simd, cast_slice(src), &mut wide[..dst.len()]);
                        Self { from: Depth::F32, ..self }.scaled(cast_slice(&wide), dst);
                    }
                }
            }

            /// Scales a value, and gives the nearest integer within the limits in its low bits.
            fn to_integer<const MAY_BE_NAN: bool>(self) -> impl Fn($float) -> u32 + Copy {
                /// Adding it rounds to an integer, which then is the sum's low bits.
                const ROUNDER: $float = (3_u64 << (<$float>::MANTISSA_DIGITS - 2)) as $float;
                let Self { scale, offset, limits: [low, high], .. } = self;
                let (low, high) = (low as $float, high as $float);
                move |value| {
                    let value = value * scale + offset;
                    let value = if MAY_BE_NAN && value.is_nan() { 0.0 } else { value };
                    // Written like this, each limit is one instruction.
                    let above = if value > low { value } else { low };
                    let within = if above < high { above } else { high };
                    (within + ROUNDER).to_bits() as u32
                }
            }

            /// Scales too, except on the way to f16.
            fn narrow(self, src: &[$float], dst: &mut [u8]) {
                let (Self { simd, scale, offset, .. }, integer) = (self, self.to_integer::<true>());
                match self.to {
                    Depth::U8 | Depth::I8 => map(simd, src, dst, move |it| integer(it) as u8),
                    Depth::U16 | Depth::I16 => {
                        map(simd, src, cast_slice_mut(dst), move |it| integer(it) as u16)
                    }
                    Depth::I32 => map(simd, src, cast_slice_mut(dst), move |it| integer(it) as i32),
                    Depth::F16 => self.narrow_to_f16(src, cast_slice_mut(dst)),
                    // `convert` makes f64 in one step.
                    Depth::F32 | Depth::F64 => {
                        map(simd, src, cast_slice_mut(dst), move |it| (it * scale + offset) as f32)
                    }
                }
            }
        }
    };
}
converter!(f32);
converter!(f64);

impl Converter<f32> {
    /// Values of one or two bytes are so small that two steps would take longer than the memory does.
    /// The scale and the offset must be finite.
    fn between_integers<A: Pod + Into<f32>>(self, src: &[u8], dst: &mut [u8]) {
        let (integer, values) = (self.to_integer::<false>(), 2 * PIECE_VALUES);
        for (src, dst) in
            src.chunks(values * size_of::<A>()).zip(dst.chunks_mut(values * self.to.bytes()))
        {
            prefetch_ahead(src);
            prefetch_ahead(dst);
            match self.to.bytes() {
                1 => map(self.simd, cast_slice(src), dst, move |it: A| integer(it.into()) as u8),
                _ => map(self.simd, cast_slice(src), cast_slice_mut(dst), move |it: A| {
                    integer(it.into()) as u16
                }),
            }
        }
    }

    fn narrow_to_f16(self, src: &[f32], dst: &mut [f16]) {
        half_floats::narrow(self.simd, src, dst);
    }
}

impl Converter<f64> {
    fn narrow_to_f16(self, src: &[f64], dst: &mut [f16]) {
        dst.iter_mut().zip(src).for_each(|(to, from)| *to = f16::saturate(*from));
    }
}
