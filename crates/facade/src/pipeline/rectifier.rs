use gpumat_core::camera::Rectification;
use gpumat_core::geometry::{Interpolation, Map};
use gpumat_core::stereo::{Disparity, INVALID_DISPARITY};
use gpumat_core::{AsMatMut, Element, HostMat, Layout, Mat, MatRef, Result, Size};

use crate::Stream;

/// A matcher's window reaches this far, and would match the edge of the empty area.
const EDGE_PIXELS: f32 = 4.0;

/// Rectifies the frames of one stereo camera on a device.
///
/// ```
/// use gpumat::camera::{Calibration, Camera, Lens, StereoRig};
/// use gpumat::stereo::Rectifier;
/// # let stream = gpumat::Device::cpu().stream()?;
/// let camera = Camera::new([60.0; 2], [31.5, 23.5], Lens::PlumbBob([0.3, 0.0, 0.0, 0.0, 0.0]));
/// let rotation = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
/// let rig = StereoRig { cameras: [camera; 2], rotation, translation: [-0.1, 0.0, 0.0] };
/// let rectifier = Rectifier::new(&stream, Calibration::from(rig).rectification((64, 48), None)?)?;
/// let white = stream.filled((64, 48), 255_u8)?;
/// let [left, _] = rectifier.rectify(&stream, &white, &white)?;
/// let left = stream.download(&left)?;
/// assert_eq!((left.get(32, 24), left.get(0, 0)), (Some(255), Some(0)));
/// # Ok::<(), gpumat::Error>(())
/// ```
#[derive(Debug)]
pub struct Rectifier {
    rectification: Rectification,
    /// Left and right, unless the frames are rectified already.
    maps: Option<[Mat<[i16; 3]>; 2]>,
    /// Not 0 where the left image shows nothing of its frame, if it does anywhere.
    empty: Option<Mat<u8>>,
}

impl Rectifier {
    /// Computes the maps on the host, and keeps them on the stream's device.
    ///
    /// # Errors
    /// If [`Rectification::maps`] fails, or memory runs out.
    pub fn new(stream: &Stream, rectification: Rectification) -> Result<Self> {
        let Some([left, right]) = rectification.maps()? else {
            return Ok(Self { rectification, maps: None, empty: None });
        };
        let empty = empty_pixels(&left, rectification.frame_size)?;
        let empty = empty.pixels().contains(&1).then(|| stream.upload(&empty)).transpose()?;
        let compact = |map| stream.compact_map(Map::pairs(&stream.upload(map)?));
        Ok(Self { rectification, maps: Some([compact(&left)?, compact(&right)?]), empty })
    }

    /// The geometry that it applies.
    pub fn rectification(&self) -> &Rectification {
        &self.rectification
    }

    /// The rectified left and right image, which are black where a frame shows nothing.
    ///
    /// # Errors
    /// If a frame does not have the rectification's frame size, or needs a [remap](Stream::remap)
    /// and has a type that it does not take.
    pub fn rectify<P: Element>(
        &self,
        stream: &Stream,
        left: &MatRef<P>,
        right: &MatRef<P>,
    ) -> Result<[Mat<P>; 2]> {
        // They reach the caller only once both are written.
        let output = |frame: &MatRef<P>| {
            stream.unwritten::<P>(Layout::aligned(self.rectification.size(), frame.pixel_type())?)
        };
        let (mut dst_left, mut dst_right) = (output(left)?, output(right)?);
        self.rectify_into(stream, left, right, &mut dst_left, &mut dst_right)?;
        Ok([dst_left, dst_right])
    }

    /// [`Self::rectify`] into matrices of [`Rectification::size`], each of its frame's type.
    ///
    /// # Errors
    /// As [`Self::rectify`], or if an output is not as stated.
    pub fn rectify_into<P: Element, Q: Element>(
        &self,
        stream: &Stream,
        left: &MatRef<P>,
        right: &MatRef<P>,
        dst_left: &mut MatRef<Q>,
        dst_right: &mut MatRef<Q>,
    ) -> Result<()> {
        let check = stream.check("rectify");
        let sides =
            [("left", left, "dst_left", dst_left), ("right", right, "dst_right", dst_right)];
        for (name, frame, dst_name, dst) in &sides {
            check.exactly(name, frame.raw(), self.rectification.frame_size, frame.pixel_type())?;
            check.exactly(dst_name, dst.raw(), self.rectification.size(), frame.pixel_type())?;
        }
        sides.into_iter().enumerate().try_for_each(|(side, (_, frame, _, dst))| match &self.maps {
            Some(maps) => {
                stream.remap_into(frame, Map::compact(&maps[side]), Interpolation::Linear, dst)
            }
            None => stream.copy_into(frame, dst),
        })
    }

    /// Makes a matcher's map invalid where the left image is black for want of a frame.
    ///
    /// # Errors
    /// If the left image has empty parts, and the map does not have its size.
    pub fn invalidate_empty(
        &self,
        stream: &Stream,
        map: &mut Disparity<impl AsMatMut>,
    ) -> Result<()> {
        let Some(empty) = &self.empty else { return Ok(()) };
        stream.fill_masked(INVALID_DISPARITY, empty, map.steps_mut())
    }
}

/// Far from its axis a lens model folds back into the frame, and shows a mirror image.
fn empty_pixels(map: &HostMat<[f32; 2]>, frame: Size) -> Result<HostMat<u8>> {
    let is_inside =
        |at: f32, length: usize| at >= EDGE_PIXELS && at <= length as f32 - 1.0 - EDGE_PIXELS;
    HostMat::from_fn(map.size(), |column, row| {
        let [x, y] = map.pixels()[row * map.width() + column];
        let is_mirrored = (map.get(column + 1, row).zip(map.get(column, row + 1))).is_some_and(
            |(right, below)| (right[0] - x) * (below[1] - y) < (right[1] - y) * (below[0] - x),
        );
        u8::from(is_mirrored || !(is_inside(x, frame.width) && is_inside(y, frame.height)))
    })
}
