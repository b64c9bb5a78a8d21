use super::DisparityScale;
use crate::{Check, Margins, Rect, Result, Size};

/// What block matching does to both images before it compares them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum BmPrefilter {
    /// Nothing.
    #[default]
    None,
    /// Takes their 3×3 Sobel slope along x, which a difference in brightness does not change.
    XSobel {
        /// Slopes are clamped to ± this, from 1 to 127.
        cap: u32,
    },
}

impl BmPrefilter {
    /// The usual cap.
    pub const DEFAULT_CAP: u32 = 31;
    /// [`Self::XSobel`] with the usual cap.
    pub const X_SOBEL: Self = Self::XSobel { cap: Self::DEFAULT_CAP };

    /// Its cap, if it has one.
    #[doc(hidden)]
    pub fn cap(self) -> Option<u32> {
        match self {
            Self::None => None,
            Self::XSobel { cap } => Some(cap),
        }
    }
}

/// The parameters of block matching.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BmParams {
    /// How many disparities to try, from 1 to 1024. The default is 64.
    pub disparities: usize,
    /// The least disparity to try, which may be negative. The default is 0.
    pub min_disparity: i32,
    /// The side of the square that is compared: odd, and up to 255. The default is 19.
    pub window: usize,
    /// The default is none.
    pub prefilter: BmPrefilter,
    /// A pixel is invalid if the mean magnitude of the left image's Sobel slope along x, over its
    /// window, is below this. 0 turns the test off. The default is 3.
    pub texture_threshold: f64,
    /// Repeats the pair's outermost pixels outward, so that every pixel's windows fit. The default is
    /// false.
    pub extend_borders: bool,
}

impl Default for BmParams {
    fn default() -> Self {
        Self {
            disparities: 64,
            min_disparity: 0,
            window: 19,
            prefilter: BmPrefilter::None,
            texture_threshold: 3.0,
            extend_borders: false,
        }
    }
}

impl BmParams {
    /// The most disparities that can be tried.
    pub const MAX_DISPARITIES: usize = 1024;
    /// The largest window, whose sum of squared differences still fits 32 bits.
    pub const MAX_WINDOW: usize = 255;

    /// The pixels along each edge whose window leaves an image at some disparity. They are invalid
    /// unless the borders are extended.
    pub fn margins(&self) -> Margins {
        let (radius, least) = (self.window / 2, self.min_disparity as isize);
        let most = least.saturating_add_unsigned(self.disparities.saturating_sub(1));
        let [left, right] =
            [most.max(0), least.min(0)].map(|it| radius.saturating_add(it.unsigned_abs()));
        Margins { left, right, ..Margins::all(radius) }
    }

    /// What the margins leave of a pair of this size, if anything.
    #[doc(hidden)]
    pub fn valid_area(&self, size: Size) -> Option<Rect> {
        let Margins { top, bottom, left, right } = self.margins();
        let (width, height) =
            (size.width.saturating_sub(left + right), size.height.saturating_sub(top + bottom));
        (width > 0 && height > 0).then(|| Rect::new(left, top, width, height))
    }

    /// Checks the parameters, and returns the scale of the maps that they give.
    #[doc(hidden)]
    pub fn check(&self, check: Check<'_>) -> Result<DisparityScale> {
        check.within("disparities", self.disparities, 1..=Self::MAX_DISPARITIES)?;
        let lowest = -32767..=32768 - self.disparities as i32;
        check.within("min_disparity", self.min_disparity, lowest)?;
        if self.window.is_multiple_of(2) || self.window > Self::MAX_WINDOW {
            let expected = format_args!("odd, and at most {}", Self::MAX_WINDOW);
            return Err(check.invalid("window", self.window, expected));
        }
        self.prefilter.cap().map_or(Ok(()), |cap| check.within("cap", cap, 1..=127))?;
        check.within("texture_threshold", self.texture_threshold, 0.0..=1e6)?;
        DisparityScale::new(self.min_disparity, self.disparities, 1)
    }

    /// The least sum of slopes that a valid pixel's window has.
    #[doc(hidden)]
    pub fn least_texture(&self) -> u32 {
        (self.texture_threshold * self.window.pow(2) as f64).ceil() as u32
    }
}
