mod columns;
mod filter;
mod plan;
mod polar;
mod row_fft;
mod row_pairs;
mod turn;

use std::any::Any;

use gpumat_core::dft::{
    DftEngine, DftOps, Filter, Plan, Polar, Product, Roll, Transform, hann_weights,
};
use gpumat_core::{Complex, RawMat, Result, Size};

use self::filter::CpuFilter;
use self::plan::CpuPlan;
use crate::cache::CACHE_LINE;
use crate::device::CpuStream;
use crate::rows::{Rows, RowsMut};
use crate::simd::dispatch;

type Point = Complex<f32>;

/// About how many times slower than a copy a transform is.
const COST: usize = 4;
const CACHE_LINE_POINTS: usize = CACHE_LINE as usize / size_of::<Point>();

/// Points that start on a cache line, so that no vector straddles two.
struct Aligned(Vec<Point>);

impl Aligned {
    fn new(length: usize) -> Self {
        Self(bytemuck::zeroed_vec(length + CACHE_LINE_POINTS))
    }

    fn points(&mut self) -> &mut [Point] {
        let skipped =
            self.0.as_ptr().addr().wrapping_neg() / size_of::<Point>() % CACHE_LINE_POINTS;
        let length = self.0.len() - CACHE_LINE_POINTS;
        &mut self.0[skipped..][..length]
    }
}

impl DftOps for CpuStream {
    fn plan_dft(&self, transform: &Transform) -> Result<Option<Box<dyn Plan>>> {
        if !transform.allows(DftEngine::RustFft) {
            return Ok(None);
        }
        Ok(Some(Box::new(CpuPlan::new(transform)?)))
    }

    fn dft(&self, plan: &dyn Plan, src: &RawMat, dst: &mut RawMat) -> Result<()> {
        let plan: &CpuPlan = (plan as &dyn Any).downcast_ref().expect("the CPU made it");
        plan.run(self, src, dst)
    }

    fn prepare_filter(&self, response: &RawMat) -> Result<Box<Filter>> {
        Ok(Box::new(CpuFilter::new(self, response)?))
    }

    fn filter(&self, filter: &Filter, src: &RawMat, dst: &mut RawMat) -> Result<()> {
        filter.downcast_ref::<CpuFilter>().expect("the CPU made it").run(self, src, dst)
    }

    fn roll(&self, src: &RawMat, roll: Roll, dst: &mut RawMat) -> Result<()> {
        let (Size { width, height }, channels) = (dst.size(), dst.channels());
        let src = Rows::<u32>::of(src);
        RowsMut::<u32>::of(dst).par_rows(1, |y, row| {
            let y = (roll.shift[1] + if roll.reversed { height - y } else { y }) % height;
            let from = row_fft::row(src, y);
            if !roll.reversed {
                let shift = channels * roll.shift[0];
                let (before, after) = from.split_at(shift.min(from.len()));
                let (first, second) = row.split_at_mut(row.len() - shift);
                copy_padded(after, first);
                return copy_padded(before, second);
            }
            copy_padded(from, row);
            row.reverse();
            row.chunks_exact_mut(channels).for_each(<[u32]>::reverse);
            row.rotate_left(channels * (width - 1 - roll.shift[0]));
        });
        Ok(())
    }

    fn full_spectrum(&self, half: &RawMat, rows: bool, dst: &mut RawMat) -> Result<()> {
        let (half, Size { width, height }) = (Rows::<Point>::of(half), dst.size());
        RowsMut::<Point>::of(dst).par_rows(1, |y, row| {
            let mirror_y = if rows { y } else { (height - y) % height };
            let (own, mirror) = (half.row(y), half.row(mirror_y));
            let (left, right) = row.split_at_mut(own.len());
            left.copy_from_slice(own);
            right.iter_mut().rev().zip(&mirror[1..]).for_each(|(to, from)| *to = from.conj());
            // A column that is its own mirror image keeps its symmetric part.
            for x in [0, width / 2].into_iter().filter(|x| 2 * x % width == 0) {
                row[x] = if y == mirror_y {
                    own[x].re.into()
                } else {
                    (own[x] + mirror[x].conj()) * 0.5
                };
            }
        });
        Ok(())
    }

    fn multiply_spectra(&self, pair: [&RawMat; 2], how: Product, dst: &mut RawMat) -> Result<()> {
        let ([first, second], height) = (pair.map(Rows::<Point>::of), dst.height());
        let cost = if matches!(how, Product::Whitened(_)) { 32 } else { 2 };
        RowsMut::<Point>::of(dst).par_rows(cost, |y, row| {
            let values = row.iter_mut().zip(first.row(y).iter().zip(second.row(y)));
            match how {
                Product::Plain => {
                    dispatch!(self.simd, _simd => for (to, (a, b)) in values { *to = a * b })
                }
                Product::Conjugate => {
                    dispatch!(self.simd, _simd => for (to, (a, b)) in values { *to = a * b.conj() })
                }
                Product::Whitened([across, down]) => {
                    let v = y.min(height - y) as f32;
                    for (u, (to, (&a, &b))) in values.enumerate() {
                        let weight = (-across * (u as f32).powi(2) - down * v * v).exp();
                        *to = direction(a) * direction(b).conj() * weight;
                    }
                }
            }
        });
        Ok(())
    }

    fn polar(&self, src: &RawMat, part: Polar, dst: &mut RawMat) -> Result<()> {
        let src = Rows::<Point>::of(src);
        let cost = if matches!(part, Polar::Phase) { 8 } else { 4 };
        RowsMut::<f32>::of(dst).par_rows(cost, |y, row| {
            dispatch!(self.simd, _simd => polar::of_row(part, src.row(y), row));
        });
        Ok(())
    }

    fn hann_window(&self, src: &RawMat, dst: &mut RawMat) -> Result<()> {
        let (weights, src) =
            (self.tables.get(src.size(), || hann_weights(src.size())), Rows::<f32>::of(src));
        let (across, down) = weights.split_at(src.width());
        RowsMut::<f32>::of(dst).par_rows(1, |y, row| {
            for ((to, from), weight) in row.iter_mut().zip(src.row(y)).zip(across) {
                *to = from * weight * down[y];
            }
        });
        Ok(())
    }

    fn row_peaks(&self, src: &RawMat, dst: &mut RawMat) -> Result<()> {
        // Positive floats are ordered as their bits are.
        let rank = |&bits: &u32| if bits < f32::INFINITY.to_bits() { bits } else { 0 };
        let src = Rows::<u32>::of(src);
        RowsMut::<[u32; 2]>::of(dst).par_rows(src.width(), |y, peak| {
            let ranks = || src.row(y).iter().map(rank);
            let highest = ranks().fold(0, u32::max);
            peak[0] = [highest, ranks().position(|it| it == highest).unwrap_or(0) as u32];
        });
        Ok(())
    }
}

fn copy_padded(from: &[u32], to: &mut [u32]) {
    let (values, padding) = to.split_at_mut(from.len());
    values.copy_from_slice(from);
    padding.fill(0);
}

fn direction(value: Point) -> Point {
    let magnitude = polar::magnitude(value);
    if magnitude > 0.0 { value / magnitude } else { value }
}
