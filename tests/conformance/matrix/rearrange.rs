use gpumat::{Border, Depth, Flip, HostMat, Margins, Size};
use gpumat_tests::oracle::matrix as oracle;
use gpumat_tests::{assert_refused, assert_same, noise, stream};

use super::{Case, cases, large_shapes, typed};

const EDGE_BORDERS: [Border; 4] =
    [Border::Replicate, Border::Reflect, Border::Reflect101, Border::Wrap];

#[test]
fn copy_keeps_every_bit() {
    let stream = stream();
    cases().for_each(|case| {
        case.check(&stream, HostMat::clone, |src, dst| stream.copy_into(src, dst))
    });
}

#[test]
fn flip_equals_the_oracle() {
    let stream = stream();
    for (case, other) in cases().zip([Flip::Vertical, Flip::Both].into_iter().cycle()) {
        for flip in [Flip::Horizontal, other] {
            case.check(
                &stream,
                |src| oracle::flip(src, flip),
                |src, dst| stream.flip_into(src, flip, dst),
            );
        }
    }
}

#[test]
fn flip_of_known_values() {
    let stream = stream();
    let src = stream.upload(&HostMat::from_pixels((1..=9_u8).collect(), (3, 3)).unwrap()).unwrap();
    let flipped = |flip| stream.download(&stream.flip(&src, flip).unwrap()).unwrap().into_pixels();
    assert_eq!(flipped(Flip::Horizontal), [3, 2, 1, 6, 5, 4, 9, 8, 7]);
    assert_eq!(flipped(Flip::Vertical), [7, 8, 9, 4, 5, 6, 1, 2, 3]);
    assert_eq!(flipped(Flip::Both), [9, 8, 7, 6, 5, 4, 3, 2, 1]);
}

#[test]
fn disjoint_views_of_one_parent_can_be_input_and_output() {
    let (stream, image) = (stream(), noise::<[u8; 3]>((226, 113), 1).into_dyn());
    let mut mat = stream.upload(&image).unwrap();
    let (left, mut right) = mat.split_at_column_mut(113).unwrap();
    stream.flip_into(&left, Flip::Horizontal, &mut right).unwrap();
    let expected = oracle::build(image.size(), image.pixel_type(), |x, y| {
        oracle::pixel(&image, x.min(225 - x), y)
    });
    assert_same(&stream.download(&mat).unwrap(), &expected, "mirrored halves");
}

#[test]
fn transpose_equals_the_oracle() {
    let stream = stream();
    // Tiles take the matrix's shape, so each size of a pixel also gets every proportion.
    let sizes = [(3, 700), (20, 300), (600, 3), (300, 17), (150, 140), (530, 9)].map(Size::from);
    let tiled = [1, 2, 3, 4, 5, 15, 16, 31, 32].into_iter().flat_map(|bytes| {
        sizes.map(|size| Case {
            pixel_type: typed(Depth::U8, bytes),
            size,
            src_offset: 0,
            dst_offset: 1,
        })
    });
    for case in cases().chain(tiled).chain(large_shapes(typed(Depth::F32, 1))) {
        case.check(&stream, oracle::transpose, |src, dst| stream.transpose_into(src, dst));
    }
}

#[test]
fn transpose_of_over_a_million_rows_and_back() {
    let stream = stream();
    let tall = HostMat::from_fn((3, 1_100_000), |x, y| ((x + y) % 251) as u8).unwrap().into_dyn();
    for tall in [oracle::convert(&tall, Depth::F32, 1.0, 0.0), tall] {
        let wide = stream.transpose(&stream.upload(&tall).unwrap()).unwrap();
        assert_same(&stream.download(&wide).unwrap(), &oracle::transpose(&tall), "wide");
        let last = stream.download(&wide.column(1_099_999).unwrap()).unwrap();
        assert_eq!(oracle::numbers(&last), [117.0, 118.0, 119.0]);
        assert_same(&stream.download(&stream.transpose(&wide).unwrap()).unwrap(), &tall, "tall");
    }
}

#[test]
fn pad_equals_the_oracle() {
    let stream = stream();
    for (index, case) in cases().filter(|case| !case.size.is_empty()).enumerate() {
        let by = Margins { top: index % 3, bottom: index % 7, left: index % 19, right: index % 23 };
        let each = Border::Constant([300.0, -2.5, 1.5, 70_000.0]);
        let constant = if case.pixel_type.channels() <= 4 { each } else { Border::constant(7.5) };
        for border in [constant, EDGE_BORDERS[index / 3 % 4]] {
            let oracle = |src: &HostMat| oracle::pad(src, by, border);
            case.check(&stream, oracle, |src, dst| stream.pad_into(src, by, border, dst));
        }
    }
}

#[test]
fn pad_wider_than_the_image() {
    let stream = stream();
    let padded = |pixels: &[u8], by, border| {
        let row = HostMat::from_pixels(pixels.to_vec(), (pixels.len(), 1)).unwrap();
        let padded = stream.pad(&stream.upload(&row).unwrap(), by, border).unwrap();
        stream.download(&padded).unwrap().into_pixels()
    };
    for border in EDGE_BORDERS {
        assert_eq!(padded(&[9], Margins::all(3), border), [9; 49], "{border:?}");
    }
    let sides = Margins { left: 5, right: 5, ..Margins::all(0) };
    assert_eq!(padded(&[1, 2, 3], sides, Border::Reflect), [2, 3, 3, 2, 1, 1, 2, 3, 3, 2, 1, 1, 2]);
    assert_eq!(
        padded(&[1, 2, 3], sides, Border::Reflect101),
        [2, 1, 2, 3, 2, 1, 2, 3, 2, 1, 2, 3, 2]
    );
    assert_eq!(padded(&[1, 2, 3], sides, Border::Wrap), [2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2]);
    assert_eq!(padded(&[], Margins::all(1), Border::constant(7.0)), [7; 6]);
}

#[test]
fn wrong_outputs_and_borders_are_refused() {
    let stream = stream();
    let (src, mut dst) = (stream.zeros::<u8>((4, 3)).unwrap(), stream.zeros::<u8>((4, 3)).unwrap());
    assert_refused(stream.transpose_into(&src, &mut dst), &["transpose", "dst", "4x3", "3x4"]);
    assert_refused(stream.pad_into(&src, Margins::all(1), Border::Wrap, &mut dst), &["dst", "6x5"]);
    let mut signed = stream.zeros::<i8>((4, 3)).unwrap();
    assert_refused(
        stream.flip_into(&src, Flip::Both, &mut signed),
        &["flip", "dst", "i8c1", "u8c1"],
    );
    assert_refused(stream.pad(&src, Margins::all(usize::MAX), Border::Wrap), &["margins"]);
    assert_refused(stream.pad(&src, Margins::all(1 << 30), Border::Wrap), &["size", "at most"]);
    assert_refused(
        stream.pad(&src.rows(0..0).unwrap(), Margins::all(1), Border::Wrap),
        &["src", "4x0"],
    );
    let (five, each) =
        (stream.zeros::<[u8; 5]>((1, 1)).unwrap(), Border::Constant([1.0, 2.0, 3.0, 4.0]));
    assert_refused(stream.pad(&five, Margins::all(1), each), &["border", "5 channels"]);
}
