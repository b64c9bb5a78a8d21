//! The steps of the dense chain, as docs/accuracy.md defines them. `unit` is the steps in a pixel.

use std::ops::RangeInclusive;

use gpumat::HostMat;

use super::stereo::{INVALID, Point, at, likeness, map_of, median, window};

const SIGMA: f64 = 25.0;

fn valid(map: &HostMat<i16>, p: Point) -> Option<i64> {
    at(map, p).filter(|&value| value != INVALID).map(i64::from)
}

/// The offsets of every second row and column of a 13×13 window.
fn sparse_window() -> impl Iterator<Item = Point> {
    window(3, (0, 0)).map(|(dx, dy)| (2 * dx, 2 * dy))
}

fn is_jump(difference: i64, unit: i64) -> bool {
    2 * difference.abs() > 3 * unit
}

/// The column and value of the nearest valid pixel in a row, from `x` on in steps of `step`.
fn nearest(map: &HostMat<i16>, (x, y): Point, step: i64) -> Option<(i64, i64)> {
    let columns = (0..).map(|distance| x + step * distance);
    columns.take_while(|&x| at(map, (x, y)).is_some()).find_map(|x| Some((x, valid(map, (x, y))?)))
}

/// Drops a pixel that follows three invalid ones, or whose like neighbours are mostly farther away.
pub fn trim(map: &HostMat<i16>, guide: &HostMat<[u8; 3]>, unit: i64) -> HostMat<i16> {
    map_of(map.size(), |p @ (x, y)| {
        let Some(value) = valid(map, p) else { return INVALID };
        let (mut farther, mut total) = (0, 0);
        for q in sparse_window().map(|(dx, dy)| (x + dx, y + dy)) {
            let Some(other) = valid(map, q) else { continue };
            let weight = likeness(guide, p, q, SIGMA);
            total += weight;
            farther += if other < value && is_jump(value - other, unit) { weight } else { 0 };
        }
        let ends_hole = (1..=3).all(|back| at(map, (x - back, y)) == Some(INVALID));
        if ends_hole || 2 * farther > total { INVALID } else { value as i16 }
    })
}

/// The rise and the run of the first surface of a row.
fn slope(map: &HostMat<i16>, y: i64, unit: i64) -> (i64, i64) {
    let Some((first, _)) = nearest(map, (0, y), 1) else { return (0, 0) };
    let rises =
        (first..first + 32).filter_map(|x| Some(valid(map, (x + 4, y))? - valid(map, (x, y))?));
    let rises: Vec<_> = rises.take_while(|&rise| !is_jump(rise, unit)).collect();
    (rises.iter().sum(), 4 * rises.len() as i64)
}

/// Fills the holes. `range` holds the values of the disparities that were tried.
pub fn fill(
    map: &HostMat<i16>,
    guide: &HostMat<[u8; 3]>,
    unit: i64,
    range: RangeInclusive<i64>,
) -> HostMat<i16> {
    let slopes: Vec<_> = (0..map.size().height as i64).map(|y| slope(map, y, unit)).collect();
    map_of(map.size(), |p @ (x, y)| {
        if let Some(value) = valid(map, p) {
            return value as i16;
        }
        let (left, right) = (nearest(map, p, -1), nearest(map, p, 1));
        if let (None, Some((first, value))) = (left, right) {
            let near = (y - 8..=y + 8).filter_map(|y| slopes.get(usize::try_from(y).ok()?));
            let (rise, run) = near.fold((0, 0), |sum, slope| (sum.0 + slope.0, sum.1 + slope.1));
            let rise = rise.signum() * rise.abs().min(run * unit / 8);
            let change =
                (rise * (first - x).min(value / unit).max(0)).checked_div(run).unwrap_or(0);
            return (value - change).clamp(value.min(*range.start()), value.max(*range.end()))
                as i16;
        }

        let vote = |q: Point, value: i64| {
            let hidden = right
                .is_some_and(|(column, right)| (x + 1) * unit - value >= column * unit - right);
            let factor = if hidden { 16 } else { 1 } * if q.1 == y { 3 } else { 1 };
            (value as i16, (likeness(guide, p, q, SIGMA) + 2) * factor)
        };
        let sides = left.into_iter().chain(right);
        let mut votes: Vec<_> = sides.clone().map(|(x, value)| vote((x, y), value)).collect();
        votes.extend(sides.map(|(_, value)| (value as i16, 64)).min());
        for (dx, dy) in window(1, (0, 0)).filter(|&(_, dy)| dy != 0) {
            let probes = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32].map(|far| (x + far * dx, y + far * dy));
            votes.extend(probes.into_iter().find_map(|q| Some(vote(q, valid(map, q)?))));
        }
        median(votes)
    })
}

/// Averages each pixel with the pairs of opposite neighbours that lie on a line with it.
pub fn smooth(map: &HostMat<i16>, unit: i64) -> HostMat<i16> {
    map_of(map.size(), |p @ (x, y)| {
        let Some(value) = valid(map, p) else { return INVALID };
        let near = |q| valid(map, q).filter(|other| (other - value).abs() <= 3 * unit);
        let in_line = |(dx, dy): Point| {
            let (one, opposite) = (near((x + dx, y + dy))?, near((x - dx, y - dy))?);
            (!is_jump(one + opposite - 2 * value, unit)).then_some(one as f64)
        };
        let values: Vec<_> = sparse_window().filter_map(in_line).collect();
        (values.iter().sum::<f64>() / values.len() as f64).round() as i16
    })
}

/// 255 where the dense map is within 3 pixels of a match.
pub fn measured(dense: &HostMat<i16>, matched: &HostMat<i16>, unit: i64) -> HostMat<u8> {
    let mark = |x, y| {
        let p = (x as i64, y as i64);
        let both = valid(dense, p).zip(valid(matched, p));
        if both.is_some_and(|(a, b)| (a - b).abs() <= 3 * unit) { 255 } else { 0 }
    };
    HostMat::from_fn(dense.size(), mark).unwrap()
}
