//! Semi-global matching, and the operations on disparity maps.

use gpumat::stereo::{MedianParams, SgmParams, SgmPaths};
use gpumat::{HostMat, Pixel, Size};

pub(super) const INVALID: i16 = -32768;

pub(super) type Point = (i64, i64);

/// The pixel at a point, if that is inside the image.
pub(super) fn at<P: Pixel>(image: &HostMat<P>, (x, y): Point) -> Option<P> {
    image.get(x.try_into().ok()?, y.try_into().ok()?)
}

/// Every point, in reading order.
pub(super) fn points(size: Size) -> impl Iterator<Item = Point> {
    (0..size.height as i64).flat_map(move |y| (0..size.width as i64).map(move |x| (x, y)))
}

pub(super) fn window(radius: i64, (x, y): Point) -> impl Iterator<Item = Point> {
    (-radius..=radius).flat_map(move |dy| (-radius..=radius).map(move |dx| (x + dx, y + dy)))
}

fn index(size: Size, (x, y): Point) -> usize {
    y as usize * size.width + x as usize
}

pub(super) fn map_of(size: Size, value: impl FnMut(Point) -> i16) -> HostMat<i16> {
    HostMat::from_pixels(points(size).map(value).collect(), size).unwrap()
}

/// The top 8 of a value's significant bits.
pub fn level(value: u16, significant_bits: u32) -> u8 {
    (value / (1 << (significant_bits - 8))).min(255) as u8
}

/// Which of the 5×5 pixels around each pixel are darker than it, and its clamped x-Sobel.
fn codes(image: &HostMat<u16>, significant_bits: u32) -> Vec<(u32, i64)> {
    let (right, bottom) = (image.width() as i64 - 1, image.height() as i64 - 1);
    let value = |(x, y): Point| at(image, (x.clamp(0, right), y.clamp(0, bottom))).unwrap();
    let level = |p| i64::from(level(value(p), significant_bits));
    let code = |p @ (x, y): Point| {
        let others = window(2, p).filter(|&q| q != p);
        let census = others.fold(0, |bits, q| 2 * bits + u32::from(value(q) < value(p)));
        let slope = |j: i64| (2 - j.abs()) * (level((x + 1, y + j)) - level((x - 1, y + j)));
        (census, (-1..=1).map(slope).sum::<i64>().clamp(-128, 127))
    };
    points(image.size()).map(code).collect()
}

/// The matching cost of each pixel and label.
fn matching_costs(left: &HostMat<u16>, right: &HostMat<u16>, params: &SgmParams) -> Vec<Vec<i64>> {
    let size = left.size();
    let [left_codes, right_codes] =
        [left, right].map(|image| codes(image, params.significant_bits));
    let cost = |(x, y): Point, label: i64| {
        let partner = (x - i64::from(params.min_disparity) - label, y);
        if at(right, partner).is_none() {
            return 13;
        }
        let (a, b) = (left_codes[index(size, (x, y))], right_codes[index(size, partner)]);
        i64::from((a.0 ^ b.0).count_ones()) + (a.1 - b.1).abs().min(7)
    };
    points(size).map(|p| (0..params.disparities as i64).map(|k| cost(p, k)).collect()).collect()
}

/// The sum over all paths of each pixel's and label's path cost.
fn path_sums(left: &HostMat<u16>, costs: &[Vec<i64>], params: &SgmParams) -> Vec<Vec<i64>> {
    let (size, p1, p2) = (left.size(), i64::from(params.p1), i64::from(params.p2));
    let level = |p| at(left, p).map(|value| i64::from(level(value, params.significant_bits)));
    let mut directions = vec![(1, 0), (-1, 0), (0, 1), (0, -1)];
    if params.paths == SgmPaths::Eight {
        directions.extend([(1, 1), (-1, 1), (1, -1), (-1, -1)]);
    }
    let mut sums = vec![vec![0; params.disparities]; size.area()];
    for (dx, dy) in directions {
        for mut p in points(size).filter(|&(x, y)| level((x - dx, y - dy)).is_none()) {
            let mut path = costs[index(size, p)].clone();
            loop {
                sums[index(size, p)].iter_mut().zip(&path).for_each(|(sum, cost)| *sum += cost);
                let q = p;
                p = (q.0 + dx, q.1 + dy);
                let (Some(here), Some(before)) = (level(p), level(q)) else { break };
                let least = *path.iter().min().unwrap();
                let jump = least + p1.max(10 * p2 / (10 + (here - before).abs()));
                let step = |(k, cost): (usize, &i64)| {
                    let beside = [k.wrapping_sub(1), k + 1].into_iter().filter_map(|j| path.get(j));
                    cost + beside.map(|cost| cost + p1).fold(path[k].min(jump), i64::min) - least
                };
                path = costs[index(size, p)].iter().enumerate().map(step).collect();
            }
        }
    }
    sums
}

