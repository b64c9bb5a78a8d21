use gpumat_core::{HostMat, Result, Size};
use rayon::prelude::*;

use super::paint::hash;
use super::room::trace;
use super::vector::{Vector, vector};

/// In metres.
pub(super) const BASELINE: f32 = 0.1875;
const EYE_HEIGHT: f32 = 1.35;
/// The cosine and sine of the angle by which both cameras look down.
const PITCH: [f32; 2] = [60.0 / 61.0, 11.0 / 61.0];
/// Where in a pixel on an edge the further rays go.
const EDGE_SAMPLES: [[f32; 2]; 4] =
    [[-0.125, -0.375], [0.375, -0.125], [0.125, 0.375], [-0.375, 0.125]];
/// A pixel is on an edge if a neighbour differs by this many levels.
const EDGE_CONTRAST: u8 = 20;
/// The most levels that the sensor adds or takes away.
const SENSOR_NOISE: f32 = 1.5;

pub(super) struct Camera {
    size: Size,
    /// 0 for the left camera and 1 for the right.
    index: i32,
    pub focal_length: f32,
}

impl Camera {
    /// A size that is not 16:9 sees a part of the 16:9 view.
    pub fn pair(size: Size) -> [Self; 2] {
        let focal_length = (0.9 * size.width as f32).max(1.6 * size.height as f32);
        [0, 1].map(|index| Self { size, index, focal_length })
    }

    /// The colour and the disparity at an offset from a pixel's centre.
    fn sample(&self, x: usize, y: usize, [dx, dy]: [f32; 2]) -> (Vector, f32) {
        let across = (x as f32 + 0.5 + dx - self.size.width as f32 / 2.0) / self.focal_length;
        let up = (self.size.height as f32 / 2.0 - y as f32 - 0.5 - dy) / self.focal_length;
        let ray = vector(across, up * PITCH[0] - PITCH[1], PITCH[0] + up * PITCH[1]);
        let origin = vector(self.index as f32 * BASELINE, EYE_HEIGHT, 0.0);
        let (color, distance) = trace(origin, ray * (1.0 / ray.length()), 1.0 / self.focal_length);
        (color, self.focal_length * BASELINE * ray.length() / distance)
    }

    /// The levels that the sensor records for a colour.
    fn expose(&self, x: usize, y: usize, color: Vector) -> [u8; 3] {
        let light = [color.x, color.y, color.z];
        std::array::from_fn(|channel| {
            let noise = hash(x as i32, y as i32, 100 + 3 * self.index + channel as i32);
            (255.0 * light[channel].max(0.0).sqrt() + SENSOR_NOISE * noise + 0.5) as u8
        })
    }

    /// The image and its disparities.
    pub fn photograph(&self) -> Result<(HostMat<[u8; 3]>, HostMat<f32>)> {
        let width = self.size.width;
        let mut sharp = HostMat::<[u8; 3]>::zeros(self.size)?;
        let mut smooth = HostMat::<[u8; 3]>::zeros(self.size)?;
        let mut truth = HostMat::<f32>::zeros(self.size)?;

        let pixels = sharp.pixels_mut().par_iter_mut().zip(truth.pixels_mut());
        pixels.enumerate().for_each(|(index, (pixel, truth))| {
            let (x, y) = (index % width, index / width);
            let (color, disparity) = self.sample(x, y, [0.0; 2]);
            (*pixel, *truth) = (self.expose(x, y, color), disparity);
        });
        smooth.pixels_mut().par_iter_mut().enumerate().for_each(|(index, pixel)| {
            let (x, y) = (index % width, index / width);
            *pixel = sharp.pixels()[index];
            if is_on_edge(&sharp, x, y) {
                let [a, b, c, d] = EDGE_SAMPLES.map(|offset| self.sample(x, y, offset).0);
                *pixel = self.expose(x, y, (a + b + c + d) * 0.25);
            }
        });
        Ok((smooth, truth))
    }
}

fn is_on_edge(image: &HostMat<[u8; 3]>, x: usize, y: usize) -> bool {
    let centre = image.pixels()[y * image.width() + x];
    let around = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
    let mut neighbours = around.into_iter().filter_map(|(x, y)| image.get(x, y));
    neighbours.any(|other| other.iter().zip(centre).any(|(a, b)| a.abs_diff(b) >= EDGE_CONTRAST))
}
