use gpumat_core::backend::Scratch;
use gpumat_core::stereo::belief::{BpParams, DataTerm, Pair};
use gpumat_core::stereo::{Disparity, DisparityScale};
use gpumat_core::{AsMatMut, Check, Depth, Element, MatRef, MatViewMut, Result, Size};

use super::{COLOR_CHANNELS, check_pair, check_size};
use crate::stereo::check_output;
use crate::stereo::matcher::{StereoMatcher, matcher_methods};
use crate::{Device, Stream};

/// Hierarchical belief propagation on rectified pairs, to whole pixels.
///
/// It takes grey, RGB or RGBA images of u8, from 3×3 up, and gives every pixel a disparity. Its
/// scratch memory, which it keeps from one pair to the next, grows with pixels × disparities.
#[derive(Debug)]
pub struct Bp {
    device: Device,
    params: BpParams,
    scale: DisparityScale,
    scratch: Scratch,
}

impl Bp {
    /// A matcher for any stream of `device`. Costs whose sums overflow the message type are refused.
    pub fn new(device: &Device, params: BpParams) -> Result<Self> {
        let check = device.check("bp");
        let scale = params.check(check)?;
        params.model(check, COLOR_CHANNELS)?;
        Ok(Self { device: device.clone(), params, scale, scratch: Scratch::default() })
    }

    /// Its parameters.
    pub fn params(&self) -> &BpParams {
        &self.params
    }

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
        let size = self.plane_size(stream.check("bp"), costs.size())?;
        stream.produce_disparity(size, self.scale, |dst| {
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
        let check = stream.check("bp");
        check.owner("the matcher", self.device.backend.info())?;
        check.typed("costs", costs.raw(), &[Depth::F32, Depth::I16], &[1])?;
        check_output(check, dst, self.plane_size(check, costs.size())?, self.scale)?;
        let (model, scale) = self.params.model_of_planes(check, max_cost)?;
        let data = DataTerm::Planes { planes: costs.raw(), scale };
        stream.ops.bp(&model, data, dst.steps_mut().raw_mut(), &mut self.scratch)
    }

    fn plane_size(&self, check: Check<'_>, stack: Size) -> Result<Size> {
        let planes = self.params.disparities;
        if !stack.height.is_multiple_of(planes) {
            let expected = format_args!("{planes} planes of one height, one for each disparity");
            return Err(check.invalid("costs", stack, expected));
        }
        check_size(check, "a plane of costs", Size::new(stack.width, stack.height / planes))
    }
}

matcher_methods!(Bp);

impl StereoMatcher for Bp {
    fn scale(&self) -> DisparityScale {
        self.scale
    }

    fn scratch_bytes(&self, size: Size) -> Result<u64> {
        let check = self.device.check("bp");
        let (model, _) = self.params.model(check, COLOR_CHANNELS)?;
        Ok(self.device.stream()?.ops.bp_scratch_bytes(&model, check_size(check, "size", size)?))
    }

    fn compute_dyn(
        &mut self,
        stream: &Stream,
        left: &MatRef,
        right: &MatRef,
        dst: &mut Disparity<MatViewMut<'_>>,
    ) -> Result<()> {
        let check = stream.check("bp");
        check.owner("the matcher", self.device.backend.info())?;
        check_pair(check, left, right)?;
        check_output(check, dst, left.size(), self.scale)?;
        let (model, cost) = self.params.model(check, left.channels())?;
        // OpenCV leaves column 0 out, and its results can be reproduced only by doing the same.
        let pair = Pair { left: left.raw(), right: right.raw(), cost, first_column: 1 };
        stream.ops.bp(&model, DataTerm::Pair(pair), dst.steps_mut().raw_mut(), &mut self.scratch)
    }
}
