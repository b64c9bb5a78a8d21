use super::{FixedWarp, check_images, cubic_weights, fixed_weights, weight_bits};
use crate::matrix::encode_border;
use crate::{Border, Check, Depth, Element, MatRef, Pixel, RawMat, Result, Size};

/// The fraction bits of a coordinate in an image of integers.
pub const COORDINATE_BITS: u32 = 11;
/// Coordinates are clamped to this far from 0.
pub const MAX_COORDINATE: f32 = (1 << 24) as f32;
/// The fraction bits of a coordinate in a compact map.
pub const COMPACT_BITS: u32 = 8;
/// The column that stands for NaN in a compact map.
pub const COMPACT_NAN: i16 = i16::MIN;

/// How an image is read between its pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Interpolation {
    /// A copy of the nearest pixel, with halves going to the even coordinate.
    Nearest,
    /// A blend of 2×2 pixels.
    #[default]
    Linear,
    /// A blend of 4×4 pixels, which is sharper.
    Cubic,
}

impl Interpolation {
    /// The pixels that it reads along each axis.
    #[doc(hidden)]
    pub const fn taps(self) -> usize {
        1 << self as usize
    }
}

/// How a remap or a warp reads its source. An [`Interpolation`] converts to it. The default is
/// linear with a border of zeros, as in cv2.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RemapParams {
    /// How pixels are blended.
    pub interpolation: Interpolation,
    /// What lies outside the source. A NaN coordinate gives its constant, or 0 if it has none.
    pub border: Border,
}

impl From<Interpolation> for RemapParams {
    fn from(interpolation: Interpolation) -> Self {
        Self { interpolation, ..Self::default() }
    }
}

impl RemapParams {
    /// The border's value as the bytes of a pixel with four channels, and zeros after them.
    #[doc(hidden)]
    pub fn border_pixel(&self, depth: Depth) -> [u8; 16] {
        let mut pixel = [0; 16];
        let bytes = encode_border(&self.border, <[u8; 4]>::TYPE.with_depth(depth));
        pixel.iter_mut().zip(bytes).for_each(|(place, byte)| *place = byte);
        pixel
    }
}

/// Where the coordinates of each output come from. Every kind gives two f32.
#[derive(Clone, Copy, Debug)]
pub enum Coordinates<'a> {
    /// See [`Map::planes`].
    Planes(&'a RawMat, &'a RawMat),
    /// See [`Map::pairs`].
    Pairs(&'a RawMat),
    /// See [`Map::compact`].
    Compact(&'a RawMat),
    /// They are computed.
    Warp(&'a FixedWarp),
}

/// For each pixel of a remapped image, the point of the source that it shows. Whole coordinates are
/// the centres of pixels.
#[derive(Clone, Copy, Debug)]
pub struct Map<'a> {
    coordinates: Coordinates<'a>,
    size: Size,
}

impl<'a> Map<'a> {
    /// Two matrices of f32 of the same size: the x and the y of each point.
    pub fn planes(x: &'a MatRef<impl Element>, y: &'a MatRef<impl Element>) -> Self {
        Self { coordinates: Coordinates::Planes(x.raw(), y.raw()), size: x.size() }
    }

    /// One matrix of `[f32; 2]`: x, then y.
    pub fn pairs(points: &'a MatRef<impl Element>) -> Self {
        Self { coordinates: Coordinates::Pairs(points.raw()), size: points.size() }
    }

    /// One matrix of `[i16; 3]`, as `Stream::compact_map` makes: the floor of x, the floor of y, and
    /// their fractions in 256ths, with x's in the low byte. An x of −32768 stands for NaN. It
    /// reaches sources of up to 32,760 pixels a side.
    pub fn compact(points: &'a MatRef<impl Element>) -> Self {
        Self { coordinates: Coordinates::Compact(points.raw()), size: points.size() }
    }

    /// Its size, which is that of the remapped image.
    pub fn size(&self) -> Size {
        self.size
    }

    fn checked(self, check: Check<'_>) -> Result<Coordinates<'a>> {
        match self.coordinates {
            Coordinates::Planes(x, y) => {
                check.typed("map x", x, &[Depth::F32], &[1])?;
                check.exactly("map y", y, x.size(), f32::TYPE)?;
            }
            Coordinates::Pairs(points) => check.typed("map", points, &[Depth::F32], &[2])?,
            Coordinates::Compact(points) => check.typed("map", points, &[Depth::I16], &[3])?,
            Coordinates::Warp(_) => {}
        }
        check.not_empty("map", self.size)?;
        Ok(self.coordinates)
    }
}

/// Checks the arguments of [`GeometryOps::remap`](super::GeometryOps::remap) with a map.
pub fn check_remap<'a>(
    check: Check<'_>,
    src: &RawMat,
    map: Map<'a>,
    dst: &RawMat,
) -> Result<Coordinates<'a>> {
    // No tap of a coordinate that saturated may lie in the source.
    const COMPACT_SIDE: usize = 32_760;
    let coordinates = map.checked(check)?;
    check_images(check, src, dst)?;
    check.size("dst", dst.size(), map.size)?;
    if matches!(coordinates, Coordinates::Compact(_))
        && src.width().max(src.height()) > COMPACT_SIDE
    {
        let expected = format_args!("at most {COMPACT_SIDE} a side for a compact map");
        return Err(check.invalid("src", src.size(), expected));
    }
    Ok(coordinates)
}

/// Checks the arguments of [`GeometryOps::compact_map`](super::GeometryOps::compact_map).
pub fn check_compact_map<'a>(
    check: Check<'_>,
    map: Map<'a>,
    dst: &RawMat,
) -> Result<Coordinates<'a>> {
    let coordinates = map.checked(check)?;
    check.exactly("dst", dst, map.size, <[i16; 3]>::TYPE)?;
    Ok(coordinates)
}

/// The cubic weights of an integer depth for each fraction of [`COORDINATE_BITS`] bits.
pub fn cubic_table(depth: Depth) -> Vec<[i32; 4]> {
    let steps = 1 << COORDINATE_BITS;
    let weights = |step| cubic_weights(f64::from(step) / f64::from(steps), -0.75);
    (0..steps).map(|step| fixed_weights(weights(step), weight_bits(depth))).collect()
}
