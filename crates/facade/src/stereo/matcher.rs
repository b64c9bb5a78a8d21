use std::fmt::Debug;

use gpumat_core::backend::Scratch;
use gpumat_core::stereo::{Disparity, DisparityScale, Matching};
use gpumat_core::{Check, Depth, Layout, MatRef, MatViewMut, Pixel, Result, Size};

use super::check_output;
use crate::{Device, Stream};

/// What all stereo matchers share, for programs that choose one at run time.
///
/// A `dyn StereoMatcher` has the same `compute` and `compute_into` as each matcher's own type. You
/// need to import the trait only to name it.
///
/// ```
/// use gpumat::stereo::{Disparity, Sgm, SgmParams, StereoMatcher};
/// use gpumat::{Device, Mat, Result, Stream};
///
/// fn depth(matcher: &mut dyn StereoMatcher, stream: &Stream, pair: &[Mat<u8>; 2]) -> Result<Disparity> {
///     matcher.compute(stream, &pair[0], &pair[1])
/// }
///
/// let matcher: Box<dyn StereoMatcher> = Box::new(Sgm::new(&Device::cpu(), SgmParams::default())?);
/// assert_eq!(matcher.scale().range(), 0..128);
/// # Ok::<(), gpumat::Error>(())
/// ```
pub trait StereoMatcher: Debug + Send + Sync {
    /// The unit and range of the maps that it gives.
    fn scale(&self) -> DisparityScale;

    /// The most device memory that it keeps for pairs of this size.
    ///
    /// # Errors
    /// If it could not match a pair of this size.
    fn scratch_bytes(&self, size: Size) -> Result<u64>;

    /// `compute_into` for matrices whose types are known only at run time.
    ///
    /// # Errors
    /// As `compute_into`.
    fn compute_dyn(
        &mut self,
        stream: &Stream,
        left: &MatRef,
        right: &MatRef,
        dst: &mut Disparity<MatViewMut<'_>>,
    ) -> Result<()>;
}

/// What tells one matcher from another. Its parameters implement it.
pub(super) trait Method {
    /// The operation that its errors name.
    const NAME: &'static str;
    /// The depths of the images that it takes.
    const DEPTHS: &'static [Depth] = &[Depth::U8];
    /// The least width and height of a pair.
    const LEAST_SIDE: usize = 0;

    /// Checks the parameters, and gives the scale of their maps.
    fn checked_scale(&self, check: Check<'_>) -> Result<DisparityScale>;

    /// What a backend is asked to match for a pair of this size, and the size that it then sees. It
    /// refuses parameters that are valid one by one, but that no backend could be asked for.
    fn matching(&self, check: Check<'_>, size: Size) -> Result<(Matching<'_>, Size)>;

    fn check_size(check: Check<'_>, argument: &'static str, size: Size) -> Result<Size> {
        if size.width.min(size.height) < Self::LEAST_SIDE {
            let expected = format_args!("at least {0}x{0}", Self::LEAST_SIDE);
            return Err(check.invalid(argument, size, expected));
        }
        Ok(Layout::packed(size, i16::TYPE)?.size())
    }

    /// Matches a checked pair into a checked map.
    fn run(
        &self,
        stream: &Stream,
        pair: [&MatRef; 2],
        dst: &mut MatRef,
        scratch: &mut Scratch,
    ) -> Result<()>;
}

/// What every matcher holds.
#[derive(Debug)]
pub(super) struct State<M> {
    pub(super) params: M,
    pub(super) scale: DisparityScale,
    pub(super) scratch: Scratch,
    device: Device,
}

impl<M: Method> State<M> {
    pub(super) fn new(device: &Device, params: M) -> Result<Self> {
        let check = device.check(M::NAME);
        let scale = params.checked_scale(check)?;
        params.matching(check, Size::new(M::LEAST_SIDE, M::LEAST_SIDE))?;
        Ok(Self { params, scale, scratch: Scratch::default(), device: device.clone() })
    }

    pub(super) fn scratch_bytes(&self, size: Size) -> Result<u64> {
        let check = self.device.check(M::NAME);
        let (matching, size) = self.params.matching(check, M::check_size(check, "size", size)?)?;
        Ok(self.device.backend.scratch_bytes(matching, size))
    }

