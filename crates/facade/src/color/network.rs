use gpumat_core::color::{Frame, InputMapping, NetworkInput, check_network_input};
use gpumat_core::{Element, Layout, Mat, MatRef, Rect, Result, Scalar};

use crate::Stream;

/// Input for neural networks: decoding, resizing, normalising and splitting into planes, in one pass.
impl Stream {
    /// A frame as three planes of f32 or f16, one below the other with no gaps, which is a CHW tensor.
    ///
    /// ```
    /// use gpumat::color::NetworkInput;
    /// use gpumat::Device;
    ///
    /// let stream = Device::cpu().stream()?;
    /// let frame = stream.zeros::<[u8; 3]>((1280, 720))?;
    /// let input = NetworkInput::letterbox((640, 640));
    /// let (tensor, mapping) = stream.network_input::<f32>(&frame, &input)?;
    /// assert_eq!(stream.download(&tensor)?.pixels().len(), 3 * 640 * 640);
    /// assert_eq!(mapping.to_source([320.0, 140.0]), [640.0, 0.0]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the frame is empty or does not fit its format, `S` is not f32 or f16, or a field of
    /// `input` is out of range.
    pub fn network_input<'a, S: Scalar>(
        &self,
        src: impl Into<Frame<'a>>,
        input: &NetworkInput,
    ) -> Result<(Mat<S>, InputMapping)> {
        let src = src.into();
        let (tensor, mappings) = self.network_batch(src, &[src.size().into()], input)?;
        Ok((tensor, mappings[0]))
    }

    /// [`Self::network_input`] into a matrix or view of [`NetworkInput::tensor_size`] for one region.
    ///
    /// # Errors
    /// As [`Self::network_input`], or if `dst` is not as stated.
    pub fn network_input_into<'a>(
        &self,
        src: impl Into<Frame<'a>>,
        input: &NetworkInput,
        dst: &mut MatRef<impl Element>,
    ) -> Result<InputMapping> {
        let (src, dst) = (src.into(), dst.raw_mut());
        let whole = src.size().into();
        check_network_input(self.check("network_input"), &src, &[whole], input, dst)?;
        let mapping = input.mapping(whole);
        self.ops.network_input(&src, &[mapping], input, dst).map(|()| mapping)
    }

    /// [`Self::network_input`] for each region of a frame in turn, which is an NCHW tensor.
    ///
    /// ```
    /// use gpumat::{Rect, color::NetworkInput};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let frame = stream.filled((64, 48), [255_u8, 0, 0])?;
    /// let boxes = [Rect::new(0, 0, 10, 20), Rect::new(30, 8, 16, 16)];
    /// let (tensor, _) = stream.network_batch::<f32>(&frame, &boxes, &NetworkInput::new((1, 1)))?;
    /// let values: Vec<_> = stream.download(&tensor)?.pixels().iter().map(|it| it.round()).collect();
    /// assert_eq!(values, [1.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Self::network_input`], or if a region is empty or reaches outside the frame.
    pub fn network_batch<'a, S: Scalar>(
        &self,
        src: impl Into<Frame<'a>>,
        regions: &[Rect],
        input: &NetworkInput,
    ) -> Result<(Mat<S>, Vec<InputMapping>)> {
        input.check(self.check("network_input"))?;
        let layout = Layout::packed(input.tensor_size(regions.len()), S::TYPE)?;
        let mut tensor = self.unwritten(layout)?;
        let mappings = self.network_batch_into(src, regions, input, &mut tensor)?;
        Ok((tensor, mappings))
    }

    /// [`Self::network_batch`] into a matrix or view of [`NetworkInput::tensor_size`].
    ///
    /// # Errors
    /// As [`Self::network_batch`], or if `dst` is not as stated.
    pub fn network_batch_into<'a>(
        &self,
        src: impl Into<Frame<'a>>,
        regions: &[Rect],
        input: &NetworkInput,
        dst: &mut MatRef<impl Element>,
    ) -> Result<Vec<InputMapping>> {
        let (src, dst) = (src.into(), dst.raw_mut());
        check_network_input(self.check("network_input"), &src, regions, input, dst)?;
        let mappings: Vec<_> = regions.iter().map(|&region| input.mapping(region)).collect();
        self.ops.network_input(&src, &mappings, input, dst).map(|()| mappings)
    }
}
