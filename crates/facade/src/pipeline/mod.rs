//! From raw frames to disparity, depth and a cloud.

mod frame;
mod matchers;
mod params;
mod rectifier;

use std::sync::Arc;

pub use frame::StereoFrame;
use gpumat_core::camera::{Calibration, RectifiedPair};
use gpumat_core::geometry::ResizeFilter;
use gpumat_core::stereo::{Disparity, PairFault, SgmParams};
use gpumat_core::{AsHostView, Depth, Element, Error, Mat, MatRef, Result, Size};
use matchers::Matchers;
pub use params::{MatcherNeeds, PipelineParams};
pub use rectifier::Rectifier;

use crate::stereo::{DenseParams, PointCloud, Sgm, StereoMatcher, Survey};
use crate::{Device, Stream};

/// Turns the frames of a stereo camera into disparity, depth and a coloured cloud.
///
/// It rectifies a pair, finds its range of disparities, matches it, and makes the map dense. All of
/// that stays on the device, in memory that earlier frames gave back. A pair's upload overlaps the
/// work on the one before, and so does a download from a frame that you have kept.
///
/// ```
/// use gpumat::stereo::{PipelineParams, StereoPipeline};
/// use gpumat::{Device, demo::Scene};
///
/// let scene = Scene::render((320, 180))?;
/// let (device, calibration) = (Device::cpu(), scene.calibration());
/// let mut pipeline = StereoPipeline::new(&device, calibration, PipelineParams::default())?;
/// let frame = pipeline.process(&scene.left, &scene.right)?;
/// let metres = frame.download_depth()?;
/// let points = frame.download_cloud()?;
/// assert_eq!(points.len(), metres.pixels().iter().filter(|it| !it.is_nan()).count());
/// # Ok::<(), gpumat::Error>(())
/// ```
#[derive(Debug)]
pub struct StereoPipeline {
    stream: Stream,
    uploads: Stream,
    downloads: Arc<Stream>,
    calibration: Option<Calibration>,
    params: PipelineParams,
    matchers: Matchers,
    /// The frames of the last two pairs, the older first. Only uploads write them.
    raw: [[Option<Mat>; 2]; 2],
    rectifier: Option<Rectifier>,
    /// With the size of its pair.
    survey: Option<(Size, Survey)>,
}

impl StereoPipeline {
    /// A pipeline with semi-global matching, over the range that each pair needs. With no
    /// calibration, frames must be rectified, and give no depth and no cloud.
    ///
    /// # Errors
    /// If [`Calibration::check`] or [`PipelineParams::check`] fails.
    pub fn new(
        device: &Device,
        calibration: impl Into<Option<Calibration>>,
        params: PipelineParams,
    ) -> Result<Self> {
        let calibration = calibration.into();
        calibration.iter().try_for_each(Calibration::check)?;
        params.check(device)?;
        Ok(Self {
            stream: device.stream()?,
            uploads: device.stream()?,
            downloads: Arc::new(device.stream()?),
            calibration,
            params,
            matchers: Matchers::Made { make: Box::new(default_matcher), latest: None },
            raw: Default::default(),
            rectifier: None,
            survey: None,
        })
    }

    /// Uses this matcher of the same device, and so its range. Pairs are still surveyed for faults and
    /// blank areas, as [`PipelineParams::survey_every_frame`] says.
    pub fn with_matcher(mut self, matcher: impl StereoMatcher + 'static) -> Self {
        self.matchers = Matchers::Fixed(Box::new(matcher));
        self
    }

    /// Uses the matchers that `make` gives, for a range that follows the scene.
    pub fn with_matcher_factory(
        mut self,
        make: impl FnMut(&Device, &MatcherNeeds) -> Result<Box<dyn StereoMatcher>> + Send + 'static,
    ) -> Self {
        self.matchers = Matchers::Made { make: Box::new(make), latest: None };
        self
    }

    /// Changes [`PipelineParams::significant_bits`] for the frames to come.
    ///
    /// # Errors
    /// If they are not from 8 to 16.
    pub fn set_significant_bits(&mut self, bits: u32) -> Result<()> {
        self.stream.check("pipeline").significant_bits(bits)?;
        self.params.significant_bits = bits;
        Ok(())
    }

