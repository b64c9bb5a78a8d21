use gpumat::{Border, Flip, Margins, Mat, Rect};
use gpumat_tests::stream;

const SIDE: usize = 65_537;
const LAST: usize = SIDE - 1;

#[test]
#[ignore = "it needs 9 GB on the device"]
fn matrices_of_over_four_gibibytes() {
    let stream = stream();
    let mut src = stream.filled((SIDE, SIDE), 1_u8).unwrap();
    // The rows lie on both sides of 2^31 and 2^32 bytes.
    let marks = [(5, 32_759), (LAST, 32_761), (9, 65_519), (40_000, 65_521), (LAST - 1, LAST)];
    for (x, y) in marks {
        stream.fill(7, &mut src.view_mut(Rect::new(x, y, 1, 1)).unwrap()).unwrap();
    }
    let check = |dst: gpumat::Result<Mat<u8>>, place: fn(usize, usize) -> (usize, usize), mark| {
        let dst = dst.unwrap();
        for (x, y) in marks.map(|(x, y)| place(x, y)) {
            let row = stream.download(&dst.row(y).unwrap()).unwrap().into_pixels();
            let marked = row.iter().filter(|&&value| value != mark / 7).count();
            assert_eq!((row[x], marked), (mark, 1), "({x}, {y})");
        }
    };
    check(stream.copy_masked(&src, &src), |x, y| (x, y), 7);
    check(stream.convert::<u8, _>(&src, 2.0, 0.0), |x, y| (x, y), 14);
    check(stream.flip(&src, Flip::Both), |x, y| (LAST - x, LAST - y), 7);
    check(stream.transpose(&src), |x, y| (y, x), 7);
    check(stream.pad(&src, Margins::all(3), Border::constant(1.0)), |x, y| (x + 3, y + 3), 7);
}
