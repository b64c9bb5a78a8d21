//! A quick match of a small copy of a pair, over a range that is wide both ways.

use std::ops::Range;

use gpumat_core::geometry::ResizeFilter;
use gpumat_core::stereo::{INVALID_DISPARITY, PairFault, SgmParams, SpeckleParams};
use gpumat_core::{Depth, Element, HostMat, Mat, MatRef, Pixel, Result, Size};

use super::Sgm;
use super::matcher::Method;
use crate::Stream;

const COARSE_WIDTH: usize = 320;
/// Smaller islands are taken for mismatches.
const SPECKLES: SpeckleParams = SpeckleParams { max_size: 24, max_difference: 1.0 };
/// With fewer textured pixels, nothing can be said.
const LEAST_TEXTURED: usize = 400;
/// Rectified pairs match more than this, and pairs that are one coarse row apart match less.
const ALIGNED_SHARE: f64 = 0.6;
/// Below this, the rows may be far apart.
const NEARLY_ALIGNED_SHARE: f64 = 0.3;
/// Unrelated images match about a fifth as much.
const TRUSTED_SHARE: f64 = 0.1;
const ROW_SHIFTS: [isize; 12] = [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16];
/// Each has its own best shift, so that a camera that is rolled shows too.
const STRIPS: usize = 4;
/// The side of the smallest square of one level that counts as blank.
const BLANK_SIDE: usize = 16;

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
    /// The images are those that [`Sgm`] takes, with `significant_bits` as in [`SgmParams`].
    /// `at_infinity` is [`RectifiedPair::disparity_at_infinity`](crate::camera::RectifiedPair), if known.
    ///
    /// It matches copies at most 320 pixels wide. So it sees disparities of up to half the width, and
    /// objects of 25 such pixels or more.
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

struct Coarse<'a> {
    stream: &'a Stream,
    pair: [Mat<u8>; 2],
    sgm: Sgm,
    /// The pair's pixels in one of its own.
    zoom: f64,
    /// A flat pixel matches anything, so only these count.
    textured: HostMat<u8>,
    textured_count: usize,
    blank: Option<HostMat<u8>>,
}

impl<'a> Coarse<'a> {
    fn new<P: Element>(stream: &'a Stream, pair: [&MatRef<P>; 2], bits: u32) -> Result<Self> {
        let Size { width, height } = pair[0].size();
        let step = width.div_ceil(COARSE_WIDTH);
        let size = Size::new(width / step, (height / step).max(1));
        let shrink = |image: &MatRef<P>| -> Result<Mat<u8>> {
            let mut small = stream.resize(image, size, ResizeFilter::Area)?.into_dyn();
            if small.channels() > 1 {
                small = stream.to_gray(&small)?;
            }
            if small.pixel_type() != u8::TYPE {
                small = stream.to_8_bits(&small, bits)?;
            }
            small.into_typed()
        };
        // The top bits of a deep image may be flat where the lower ones are not.
        let least_blank = if pair[0].depth() == Depth::U8 { 0 } else { u8::MAX };
        let pair = [shrink(pair[0])?, shrink(pair[1])?];
        let (left, mut textured) = (stream.download(&pair[0])?, HostMat::<u8>::zeros(size)?);
        let mut textured_count = 0;
        for (levels, marks) in left.as_view().rows().zip(textured.as_view_mut().rows_mut()) {
            for x in 1..size.width - 1 {
                marks[x] = u8::from(levels[x - 1].abs_diff(levels[x + 1]) >= 2);
                textured_count += usize::from(marks[x]);
            }
        }
        let params = SgmParams {
            disparities: (size.width * 4 / 5).max(1),
            min_disparity: -(size.width as i32 * 3 / 10),
            ..SgmParams::default()
        };
        let (sgm, zoom) = (Sgm::new(stream.device(), params)?, width as f64 / size.width as f64);
        let blank = blank_areas(&left, &textured, least_blank)?;
        Ok(Self { stream, pair, sgm, zoom, textured, textured_count, blank })
    }

    /// Matches the textured pixels with the right image `shift` rows further down. It gives how many
    /// have each disparity, from the least up, and how many matched in each strip.
    fn matches(&mut self, shift: isize) -> Result<(Vec<usize>, [usize; STRIPS])> {
        let Size { width, height } = self.textured.size();
        let tops = [-shift, shift].map(|it| it.max(0) as usize);
        let rows = |side: usize| tops[side]..height - tops[1 - side];
        let (left, right) = (self.pair[0].rows(rows(0))?, self.pair[1].rows(rows(1))?);
        let mut map = self.sgm.compute(self.stream, &left, &right)?;
        self.stream.filter_speckles(&mut map, &SPECKLES)?;
        let steps = self.stream.download(map.steps())?;
        let (lowest, bins) = (map.scale().lowest_step(), map.scale().step_count() as usize);
        let (mut histogram, mut counts) = (vec![0; bins], [0; STRIPS]);
        let textured = self.textured.as_view().rows().skip(tops[0]);
        for (steps, textured) in steps.as_view().rows().zip(textured) {
            for (strip, count) in counts.iter_mut().enumerate() {
                for x in strip * width / STRIPS..(strip + 1) * width / STRIPS {
                    if textured[x] != 0 && steps[x] != INVALID_DISPARITY {
                        histogram
                            [((i32::from(steps[x]) - lowest).max(0) as usize).min(bins - 1)] += 1;
                        *count += 1;
                    }
                }
            }
        }
        Ok((histogram, counts))
    }