    /// Uploads a pair of frames and queues all the work on it. Each is grey, RGB or RGBA, and both
    /// have one size and one depth, u8 or u16.
    ///
    /// # Errors
    /// [`Error::Pair`] if the pair is swapped or not rectified, and [`Error::Calibration`] if the
    /// calibration is for another size. Also if the frames are not as stated, or the matcher
    /// refuses them or their range. The pipeline stays usable.
    pub fn process(
        &mut self,
        left: &(impl AsHostView + ?Sized),
        right: &(impl AsHostView + ?Sized),
    ) -> Result<StereoFrame> {
        let [left_place, right_place] = std::mem::take(&mut self.raw[0]);
        let pair = [self.upload(left, left_place)?, self.upload(right, right_place)?];
        let frame = self.run([&pair[0], &pair[1]]);
        self.raw[0] = pair.map(Some);
        self.raw.rotate_left(1);
        frame
    }

    /// [`Self::process`] for frames that are on the device.
    ///
    /// # Errors
    /// As [`Self::process`].
    pub fn process_on_device(
        &mut self,
        left: &MatRef<impl Element>,
        right: &MatRef<impl Element>,
    ) -> Result<StereoFrame> {
        self.run([&left.as_view().into_dyn(), &right.as_view().into_dyn()])
    }

    fn upload(&self, frame: &(impl AsHostView + ?Sized), place: Option<Mat>) -> Result<Mat> {
        let layout = *frame.as_host_view()?.layout();
        let kind = (layout.size(), layout.pixel_type());
        match place.filter(|place| (place.size(), place.pixel_type()) == kind) {
            Some(mut place) => self.uploads.upload_into(frame, &mut place).map(|()| place),
            None => Ok(self.uploads.upload(frame)?.into_dyn()),
        }
    }

    fn run(&mut self, frames: [&MatRef; 2]) -> Result<StereoFrame> {
        self.prepare(frames)?;
        let rectified = self.rectify(frames)?;
        let (size, significant_bits) = (rectified[0].size(), self.params.significant_bits);
        let known = self.survey.take().filter(|it| it.0 == size && !self.params.survey_every_frame);
        let survey = known.map_or_else(|| self.inspect(frames, &rectified), |it| Ok(it.1))?;
        self.survey = Some((size, survey.clone()));

        let mut disparities = survey.disparities.clone();
        if let Some(stated) = self.calibration.and_then(|it| it.disparities) {
            let range = disparities.get_or_insert(0..0);
            range.end = range.end.max(i32::try_from(stated).unwrap_or(i32::MAX));
        }
        let (stream, needs) = (&self.stream, MatcherNeeds { size, disparities, significant_bits });
        let matcher = self.matchers.get(stream.device(), needs)?;
        let mut matched =
            of_one_type(stream, &rectified, |[left, right]| matcher.compute(stream, left, right))?;
        if let Some(rectifier) = &self.rectifier {
            rectifier.invalidate_empty(stream, &mut matched)?;
        }
        let (mut measured, disparity) = match self.params.dense {
            Some(dense) => {
                let params = DenseParams { significant_bits, ..dense };
                let dense = stream.make_dense(&matched, &rectified[0], &params)?;
                (dense.measured, dense.disparity)
            }
            None => (stream.valid_mask(&matched)?, matched),
        };
        // A blown-out wall or sky passes a matcher's checks at a disparity that means nothing.
        let blank = survey.blank.as_ref().filter(|_| self.params.survey_every_frame);
        if let Some(blank) = blank {
            let blank = stream.resize(&stream.upload(blank)?, size, ResizeFilter::Nearest)?;
            stream.fill_masked(0, &blank, &mut measured)?;
        }
        let has_guesses = self.params.dense.is_some() || blank.is_some();
        let kept = (has_guesses && !self.params.include_filled).then_some(&measured);
        let (depth, cloud) = self.reproject(&disparity, kept, &rectified[0])?;
        let (done, downloads) = (stream.record()?, self.downloads.clone());
        Ok(StereoFrame { rectified, disparity, measured, depth, cloud, survey, done, downloads })
    }

