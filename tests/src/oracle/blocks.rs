//! Block matching, and the disparity bilateral filter.

use gpumat::HostMat;
use gpumat::stereo::{BilateralParams, BmParams, BmPrefilter, DisparityScale};

use super::stereo::{INVALID, Point, at, map_of, window};

/// The Sobel slope along x, with replicated borders.
fn slopes(image: &HostMat<u8>) -> HostMat<i16> {
    let (right, bottom) = (image.width() as i64 - 1, image.height() as i64 - 1);
    let value =
        |x: i64, y: i64| i64::from(at(image, (x.clamp(0, right), y.clamp(0, bottom))).unwrap());
    map_of(image.size(), |(x, y)| {
        let row = |j: i64| (2 - j.abs()) * (value(x + 1, y + j) - value(x - 1, y + j));
        (row(-1) + row(0) + row(1)) as i16
    })
}

/// Block matching of a grey pair.
pub fn bm(left: &HostMat<u8>, right: &HostMat<u8>, params: &BmParams) -> HostMat<i16> {
    let (size, left_slopes, radius) = (left.size(), slopes(left), params.window as i64 / 2);
    let [left, right] = [left, right].map(|image| match params.prefilter {
        BmPrefilter::None => map_of(size, |p| at(image, p).unwrap().into()),
        BmPrefilter::XSobel { cap } => {
            let (slopes, cap) = (slopes(image), cap as i16);
            map_of(size, |p| at(&slopes, p).unwrap().clamp(-cap, cap) + cap)
        }
    });
    let cost = |(x, y): Point, disparity: i64| -> u64 {
        let row = |y: i64| {
            let start = |x: i64| (y * size.width as i64 + x - radius) as usize;
            let left = &left.pixels()[start(x)..][..params.window];
            let pairs = left.iter().zip(&right.pixels()[start(x - disparity)..]);
            pairs
                .map(|(left, right)| u64::from(left.abs_diff(*right)))
                .map(|it| it * it)
                .sum::<u64>()
        };
        (y - radius..=y + radius).map(row).sum()
    };
    let (least, count) = (i64::from(params.min_disparity), params.disparities as i64);
    map_of(size, |p @ (x, y)| {
        let fits = |x: i64| [-radius, radius].iter().all(|r| at(&left, (x + r, y + r)).is_some());
        if ![x, x - least, x - (least + count - 1)].into_iter().all(fits) {
            return INVALID;
        }
        let texture: f64 =
            window(radius, p).map(|q| f64::from(at(&left_slopes, q).unwrap().abs())).sum();
        if texture < params.texture_threshold * params.window.pow(2) as f64 {
            return INVALID;
        }
        (least + (0..count).min_by_key(|label| (cost(p, least + label), label ^ 7)).unwrap()) as i16
    })
}

/// The bilateral filter. A grey guide has its value in all three channels.
pub fn bilateral(
    map: &HostMat<i16>,
    scale: DisparityScale,
    guide: &HostMat<[u8; 3]>,
    params: &BilateralParams,
) -> HostMat<i16> {
    let steps = |share: f64| {
        (f64::from(scale.unit()) * scale.range().len() as f64 * share + 0.5).floor() as i64
    };
    let (edge, most) = (steps(params.edge_threshold).max(1), steps(params.max_disc_threshold));
    let weight = |p: Point, q: Point| {
        let (a, b) = (at(guide, p).unwrap(), at(guide, q).unwrap());
        let g = f64::from((0..3).map(|c| a[c].abs_diff(b[c])).max().unwrap());
        let distance = (((p.0 - q.0).pow(2) + (p.1 - q.1).pow(2)) as f64).sqrt();
        let [a, b] =
            [g * g / (2.0 * params.sigma_range.powi(2)), distance / (params.radius + 1) as f64]
                .map(|fall| (4096.0 * (-fall).exp()).round_ties_even() as i64);
        (a * b + 2048) >> 12
    };
    let sweep = |map: HostMat<i16>, parity: i64| {
        let valid = |p| at(&map, p).filter(|&value| value != INVALID).map(i64::from);
        map_of(map.size(), |p @ (x, y)| {
            let Some(own) = valid(p) else { return INVALID };
            let places = [p, (x, y - 1), (x - 1, y), (x, y + 1), (x + 1, y)];
            let is_visited = (x + y) % 2 == parity && places.iter().all(|&q| at(&map, q).is_some());
            let candidates = places.into_iter().filter_map(valid);
            if !is_visited || candidates.clone().all(|value| (value - own).abs() < edge) {
                return own as i16;
            }
            let votes: Vec<_> = window(params.radius as i64, p)
                .filter_map(|q| Some((valid(q)?, weight(p, q))))
                .collect();
            let cost = |v: &i64| {
                votes
                    .iter()
                    .map(|(value, weight)| weight * most.min((value - v).abs()))
                    .sum::<i64>()
            };
            candidates.min_by_key(cost).unwrap() as i16
        })
    };
    (0..params.iterations).flat_map(|_| [0, 1]).fold(map.clone(), sweep)
}
