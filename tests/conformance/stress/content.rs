//! What the operands of an operation hold.

use gpumat::stereo::INVALID_DISPARITY;
use gpumat::{Depth, HostMat, PixelType, Scalar, Size, with_scalar};

const SPECIALS: [f64; 6] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0, 1e-42, -1e-45];

#[derive(Clone, Copy, Debug)]
pub enum Content {
    /// Any bits, and among f32 many special values.
    Bits,
    /// 0 for about half of the pixels.
    Mask,
    /// From −1 to 1, with a few values that are −0 or subnormal.
    Signal,
    /// A signal with NaNs and infinities too.
    Wild,
    /// A signal that is mostly 0 if a side is long, which keeps the DFT's oracle quick.
    Impulses,
    /// Whole numbers from 110 to 141, which are alike enough to weigh something in a filter.
    Gentle,
    /// Within 20 pixels of 0, or NaN.
    Coordinates,
    /// The left image of a pair.
    Left,
    /// The left image moved by 5 pixels in some rows and by 2 in the others.
    Right,
    /// Disparities in sixteenths: noisy patches with holes and outliers.
    Steps,
}

impl Content {
    /// A matrix that repeats after `period`. `seed` picks the scene, and `operand` the noise in it.
    pub fn generate(
        self,
        size: Size,
        pixel_type: PixelType,
        period: Size,
        [seed, operand]: [usize; 2],
    ) -> HostMat {
        let mut mat = HostMat::zeros_dyn(size, pixel_type).unwrap();
        let (depth, channels) = (pixel_type.depth(), pixel_type.channels());
        for (index, bytes) in mat.bytes_mut().chunks_mut(depth.bytes()).enumerate() {
            let (pixel, channel) = (index / channels, index % channels);
            let (x, y) = (pixel % size.width % period.width, pixel / size.width % period.height);
            let bits = hash([seed, operand + 1, x, y, channel]);
            let (chance, signal) = (bits >> 32, f64::from(bits as i32) / f64::from(i32::MAX));
            let special = |kinds: &[f64], usual| *kinds.get(chance % 64).unwrap_or(&usual);
            let scene = |x| (hash([seed, 0, x % period.width, y, channel]) % 256) as f64;
            let value = match self {
                Self::Bits if depth == Depth::F32 && chance % 64 < 6 => SPECIALS[chance % 64],
                Self::Bits => {
                    bytes.copy_from_slice(&bits.to_le_bytes()[..depth.bytes()]);
                    continue;
                }
                Self::Mask => 255.0 * signal,
                Self::Signal => special(&SPECIALS[3..], signal),
                Self::Wild => special(&SPECIALS, signal),
                Self::Impulses if chance % (size.width.max(size.height) / 100 + 1) > 0 => 0.0,
                Self::Impulses => signal,
                Self::Gentle => (110 + chance % 32) as f64,
                Self::Coordinates => special(&SPECIALS[..1], (160.0 * signal).round() / 8.0),
                Self::Left => scene(x),
                Self::Right => scene(x + [5, 2][y / 11 % 2]),
                Self::Steps if chance % 8 == 0 || (x + 2 * y) % 22 < 3 => INVALID_DISPARITY.into(),
                Self::Steps if chance % 32 == 1 => 120.0 + 120.0 * signal,
                Self::Steps => (x / 11 + y / 5) as f64 % 3.0 * 60.0 + 30.0 + 9.0 * signal,
            };
            with_scalar!(depth, S => bytes.copy_from_slice(bytemuck::bytes_of(&S::saturate(value))));
        }
        mat
    }
}

fn hash(keys: [usize; 5]) -> usize {
    keys.into_iter().fold(1, |hash: usize, key| {
        let mixed = (hash ^ key).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9).rotate_left(31)
    })
}
