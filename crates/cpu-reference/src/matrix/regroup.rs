//! Merges and splits pixels by shuffles. As many vectors as there are channels hold whole pixels
//! in either layout, so each vector of the one is put together from a shuffle of each of the other's.

use fearless_simd::Level;
use fearless_simd::prelude::*;
use gpumat_core::PixelType;

use crate::cache::prefetch_ahead;
use crate::simd::{MAX_LANES, dispatch_shuffles, load_at, runs, vector_bytes};

const MAX_CHANNELS: usize = MAX_LANES / 2;
/// As the index of a shuffle, it gives 0.
const NO_BYTE: u8 = 0xff;

pub(super) struct Regrouping {
    simd: Level,
    /// For each output vector, a shuffle of each input vector.
    picks: Vec<u8>,
}

impl Regrouping {
    /// Whether it beats the plain loops.
    pub(super) fn pays(simd: Level, pixel_type: PixelType, width: usize) -> bool {
        let lanes = vector_bytes(simd);
        let is_quicker = match pixel_type.channels() {
            ..=4 => lanes == MAX_LANES,
            _ => 2 * pixel_type.bytes() <= lanes,
        };
        is_quicker && width * pixel_type.depth().bytes() >= lanes
    }

    pub(super) fn new(simd: Level, pixel_type: PixelType, merges: bool) -> Self {
        let (lanes, channels, bytes) =
            (vector_bytes(simd), pixel_type.channels(), pixel_type.depth().bytes());
        let mut picks = vec![NO_BYTE; channels * channels * lanes];
        for merged in 0..channels * lanes {
            let value = merged / bytes;
            let planar = value % channels * lanes + value / channels * bytes + merged % bytes;
            let (from, to) = if merges { (planar, merged) } else { (merged, planar) };
            picks[(to / lanes * channels + from / lanes) * lanes + to % lanes] =
                (from % lanes) as u8;
        }
        Self { simd, picks }
    }

    pub(super) fn merge(&self, planes: &[&[u8]], row: &mut [u8]) {
        dispatch_shuffles!(self.simd, simd => self.regroup(simd, planes.len(), planes[0].len(),
            #[inline(always)] |start, channel, _| &planes[channel][start..],
            #[inline(always)] |start, index, vector| store(vector, &mut row[start * planes.len() + index * vector.len()..]),
        ));
    }

    pub(super) fn split(&self, row: &[u8], planes: &mut [&mut [u8]]) {
        let channels = planes.len();
        dispatch_shuffles!(self.simd, simd => self.regroup(simd, channels, row.len() / channels,
            #[inline(always)] |start, index, lanes| &row[start * channels + index * lanes..],
            #[inline(always)] |start, channel, vector| store(vector, &mut planes[channel][start..]),
        ));
    }

    /// Both closures take a byte of the planes, and the number of a vector of the block that starts there.
    #[inline(always)]
    fn regroup<'a, S: Simd>(
        &self,
        simd: S,
        channels: usize,
        plane_bytes: usize,
        input: impl Fn(usize, usize, usize) -> &'a [u8],
        output: impl FnMut(usize, usize, &[u8]),
    ) {
        if const { S::u8s::LEN == MAX_LANES } {
            // With a known count, all shuffles stay in registers.
            match channels {
                2 => return self.blocks(simd, 2, plane_bytes, input, output),
                3 => return self.blocks(simd, 3, plane_bytes, input, output),
                4 => return self.blocks(simd, 4, plane_bytes, input, output),
                _ => {}
            }
        }
        self.blocks(simd, channels, plane_bytes, input, output);
    }

    #[inline(always)]
    fn blocks<'a, S: Simd>(
        &self,
        simd: S,
        channels: usize,
        plane_bytes: usize,
        input: impl Fn(usize, usize, usize) -> &'a [u8],
        mut output: impl FnMut(usize, usize, &[u8]),
    ) {
        let (lanes, zero) = (S::u8s::LEN, S::u8s::splat(simd, 0));
        let picks = &self.picks[..channels * channels * lanes];
        let inputs = &mut [zero; MAX_CHANNELS][..channels];
        for start in runs(0..plane_bytes, lanes) {
            for (index, vector) in inputs.iter_mut().enumerate() {
                let bytes = &input(start, index, lanes)[..lanes];
                prefetch_ahead(bytes);
                *vector = load_at(simd, bytes, 0);
            }
            for index in 0..channels {
                let mut vector = zero;
                for (number, input) in (index * channels..).zip(&*inputs) {
                    vector |= input.swizzle_dyn_precise(load_at::<S, S::u8s>(
                        simd,
                        picks,
                        number * lanes,
                    ));
                }
                output(start, index, vector.as_slice());
            }
        }
    }
}

#[inline(always)]
fn store(vector: &[u8], to: &mut [u8]) {
    prefetch_ahead(&to[..vector.len()]);
    to[..vector.len()].copy_from_slice(vector);
}
