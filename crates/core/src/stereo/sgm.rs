use super::DisparityScale;
use crate::{Check, Depth, Result};

/// The directions along which semi-global matching smooths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum SgmPaths {
    /// Left, right, up and down.
    #[default]
    Four,
    /// Those and the diagonals.
    Eight,
}

impl SgmPaths {
    /// 4 or 8.
    pub const fn count(self) -> usize {
        match self {
            Self::Four => 4,
            Self::Eight => 8,
        }
    }
}

/// The parameters of semi-global matching.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SgmParams {
    /// How many disparities to try, from 1 to 512. The default is 128.
    pub disparities: usize,
    /// The least disparity to try, which may be negative. The default is 0.
    pub min_disparity: i32,
    /// The default is four.
    pub paths: SgmPaths,
    /// The penalty where the disparity changes by one, up to `p2`. The default is 20.
    pub p1: u32,
    /// The penalty for a larger change, up to 4000. It shrinks at the left image's edges. The
    /// default is 60.
    pub p2: u32,
    /// A pixel is invalid unless its cost is at most this percentage of every rival's that is more
    /// than one disparity away. 100 turns the test off. The default is 95.
    pub uniqueness: u32,
    /// How many pixels the right image's disparity may differ from the left's, or `None` for no
    /// such check. The default is 1.
    pub left_right_tolerance: Option<u32>,
    /// The bits of a u16 image that its sensor fills, from 8 to 16. The default is 16.
    pub significant_bits: u32,
}

impl Default for SgmParams {
    fn default() -> Self {
        Self {
            disparities: 128,
            min_disparity: 0,
            paths: SgmPaths::Four,
            p1: 20,
            p2: 60,
            uniqueness: 95,
            left_right_tolerance: Some(1),
            significant_bits: 16,
        }
    }
}

impl SgmParams {
    /// The most disparities that can be tried.
    pub const MAX_DISPARITIES: usize = 512;
    /// The largest penalty, with which the sum of eight paths still fits 15 bits.
    pub const MAX_PENALTY: u32 = 4000;

    /// Checks the parameters, and returns the scale of the maps that they give.
    #[doc(hidden)]
    pub fn check(&self, check: Check<'_>) -> Result<DisparityScale> {
        check.within("disparities", self.disparities, 1..=Self::MAX_DISPARITIES)?;
        check.within(
            "min_disparity",
            self.min_disparity,
            -2047..=2048 - self.disparities as i32,
        )?;
        check.within("p2", self.p2, 0..=Self::MAX_PENALTY)?;
        if self.p1 > self.p2 {
            return Err(check.invalid(
                "p1",
                self.p1,
                format_args!("at most p2, which is {}", self.p2),
            ));
        }
        check.within("uniqueness", self.uniqueness, 1..=100)?;
        check.significant_bits(self.significant_bits)?;
        DisparityScale::new(self.min_disparity, self.disparities, 16)
    }

    /// How far values of this depth move right to leave their top 8 significant bits.
    #[doc(hidden)]
    pub fn level_shift(&self, depth: Depth) -> u32 {
        if depth == Depth::U8 { 0 } else { self.significant_bits - 8 }
    }
}
