use std::ops::Range;

use super::coarse::Coarse;

/// How the coarse disparities are spread.
pub(super) struct Matches {
    /// Each disparity in the pair's own pixels, and the share of the matches up to it.
    shares: Vec<(f64, f64)>,
    zoom: f64,
    at_infinity: Option<f64>,
}

impl Matches {
    pub(super) fn new(histogram: &[usize], coarse: &Coarse<'_>, at_infinity: Option<f64>) -> Self {
        let (scale, zoom) = (coarse.sgm.scale(), coarse.zoom);
        let (total, mut sum) = (histogram.iter().sum::<usize>() as f64, 0);
        let bins = (scale.lowest_step()..).zip(histogram).filter(|bin| *bin.1 > 0);
        let shares = bins.map(|(steps, count)| {
            sum += count;
            (zoom * f64::from(steps) / f64::from(scale.unit()), sum as f64 / total)
        });
        Self { shares: shares.collect(), zoom, at_infinity }
    }

    pub(super) fn quantile(&self, share: f64) -> f64 {
        self.shares.iter().find(|it| it.1 >= share).map_or(0.0, |it| it.0)
    }

    fn share_below(&self, disparity: f64) -> f64 {
        self.shares.iter().rfind(|it| it.0 < disparity).map_or(0.0, |it| it.1)
    }

    pub(super) fn are_swapped(&self) -> bool {
        let at_infinity = self.at_infinity.unwrap_or(0.0);
        let behind = self.share_below(at_infinity.min(0.0) - self.zoom);
        let ahead = 1.0 - self.share_below(at_infinity.max(0.0) + self.zoom);
        behind > 0.2 && behind > 4.0 * ahead
    }

    /// It starts at 0 unless the cameras converge, and then a stray match must not widen it.
    pub(super) fn range(&self) -> Range<i32> {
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
