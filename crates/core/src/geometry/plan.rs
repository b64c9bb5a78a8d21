//! What the backends need to know about a resize: its axes, and how its sums are rounded.

use num_integer::gcd;

use super::{ResizeFilter, ResizeParams, weight_bits};
use crate::{Depth, RawMat, Size};

/// One axis of a resize, which decides its [`Taps`](super::Taps).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    /// The source's pixels along it.
    pub inputs: usize,
    /// The result's.
    pub outputs: usize,
    pub(super) params: ResizeParams,
    pub(super) depth: Depth,
    /// `inputs` and `outputs` in lowest terms, for the area filter.
    pub(super) ratio: (usize, usize),
}

impl Axis {
    fn new(inputs: usize, outputs: usize, params: ResizeParams, depth: Depth) -> Self {
        let common = if params.filter == ResizeFilter::Area { gcd(inputs, outputs) } else { 1 };
        Self { inputs, outputs, params, depth, ratio: (inputs / common, outputs / common) }
    }

    /// The most inputs that one output blends.
    pub fn tap_count(&self) -> usize {
        let (n, m) = self.ratio;
        let spanning = |length: u64| (length.div_ceil(m as u64)).min(self.inputs as u64) as usize;
        match self.params.filter {
            ResizeFilter::Nearest => 1,
            ResizeFilter::Linear => 2,
            ResizeFilter::Cubic => 4,
            ResizeFilter::Area => spanning((n + m - 1) as u64),
            ResizeFilter::AntialiasedLinear => spanning(2 * n.max(m) as u64),
            ResizeFilter::AntialiasedCubic => spanning(4 * n.max(m) as u64),
        }
    }

    /// The input that an output of the nearest filter copies.
    pub fn nearest(&self, output: usize) -> usize {
        self.params.alignment.nearest(output, self.inputs, self.outputs)
    }

    /// What the integer weights of each output add up to.
    pub fn weight_sum(&self) -> u32 {
        match self.params.filter {
            ResizeFilter::Area => self.ratio.0 as u32,
            // Pairs of 8-bit values are multiplied at once, by weights of 16 bits.
            ResizeFilter::AntialiasedLinear | ResizeFilter::AntialiasedCubic
                if self.depth == Depth::U8 =>
            {
                1 << 14
            }
            _ => 1 << weight_bits(self.depth),
        }
    }
}

/// How an integer depth's weighted sums become values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rounding {
    /// Added to each sum along the first axis.
    pub first_half: i32,
    /// The bits that it then loses.
    pub first_shift: u32,
    /// Whether it is then clamped to the depth.
    pub first_clamps: bool,
    /// Divides the sum along the second axis, with halves rounded up, before it is clamped.
    pub divisor: u64,
    /// Whether the second axis is instead cv2's `(Σ ((weight · value) >> 16) + 2) >> 2`.
    pub is_coarse: bool,
}

/// All that a resize depends on, besides the pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResizePlan {
    /// The horizontal axis.
    pub columns: Axis,
    /// The vertical axis.
    pub rows: Axis,
    /// The values in a pixel.
    pub channels: usize,
}

impl ResizePlan {
    pub(super) fn new(src: &RawMat, size: Size, params: ResizeParams) -> Self {
        let plan = Self {
            columns: Axis::new(src.width(), size.width, params, src.depth()),
            rows: Axis::new(src.height(), size.height, params, src.depth()),
            channels: src.channels(),
        };
        if params.filter == ResizeFilter::Area && plan.rounding().divisor == 1 {
            // Enlarged by whole factors, every output lies within one input.
            return Self::new(src, size, ResizeFilter::Nearest.into());
        }
        plan
    }

    /// The filter.
    pub fn filter(&self) -> ResizeFilter {
        self.columns.params.filter
    }

    /// The depth of both images.
    pub fn depth(&self) -> Depth {
        self.columns.depth
    }

    /// Numbers that tell it from every other plan.
    pub fn key(&self) -> [u64; 8] {
        let Self { columns, rows, channels } = *self;
        let (filter, alignment) = (self.filter() as usize, columns.params.alignment as usize);
        let [(a, b), (c, d)] = [columns, rows].map(|axis| (axis.inputs, axis.outputs));
        [a, b, c, d, channels, filter, alignment, self.depth() as usize].map(|it| it as u64)
    }

    /// Whether the vertical axis is blended first. It is only where the usual order would make an
    /// intermediate image that is far larger than both the source and the result.
    pub fn is_vertical_first(&self) -> bool {
        !matches!(self.filter(), ResizeFilter::Nearest | ResizeFilter::Linear | ResizeFilter::Cubic)
            && self.columns.outputs.div_ceil(4) > self.columns.inputs
            && self.rows.inputs.div_ceil(4) > self.rows.outputs
    }

    /// How sums of integers are rounded.
    pub fn rounding(&self) -> Rounding {
        let (first, second) = (self.columns.weight_sum(), self.rows.weight_sum());
        let exact = Rounding {
            first_half: 0,
            first_shift: 0,
            first_clamps: false,
            divisor: u64::from(first) * u64::from(second),
            is_coarse: false,
        };
        match (self.filter(), self.depth()) {
            (ResizeFilter::Linear, Depth::U8) => {
                Rounding { first_shift: 4, divisor: 1 << 18, is_coarse: true, ..exact }
            }
            (ResizeFilter::Cubic, Depth::U8) | (ResizeFilter::Area, _) => exact,
            (filter, _) => Rounding {
                first_half: first as i32 / 2,
                first_shift: first.ilog2(),
                first_clamps: filter == ResizeFilter::AntialiasedCubic,
                divisor: second.into(),
                is_coarse: false,
            },
        }
    }

    /// Whether every sum fits an i32, with u16 lowered by 32768, and every weight of u8 an i16.
    pub fn has_narrow_sums(&self) -> bool {
        let bits = 8 * self.depth().bytes() as u32;
        self.depth().is_float()
            || self.has_narrow_rows() && self.rounding().divisor <= 1 << (31 - bits)
    }

    /// [`Self::has_narrow_sums`] for the horizontal axis alone.
    pub fn has_narrow_rows(&self) -> bool {
        let most = if self.depth() == Depth::U8 { i16::MAX as u32 } else { u16::MAX.into() };
        self.depth().is_float() || self.columns.weight_sum() <= most
    }
}