    /// The rows are apart if shifting them one way matches clearly more. A repeating pattern gains
    /// both ways.
    fn row_fault(&mut self, counts: [usize; STRIPS], share: f64) -> Result<Option<PairFault>> {
        let most = if share < NEARLY_ALIGNED_SHARE { isize::MAX } else { 2 };
        let most = most.min(self.textured.height() as isize / 4);
        let mut ways = [counts.map(|count| (count, 0)); 2];
        for shift in ROW_SHIFTS.into_iter().filter(|&it| it <= most).flat_map(|it| [it, -it]) {
            let (_, counts) = self.matches(shift)?;
            let way = &mut ways[usize::from(shift > 0)];
            *way = std::array::from_fn(|strip| way[strip].max((counts[strip], shift)));
        }
        let [best, rival]: [[_; STRIPS]; 2] = [Ord::max, Ord::min]
            .map(|pick| std::array::from_fn(|strip| pick(ways[0][strip], ways[1][strip])));
        let [best_share, rival_share] = [best, rival].map(|strips| {
            strips.iter().map(|it| it.0).sum::<usize>() as f64 / self.textured_count as f64
        });
        let most_gained = (0..STRIPS).max_by_key(|&strip| best[strip].0 - counts[strip]);
        let rows = (best[most_gained.unwrap_or(0)].1.abs() as f64 * self.zoom).round() as usize;
        Ok((best_share > 1.25 * rival_share + 0.06).then_some(PairFault::NotRectified { rows }))
    }
}

/// Marks each square of [`BLANK_SIDE`] pixels that all have one level, of `least` or more, but
/// not its textured edges.
fn blank_areas(
    image: &HostMat<u8>,
    textured: &HostMat<u8>,
    least: u8,
) -> Result<Option<HostMat<u8>>> {
    let (levels, width) = (image.pixels(), image.width());
    let (mut marks, mut heights) = (vec![0; levels.len()], vec![0; width]);
    for (y, row) in levels.chunks_exact(width).enumerate() {
        let mut run = 0;
        for (x, height) in heights.iter_mut().enumerate() {
            run = if x > 0 && row[x] == row[x - 1] { run + 1 } else { 1 };
            if run < BLANK_SIDE || row[x] < least {
                *height = 0;
                continue;
            }
            let end = y * width + x;
            *height = if y > 0 && row[x] == levels[end - width] { *height + 1 } else { 1 };
            let new_rows =
                if *height == BLANK_SIDE { BLANK_SIDE } else { usize::from(*height > BLANK_SIDE) };
            for up in 0..new_rows {
                marks[end + 1 - up * width - BLANK_SIDE..][..BLANK_SIDE].fill(1);
            }
        }
    }
    marks.iter_mut().zip(textured.pixels()).for_each(|(mark, textured)| *mark &= !textured);
    marks.contains(&1).then(|| HostMat::from_pixels(marks, image.size())).transpose()
}

/// How the coarse disparities are spread.
struct Matches {
    /// Each disparity in the pair's own pixels, and the share of the matches up to it.
    shares: Vec<(f64, f64)>,
    zoom: f64,
    at_infinity: Option<f64>,
}

impl Matches {
    fn new(histogram: &[usize], coarse: &Coarse<'_>, at_infinity: Option<f64>) -> Self {
        let (scale, zoom) = (coarse.sgm.scale(), coarse.zoom);
        let (total, mut sum) = (histogram.iter().sum::<usize>() as f64, 0);
        let bins = (scale.lowest_step()..).zip(histogram).filter(|bin| *bin.1 > 0);
        let shares = bins.map(|(steps, count)| {
            sum += count;
            (zoom * f64::from(steps) / f64::from(scale.unit()), sum as f64 / total)
        });
        Self { shares: shares.collect(), zoom, at_infinity }
    }

    fn quantile(&self, share: f64) -> f64 {
        self.shares.iter().find(|it| it.1 >= share).map_or(0.0, |it| it.0)
    }

    fn share_below(&self, disparity: f64) -> f64 {
        self.shares.iter().rfind(|it| it.0 < disparity).map_or(0.0, |it| it.1)
    }

    fn are_swapped(&self) -> bool {
        let at_infinity = self.at_infinity.unwrap_or(0.0);
        let behind = self.share_below(at_infinity.min(0.0) - self.zoom);
        let ahead = 1.0 - self.share_below(at_infinity.max(0.0) + self.zoom);
        behind > 0.2 && behind > 4.0 * ahead
    }

    /// It starts at 0 unless the cameras converge, and then a stray match must not widen it.
    fn range(&self) -> Range<i32> {
        let margin = |disparity: f64| 0.1 * disparity.abs() + 2.0 * self.zoom;
        let (farthest, nearest) = (self.quantile(0.001), self.quantile(1.0));
        let converges =
            self.at_infinity.is_some_and(|it| it < 0.0) || self.share_below(-self.zoom) > 0.02;
        let start = if converges { (farthest - margin(farthest)).min(0.0) } else { 0.0 };
        // Nothing is beyond infinity.
        let start = start.floor().max(self.at_infinity.map_or(f64::MIN, f64::ceil)) as i32;
        let count = ((nearest + margin(nearest)).ceil() as i32 - start).max(1) as u32;
        start..start + count.next_multiple_of(16) as i32
    }
}
