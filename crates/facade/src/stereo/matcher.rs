use std::fmt::Debug;

use gpumat_core::stereo::{Disparity, DisparityScale};
use gpumat_core::{MatRef, MatViewMut, Result, Size};

use crate::Stream;

/// What all stereo matchers share, for programs that choose one at run time.
///
/// A `dyn StereoMatcher` has the same `compute` and `compute_into` as each matcher's own type. You
/// need to import the trait only to name it.
///
/// ```
/// use gpumat::{Device, Disparity, Mat, Result, Sgm, SgmParams, StereoMatcher, Stream};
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
    fn scratch_bytes(&self, size: Size) -> Result<u64>;

    /// `compute_into` for matrices whose types are known only at run time.
    fn compute_dyn(
        &mut self,
        stream: &Stream,
        left: &MatRef,
        right: &MatRef,
        dst: &mut Disparity<MatViewMut<'_>>,
    ) -> Result<()>;
}

/// Gives a [`StereoMatcher`] its typed methods, which need no import.
macro_rules! matcher_methods {
    (@compute $matcher:ty) => {
        impl $matcher {
            /// The disparity of each pixel of `left`.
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
                $crate::StereoMatcher::compute_dyn(self, stream, &left, &right, &mut dst)
            }
        }
    };
    ($matcher:ty) => {
        impl $matcher {
            /// The unit and range of the maps that it gives.
            pub fn scale(&self) -> $crate::DisparityScale {
                $crate::StereoMatcher::scale(self)
            }

            /// The most device memory that it keeps for pairs of this size.
            pub fn scratch_bytes(&self, size: impl Into<$crate::Size>) -> $crate::Result<u64> {
                $crate::StereoMatcher::scratch_bytes(self, size.into())
            }
        }

        matcher_methods!(@compute $matcher);
    };
}
pub(super) use matcher_methods;

matcher_methods!(@compute dyn StereoMatcher + '_);
