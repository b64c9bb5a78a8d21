use super::model::{DataLimit, Terms};
use super::{Lists, Model, PixelCost};
use crate::stereo::DisparityScale;
use crate::{Check, Result, Size};

const MAX_DISPARITIES: usize = 2048;
const MAX_LEVELS: usize = 8;

/// The number type whose precision and range the costs and messages have.
///
/// Each backend holds them in the narrowest integers that give the same result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MessageType {
    /// Steps of 0.001, or coarser ones where the sums would pass 2²⁴.
    #[default]
    F32,
    /// Steps of 0.1, or of 1 where the sums would pass 2¹⁵. It often takes less time and memory.
    I16,
}

/// The parameters of hierarchical belief propagation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BpParams {
    /// How many disparities to try, from 1 to 2048. The default is 64.
    pub disparities: usize,
    /// The least disparity to try, which may be negative. The default is 0.
    pub min_disparity: i32,
    /// The sweeps on each level, in each of which half of the cells send. The default is 5.
    pub iterations: u32,
    /// The levels of the pyramid, from 1 to 8. The default is 5.
    pub levels: usize,
    /// The largest difference in grey levels that counts. The default is 10.
    pub max_data_term: f64,
    /// The cost of a difference of one grey level. The default is 0.07.
    pub data_weight: f64,
    /// The most that a change of disparity between neighbours costs. The default is 1.7.
    pub max_disc_term: f64,
    /// What each pixel of such a change costs. The default is 1.
    pub disc_single_jump: f64,
    /// The default is f32.
    pub messages: MessageType,
}

impl Default for BpParams {
    fn default() -> Self {
        Self {
            disparities: 64,
            min_disparity: 0,
            iterations: 5,
            levels: 5,
            max_data_term: 10.0,
            data_weight: 0.07,
            max_disc_term: 1.7,
            disc_single_jump: 1.0,
            messages: MessageType::F32,
        }
    }
}

/// The parameters of constant-space belief propagation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CsbpParams {
    /// How many disparities to try, from 1 to 2048. The default is 128.
    pub disparities: usize,
    /// The least disparity to try, which may be negative. The default is 0.
    pub min_disparity: i32,
    /// The sweeps on each level, in each of which half of the cells send. The default is 8.
    pub iterations: u32,
    /// The levels of the pyramid, from 1 to 8. At most log₂ `disparities` are used. The default is 4.
    pub levels: usize,
    /// The disparities that a pixel keeps. Each coarser level keeps twice as many. The default is 4.
    pub planes: usize,
    /// Whether the coarsest level first keeps the disparities that are cheaper than both adjacent
    /// ones, or just the cheapest. The default is true.
    pub local_minima_first: bool,
    /// The largest difference in grey levels that counts. The default is 30.
    pub max_data_term: f64,
    /// The cost of a difference of one grey level. The default is 1.
    pub data_weight: f64,
    /// The most that a change of disparity between neighbours costs. The default is 160.
    pub max_disc_term: f64,
    /// What each pixel of such a change costs. The default is 10.
    pub disc_single_jump: f64,
    /// The default is f32.
    pub messages: MessageType,
}

impl Default for CsbpParams {
    fn default() -> Self {
        Self {
            disparities: 128,
            min_disparity: 0,
            iterations: 8,
            levels: 4,
            planes: 4,
            local_minima_first: true,
            max_data_term: 30.0,
            data_weight: 1.0,
            max_disc_term: 160.0,
            disc_single_jump: 10.0,
            messages: MessageType::F32,
        }
    }
}

/// The even number of disparities at or above `count`, within the limits.
fn even_count(count: usize) -> usize {
    count.clamp(2, MAX_DISPARITIES).next_multiple_of(2)
}

/// The longer side in hundreds of pixels, and its natural logarithm rounded down.
fn extent(size: Size) -> (u32, usize) {
    let longer = size.width.max(size.height);
    ((longer / 100).min(i32::MAX as usize) as u32, (longer as f64).ln() as usize)
}

impl BpParams {
    /// The most disparities that either belief propagation can try.
    pub const MAX_DISPARITIES: usize = MAX_DISPARITIES;

