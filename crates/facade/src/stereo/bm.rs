use gpumat_core::backend::Scratch;
use gpumat_core::stereo::{BmParams, Disparity, DisparityScale};
use gpumat_core::{
    Border, DeviceClass, Layout, Margins, MatRef, MatViewMut, Pixel, Rect, Result, Size,
};

use super::matcher::{StereoMatcher, matcher_methods};
use super::{check_output, in_grey};
use crate::{Device, Stream};

/// Block matching of rectified pairs, in whole pixels: the quickest matcher, and the least accurate.
///
/// It takes grey, RGB or RGBA images of u8, and gives each pixel the disparity at which the sum of
/// squared differences over its window is least. Pixels in the [`BmParams::margins`], and those
/// with too little texture, are invalid.
///
/// ```
/// use gpumat::{Bm, BmParams, Device, HostMat};
///
/// let device = Device::cpu();
/// let stream = device.stream()?;
/// let image = |shift| HostMat::from_fn((96, 32), |x, y| ((x + shift) * (x + shift + y)) as u8);
/// let (left, right) = (stream.upload(&image(0)?)?, stream.upload(&image(5)?)?);
/// let mut bm = Bm::new(&device, BmParams { disparities: 16, ..Default::default() })?;
/// let disparity = bm.compute(&stream, &left, &right)?;
/// assert_eq!(stream.download(disparity.steps())?.get(50, 16), Some(5));
/// # Ok::<(), gpumat::Error>(())
/// ```
#[derive(Debug)]
pub struct Bm {
    device: Device,
    params: BmParams,
    scale: DisparityScale,
    scratch: Scratch,
}

impl Bm {
    /// A matcher for any stream of `device`.
    pub fn new(device: &Device, params: BmParams) -> Result<Self> {
        let scale = params.check(device.check("bm"))?;
        Ok(Self { device: device.clone(), params, scale, scratch: Scratch::default() })
    }

    /// Whether a device is worth using rather than the CPU backend: true of every hardware GPU.
    pub fn is_worthwhile_on(device: &Device) -> bool {
        matches!(device.info().class, DeviceClass::DiscreteGpu | DeviceClass::IntegratedGpu)
    }

    /// Its parameters.
    pub fn params(&self) -> &BmParams {
        &self.params
    }
}

matcher_methods!(Bm);

impl StereoMatcher for Bm {
    fn scale(&self) -> DisparityScale {
        self.scale
    }

    fn scratch_bytes(&self, size: Size) -> Result<u64> {
        let mut size = Layout::packed(size, i16::TYPE)?.size();
        if self.params.extend_borders {
            let Margins { top, bottom, left, right } = self.params.margins();
            size = Size::new(left + size.width + right, top + size.height + bottom);
        }
        Ok(self.device.stream()?.ops.bm_scratch_bytes(&self.params, size))
    }

    fn compute_dyn(
        &mut self,
        stream: &Stream,
        left: &MatRef,
        right: &MatRef,
        dst: &mut Disparity<MatViewMut<'_>>,
    ) -> Result<()> {
        let check = stream.check("bm");
        check.owner("the matcher", self.device.backend.info())?;
        BmParams::check_pair(check, left.raw(), right.raw())?;
        check_output(check, dst, left.size(), self.scale)?;
        in_grey(stream, left, right, |left, right| {
            let mut run = |left: &MatRef, right: &MatRef, dst: &mut MatRef| {
                stream.ops.bm(
                    &self.params,
                    left.raw(),
                    right.raw(),
                    dst.raw_mut(),
                    &mut self.scratch,
                )
            };
            if !self.params.extend_borders {
                return run(left, right, dst.steps_mut());
            }
            let margins = self.params.margins();
            let extend = |image| stream.pad(image, margins, Border::Replicate);
            let (left, right) = (extend(left)?, extend(right)?);
            let map = stream.produce(left.size(), i16::TYPE, |map| run(&left, &right, map))?;
            let inside = Rect::new(margins.left, margins.top, dst.size().width, dst.size().height);
            stream.copy_into(&map.view(inside)?, dst.steps_mut())
        })
    }
}