    /// Checks the frames, and makes the rectifier for their size.
    fn prepare(&mut self, [left, right]: [&MatRef; 2]) -> Result<()> {
        let check = self.stream.check("pipeline");
        check.typed("left", left.raw(), &[Depth::U8, Depth::U16], &[1, 3, 4])?;
        check.typed("right", right.raw(), &[left.depth()], &[1, 3, 4])?;
        check.not_empty("left", left.size())?;
        check.size("right", right.size(), left.size())?;
        let size = self.rectifier.as_ref().map(|it| it.rectification().frame_size);
        if let Some(calibration) = self.calibration.as_ref().filter(|_| size != Some(left.size())) {
            let rectification = calibration.rectification(left.size(), self.params.alpha)?;
            self.rectifier = Some(Rectifier::new(&self.stream, rectification)?);
        }
        Ok(())
    }

    fn rectify(&self, frames: [&MatRef; 2]) -> Result<[Mat; 2]> {
        match &self.rectifier {
            Some(rectifier) => rectifier.rectify(&self.stream, frames[0], frames[1]),
            None => Ok([self.stream.copy(frames[0])?, self.stream.copy(frames[1])?]),
        }
    }

    fn cameras(&self) -> Option<&RectifiedPair> {
        self.rectifier.as_ref().map(|rectifier| &rectifier.rectification().pair)
    }

    fn inspect(&self, [left, right]: [&MatRef; 2], rectified: &[Mat; 2]) -> Result<Survey> {
        let at_infinity = self.cameras().map(RectifiedPair::disparity_at_infinity);
        let survey_of = |pair: &[Mat; 2]| {
            of_one_type(&self.stream, pair, |[left, right]| {
                self.stream.survey_pair(left, right, self.params.significant_bits, at_infinity)
            })
        };
        let mut survey = survey_of(rectified)?;
        // Swapped raw frames pass through each other's lens, so that their rows do not line up.
        let is_raw = self.rectifier.as_ref().is_some_and(|it| it.rectification().cameras.is_some());
        if is_raw && (survey.fault.is_some() || survey.nearest.is_none()) {
            let other = survey_of(&self.rectify([right, left])?)?;
            if other.fault.is_none() && other.nearest.is_some() {
                survey.fault = Some(PairFault::Swapped);
            }
        }
        match survey.fault {
            Some(fault) if self.params.refuse_faults => Err(Error::Pair { fault }),
            _ => Ok(survey),
        }
    }

    /// Only the pixels that `kept` selects count, or with no mask all valid ones.
    fn reproject(
        &self,
        disparity: &Disparity,
        kept: Option<&Mat<u8>>,
        left: &Mat,
    ) -> Result<(Option<Mat<f32>>, Option<PointCloud>)> {
        let (stream, params) = (&self.stream, &self.params);
        let cameras = self.cameras().filter(|_| params.depth || params.cloud);
        let Some(q) = cameras.map(RectifiedPair::q) else { return Ok((None, None)) };
        let kept = kept.map(|mask| stream.keep_measured(disparity, mask)).transpose()?;
        let disparity = kept.as_ref().unwrap_or(disparity);
        let cloud = || {
            let is_deep = left.depth() == Depth::U16;
            let levels = is_deep.then(|| stream.to_8_bits(left, params.significant_bits));
            let (levels, points) = (levels.transpose()?, stream.reproject_to_3d(disparity, &q)?);
            stream.compact_points(&points, levels.as_ref().unwrap_or(left), params.max_depth)
        };
        let depth = params.depth.then(|| stream.depth_map(disparity, &q)).transpose()?;
        Ok((depth, params.cloud.then(cloud).transpose()?))
    }
}

fn default_matcher(device: &Device, needs: &MatcherNeeds) -> Result<Box<dyn StereoMatcher>> {
    let range = needs.disparities.clone().unwrap_or(0..SgmParams::default().disparities as i32);
    let params = SgmParams {
        disparities: range.len(),
        min_disparity: range.start,
        significant_bits: needs.significant_bits,
        ..SgmParams::default()
    };
    Ok(Box::new(Sgm::new(device, params)?))
}

/// Gives `work` the pair, in grey if its images have different channel counts.
fn of_one_type<T>(
    stream: &Stream,
    [left, right]: &[Mat; 2],
    work: impl FnOnce([&MatRef; 2]) -> Result<T>,
) -> Result<T> {
    if left.channels() == right.channels() {
        return work([left, right]);
    }
    let grey = |it: &Mat| if it.channels() == 1 { stream.copy(it) } else { stream.to_gray(it) };
    work([&grey(left)?, &grey(right)?])
}
