//! Real transforms of an odd length, which have no complex one of half the length. Two rows share one
//! as its real and its imaginary part. Their errors mix, so the rows must be those of one image.

use rustfft::Fft;

use super::row_fft::row;
use super::{Aligned, COST, Point};
use crate::rows::{Rows, RowsMut};
use crate::threads::Grain;

/// `src` is cropped or padded with zeros.
pub(super) fn from_real(
    fft: &dyn Fft<f32>,
    src: Rows<'_, f32>,
    scale: f32,
    dst: RowsMut<'_, Point>,
) {
    dst.par_bands_of(Grain::Required(2), COST, |first, mut band| {
        let [mut line, mut scratch] = [fft.len(), fft.get_inplace_scratch_len()].map(Aligned::new);
        let (line, half) = (line.points(), scale / 2.0);
        for y in (0..band.height()).step_by(2) {
            line.fill(Point::ZERO);
            line.iter_mut().zip(row(src, first + y)).for_each(|(to, from)| to.re = from * half);
            let lower = if y + 1 < band.height() { row(src, first + y + 1) } else { &[] };
            line.iter_mut().zip(lower).for_each(|(to, from)| to.im = from * half);
            fft.process_with_scratch(line, scratch.points());
            let pairs = || line[1..].iter().zip(line.iter().rev());
            let upper = band.row(y);
            upper[0] = (2.0 * line[0].re).into();
            upper[1..]
                .iter_mut()
                .zip(pairs())
                .for_each(|(to, (own, mirror))| *to = own + mirror.conj());
            if y + 1 < band.height() {
                let lower = band.row(y + 1);
                lower[0] = (2.0 * line[0].im).into();
                for (to, (own, mirror)) in lower[1..].iter_mut().zip(pairs()) {
                    *to = Point::new(own.im + mirror.im, mirror.re - own.re);
                }
            }
        }
    });
}

/// `src` has a whole half spectrum for each row.
pub(super) fn to_real(fft: &dyn Fft<f32>, src: Rows<'_, Point>, scale: f32, dst: RowsMut<'_, f32>) {
    dst.par_bands_of(Grain::Required(2), COST, |first, mut band| {
        let [mut line, mut scratch] = [fft.len(), fft.get_inplace_scratch_len()].map(Aligned::new);
        let line = line.points();
        for y in (0..band.height()).step_by(2) {
            let [upper, lower] = [y, (y + 1).min(band.height() - 1)].map(|y| src.row(first + y));
            line[0] = Point::new(upper[0].re, lower[0].re) * scale;
            let (rising, falling) = line[1..].split_at_mut(fft.len() / 2);
            let pairs = rising.iter_mut().zip(falling.iter_mut().rev());
            for ((own, mirror), (upper, lower)) in pairs.zip(upper[1..].iter().zip(&lower[1..])) {
                *own = Point::new(upper.re - lower.im, upper.im + lower.re) * scale;
                *mirror = Point::new(upper.re + lower.im, lower.re - upper.im) * scale;
            }
            fft.process_with_scratch(line, scratch.points());
            band.row(y).iter_mut().zip(&*line).for_each(|(to, from)| *to = from.re);
            if y + 1 < band.height() {
                band.row(y + 1).iter_mut().zip(&*line).for_each(|(to, from)| *to = from.im);
            }
        }
    });
}