/// Semi-global matching of a grey pair. An 8-bit pair has 8 significant bits.
pub fn sgm(left: &HostMat<u16>, right: &HostMat<u16>, params: &SgmParams) -> HostMat<i16> {
    let (size, labels) = (left.size(), params.disparities as i64);
    let sums = path_sums(left, &matching_costs(left, right, params), params);
    let sum = |p: Point, k: i64| sums[index(size, p)][k as usize];
    let min = i64::from(params.min_disparity);
    let right_label = |(u, y): Point| {
        let inside = (0..labels).filter(|k| at(left, (u + min + k, y)).is_some());
        inside.min_by_key(|&k| (sum((u + min + k, y), k), k)).unwrap()
    };
    map_of(size, |p @ (x, y)| {
        let k = (0..labels).min_by_key(|&k| (sum(p, k), k)).unwrap();
        let rivals = |j: i64| i64::from(params.uniqueness) * sum(p, j) < 100 * sum(p, k);
        if (0..labels).any(|j| (j - k).abs() > 1 && rivals(j)) {
            return INVALID;
        }
        if let Some(tolerance) = params.left_right_tolerance {
            let partner = (x - min - k, y);
            if at(right, partner).is_none() || (right_label(partner) - k).abs() > tolerance.into() {
                return INVALID;
            }
        }
        let mut value = 16 * (min + k);
        if 0 < k && k < labels - 1 {
            let (below, above) = (sum(p, k - 1), sum(p, k + 1));
            let (top, bottom) = (8 * (below - above), below.max(above) - sum(p, k));
            value += (2 * top + bottom).div_euclid(2 * bottom);
        }
        value.try_into().unwrap()
    })
}

/// Makes invalid each region of up to `max_size` pixels, in which neighbours are within `max_step`.
pub fn filter_speckles(map: &HostMat<i16>, max_size: usize, max_step: i64) -> HostMat<i16> {
    let size = map.size();
    let valid = |p| at(map, p).filter(|&value| value != INVALID).map(i64::from);
    let (mut filtered, mut seen) = (map.pixels().to_vec(), vec![false; size.area()]);
    for seed in points(size).filter(|&p| valid(p).is_some()) {
        if std::mem::replace(&mut seen[index(size, seed)], true) {
            continue;
        }
        let (mut region, mut visited) = (vec![seed], 0);
        while let Some(&p @ (x, y)) = region.get(visited) {
            visited += 1;
            for q in [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)] {
                let joined = valid(p).zip(valid(q)).is_some_and(|(a, b)| (a - b).abs() <= max_step);
                if joined && !std::mem::replace(&mut seen[index(size, q)], true) {
                    region.push(q);
                }
            }
        }
        if region.len() <= max_size {
            region.into_iter().for_each(|p| filtered[index(size, p)] = INVALID);
        }
    }
    HostMat::from_pixels(filtered, size).unwrap()
}

/// Gives each invalid pixel the smaller of the nearest valid values to its left and right.
pub fn fill_holes(map: &HostMat<i16>) -> HostMat<i16> {
    map_of(map.size(), |(x, y)| {
        let nearest = |step: i64| {
            let mut outward = (0..).map_while(|distance| at(map, (x + step * distance, y)));
            outward.find(|&value| value != INVALID)
        };
        nearest(-1).into_iter().chain(nearest(1)).min().unwrap_or(INVALID)
    })
}

/// How alike the guide is at two points, from 0 to 127.
pub(super) fn likeness(guide: &HostMat<[u8; 3]>, p: Point, q: Point, sigma: f64) -> i64 {
    let [a, b] = [p, q].map(|point| at(guide, point).unwrap());
    let distance: f64 = (0..3).map(|c| f64::from(a[c].abs_diff(b[c]))).sum();
    (127.0 * (-distance / sigma).exp()).round_ties_even() as i64
}

/// The least value that, with all smaller ones, has half of the weight.
pub(super) fn median(mut votes: Vec<(i16, i64)>) -> i16 {
    votes.retain(|vote| vote.1 > 0);
    votes.sort_unstable();
    let (total, mut so_far) = (votes.iter().map(|vote| vote.1).sum::<i64>(), 0);
    let median = votes.into_iter().find(|vote| {
        so_far += vote.1;
        2 * so_far >= total
    });
    median.map_or(INVALID, |vote| vote.0)
}

/// The weighted median. A grey guide has its value in all three channels.
pub fn weighted_median(
    map: &HostMat<i16>,
    guide: &HostMat<[u8; 3]>,
    params: &MedianParams,
) -> HostMat<i16> {
    map_of(map.size(), |p| {
        let vote = |q| {
            let value = at(map, q).filter(|&value| value != INVALID)?;
            Some((value, likeness(guide, p, q, params.sigma)))
        };
        median(window(params.radius as i64, p).filter_map(vote).collect())
    })
}

/// The RGBA colour of a stored value, for `count` disparities from `min` in `unit` steps to a pixel.
pub fn color(value: i16, min: i64, count: i64, unit: i64) -> [u8; 4] {
    if value == INVALID {
        return [0, 0, 0, 255];
    }
    let steps = unit * count;
    let hue = 240 * (steps - (i64::from(value) - unit * min).clamp(0, steps)) / steps;
    let ramp = |z: i64| (255 * z.clamp(0, 60) / 60) as u8;
    [ramp(120 - hue), ramp(hue.min(240 - hue)), ramp(hue - 120), 255]
}

/// The point that `q` gives for a pixel and its stored value, or three NaNs.
pub fn point(q: &[[f64; 4]; 4], (x, y): (usize, usize), value: i16, unit: u32) -> [f64; 3] {
    let input = [x as f64, y as f64, f64::from(value) / f64::from(unit), 1.0];
    let [x, y, z, w] = q.map(|row| row.iter().zip(input).map(|(a, b)| a * b).sum::<f64>());
    if value == INVALID || w == 0.0 { [f64::NAN; 3] } else { [x / w, y / w, z / w] }
}
