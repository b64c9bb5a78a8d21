//! A quick match of a small copy of a pair, over a range that is wide both ways.

mod blank;
mod coarse;
mod matches;

use std::ops::Range;

use gpumat_core::stereo::{PairFault, SgmParams};
use gpumat_core::{Element, HostMat, MatRef, Result};

use self::coarse::Coarse;
use self::matches::Matches;
use super::matcher::Method;
use crate::Stream;

/// With fewer textured pixels, nothing can be said.
const LEAST_TEXTURED: usize = 400;
/// Rectified pairs match more than this, and pairs that are one coarse row apart match less.
const ALIGNED_SHARE: f64 = 0.6;
/// Unrelated images match about a fifth as much.
const TRUSTED_SHARE: f64 = 0.1;

/// What [`Stream::survey_pair`] finds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Survey {
    /// The disparities to search, with a margin, if enough matched. Their number is a multiple of 16.
    pub disparities: Option<Range<i32>>,
    /// The disparity that all but the nearest 0.5% of the matches stay under, if enough matched.
    pub nearest: Option<f32>,
    /// The disparity that all but the farthest 2% of the matches stay over, if enough matched.
    pub farthest: Option<f32>,
    /// The share of the textured pixels that matched, from 0 to 1. A good pair has over 0.6.
    pub matched_share: f64,
    /// What is plainly wrong with the pair.
    pub fault: Option<PairFault>,
    /// Not 0 where the small left copy is blank, if it is anywhere.
    pub(crate) blank: Option<HostMat<u8>>,
}

/// Looking a pair over before it is matched.
impl Stream {
    /// Finds the range of a pair's disparities, and whether it is swapped or not rectified. It
    /// waits for the result.
    ///
    /// The images are those that [`Sgm`](crate::Sgm) takes, with `significant_bits` as in [`SgmParams`].
    /// `at_infinity` is [that of the cameras](crate::camera::RectifiedPair::disparity_at_infinity), if
    /// known.
    ///
    /// It matches copies at most 320 pixels wide. So it sees disparities of up to half the width, and
    /// objects of 25 such pixels or more.
    ///
    /// ```
    /// use gpumat::{demo::Scene, stereo::PairFault};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let scene = Scene::render((320, 180))?;
    /// let (left, right) = (stream.upload(&scene.left)?, stream.upload(&scene.right)?);
    /// assert_eq!(stream.survey_pair(&left, &right, 8, None)?.fault, None);
    /// assert_eq!(stream.survey_pair(&right, &left, 8, None)?.fault, Some(PairFault::Swapped));
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If [`Sgm`](crate::Sgm) would refuse the pair or `significant_bits`, or `at_infinity` is not
    /// within ±2047.
    pub fn survey_pair<P: Element>(
        &self,
        left: &MatRef<P>,
        right: &MatRef<P>,
        significant_bits: u32,
        at_infinity: Option<f64>,
    ) -> Result<Survey> {
        let check = self.check("survey_pair");
        check.pair(left.raw(), right.raw(), SgmParams::DEPTHS)?;
        check.significant_bits(significant_bits)?;
        check.within("at_infinity", at_infinity.unwrap_or(0.0), -2047.0..=2047.0)?;
        let mut coarse = Coarse::new(self, [left, right], significant_bits)?;
        let (histogram, counts) = coarse.matches(0)?;
        let matched_share =
            counts.iter().sum::<usize>() as f64 / coarse.textured_count.max(1) as f64;
        let blank = coarse.blank.take();
        let mut survey = Survey {
            disparities: None,
            nearest: None,
            farthest: None,
            matched_share,
            fault: None,
            blank,
        };
        if coarse.textured_count < LEAST_TEXTURED {
            return Ok(survey);
        }
        if matched_share < ALIGNED_SHARE {
            survey.fault = coarse.row_fault(counts, matched_share)?;
        }
        if matched_share >= TRUSTED_SHARE {
            let matches = Matches::new(&histogram, &coarse, at_infinity);
            survey.disparities = Some(matches.range());
            survey.nearest = Some(matches.quantile(0.995) as f32);
            survey.farthest = Some(matches.quantile(0.02) as f32);
            survey.fault = survey.fault.or(matches.are_swapped().then_some(PairFault::Swapped));
        }
        Ok(survey)
    }
}
