use std::ops::Range;

use crate::{AsMat, AsMatMut, Depth, Error, Mat, MatRef, MatView, MatViewMut, Rect, Result, Size};

/// The stored value of a pixel that has no disparity.
pub const INVALID_DISPARITY: i16 = i16::MIN;

/// What the stored values of a disparity map mean: their unit, and the range that was searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DisparityScale {
    min: i32,
    count: u32,
    unit: u32,
}

impl DisparityScale {
    /// `count` disparities from `min` pixels up, stored in `unit` steps to a pixel: 1 or 16.
    ///
    /// # Errors
    /// If `unit` is neither, `count` is 0, or a disparity of the range does not fit an i16 of
    /// steps.
    pub fn new(min: i32, count: usize, unit: u32) -> Result<Self> {
        if unit != 1 && unit != 16 {
            return Err(Error::invalid("disparity", "unit", unit, "1 or 16"));
        }
        let limit = i128::from(i16::MAX) / i128::from(unit);
        let last = i128::from(min) + count as i128 - 1;
        if count == 0 || i128::from(min) < -limit || last > limit {
            let found = format_args!("{count} disparities from {min}");
            let expected = format_args!("at least one, all from -{limit} to {limit}");
            return Err(Error::invalid("disparity", "the range", found, expected));
        }
        Ok(Self { min, count: count as u32, unit })
    }

    /// The disparities that were searched, in pixels.
    pub fn range(self) -> Range<i32> {
        self.min..self.min + self.count as i32
    }

    /// The stored steps in one pixel of disparity.
    pub fn unit(self) -> u32 {
        self.unit
    }

    /// A stored value in pixels, or `None` if it is invalid.
    pub fn to_pixels(self, steps: i16) -> Option<f32> {
        (steps != INVALID_DISPARITY).then(|| f32::from(steps) / self.unit as f32)
    }

    /// The stored value of the least disparity.
    #[doc(hidden)]
    pub fn lowest_step(self) -> i32 {
        self.min * self.unit as i32
    }

    /// The stored steps that the range spans.
    #[doc(hidden)]
    pub fn step_count(self) -> u32 {
        self.count * self.unit
    }
}

/// A disparity map on a device, which knows its unit, its range and its invalid pixels.
///
/// Disparity d pairs the left pixel (x, y) with the right pixel (x − d, y). Thresholds are given
/// in pixels, and `Stream::disparity_to_pixels` reads the values in pixels. `M` is a matrix or a view.
#[derive(Debug)]
pub struct Disparity<M = Mat<i16>> {
    steps: M,
    scale: DisparityScale,
}

impl<M: AsMat> Disparity<M> {
    /// Wraps one channel of i16 or u8 values. Only i16 has an invalid value, so only i16 can be
    /// written by a matcher, or by a filter that removes pixels.
    ///
    /// # Errors
    /// If the matrix has another type.
    pub fn new(steps: M, scale: DisparityScale) -> Result<Self> {
        let found = steps.as_mat().pixel_type();
        if found.channels() != 1 || ![Depth::I16, Depth::U8].contains(&found.depth()) {
            let (argument, expected) = ("steps", "i16c1 or u8c1".into());
            return Err(Error::TypeMismatch { operation: "disparity", argument, found, expected });
        }
        Ok(Self { steps, scale })
    }

    /// The unit and range.
    pub fn scale(&self) -> DisparityScale {
        self.scale
    }

    /// The width and height.
    pub fn size(&self) -> Size {
        self.steps().size()
    }

    /// The stored values.
    pub fn steps(&self) -> &MatRef<M::Element> {
        self.steps.as_mat()
    }

    /// Gives up the stored values.
    pub fn into_steps(self) -> M {
        self.steps
    }

    /// A rectangle of it.
    ///
    /// # Errors
    /// If it reaches outside the map.
    pub fn view(&self, rect: Rect) -> Result<Disparity<MatView<'_, M::Element>>> {
        Ok(Disparity { steps: self.steps().view(rect)?, scale: self.scale })
    }
}

impl<M: AsMatMut> Disparity<M> {
    /// The stored values, for writing.
    pub fn steps_mut(&mut self) -> &mut MatRef<M::Element> {
        self.steps.as_mat_mut()
    }

    /// A rectangle of it that can be written.
    ///
    /// # Errors
    /// If it reaches outside the map.
    pub fn view_mut(&mut self, rect: Rect) -> Result<Disparity<MatViewMut<'_, M::Element>>> {
        let scale = self.scale;
        Ok(Disparity { steps: self.steps_mut().view_mut(rect)?, scale })
    }
}

impl std::fmt::Display for DisparityScale {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "disparities {:?} in units of 1/{}", self.range(), self.unit)
    }
}
