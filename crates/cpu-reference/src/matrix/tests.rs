use gpumat_core::matrix::{Conversion, Flip, MatrixOps};
use gpumat_core::{Border, Depth, Margins, PixelType, RawMat, Result, Size};

use crate::device::CpuStream;
use crate::rows::RowsMut;
use crate::testing::{assert_always_equal, bytes_of, noise, pools};

const SIZE: Size = Size::new(171, 43);

/// The bytes that each operation with vector code makes of one type.
fn run_all(stream: &CpuStream, pixel_type: PixelType) -> Vec<Vec<u8>> {
    let (depth, channels) = (pixel_type.depth(), pixel_type.channels());
    let (src, byte) = (noise(stream, SIZE, pixel_type, 0), PixelType::single(Depth::U8));
    let (src, mut mask) = (src.raw(), noise(stream, SIZE, byte, 1));
    RowsMut::<u8>::of(mask.raw_mut()).par_rows(1, |_, row| row.iter_mut().for_each(|it| *it &= 1));

    let mut results = Vec::new();
    let mut run = |size, pixel_type, operation: &dyn Fn(&mut RawMat) -> Result<()>| {
        let mut dst = noise(stream, size, pixel_type, 2);
        operation(dst.raw_mut()).unwrap();
        results.push(bytes_of(&dst));
    };
    run(SIZE, pixel_type, &|dst| stream.flip(src, Flip::Both, dst));
    for border in [Border::Reflect101, Border::Wrap, Border::Replicate] {
        let by = Margins { left: 200, top: 2, right: 5, bottom: 1 };
        let size = Size::new(SIZE.width + 205, SIZE.height + 3);
        run(size, pixel_type, &|dst| stream.pad(src, by, &border, dst));
    }
    run(SIZE.transposed(), pixel_type, &|dst| stream.transpose(src, dst));
    run(SIZE, pixel_type, &|dst| stream.copy_masked(src, mask.raw(), dst));
    run(SIZE, pixel_type, &|dst| {
        let plane = |_| noise(stream, SIZE, PixelType::single(depth), 3);
        let mut planes: Vec<_> = (0..channels).map(plane).collect();
        stream.split(src, &mut planes.iter_mut().map(|it| it.raw_mut()).collect::<Vec<_>>())?;
        stream.merge(&planes.iter().rev().map(|it| it.raw()).collect::<Vec<_>>(), dst)
    });
    for to in Depth::ALL {
        let in_f64 = [depth, to].iter().any(|it| matches!(it, Depth::I32 | Depth::F64));
        let conversion = Conversion { scale: 1.7, offset: -0.5, in_f64 };
        run(SIZE, pixel_type.with_depth(to), &|dst| stream.convert(src, conversion, dst));
    }
    if depth == Depth::U8 {
        let tables = noise(stream, Size::new(256, channels), byte, 4);
        run(SIZE, pixel_type, &|dst| stream.look_up(Some(src), tables.raw(), dst));
    }
    results
}

#[test]
fn every_simd_level_and_pool_gives_the_same_bytes() {
    let pools = pools();
    for (depth, channels) in
        Depth::ALL.into_iter().flat_map(|it| [1, 2, 3, 4, 5, 6, 7, 8].map(move |n| (it, n)))
    {
        let pixel_type = PixelType::new(depth, channels).unwrap();
        assert_always_equal(&pools, pixel_type, &|stream| run_all(stream, pixel_type));
    }
}
