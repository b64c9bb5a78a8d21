//! Fourier transforms and convolution in f64.

use std::f64::consts::TAU;

use gpumat::dft::DftKind;
use gpumat::{Border, Complex, HostMat, Size};

/// A complex value.
pub type Value = Complex<f64>;

/// Σ values(n)·w^(n·k) for each k, where `roots` has the powers of w at even intervals. The sum is
/// taken by the remainders of n after its count's least factor, and leaves out zeros, to save time.
fn sums(values: &[Value], roots: &[Value]) -> Vec<Value> {
    let count = values.len();
    let factor = (2..count).take_while(|it| it * it <= count).find(|it| count.is_multiple_of(*it));
    let (factor, interval) = (factor.unwrap_or(count), roots.len() / count);
    let mut result = vec![Value::ZERO; count];
    for remainder in 0..factor {
        let part: Vec<_> = values[remainder..].iter().step_by(factor).copied().collect();
        if part.iter().all(|value| *value == Value::ZERO) {
            continue;
        }
        let part = if part.len() == 1 { part } else { sums(&part, roots) };
        let mut power = 0;
        for (sum, term) in result.iter_mut().zip(part.iter().cycle()) {
            *sum += term * roots[power];
            power += remainder * interval;
            power -= if power >= roots.len() { roots.len() } else { 0 };
        }
    }
    result
}

fn along_rows(rows: &[Vec<Value>], sign: f64) -> Vec<Vec<Value>> {
    let count = rows[0].len();
    let roots: Vec<_> =
        (0..count).map(|n| Value::cis(sign * TAU * n as f64 / count as f64)).collect();
    rows.iter().map(|row| sums(row, &roots)).collect()
}

fn transposed(rows: &[Vec<Value>]) -> Vec<Vec<Value>> {
    (0..rows[0].len()).map(|x| rows.iter().map(|row| row[x]).collect()).collect()
}

/// The values of a matrix of one f32 or two, row by row.
pub fn values(mat: &HostMat) -> Vec<Value> {
    let pixels = mat.values::<f32>().unwrap().chunks(mat.channels());
    pixels.map(|it| Value::new(it[0].into(), it.get(1).map_or(0.0, |&im| im.into()))).collect()
}

/// The unscaled transform of this size, row by row.
pub fn dft(src: &HostMat, kind: DftKind, size: Size, by_rows: bool) -> Vec<Value> {
    let (input, half) = (values(src), size.width / 2 + 1);
    let padded = |x: usize, y: usize| {
        if x < src.width() && y < src.height() { input[y * src.width() + x] } else { Value::ZERO }
    };
    let width = if kind == DftKind::RealInverse { half } else { size.width };
    let mut rows: Vec<Vec<_>> =
        (0..size.height).map(|y| (0..width).map(|x| padded(x, y)).collect()).collect();
    let sign = if kind.is_inverse() { 1.0 } else { -1.0 };
    if !by_rows {
        rows = transposed(&along_rows(&transposed(&rows), sign));
    }
    for row in &mut rows {
        (width..size.width).for_each(|x| row.push(row[size.width - x].conj()));
    }
    let rows = along_rows(&rows, sign).into_iter();
    match kind {
        DftKind::RealForward => rows.flat_map(|row| row.into_iter().take(half)).collect(),
        DftKind::RealInverse => rows.flatten().map(|value| value.re.into()).collect(),
        _ => rows.flatten().collect(),
    }
}

/// Σ kernel(i)·src(x ± (centre − i)), row by row.
pub fn convolve(
    src: &HostMat<f32>,
    kernel: &HostMat<f32>,
    correlate: bool,
    border: Border,
) -> Vec<Value> {
    let place = |at: usize, i: usize, side: usize, length: usize| {
        let from_centre = i as i64 - side as i64 / 2;
        border.locate(at as i64 + if correlate { from_centre } else { -from_centre }, length)
    };
    let output = |x: usize, y: usize| {
        let term = |(index, &weight): (usize, &f32)| {
            let column = place(x, index % kernel.width(), kernel.width(), src.width());
            let row = place(y, index / kernel.width(), kernel.height(), src.height());
            let value = column.zip(row).and_then(|(x, y)| src.get(x, y));
            f64::from(weight) * value.map_or(border.value(0), f64::from)
        };
        Value::from(kernel.pixels().iter().enumerate().map(term).sum::<f64>())
    };
    (0..src.size().area()).map(|index| output(index % src.width(), index / src.width())).collect()
}
