use gpumat_core::{Check, Element, Mat, MatRef, PixelType, RawMat, Result};
use smallvec::SmallVec;

use crate::Stream;

/// Merging and splitting channels. A plane is a matrix of one channel.
impl Stream {
    /// The matrix whose channels are these planes, all of one size and depth.
    ///
    /// ```
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let rgb = stream.split(&stream.filled((4, 2), [1_u8, 2, 3])?)?;
    /// let bgr = stream.merge([&rgb[2], &rgb[1], &rgb[0]])?;
    /// assert_eq!(stream.download(&bgr)?.get(0, 0), Some([3, 2, 1]));
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are no planes or over 512, or they are not all one channel of one size and depth.
    pub fn merge<P: Element, const N: usize>(
        &self,
        planes: [&MatRef<P>; N],
    ) -> Result<Mat<P::WithChannels<N>>> {
        self.merge_dyn(&planes)?.into_typed()
    }

    /// [`Self::merge`] for a number of planes that is known only at run time.
    ///
    /// # Errors
    /// As [`Self::merge`].
    pub fn merge_dyn<P: Element>(&self, planes: &[&MatRef<P>]) -> Result<Mat> {
        let counts = 1..=PixelType::MAX_CHANNELS;
        self.check("merge").within("the number of planes", planes.len(), counts)?;
        let pixel_type = PixelType::new(planes[0].depth(), planes.len())?;
        self.produce(planes[0].size(), pixel_type, |dst| self.merge_into(planes, dst))
    }

    /// [`Self::merge`] into a matrix of the planes' size and depth, with a channel for each.
    ///
    /// # Errors
    /// As [`Self::merge`], or if `dst` is not as stated.
    pub fn merge_into<P: Element>(
        &self,
        planes: &[&MatRef<P>],
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        let (check, dst) = (self.check("merge"), dst.raw_mut());
        let planes: SmallVec<[_; 4]> = planes.iter().map(|plane| plane.raw()).collect();
        check.on_device("dst", dst)?;
        check_planes(check, planes.iter().copied(), dst)?;
        match &*planes {
            [only] => self.ops.copy(only, dst),
            planes => self.ops.merge(planes, dst),
        }
    }

    /// A plane for each channel.
    ///
    /// ```
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let planes = stream.split(&stream.filled((2, 1), [1_u8, 2, 3])?)?;
    /// assert_eq!(stream.download(&planes[2])?.pixels(), [3, 3]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// Only as [any operation](crate::Stream#errors).
    pub fn split<P: Element>(&self, src: &MatRef<P>) -> Result<Vec<Mat<P::Single>>> {
        // They reach the caller only once all of them are written.
        let plane = |_| self.produce(src.size(), PixelType::single(src.depth()), |_| Ok(()));
        let mut planes = (0..src.channels()).map(plane).collect::<Result<Vec<_>>>()?;
        self.split_into(src, &mut planes.iter_mut().map(|plane| &mut **plane).collect::<Vec<_>>())?;
        Ok(planes)
    }

    /// [`Self::split`] into planes of the same size and depth, one for each channel.
    ///
    /// # Errors
    /// If `planes` are not as stated.
    pub fn split_into<P: Element>(
        &self,
        src: &MatRef<impl Element>,
        planes: &mut [&mut MatRef<P>],
    ) -> Result<()> {
        let (check, src) = (self.check("split"), src.raw());
        let mut planes: SmallVec<[_; 4]> = planes.iter_mut().map(|it| it.raw_mut()).collect();
        check.on_device("src", src)?;
        check_planes(check, planes.iter().map(|plane| &**plane), src)?;
        match &mut *planes {
            [only] => self.ops.copy(src, only),
            planes => self.ops.split(src, planes),
        }
    }
}

/// Checks that there is a plane for each channel of `whole`, of its size and depth.
fn check_planes<'a>(
    check: Check<'_>,
    planes: impl ExactSizeIterator<Item = &'a RawMat>,
    whole: &RawMat,
) -> Result<()> {
    if planes.len() != whole.channels() {
        let expected = format_args!("{}, one for each channel", whole.channels());
        return Err(check.invalid("the number of planes", planes.len(), expected));
    }
    let plane_type = PixelType::single(whole.depth());
    planes.into_iter().try_for_each(|it| check.exactly("a plane", it, whole.size(), plane_type))
}
