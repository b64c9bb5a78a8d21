//! Small grey copies of a pair, and their matches.

use gpumat_core::geometry::ResizeFilter;
use gpumat_core::stereo::{INVALID_DISPARITY, PairFault, SgmParams, SpeckleParams};
use gpumat_core::{Depth, Element, HostMat, Mat, MatRef, Pixel, Result, Size};

use super::blank::blank_areas;
use crate::{Sgm, Stream};

const COARSE_WIDTH: usize = 320;
/// Smaller islands are taken for mismatches.
const SPECKLES: SpeckleParams = SpeckleParams { max_size: 24, max_difference: 1.0 };
/// Below this, the rows may be far apart.
const NEARLY_ALIGNED_SHARE: f64 = 0.3;
const ROW_SHIFTS: [isize; 12] = [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16];
/// Each has its own best shift, so that a camera that is rolled shows too.
const STRIPS: usize = 4;

pub(super) struct Coarse<'a> {
    stream: &'a Stream,
    pair: [Mat<u8>; 2],
    pub(super) sgm: Sgm,
    /// The pair's pixels in one of its own.
    pub(super) zoom: f64,
    /// A flat pixel matches anything, so only these count.
    textured: HostMat<u8>,
    pub(super) textured_count: usize,
    pub(super) blank: Option<HostMat<u8>>,
}

impl<'a> Coarse<'a> {
    pub(super) fn new<P: Element>(
        stream: &'a Stream,
        pair: [&MatRef<P>; 2],
        bits: u32,
    ) -> Result<Self> {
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
    pub(super) fn matches(&mut self, shift: isize) -> Result<(Vec<usize>, [usize; STRIPS])> {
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
    pub(super) fn row_fault(
        &mut self,
        counts: [usize; STRIPS],
        share: f64,
    ) -> Result<Option<PairFault>> {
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
