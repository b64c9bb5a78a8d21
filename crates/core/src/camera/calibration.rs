use super::{Matrix3, Rectification, RectifiedPair, StereoRig, unusable};
use crate::{Result, Size};

/// What is known about a stereo camera: its real cameras, its rectified ones, or both.
///
/// `gpumat_io::read_calibration` reads one from files, and a [`StereoRig`] or a [`RectifiedPair`]
/// converts to one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Calibration {
    /// The cameras of raw frames. With none, frames are taken to be rectified.
    pub rig: Option<StereoRig>,
    /// The size of raw frames, if it is known.
    pub raw_size: Option<Size>,
    /// The rectification that the calibrating tool chose.
    pub rectified: Option<RectifiedPair>,
    /// How many disparities from 0 cover the scene, if that is known.
    pub disparities: Option<usize>,
}

impl From<StereoRig> for Calibration {
    fn from(rig: StereoRig) -> Self {
        Self { rig: Some(rig), ..Self::default() }
    }
}

impl From<RectifiedPair> for Calibration {
    fn from(pair: RectifiedPair) -> Self {
        Self { rectified: Some(pair), ..Self::default() }
    }
}

impl Calibration {
    /// Checks that it describes two cameras side by side.
    ///
    /// # Errors
    /// If a matrix is no camera or no rotation, or the cameras are swapped or stacked.
    pub fn check(&self) -> Result<()> {
        self.rig.iter().try_for_each(StereoRig::check)?;
        self.rectified.iter().try_for_each(RectifiedPair::check)
    }

    /// The distance between the cameras in metres, if it has any.
    pub fn baseline(&self) -> Option<f64> {
        let of_rig = || self.rig.map(|rig| glam::DVec3::from(rig.translation).length());
        self.rectified.map(|pair| pair.baseline()).or_else(of_rig)
    }

    /// The same for frames that the camera's driver has rectified already.
    ///
    /// # Errors
    /// If it has no rectified pair.
    pub fn for_rectified_frames(self) -> Result<Self> {
        let missing = || unusable("it has no projection matrices, which rectified frames need");
        let pair = self.rectified.ok_or_else(missing)?;
        let rectified = Some(RectifiedPair { size: pair.size.or(self.raw_size), ..pair });
        Ok(Self { rig: None, raw_size: None, rectified, ..self })
    }

    /// How to rectify frames of this size. The calibration's own rectification is used if it has
    /// one, unless `alpha` asks for that of [`StereoRig::rectify`].
    ///
    /// # Errors
    /// If [`Self::check`] fails, it is for frames of another size, or `alpha` is out of range or
    /// given for frames that are rectified already.
    pub fn rectification(
        &self,
        frame_size: impl Into<Size>,
        alpha: Option<f64>,
    ) -> Result<Rectification> {
        let frame_size = frame_size.into();
        self.check()?;
        let fits = |size: Option<Size>| size.is_none_or(|size| size == frame_size);
        if let Some(rig) = self.rig.filter(|_| fits(self.raw_size)) {
            if self.raw_size.is_none() {
                rig.cameras.iter().try_for_each(|it| check_centred(&it.matrix, frame_size))?;
            }
            let own = self.rectified.filter(|_| alpha.is_none());
            let pair = own.map_or_else(|| rig.rectify(frame_size, alpha), Ok)?;
            return Ok(Rectification { cameras: Some(rig.cameras), pair, frame_size });
        }
        let rectified_size = self.rectified.and_then(|pair| pair.size).or(self.raw_size);
        let Some(pair) = self.rectified.filter(|_| fits(rectified_size)) else {
            return Err(unusable(match (self.raw_size, rectified_size) {
                (Some(raw), Some(rectified)) if raw != rectified => format!(
                    "it is for raw frames of {raw} or rectified ones of {rectified}, but these are \
                     {frame_size}"
                ),
                (_, Some(size)) => {
                    format!("it is for frames of {size}, but these are {frame_size}")
                }
                (_, None) => "it has no cameras".into(),
            }));
        };
        if rectified_size.is_none() {
            check_centred(&pair.matrix(0), frame_size)?;
        }
        if alpha.is_some() {
            return Err(unusable("its frames are rectified already, so alpha cannot zoom them"));
        }
        Ok(Rectification { cameras: None, pair, frame_size })
    }
}

/// Where no size is stated, a principal point outside the middle third gives away another one.
fn check_centred(matrix: &Matrix3, size: Size) -> Result<()> {
    let (cx, cy) = (matrix[0][2], matrix[1][2]);
    let shares = [cx / size.width as f64, cy / size.height as f64];
    if shares.iter().all(|share| (1.0 / 3.0..=2.0 / 3.0).contains(share)) {
        return Ok(());
    }
    Err(unusable(format!(
        "its principal point ({cx:.0}, {cy:.0}) suggests an image size of about {:.0}x{:.0}, but the \
         frames are {size}; if that is right, state image_width and image_height in it",
        2.0 * cx,
        2.0 * cy
    )))
}
