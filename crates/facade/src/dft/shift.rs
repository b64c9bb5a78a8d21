//! Phase correlation.

use std::f64::consts::PI;

use gpumat_core::dft::{DftParams, DftScaling, Product};
use gpumat_core::{Complex, Element, Mat, MatRef, Pixel, PixelType, RawMat, Rect, Result, Size};

use super::plan::check_floats;
use crate::Stream;

/// The standard deviation of the correlation peak, in pixels. Weighing the frequencies by a Gaussian
/// gives the peak that shape, so that three samples fix its centre, and it mutes the highest
/// frequencies, which are mostly noise and aliasing.
const PEAK_WIDTH: f64 = 1.5;

/// How far one image's content lies from another's, in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Shift {
    /// To the right.
    pub x: f64,
    /// Downward.
    pub y: f64,
    /// The height of the correlation peak: 1 for equal images, and near 0 for unrelated ones.
    pub response: f64,
}

/// How fast the logarithm of the weight falls with the square of the frequency's index.
fn falloff(length: usize) -> f64 {
    2.0 * (PI * PEAK_WIDTH / length as f64).powi(2)
}

fn total_weight(length: usize) -> f64 {
    (0..length).map(|i| (-falloff(length) * (i.min(length - i) as f64).powi(2)).exp()).sum()
}

/// The place of a peak along an axis, from its index and the samples around it.
fn locate(index: usize, length: usize, samples: [f64; 3]) -> f64 {
    let shaped = if samples.iter().all(|&it| it > 0.0) { samples.map(f64::ln) } else { samples };
    let curvature = 2.0 * shaped[1] - shaped[0] - shaped[2];
    let offset = if curvature > 0.0 { (shaped[2] - shaped[0]) / (2.0 * curvature) } else { 0.0 };
    index as f64 + offset - if 2 * index > length { length as f64 } else { 0.0 }
}

/// Registering images.
impl Stream {
    /// Finds by phase correlation the shift for which moved(x, y) ≈ reference(x − shift.x, y − shift.y),
    /// to a fraction of a pixel, and waits for it. The images are real and of one size, and should
    /// overlap by more than half along each axis. Brightness and contrast may differ.
    ///
    /// Images with no signal, or with a value that is not finite, give a response of 0.
    ///
    /// ```
    /// use gpumat::{Rect, demo::Scene};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let photo = stream.to_gray(&stream.upload(&Scene::render((160, 120))?.left)?)?;
    /// let photo = stream.convert::<f32, _>(&photo, 1.0, 0.0)?;
    /// let [reference, moved] = [(8, 8), (3, 10)].map(|(x, y)| photo.view(Rect::new(x, y, 128, 96)));
    /// let shift = stream.phase_correlate(&reference?, &moved?)?;
    /// assert_eq!((shift.x.round(), shift.y.round()), (5.0, -2.0));
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the images are empty, differ in size, or are not one channel of f32.
    pub fn phase_correlate(
        &self,
        reference: &MatRef<impl Element>,
        moved: &MatRef<impl Element>,
    ) -> Result<Shift> {
        let (check, size) = (self.check("phase_correlate"), reference.size());
        check_floats(check, "reference", reference.raw(), size, 1)?;
        check_floats(check, "moved", moved.raw(), size, 1)?;
        check.not_empty("reference", size)?;
        let surface = self.correlation(reference.raw(), moved.raw())?;
        self.find_peak(&surface)
    }

    fn correlation(&self, reference: &RawMat, moved: &RawMat) -> Result<Mat<f32>> {
        let size = reference.size();
        let params = DftParams { scaling: Some(DftScaling::None), ..Default::default() };
        // The window hides the edges, which would correlate at a shift of 0.
        let spectrum = |image: &RawMat| {
            let faded: Mat<f32> =
                self.produce(size, f32::TYPE, |dst| self.ops.hann_window(image, dst.raw_mut()))?;
            self.dft(&faded, &params)
        };
        let (moved, reference) = (spectrum(moved)?, spectrum(reference)?);
        let how = Product::Whitened([size.width, size.height].map(|side| falloff(side) as f32));
        let product: Mat<Complex<f32>> = self.produce(moved.size(), PixelType::COMPLEX, |dst| {
            self.ops.multiply_spectra([moved.raw(), reference.raw()], how, dst.raw_mut())
        })?;
        self.inverse_real_dft(&product, size.width, &params)
    }

    fn find_peak(&self, surface: &MatRef<f32>) -> Result<Shift> {
        let Size { width, height } = surface.size();
        let peaks: Mat<[i32; 2]> = self.produce(Size::new(1, height), <[i32; 2]>::TYPE, |dst| {
            self.ops.row_peaks(surface.raw(), dst.raw_mut())
        })?;
        let peaks = self.download(&peaks)?.into_pixels();
        let highest = peaks.into_iter().enumerate().rev().max_by_key(|(_, [bits, _])| *bits);
        let Some((y, [bits @ 1..=i32::MAX, x])) = highest else { return Ok(Shift::default()) };
        let (x, peak) = (x as usize, f64::from(f32::from_bits(bits as u32)));

        let sample = |x: usize, y: usize| -> Result<f64> {
            let pixel = surface.view(Rect::new(x % width, y % height, 1, 1))?;
            Ok(self.download(&pixel)?.pixels()[0].into())
        };
        let across = [sample(x + width - 1, y)?, peak, sample(x + 1, y)?];
        let down = [sample(x, y + height - 1)?, peak, sample(x, y + 1)?];
        let response = (peak / (total_weight(width) * total_weight(height))).min(1.0);
        Ok(Shift { x: locate(x, width, across), y: locate(y, height, down), response })
    }
}
