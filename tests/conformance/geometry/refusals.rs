use gpumat::geometry::Interpolation::Linear;
use gpumat::geometry::{Map, ResizeFilter, ResizeParams, Transform};
use gpumat_tests::{assert_refused, stream};

#[test]
fn resize_refuses_bad_arguments() {
    let (stream, params) = (stream(), ResizeParams::default());
    let src = stream.zeros::<[u8; 3]>((8, 6)).unwrap();
    assert_refused(stream.resize(&src, (0, 4), params), &["resize", "size", "0x4"]);
    assert_refused(stream.resize(&src, (usize::MAX, usize::MAX), params), &["size"]);
    assert_refused(
        stream.resize(&stream.zeros::<u8>((3, 0)).unwrap(), (4, 4), params),
        &["src", "3x0"],
    );
    assert_refused(
        stream.resize(&stream.zeros::<i32>((3, 3)).unwrap(), (4, 4), params),
        &["src", "i32c1", "f32"],
    );
    assert_refused(
        stream.resize(&stream.zeros::<[u8; 5]>((3, 3)).unwrap(), (4, 4), params),
        &["src", "u8c5", "4"],
    );
    let mut grey = stream.zeros::<u8>((4, 4)).unwrap();
    assert_refused(stream.resize_into(&src, params, &mut grey), &["dst", "u8c1", "u8c3"]);
    for factor in [0.0, -1.0, f64::NAN, f64::INFINITY, 1e30] {
        assert_refused(stream.resize_by(&src, (1.0, factor), params), &["factor", "above 0"]);
    }
    let long = stream.zeros::<u8>((60_001, 1)).unwrap();
    assert_refused(stream.resize(&long, (1, 1), ResizeFilter::Area), &["dst", "1x1", "60000"]);
}

#[test]
fn resize_refuses_sides_whose_tables_would_be_huge() {
    const LONGEST: usize = 1 << 21;
    let stream = stream();
    let src = stream.zeros::<u8>((2, 2)).unwrap();
    for filter in [ResizeFilter::Nearest, ResizeFilter::Cubic, ResizeFilter::Area] {
        for size in [(500_000_000, 1), (1, 500_000_000), (LONGEST + 1, 1)] {
            assert_refused(stream.resize(&src, size, filter), &["size", "2097152"]);
        }
        assert_refused(stream.resize_by(&src, (2e8, 1.0), filter), &["factor", "2097152"]);
        let mut long = stream.zeros::<u8>((LONGEST + 1, 1)).unwrap();
        assert_refused(stream.resize_into(&src, filter, &mut long), &["dst", "2097152"]);
        assert_refused(stream.resize(&long, (1000, 1), filter), &["src", "2097152"]);
    }
    let longest = stream.resize(&src, (LONGEST, 1), ResizeFilter::Nearest).unwrap();
    assert_eq!(stream.download(&longest).unwrap().pixels(), vec![0; LONGEST]);
}

#[test]
fn remap_refuses_bad_arguments() {
    let stream = stream();
    let src = stream.zeros::<u8>((8, 6)).unwrap();
    let [x, short, empty] = [(4, 4), (4, 3), (0, 4)].map(|size| stream.zeros::<f32>(size).unwrap());
    assert_refused(
        stream.remap(&src, Map::planes(&x, &short), Linear),
        &["remap", "map y", "4x3", "4x4"],
    );
    assert_refused(stream.remap(&src, Map::planes(&src, &x), Linear), &["map x", "u8c1", "f32"]);
    assert_refused(stream.remap(&src, Map::planes(&empty, &empty), Linear), &["map", "0x4"]);
    assert_refused(stream.remap(&src, Map::pairs(&x), Linear), &["map", "f32c1", "2"]);
    assert_refused(stream.remap(&src, Map::compact(&x), Linear), &["map", "f32c1", "i16"]);
    assert_refused(stream.remap(&empty, Map::planes(&x, &x), Linear), &["src", "0x4"]);
    let mut dst = stream.zeros::<u8>((5, 4)).unwrap();
    assert_refused(
        stream.remap_into(&src, Map::planes(&x, &x), Linear, &mut dst),
        &["dst", "5x4", "4x4"],
    );
    assert_refused(stream.compact_map_into(Map::planes(&x, &x), &mut dst), &["compact_map", "dst"]);
    let (wide, compact) = (
        stream.zeros::<u8>((40_000, 2)).unwrap(),
        stream.compact_map(Map::planes(&x, &x)).unwrap(),
    );
    assert_refused(
        stream.remap(&wide, Map::compact(&compact), Linear),
        &["src", "40000x2", "32760"],
    );
}

#[test]
fn warp_refuses_bad_arguments() {
    let stream = stream();
    let src = stream.zeros::<u8>((8, 6)).unwrap();
    let warp =
        |row, size| stream.warp(&src, Transform::affine([row, [1.0, 2.0, 0.0]]), size, Linear);
    assert_refused(warp([2.0, 4.0, 1.0], (4, 4)), &["warp", "transform", "invertible"]);
    assert_refused(warp([f64::NAN, 0.0, 0.0], (4, 4)), &["transform", "NaN", "finite"]);
    assert_refused(warp([1.0, 0.0, 0.0], (4, 0)), &["size", "4x0"]);
}
