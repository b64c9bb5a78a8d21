use gpumat_core::matrix::encode_border;
use gpumat_core::{Border, Margins, RawMat};

use super::fill::Pattern;
use super::{copy_row, with_common_size};
use crate::rows::{Rows, RowsMut};

pub(super) fn pad(src: &RawMat, by: Margins, border: &Border, dst: &mut RawMat) {
    let constant = Pattern::new(&encode_border(border, src.pixel_type()), dst.width());
    let (bytes, src) = (src.pixel_type().bytes(), Rows::<u8>::of(src));
    // A constant border has no such columns.
    let offsets = |first: i64, count: usize| -> Vec<u32> {
        let columns = (first..).take(count).map_while(|x| border.locate(x, src.width()));
        columns.map(|x| (x * bytes) as u32).collect()
    };
    let margins = [offsets(-(by.left as i64), by.left), offsets(src.width() as i64, by.right)];
    RowsMut::of(dst).par_rows(1, |y, row| {
        let Some(y) = border.locate(y as i64 - by.top as i64, src.height()) else {
            return constant.write(row);
        };
        let src = src.row(y);
        let (left, rest) = row.split_at_mut(by.left * bytes);
        let (middle, right) = rest.split_at_mut(src.len());
        let fill_margin = |margin: &mut [u8], offsets: &[u32]| {
            if offsets.is_empty() {
                return constant.write(margin);
            }
            with_common_size!(bytes => {
                for (pixel, &offset) in margin.chunks_exact_mut(bytes).zip(offsets) {
                    pixel.copy_from_slice(&src[offset as usize..][..bytes]);
                }
            });
        };
        fill_margin(left, &margins[0]);
        copy_row(src, middle);
        fill_margin(right, &margins[1]);
    });
}
