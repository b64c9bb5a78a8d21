use gpumat_core::backend::Scratch;
use gpumat_core::stereo::belief::{BpParams, DataTerm, Pair};
use gpumat_core::stereo::{Disparity, DisparityScale, Matching};
use gpumat_core::{AsMatMut, Check, Depth, Element, MatRef, Result, Size};

use super::{COLOR_CHANNELS, LEAST_SIDE};
use crate::Stream;
use crate::stereo::check_output;
use crate::stereo::matcher::{Method, matcher};

matcher! {
    /// Hierarchical belief propagation on rectified pairs, to whole pixels.
    ///
    /// It takes grey, RGB or RGBA images of u8, from 3×3 up, and gives every pixel a disparity. Its
    /// scratch memory, which it keeps from one pair to the next, grows with pixels × disparities.
    Bp(BpParams)
}

impl Bp {
    /// The disparities for your own matching costs, in place of the differences between two images.
    ///
    /// `costs` has a plane of f32 or i16 for each disparity, stacked downward from the least, in the
    /// units of [`BpParams::max_disc_term`]. Values are clamped between 0 and `max_cost`, and NaN
    /// counts as `max_cost`.
    pub fn compute_from_costs(
        &mut self,
        stream: &Stream,
        costs: &MatRef<impl Element>,
        max_cost: f64,
    ) -> Result<Disparity> {
        let size = self.plane_size(self.0.check(stream)?, costs.size())?;
        stream.produce_disparity(size, self.0.scale, |dst| {
            self.compute_from_costs_into(stream, costs, max_cost, dst)
        })
    }

    /// [`Self::compute_from_costs`] into a map of one plane's size and of the matcher's scale.
    pub fn compute_from_costs_into(
        &mut self,
        stream: &Stream,
        costs: &MatRef<impl Element>,
        max_cost: f64,
        dst: &mut Disparity<impl AsMatMut>,
    ) -> Result<()> {
        let check = self.0.check(stream)?;
        check.typed("costs", costs.raw(), &[Depth::F32, Depth::I16], &[1])?;
        check_output(check, dst, self.plane_size(check, costs.size())?, self.0.scale)?;
        let (model, scale) = self.0.params.model_of_planes(check, max_cost)?;
        let data = DataTerm::Planes { planes: costs.raw(), scale };
        stream.ops.bp(&model, data, dst.steps_mut().raw_mut(), &mut self.0.scratch)
    }

    fn plane_size(&self, check: Check<'_>, stack: Size) -> Result<Size> {
        let planes = self.0.params.disparities;
        if !stack.height.is_multiple_of(planes) {
            let expected = format_args!("{planes} planes of one height, one for each disparity");
            return Err(check.invalid("costs", stack, expected));
        }
        BpParams::check_size(
            check,
            "a plane of costs",
            Size::new(stack.width, stack.height / planes),
        )
    }
}

impl Method for BpParams {
    const NAME: &'static str = "bp";
    const LEAST_SIDE: usize = LEAST_SIDE;

    fn checked_scale(&self, check: Check<'_>) -> Result<DisparityScale> {
        let scale = self.check(check)?;
        self.model(check, COLOR_CHANNELS).map(|_| scale)
    }

    fn matching(&self, check: Check<'_>, size: Size) -> Result<(Matching<'_>, Size)> {
        let (model, _) = self.model(check, COLOR_CHANNELS)?;
        Ok((Matching::Bp(model), size))
    }

    fn run(
        &self,
        stream: &Stream,
        [left, right]: [&MatRef; 2],
        dst: &mut MatRef,
        scratch: &mut Scratch,
    ) -> Result<()> {
        let (model, cost) = self.model(stream.check(Self::NAME), left.channels())?;
        // OpenCV leaves column 0 out, and its results can be reproduced only by doing the same.
        let pair = Pair { left: left.raw(), right: right.raw(), cost, first_column: 1 };
        stream.ops.bp(&model, DataTerm::Pair(pair), dst.raw_mut(), scratch)
    }
}
