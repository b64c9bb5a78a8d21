use gpumat_core::backend::Scratch;
use gpumat_core::color::ChannelOrder;
use gpumat_core::stereo::{DisparityScale, MedianParams, SgmParams, StereoOps};
use gpumat_core::{Error, RawMat, Result, Size};

use crate::device::CpuStream;

fn missing(operation: &'static str) -> Result<()> {
    Err(Error::Unsupported {
        operation,
        device: "the CPU".into(),
        reason: "cannot do this yet".into(),
    })
}

impl StereoOps for CpuStream {
    fn sgm(
        &self,
        _: &SgmParams,
        _: &RawMat,
        _: &RawMat,
        _: &mut RawMat,
        _: &mut Scratch,
    ) -> Result<()> {
        missing("sgm")
    }
    fn sgm_scratch_bytes(&self, _: &SgmParams, _: Size) -> u64 {
        0
    }
    fn filter_speckles(&self, _: &mut RawMat, _: i16, _: u32, _: u32) -> Result<()> {
        missing("filter_speckles")
    }
    fn fill_holes(&self, _: &mut RawMat) -> Result<()> {
        missing("fill_holes")
    }
    fn weighted_median(
        &self,
        _: &MedianParams,
        _: &RawMat,
        _: &RawMat,
        _: Option<&RawMat>,
        _: &mut RawMat,
    ) -> Result<()> {
        missing("weighted_median")
    }
    fn color_disparity(
        &self,
        _: &RawMat,
        _: DisparityScale,
        _: ChannelOrder,
        _: &mut RawMat,
    ) -> Result<()> {
        missing("color_disparity")
    }
    fn disparity_to_pixels(
        &self,
        _: &RawMat,
        _: DisparityScale,
        _: f32,
        _: &mut RawMat,
    ) -> Result<()> {
        missing("disparity_to_pixels")
    }
}
