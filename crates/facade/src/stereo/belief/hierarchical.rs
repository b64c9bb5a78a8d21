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
    ///
    /// ```
    /// use gpumat::stereo::{Bp, BpParams};
    /// use gpumat::{Device, HostMat};
    ///
    /// let device = Device::cpu();
    /// let stream = device.stream()?;
    /// let image = |shift| HostMat::from_fn((96, 32), |x, y| ((x + shift) * (x + shift + y)) as u8);
    /// let (left, right) = (stream.upload(&image(0)?)?, stream.upload(&image(5)?)?);
    /// let mut bp = Bp::new(&device, BpParams { disparities: 16, ..Default::default() })?;
    /// let disparity = bp.compute(&stream, &left, &right)?;
    /// let pixels = stream.download(&stream.disparity_to_pixels(&disparity)?)?;
    /// assert_eq!(pixels.get(50, 16).map(f32::round), Some(5.0));
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    Bp(BpParams)
}

impl Bp {
    /// The disparities for your own matching costs, in place of the differences between two images.
    ///
    /// `costs` has a plane of f32 or i16 for each disparity, stacked downward from the least, in the
    /// units of [`BpParams::max_disc_term`]. Values are clamped between 0 and `max_cost`, and NaN
    /// counts as `max_cost`.
    ///
    /// ```
    /// use gpumat::HostMat;
    /// use gpumat::stereo::{Bp, BpParams};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let costs = stream.upload(&HostMat::from_fn((8, 4 * 8), |_, y| f32::from(y / 8 != 2))?)?;
    /// let mut bp = Bp::new(stream.device(), BpParams { disparities: 4, ..Default::default() })?;
    /// let disparity = bp.compute_from_costs(&stream, &costs, 1.0)?;
    /// assert_eq!(stream.download(disparity.steps())?.pixels(), [2; 64]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `costs` has another type, or is not a plane of at least 3×3 for each disparity, or if
    /// `max_cost` is negative or does not fit the message type.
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
    ///
    /// # Errors
    /// As [`Self::compute_from_costs`], or if `dst` is not as stated.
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
        self.check(check)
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