    /// The checks for a call on a stream, which must be of the matcher's device.
    pub(super) fn check<'a>(&self, stream: &'a Stream) -> Result<Check<'a>> {
        let check = stream.check(M::NAME);
        check.owner("the matcher", self.device.backend.info()).map(|()| check)
    }

    pub(super) fn compute(
        &mut self,
        stream: &Stream,
        [left, right]: [&MatRef; 2],
        dst: &mut Disparity<MatViewMut<'_>>,
    ) -> Result<()> {
        let check = self.check(stream)?;
        M::check_size(check, "left", left.size())?;
        check.pair(left.raw(), right.raw(), M::DEPTHS)?;
        check_output(check, dst, left.size(), self.scale)?;
        self.params.run(stream, [left, right], dst.steps_mut(), &mut self.scratch)
    }
}

/// Declares the matcher for a [`Method`]. Its methods are inherent, so that they need no import.
macro_rules! matcher {
    (@compute $matcher:ty) => {
        impl $matcher {
            /// The disparity of each pixel of `left`.
            ///
            /// # Errors
            /// If the pair is empty, differs in size or type, or has a type that the matcher does not
            /// take, or if the stream is of another device.
            pub fn compute<P: $crate::Element>(
                &mut self,
                stream: &$crate::Stream,
                left: &$crate::MatRef<P>,
                right: &$crate::MatRef<P>,
            ) -> $crate::Result<$crate::Disparity> {
                stream.produce_disparity(left.size(), self.scale(), |dst| {
                    self.compute_into(stream, left, right, dst)
                })
            }

            /// `compute` into a map of the pair's size and of the matcher's scale.
            ///
            /// # Errors
            /// As `compute`, or if `dst` is not as stated.
            pub fn compute_into<P: $crate::Element>(
                &mut self,
                stream: &$crate::Stream,
                left: &$crate::MatRef<P>,
                right: &$crate::MatRef<P>,
                dst: &mut $crate::Disparity<impl $crate::AsMatMut>,
            ) -> $crate::Result<()> {
                let [left, right] = [left, right].map(|image| image.as_view().into_dyn());
                let scale = dst.scale();
                let mut dst = $crate::Disparity::new(dst.steps_mut().as_view_mut().into_dyn(), scale)?;
                $crate::stereo::StereoMatcher::compute_dyn(self, stream, &left, &right, &mut dst)
            }
        }
    };
    ($(#[$doc:meta])* $matcher:ident($params:ty)) => {
        $(#[$doc])*
        #[derive(Debug)]
        pub struct $matcher($crate::stereo::matcher::State<$params>);

        impl $matcher {
            /// A matcher for any stream of `device`.
            ///
            /// # Errors
            /// If a parameter is outside the range that its field states, or belief propagation's
            /// costs do not fit its message type.
            pub fn new(device: &$crate::Device, params: $params) -> $crate::Result<Self> {
                $crate::stereo::matcher::State::new(device, params).map(Self)
            }

            /// Its parameters.
            pub fn params(&self) -> &$params {
                &self.0.params
            }

            /// The unit and range of the maps that it gives.
            pub fn scale(&self) -> $crate::stereo::DisparityScale {
                self.0.scale
            }

            /// The most device memory that it keeps for pairs of this size.
            ///
            /// # Errors
            /// If the size is past a matrix's limits, or under 3×3 for belief propagation.
            pub fn scratch_bytes(&self, size: impl Into<$crate::Size>) -> $crate::Result<u64> {
                self.0.scratch_bytes(size.into())
            }
        }

        matcher!(@compute $matcher);

        impl $crate::stereo::StereoMatcher for $matcher {
            fn scale(&self) -> $crate::stereo::DisparityScale {
                self.0.scale
            }

            fn scratch_bytes(&self, size: $crate::Size) -> $crate::Result<u64> {
                self.0.scratch_bytes(size)
            }

            fn compute_dyn(
                &mut self,
                stream: &$crate::Stream,
                left: &$crate::MatRef,
                right: &$crate::MatRef,
                dst: &mut $crate::Disparity<$crate::MatViewMut<'_>>,
            ) -> $crate::Result<()> {
                self.0.compute(stream, [left, right], dst)
            }
        }
    };
}
pub(super) use matcher;

matcher!(@compute dyn StereoMatcher + '_);
