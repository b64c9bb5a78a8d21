use super::{ChannelOrder, Frame};
use crate::{Check, Depth, RawMat, Rect, Result, Size};

/// How a picture is brought to a network's input size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fit {
    /// It fills the input, and its proportions change.
    #[default]
    Stretch,
    /// It keeps its proportions, and is centred between two bars of padding.
    Letterbox,
}

/// What a neural network takes: three planes of (level / 255 − mean) / std.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NetworkInput {
    /// The size of a plane, from 1 to [`Self::MAX_SIDE`] each way.
    pub size: Size,
    /// How the picture is brought to that size.
    pub fit: Fit,
    /// The order of the planes, which `mean`, `std` and `padding` follow too.
    pub order: ChannelOrder,
    /// What is subtracted from each plane, on a scale from 0 to 1.
    pub mean: [f32; 3],
    /// What each plane is then divided by.
    pub std: [f32; 3],
    /// The levels of a letterbox's bars, which are normalised like the picture.
    pub padding: [u8; 3],
}

/// Where a region of a frame lies in a network's input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InputMapping {
    /// The region, in the frame.
    pub source: Rect,
    /// What it covers of each plane. The rest is padding.
    pub content: Rect,
}

impl InputMapping {
    /// The point of the frame that a point of the input shows. As for a detector's boxes, whole
    /// coordinates are the corners of pixels.
    pub fn to_source(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        let Self { source, content } = *self;
        let along = |point: f32, start: usize, length: usize, from: usize, extent: usize| {
            (from as f64 + (f64::from(point) - start as f64) * extent as f64 / length as f64) as f32
        };
        [
            along(x, content.x, content.width, source.x, source.width),
            along(y, content.y, content.height, source.y, source.height),
        ]
    }
}

impl NetworkInput {
    /// The greatest width and height.
    pub const MAX_SIDE: usize = 1 << 15;

    /// RGB from 0 to 1, stretched to a size.
    pub fn new(size: impl Into<Size>) -> Self {
        Self {
            size: size.into(),
            fit: Fit::Stretch,
            order: ChannelOrder::Rgb,
            mean: [0.0; 3],
            std: [1.0; 3],
            padding: [114; 3],
        }
    }

    /// RGB from 0 to 1 between grey bars of level 114, as YOLO detectors take it.
    pub fn letterbox(size: impl Into<Size>) -> Self {
        Self { fit: Fit::Letterbox, ..Self::new(size) }
    }

    /// Stretched RGB with the mean and deviation of ImageNet.
    pub fn imagenet(size: impl Into<Size>) -> Self {
        Self { mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225], ..Self::new(size) }
    }

    /// The size of a matrix that holds the planes of this many regions, one below the other.
    pub fn tensor_size(&self, regions: usize) -> Size {
        Size::new(self.size.width, self.size.height.saturating_mul(3).saturating_mul(regions))
    }

    /// Where a region lands, for arguments that have been checked.
    #[doc(hidden)]
    pub fn mapping(&self, source: Rect) -> InputMapping {
        let Size { width, height } = self.size;
        let across = width as u64 * source.height as u64;
        let down = height as u64 * source.width as u64;
        let rounded = |product: u64, divisor: usize| {
            ((product + divisor as u64 / 2) / divisor as u64).max(1) as usize
        };
        let (w, h) = match self.fit {
            Fit::Stretch => (width, height),
            Fit::Letterbox if across <= down => (width, rounded(across, source.width)),
            Fit::Letterbox => (rounded(down, source.height), height),
        };
        InputMapping { source, content: Rect::new((width - w) / 2, (height - h) / 2, w, h) }
    }

    /// For each plane, the gain and bias that normalise a level.
    #[doc(hidden)]
    pub fn normalization(&self) -> [[f32; 2]; 3] {
        [0, 1, 2].map(|plane| {
            let (mean, std) = (f64::from(self.mean[plane]), f64::from(self.std[plane]));
            [(1.0 / (255.0 * std)) as f32, (-mean / std) as f32]
        })
    }

    /// Checks what the output's size depends on, and the other parameters.
    #[doc(hidden)]
    pub fn check(&self, check: Check<'_>) -> Result<()> {
        let sides = [self.size.width, self.size.height];
        if !sides.iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            let expected = format_args!("from 1x1 to {0}x{0}", Self::MAX_SIDE);
            return Err(check.invalid("size", self.size, expected));
        }
        self.mean.iter().try_for_each(|&mean| check.finite("mean", mean.into()))?;
        for (std, [gain, bias]) in self.std.into_iter().zip(self.normalization()) {
            if !(std > 0.0 && std.is_finite() && (255.0 * gain + bias.abs()).is_finite()) {
                return Err(check.invalid("std", std, "above 0, and keep the output finite"));
            }
        }
        Ok(())
    }
}

/// Checks the arguments of [`super::ColorOps::network_input`].
pub fn check_network_input(
    check: Check<'_>,
    src: &Frame<'_>,
    regions: &[Rect],
    input: &NetworkInput,
    dst: &RawMat,
) -> Result<()> {
    input.check(check)?;
    src.check(check)?;
    check.not_empty("src", src.size())?;
    for (index, region) in regions.iter().enumerate() {
        if region.size().is_empty() || !region.fits_in(src.size()) {
            let found = format_args!("{region} at index {index}");
            let expected = format_args!("at least 1x1 and inside the {} frame", src.size());
            return Err(check.invalid("regions", found, expected));
        }
    }
    check.shaped("dst", dst, input.tensor_size(regions.len()), &[Depth::F32, Depth::F16], &[1])
}
