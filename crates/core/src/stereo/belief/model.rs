//! The cost parameters as whole numbers, whose sums are the same in any order and on any device.

use num_integer::gcd;

use super::{BpParams, MessageType};
use crate::{Check, Result};

/// What a backend solves. [`Self::peak`] is below 2²⁴.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Model {
    /// From 1 to 2048.
    pub labels: usize,
    /// The disparity of label 0.
    pub min_disparity: i32,
    /// The sweeps on each level, at least 1.
    pub iterations: u32,
    /// From 1 to 8.
    pub levels: usize,
    /// The most that a pixel pays for a label.
    pub max_cost: u32,
    /// The most that neighbours pay for different labels, and so the largest message.
    pub max_message: u32,
    /// What they pay for each label between theirs: at least 1, and else at most `max_message`.
    pub jump: u32,
    /// Whether a message has its mean taken away and is then rounded toward zero. Adding a constant
    /// to a message changes nothing, so this only takes 1 from the values above a fractional mean.
    pub centres: bool,
}

impl Model {
    /// The most that a cell of this level pays for a label.
    pub fn max_cell_cost(&self, level: usize) -> u32 {
        self.max_cost << (2 * level)
    }

    /// The largest sum of a cell's cost and four messages.
    pub fn peak(&self) -> u32 {
        self.max_cell_cost(self.levels - 1) + 4 * self.max_message
    }

    /// The least distance between labels that costs `max_message`.
    pub fn reach(&self) -> u32 {
        self.max_message.div_ceil(self.jump)
    }
}

/// What a pixel pays for differing from its match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PixelCost {
    /// `slope` for each grey level, up to `limit` levels.
    Linear {
        /// At least 1.
        slope: u32,
        /// At most 255.
        limit: u32,
    },
    /// See [`Self::weigh`].
    Rounded {
        /// The largest difference that counts.
        cap: u32,
        /// Its product with `cap` is below 2³².
        weight: u32,
    },
}

impl PixelCost {
    /// The thousandths of a grey level in one level of red, green and blue.
    pub const COLOR_WEIGHTS: [u32; 3] = [299, 587, 114];

    /// The cost of a difference in thousandths of a grey level. Halves round to the even number.
    #[inline(always)]
    pub fn weigh(difference: u32, cap: u32, weight: u32) -> u32 {
        let product = difference.min(cap) * weight;
        let whole = product / 100_000;
        whole + u32::from(product - 100_000 * whole + (whole & 1) > 50_000)
    }
}

/// What bounds a pixel's cost.
#[derive(Clone, Copy)]
pub(super) enum DataLimit {
    Images,
    Stated(f64),
}

/// The parameters times one scale, rounded.
pub(super) struct Terms {
    model: Model,
    scale: f64,
    cap: u32,
    weight: u32,
}

impl Terms {
    /// At the finest scale at which the message type holds every sum.
    pub(super) fn fit(check: Check<'_>, params: &BpParams, data: DataLimit) -> Result<Self> {
        let (scales, bound, name): (&[f64], u32, _) = match params.messages {
            MessageType::F32 => (&[1000.0, 100.0, 10.0, 1.0], 1 << 24, "f32"),
            MessageType::I16 => (&[10.0, 1.0], 1 << 15, "i16"),
        };
        let fitting = scales.iter().find_map(|&scale| Self::at(scale, params, data, bound));
        let (argument, cost) = match data {
            DataLimit::Stated(max_cost) => ("max_cost", max_cost),
            DataLimit::Images => {
                ("max_data_term × data_weight", params.max_data_term * params.data_weight)
            }
        };
        let terms = fitting.ok_or_else(|| {
            let why = format!("or the sums of {} levels overflow {name} messages", params.levels);
            let room = f64::from(bound - 1) - 4.0 * params.max_disc_term.round_ties_even();
            let most = (room / f64::from(1 << (2 * (params.levels - 1)))).floor();
            let (argument, found, most) = match data {
                _ if room < 0.0 => ("max_disc_term", params.max_disc_term, (bound / 4 - 1).into()),
                DataLimit::Stated(_) => (argument, cost, most),
                DataLimit::Images => (argument, cost, most.min((u32::MAX / 100_000).into())),
            };
            check.invalid(argument, found, format_args!("at most about {most}, {why}"))
        })?;
        // With no data term left, the map would be flat whatever the input.
        if cost > 0.0 && terms.model.max_cost == 0 {
            let step = terms.scale.recip();
            let expected =
                format_args!("larger: it rounds to 0 in {name} messages' steps of {step}");
            return Err(check.invalid(argument, cost, expected));
        }
        Ok(terms)
    }

    fn at(scale: f64, params: &BpParams, data: DataLimit, bound: u32) -> Option<Self> {
        // The casts saturate, and the tests below refuse a saturated value wherever it matters.
        let whole = |value: f64| value.round_ties_even() as u32;
        let factors = [1000.0 * params.max_data_term, 100.0 * scale * params.data_weight];
        let product: f64 = factors.map(f64::round_ties_even).iter().product();
        let [cap, weight] = factors.map(whole);
        let max_cost = match data {
            DataLimit::Images if product > u32::MAX.into() => return None,
            DataLimit::Images => PixelCost::weigh(cap, cap, weight),
            DataLimit::Stated(max_cost) => whole(scale * max_cost),
        };
        let max_message = whole(scale * params.max_disc_term);
        let peak = (u64::from(max_cost) << (2 * (params.levels - 1))) + 4 * u64::from(max_message);
        let jump = whole(scale * params.disc_single_jump).min(max_message);
        let model = Model {
            labels: params.disparities,
            min_disparity: params.min_disparity,
            iterations: params.iterations,
            levels: params.levels,
            max_cost,
            // Where changes are free, every message is 0.
            max_message: if jump == 0 { 0 } else { max_message },
            jump: jump.max(1),
            centres: false,
        };
        (peak < bound.into()).then_some(Self { model, scale, cap, weight })
    }

    pub(super) fn for_planes(self, centres: bool) -> (Model, f32) {
        (Model { centres, ..self.model }, self.scale as f32)
    }

    pub(super) fn for_images(self, channels: usize, centres: bool) -> (Model, PixelCost) {
        let Self { model, cap, weight, .. } = self;
        let whole_cap = cap.is_multiple_of(1000) || cap >= 255_000;
        if channels > 1 || !whole_cap || weight == 0 || !weight.is_multiple_of(100) {
            return (Model { centres, ..model }, PixelCost::Rounded { cap, weight });
        }
        // Only centring rounds a sum. Without it a common factor changes no choice, and dividing by
        // that factor often lets narrower integers do.
        let Model { max_cost, max_message, jump, .. } = model;
        let slope = weight / 100;
        let factor =
            if centres { 1 } else { [max_cost, max_message, jump].into_iter().fold(slope, gcd) };
        let [max_cost, max_message, jump, slope] =
            [max_cost, max_message, jump, slope].map(|value| value / factor);
        let cost = PixelCost::Linear { slope, limit: (cap / 1000).min(255) };
        (Model { max_cost, max_message, jump, centres, ..model }, cost)
    }
}
