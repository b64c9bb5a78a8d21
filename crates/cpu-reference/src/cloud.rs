use gpumat_core::cloud::{CloudOps, Point};
use gpumat_core::{RawMat, Result};

use crate::device::CpuStream;
use crate::rows::{Rows, RowsMut};
use crate::threads::{share_out, threads_for};

impl CloudOps for CpuStream {
    fn compact_points(
        &self,
        points: &RawMat,
        colors: &RawMat,
        max_depth: f32,
        dst: &mut RawMat,
        count: &mut RawMat,
    ) -> Result<()> {
        let (channels, colors) = (colors.channels(), Rows::<u8>::of(colors));
        let points = Rows::<[f32; 3]>::of(points);
        let is_kept = |position: &[f32; 3]| position[2] > 0.0 && position[2] <= max_depth;
        let threads = threads_for(&[points.width(), points.height(), size_of::<Point>()]);
        let mut counts = vec![0; points.height()];
        share_out(&mut counts, threads, &|y, count| {
            *count = points.row(y).iter().filter(|it| is_kept(it)).count();
        });
        RowsMut::<i32>::of(count).row(0)[0] = counts.iter().sum::<usize>() as i32;

        let mut dst = RowsMut::<Point>::of(dst);
        let mut rest = dst.row(0);
        let places = counts.iter().flat_map(|&it| rest.split_off_mut(..it));
        share_out(places, threads, &|y, place| {
            let pixels = points.row(y).iter().zip(colors.row(y).chunks_exact(channels));
            for (point, (&position, color)) in
                place.iter_mut().zip(pixels.filter(|it| is_kept(it.0)))
            {
                let level = |channel: usize| color[channel.min(channels - 1)];
                *point = Point { position, color: [level(0), level(1), level(2), 255] };
            }
        });
        Ok(())
    }
}
