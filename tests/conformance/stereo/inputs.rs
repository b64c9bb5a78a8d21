//! Synthetic pairs and maps.

use gpumat::stereo::{Disparity, DisparityScale, INVALID_DISPARITY, Sgm, SgmParams, StereoMatcher};
use gpumat::{HostMat, Pixel, Scalar, Size, Stream};
use gpumat_tests::{Guarded, device, noise, oracle};

pub type Pair<P> = [HostMat<P>; 2];

pub fn map_pixels<P: Pixel, Q: Pixel>(
    image: &HostMat<P>,
    change: impl FnMut(P) -> Q,
) -> HostMat<Q> {
    HostMat::from_pixels(image.pixels().iter().copied().map(change).collect(), image.size())
        .unwrap()
}

/// Noise in which right(x, y) is left(x + 5, y).
pub fn noise_with_shift_5(size: impl Into<Size>, seed: u64) -> Pair<u8> {
    let size = size.into();
    let wide = noise::<u8>((size.width + 5, size.height), seed);
    [0, 5].map(|shift| HostMat::from_fn(size, |x, y| wide.get(x + shift, y).unwrap()).unwrap())
}

/// Patches at several of the disparities that `params` tries, both ends included. Their textures go
/// from flat, where labels tie, to harsh, where slopes saturate; and the right image has noise of
/// its own. So each rule of the matcher decides some pixels.
pub fn patches<S: Scalar, const N: usize>(
    size: impl Into<Size>,
    params: &SgmParams,
    seed: u64,
) -> Pair<[S; N]> {
    let size = size.into();
    let (texture, grain) = (noise::<[u16; N]>((251, 61), seed), noise::<u8>(size, !seed));
    let bits = if size_of::<S>() == 1 { 8 } else { params.significant_bits };
    let surface = |x: i64, y: usize, grain: u8| {
        let x = x.rem_euclid(251) as usize;
        let contrast = [1.1, 0.1, 0.5, 0.0, 0.02][(x / 11 + y / 5) % 5];
        texture.get(x, y % 61).unwrap().map(|value| {
            let brightness = 0.5 + contrast * (f64::from(value) / 65536.0 - 0.5);
            let grain = if contrast > 0.05 { f64::from(grain) / 8192.0 } else { 0.0 };
            S::saturate((brightness + grain) * f64::from(1 << bits))
        })
    };
    let last = params.disparities - 1;
    let labels = [last / 3, 0, last, last.min(5), last / 2, last.saturating_sub(1)];
    let disparity =
        |x: usize, y: usize| i64::from(params.min_disparity) + labels[(x / 29 + y / 3) % 6] as i64;
    let left = HostMat::from_fn(size, |x, y| surface(x as i64, y, 0));
    let right = HostMat::from_fn(size, |x, y| {
        surface(x as i64 + disparity(x, y), y, grain.get(x, y).unwrap())
    });
    [left.unwrap(), right.unwrap()]
}

pub fn sgm_oracle<S: Scalar, const N: usize>(
    pair: &Pair<[S; N]>,
    params: &SgmParams,
) -> HostMat<i16> {
    let grey = |pixel: [S; N]| match pixel.map(|value| value.to_f64() as u64)[..] {
        [red, green, blue, ..] => oracle::color::grey(red, green, blue) as u16,
        _ => pixel[0].to_f64() as u16,
    };
    let significant_bits = if size_of::<S>() == 1 { 8 } else { params.significant_bits };
    let [left, right] = pair.each_ref().map(|image| map_pixels(image, grey));
    oracle::stereo::sgm(&left, &right, &SgmParams { significant_bits, ..*params })
}

pub fn matcher(params: SgmParams) -> Sgm {
    Sgm::new(device(), params).unwrap()
}

/// Matches views with guards around them, into a view full of markers.
pub fn match_views<P: Pixel>(
    stream: &Stream,
    matcher: &mut dyn StereoMatcher,
    [left, right]: &Pair<P>,
    offset: usize,
) -> HostMat<i16> {
    let mut dst = Guarded::<i16>::output(stream, left.size(), i16::TYPE, offset * 7 % 18);
    let (left, right) =
        (Guarded::holding(stream, left, offset), Guarded::holding(stream, right, offset / 2));
    let mut map = Disparity::new(dst.view_mut(), matcher.scale()).unwrap();
    matcher.compute_into(stream, &left.view(), &right.view(), &mut map).unwrap();
    dst.finish(stream)
}

pub fn sixteenths() -> DisparityScale {
    DisparityScale::new(0, 64, 16).unwrap()
}

/// Values from `-spread` to `spread`, of which about `holes` percent are invalid.
pub fn noisy_map(size: impl Into<Size>, spread: i16, holes: u16, seed: u64) -> HostMat<i16> {
    map_pixels(&noise::<[u16; 2]>(size, seed), |[value, chance]| {
        let value = i32::from(value) % (2 * i32::from(spread) + 1) - i32::from(spread);
        if chance % 100 < holes { INVALID_DISPARITY } else { value as i16 }
    })
}
