use gpumat::geometry::{Alignment, ResizeFilter, ResizeParams};
use gpumat::{Depth, Size};

use super::{Image, Tap, blend, interpolating_taps, saturate, up, weighted_sum};

/// `src` at another size.
pub fn resize(src: &Image, size: Size, params: ResizeParams) -> Image {
    let axis = |n: usize, m: usize| -> Vec<_> {
        (0..m).map(|i| taps(i as i64, n as i64, m as i64, params, src.depth)).collect()
    };
    let (columns, rows) = (axis(src.size.width, size.width), axis(src.size.height, size.height));
    let (right, bottom) = (src.size.width as i64 - 1, src.size.height as i64 - 1);
    let at = |x: i64, y: i64, c| src.at(x.clamp(0, right) as usize, y.clamp(0, bottom) as usize, c);
    match (params.filter, src.depth) {
        (ResizeFilter::Nearest, _) => {
            src.like(size, |x, y, c| at(columns[x][0].0, rows[y][0].0, c))
        }
        (ResizeFilter::Linear, Depth::U8) => src.like(size, |x, y, c| {
            let along_row = |row| weighted_sum(&columns[x], |column| at(column, row, c)) as i64;
            let part = |&(row, weight): &Tap| (weight as i64 * (along_row(row) >> 4)) >> 16;
            ((rows[y].iter().map(part).sum::<i64>() + 2) >> 2) as f64
        }),
        (ResizeFilter::Linear | ResizeFilter::Cubic, depth) => src.like(size, |x, y, c| {
            blend(&columns[x], &rows[y], depth, |column, row| at(column, row, c))
        }),
        (filter, _) => by_axes(src, &columns, &rows, filter == ResizeFilter::Area),
    }
}

fn by_axes(src: &Image, columns: &[Vec<Tap>], rows: &[Vec<Tap>], is_area: bool) -> Image {
    let finish = |sum: f64, divisor: f64| match src.depth {
        Depth::F32 => sum / divisor,
        depth => saturate(up(sum, divisor), depth),
    };
    let pass = |image: &Image, is_vertical: bool| {
        let Size { width, height } = image.size;
        let size = if is_vertical { (width, rows.len()) } else { (columns.len(), height) };
        image.like(size.into(), |x, y, c| {
            let sum = match is_vertical {
                true => weighted_sum(&rows[y], |row| image.at(x, row as usize, c)),
                false => weighted_sum(&columns[x], |column| image.at(column as usize, y, c)),
            };
            if is_area { sum } else { finish(sum, antialiased_one(src.depth)) }
        })
    };
    let vertical_first = columns.len() > 4 * src.size.width && src.size.height > 4 * rows.len();
    let mut result = pass(&pass(src, vertical_first), !vertical_first);
    if is_area {
        result.values.iter_mut().for_each(|sum| *sum = finish(*sum, src.size.area() as f64));
    }
    result
}

fn antialiased_one(depth: Depth) -> f64 {
    match depth {
        Depth::F32 => 1.0,
        Depth::U8 => 16384.0,
        _ => 32768.0,
    }
}

/// For output `i` of `m`, from `n` inputs.
fn taps(i: i64, n: i64, m: i64, params: ResizeParams, depth: Depth) -> Vec<Tap> {
    let is_centered = params.alignment == Alignment::Center;
    let (numerator, denominator) =
        if is_centered { ((2 * i + 1) * n - m, 2 * m) } else { (i * n, m) };
    let base = numerator.div_euclid(denominator);
    let t = (numerator - base * denominator) as f64 / denominator as f64;
    match params.filter {
        ResizeFilter::Nearest if is_centered => vec![((2 * i + 1) * n / (2 * m), 1.0)],
        ResizeFilter::Nearest => vec![(i * n / m, 1.0)],
        ResizeFilter::Linear => interpolating_taps(base, t, None, depth),
        ResizeFilter::Cubic => {
            interpolating_taps(base, t, Some(if is_centered { -0.75 } else { -0.5 }), depth)
        }
        ResizeFilter::Area => (i * n / m..=(i + 1) * n / m)
            .map(|j| (j, (((i + 1) * n).min((j + 1) * m) - (i * n).max(j * m)).max(0) as f64))
            .collect(),
        filter => antialiased_taps(i, n, m, filter == ResizeFilter::AntialiasedCubic, depth),
    }
}

fn antialiased_taps(i: i64, n: i64, m: i64, is_cubic: bool, depth: Depth) -> Vec<Tap> {
    let filter = |d: f64| match is_cubic {
        false => (1.0 - d).max(0.0),
        true if d < 1.0 => (1.5 * d - 2.5) * d * d + 1.0,
        true => -0.5 * (d - 1.0) * (d - 2.0).min(0.0).powi(2),
    };
    let distance =
        |j: i64| ((2 * j + 1) * m - (2 * i + 1) * n).abs() as f64 / (2 * n.max(m)) as f64;
    let (middle, reach) = (i * n / m, 3 * (n / m + 2));
    let inputs = (middle - reach).max(0)..(middle + reach).min(n);
    let taps: Vec<_> = inputs.map(|j| (j, filter(distance(j)))).collect();
    let total: f64 = taps.iter().map(|tap| tap.1).sum();
    let rounded = |sum: f64| (sum / total * antialiased_one(depth)).round_ties_even();
    let mut sum = 0.0;
    let normalised = |(j, weight): Tap| {
        let before = sum;
        sum += weight;
        (j, if depth.is_float() { weight / total } else { rounded(sum) - rounded(before) })
    };
    taps.into_iter().map(normalised).collect()
}
