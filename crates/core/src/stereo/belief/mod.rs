//! Belief propagation, hierarchical and in constant space. `docs/belief-propagation.md` defines both.

mod model;
mod params;

pub use model::{Model, PixelCost};
pub use params::{BpParams, CsbpParams, MessageType};

use crate::backend::Scratch;
use crate::{RawMat, Result, Size};

/// Two images of one size and type, with 1, 3 or 4 channels of u8, and what their differences cost.
#[derive(Clone, Copy, Debug)]
pub struct Pair<'a> {
    /// The image whose pixels get disparities.
    pub left: &'a RawMat,
    /// The other one.
    pub right: &'a RawMat,
    /// What a pixel pays for a match inside `right`. One outside costs [`Model::max_cost`].
    pub cost: PixelCost,
    /// The first column of `right` that counts as inside.
    pub first_column: u32,
}

/// Where each pixel's cost for each label comes from.
#[derive(Clone, Copy, Debug)]
pub enum DataTerm<'a> {
    /// The differences between two images.
    Pair(Pair<'a>),
    /// The caller's own values.
    Planes {
        /// A plane of f32 or i16 for each label, stacked downward.
        planes: &'a RawMat,
        /// A cost is the f32 product with this, rounded and clamped. NaN is [`Model::max_cost`].
        scale: f32,
    },
}

/// Which labels the cells of constant-space belief propagation keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lists {
    /// How many a pixel keeps.
    pub planes: usize,
    /// Whether the coarsest level prefers labels that are cheaper than both adjacent ones.
    pub local_minima_first: bool,
}

impl Lists {
    /// How many labels a cell of this level keeps.
    pub fn length(self, model: &Model, level: usize) -> usize {
        model.labels.min(self.planes << level)
    }
}

/// The cells of one level of an image's pyramid.
pub fn level_size(image: Size, level: usize) -> Size {
    Size::new(image.width.div_ceil(1 << level), image.height.div_ceil(1 << level))
}

/// A backend's belief propagations. `dst` has one channel of i16, and is at least 3×3.
pub trait BeliefOps {
    /// Hierarchical belief propagation.
    fn bp(
        &self,
        model: &Model,
        data: DataTerm<'_>,
        dst: &mut RawMat,
        scratch: &mut Scratch,
    ) -> Result<()>;

    /// Constant-space belief propagation.
    fn csbp(
        &self,
        model: &Model,
        lists: Lists,
        pair: Pair<'_>,
        dst: &mut RawMat,
        scratch: &mut Scratch,
    ) -> Result<()>;
}
