use gpumat_core::stereo::{Disparity, INVALID_DISPARITY};
use gpumat_core::{AsMat, AsMatMut, Depth, Element, Mat, MatRef, Pixel, Result};

use super::check_output;
use crate::Stream;

/// Telling measured pixels from the rest.
impl Stream {
    /// A mask that is 255 where a map is valid, and 0 elsewhere.
    ///
    /// ```
    /// use gpumat::HostMat;
    /// use gpumat::stereo::{Disparity, DisparityScale, INVALID_DISPARITY as NONE};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let steps = stream.upload(&HostMat::<i16>::from_pixels(vec![0, NONE], (2, 1))?)?;
    /// let map = Disparity::new(steps, DisparityScale::new(0, 64, 1)?)?;
    /// assert_eq!(stream.download(&stream.valid_mask(&map)?)?.pixels(), [255, 0]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// Only as [any operation](crate::Stream#errors).
    pub fn valid_mask(&self, disparity: &Disparity<impl AsMat>) -> Result<Mat<u8>> {
        self.produce(disparity.size(), u8::TYPE, |dst| self.valid_mask_into(disparity, dst))
    }

    /// [`Self::valid_mask`] into one channel of u8, of the same size.
    ///
    /// # Errors
    /// If `dst` is not as stated.
    pub fn valid_mask_into(
        &self,
        disparity: &Disparity<impl AsMat>,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        let check = self.check("valid_mask");
        check.on_device("disparity", disparity.steps().raw())?;
        check.exactly("dst", dst.raw(), disparity.size(), u8::TYPE)?;
        // Every value above the invalid one saturates.
        self.convert_into(disparity.steps(), 256.0, -256.0 * f64::from(INVALID_DISPARITY), dst)
    }

    /// A map that is invalid wherever the mask `measured` is 0. Make depth maps and point clouds
    /// from it, so that they hold no guesses.
    ///
    /// ```
    /// use gpumat::HostMat;
    /// use gpumat::stereo::{Disparity, DisparityScale, INVALID_DISPARITY};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let steps = stream.upload(&HostMat::<i16>::from_pixels(vec![7, 9], (2, 1))?)?;
    /// let map = Disparity::new(steps, DisparityScale::new(0, 64, 1)?)?;
    /// let measured = stream.upload(&HostMat::from_pixels(vec![255_u8, 0], (2, 1))?)?;
    /// let kept = stream.keep_measured(&map, &measured)?;
    /// assert_eq!(stream.download(kept.steps())?.pixels(), [7, INVALID_DISPARITY]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the map is not i16, or `measured` is not one channel of u8 of its size.
    pub fn keep_measured(
        &self,
        disparity: &Disparity<impl AsMat>,
        measured: &MatRef<impl Element>,
    ) -> Result<Disparity> {
        self.produce_disparity(disparity.size(), disparity.scale(), |dst| {
            self.keep_measured_into(disparity, measured, dst)
        })
    }

    /// [`Self::keep_measured`] into a map of the same size and scale.
    ///
    /// # Errors
    /// As [`Self::keep_measured`], or if `dst` is not as stated.
    pub fn keep_measured_into(
        &self,
        disparity: &Disparity<impl AsMat>,
        measured: &MatRef<impl Element>,
        dst: &mut Disparity<impl AsMatMut>,
    ) -> Result<()> {
        let check = self.check("keep_measured");
        check.typed("disparity", disparity.steps().raw(), &[Depth::I16], &[1])?;
        check.exactly("measured", measured.raw(), disparity.size(), u8::TYPE)?;
        check_output(check, dst, disparity.size(), disparity.scale())?;
        self.fill(INVALID_DISPARITY, dst.steps_mut())?;
        self.copy_masked_into(disparity.steps(), measured, dst.steps_mut())
    }
}
