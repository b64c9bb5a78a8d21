mod convert;
mod mean_shift;
mod network;

use gpumat_core::color::{ChannelOrder, check_to_grey};
use gpumat_core::{Element, Mat, MatRef, PixelType, Result};

use crate::Stream;

/// Colour.
impl Stream {
    /// The grey of an RGB or RGBA image of u8 or u16: (9798·R + 19235·G + 3735·B + 16384) >> 15.
    pub fn to_grey<P: Element>(&self, src: &MatRef<P>) -> Result<Mat<P::Single>> {
        let grey = PixelType::single(src.depth());
        self.produce(src.size(), grey, |dst| self.to_grey_into(src, ChannelOrder::Rgb, dst))
    }

    /// [`Self::to_grey`] for either channel order, into a matrix of the same size and depth.
    pub fn to_grey_into(
        &self,
        src: &MatRef<impl Element>,
        order: ChannelOrder,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        check_to_grey(self.check("to_grey"), src.raw(), dst.raw())?;
        self.ops.to_grey(src.raw(), order, dst.raw_mut())
    }
}