    /// The defaults, with disparities, iterations and levels that suit images of this size.
    pub fn recommended(size: impl Into<Size>) -> Self {
        let size = size.into();
        let (hundreds, log) = extent(size);
        Self {
            disparities: even_count(size.width / 4),
            iterations: hundreds + 2,
            levels: (4 * (log + 1) / 5).clamp(1, MAX_LEVELS),
            ..Self::default()
        }
    }

    /// Checks each parameter by itself, and returns the scale of the maps that they give.
    #[doc(hidden)]
    pub fn check(&self, check: Check<'_>) -> Result<DisparityScale> {
        check.within("disparities", self.disparities, 1..=MAX_DISPARITIES)?;
        check.within(
            "min_disparity",
            self.min_disparity,
            -32767..=32768 - self.disparities as i32,
        )?;
        if self.iterations == 0 {
            return Err(check.invalid("iterations", 0, "at least 1"));
        }
        check.within("levels", self.levels, 1..=MAX_LEVELS)?;
        check_cost(check, "max_data_term", self.max_data_term)?;
        check_cost(check, "data_weight", self.data_weight)?;
        check_cost(check, "max_disc_term", self.max_disc_term)?;
        check_cost(check, "disc_single_jump", self.disc_single_jump)?;
        DisparityScale::new(self.min_disparity, self.disparities, 1)
    }

    /// The whole numbers for images with this many channels.
    #[doc(hidden)]
    pub fn model(&self, check: Check<'_>, channels: usize) -> Result<(Model, PixelCost)> {
        Ok(Terms::fit(check, self, DataLimit::Images)?.for_images(channels, self.centres()))
    }

    /// The whole numbers for the caller's own costs, and the factor for those costs.
    #[doc(hidden)]
    pub fn model_of_planes(&self, check: Check<'_>, max_cost: f64) -> Result<(Model, f32)> {
        check_cost(check, "max_cost", max_cost)?;
        Ok(Terms::fit(check, self, DataLimit::Stated(max_cost))?.for_planes(self.centres()))
    }

    fn centres(&self) -> bool {
        self.messages == MessageType::I16
    }
}

fn check_cost(check: Check<'_>, argument: &'static str, value: f64) -> Result<()> {
    check.finite(argument, value)?;
    if value >= 0.0 { Ok(()) } else { Err(check.invalid(argument, value, "at least 0")) }
}

impl CsbpParams {
    /// The defaults, with disparities, iterations, levels and planes that suit images of this size.
    pub fn recommended(size: impl Into<Size>) -> Self {
        let size = size.into();
        let (hundreds, log) = extent(size);
        let disparities = even_count(size.width.saturating_mul(100) / 314);
        let levels = (2 * log / 3).clamp(1, MAX_LEVELS);
        let is_large = size.width.max(size.height) > 1200;
        Self {
            disparities,
            iterations: if is_large { hundreds - 4 } else { hundreds + 4 },
            levels,
            planes: (disparities >> (levels + 1)).max(1),
            ..Self::default()
        }
    }

    /// Checks each parameter by itself, and returns the scale of the maps that they give.
    #[doc(hidden)]
    pub fn check(&self, check: Check<'_>) -> Result<DisparityScale> {
        if self.planes == 0 {
            return Err(check.invalid("planes", 0, "at least 1"));
        }
        self.shared().check(check)
    }

    /// The whole numbers for images with this many channels.
    #[doc(hidden)]
    pub fn model(&self, check: Check<'_>, channels: usize) -> Result<(Model, PixelCost)> {
        let levels = self.levels.min(self.disparities.max(2).ilog2() as usize);
        let terms = Terms::fit(check, &BpParams { levels, ..self.shared() }, DataLimit::Images)?;
        Ok(terms.for_images(channels, false))
    }

    /// Which labels a cell keeps.
    #[doc(hidden)]
    pub fn lists(&self) -> Lists {
        let planes = self.planes.min(self.disparities);
        Lists { planes, local_minima_first: self.local_minima_first }
    }

    /// The parameters that both kinds have.
    fn shared(&self) -> BpParams {
        BpParams {
            disparities: self.disparities,
            min_disparity: self.min_disparity,
            iterations: self.iterations,
            levels: self.levels,
            max_data_term: self.max_data_term,
            data_weight: self.data_weight,
            max_disc_term: self.max_disc_term,
            disc_single_jump: self.disc_single_jump,
            messages: self.messages,
        }
    }
}
