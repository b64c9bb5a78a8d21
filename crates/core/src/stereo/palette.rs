use std::sync::LazyLock;

use super::DisparityScale;
use crate::color::ChannelOrder;

/// The colours of a disparity picture, from far to near. Neither has black, which marks invalid pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColorMap {
    /// Blue through green to red, at full saturation.
    #[default]
    Hue,
    /// Dark violet through blue and green to yellow. Its lightness rises evenly, so it shows no false
    /// edges, and it can be read in grey or with any colour vision.
    Perceptual,
}

/// A colour map and the order of its channels. Either converts into it, with the other's default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Palette {
    /// The default is the hue ramp.
    pub map: ColorMap,
    /// The default is RGB.
    pub order: ChannelOrder,
}

impl From<ColorMap> for Palette {
    fn from(map: ColorMap) -> Self {
        Self { map, ..Self::default() }
    }
}

impl From<ChannelOrder> for Palette {
    fn from(order: ChannelOrder) -> Self {
        Self { order, ..Self::default() }
    }
}

impl Palette {
    /// The colour of each step from the lowest to the end of the range.
    #[doc(hidden)]
    pub fn colors(self, scale: DisparityScale) -> Vec<[u8; 4]> {
        let steps = scale.step_count() as usize;
        let color = |step: usize| {
            let [a, b, c] = self.order.arrange(match self.map {
                ColorMap::Hue => of_hue((240 * (steps - step) / steps) as i32),
                ColorMap::Perceptual => PERCEPTUAL[LAST_SHADE * step / steps],
            });
            [a, b, c, 255]
        };
        (0..=steps).map(color).collect()
    }
}

fn of_hue(degrees: i32) -> [u8; 3] {
    let ramp = |degrees: i32| (255 * degrees.clamp(0, 60) / 60) as u8;
    [120 - degrees, degrees.min(240 - degrees), degrees - 120].map(ramp)
}

const LAST_SHADE: usize = 1024;

/// A spiral through the Oklab colour space, with about as much chroma as sRGB can show.
static PERCEPTUAL: LazyLock<[[u8; 3]; LAST_SHADE + 1]> = LazyLock::new(|| {
    std::array::from_fn(|shade| {
        let along = shade as f64 / LAST_SHADE as f64;
        let chroma = 0.095 + 0.16 * (along - 0.3).powi(2);
        let (sine, cosine) = (315.0 - 210.0 * along).to_radians().sin_cos();
        oklab_to_srgb([0.3 + 0.63 * along, chroma * cosine, chroma * sine])
    })
});

fn oklab_to_srgb(lab: [f64; 3]) -> [u8; 3] {
    const TO_CONES: [[f64; 3]; 3] =
        [[1.0, 0.396338, 0.215804], [1.0, -0.105561, -0.063854], [1.0, -0.089484, -1.291486]];
    const TO_RGB: [[f64; 3]; 3] = [
        [4.076742, -3.307712, 0.230970],
        [-1.268438, 2.609757, -0.341319],
        [-0.004196, -0.703419, 1.707615],
    ];
    let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    let cones = TO_CONES.map(|row| dot(row, lab).powi(3));
    let encode = |light: f64| match light {
        ..0.0031308 => 12.92 * light,
        _ => 1.055 * light.powf(1.0 / 2.4) - 0.055,
    };
    TO_RGB.map(|row| (255.0 * encode(dot(row, cones))).round() as u8)
}
