use gpumat::{Complex, Depth, HostMat, Margins, Mat, MatRef, PixelType, Rect, Size, Stream};
use gpumat_tests::{assert_refused, assert_same, noise, stream};

/// 10×10, holding 10·y + x.
fn numbered(stream: &Stream) -> Mat<u8> {
    stream.upload(&HostMat::from_fn((10, 10), |x, y| (10 * y + x) as u8).unwrap()).unwrap()
}

fn values(stream: &Stream, mat: &MatRef<u8>) -> Vec<u8> {
    stream.download(mat).unwrap().into_pixels()
}

#[test]
fn a_matrix_reports_its_shape() {
    let mat = stream().zeros::<[u16; 3]>((5, 4)).unwrap();
    assert_eq!((mat.size(), mat.depth(), mat.channels()), (Size::new(5, 4), Depth::U16, 3));
    assert_eq!(
        (mat.pixel_type().bytes(), mat.pitch(), mat.layout().pitch_in_values()),
        (6, 32, 16)
    );
    assert!(!mat.is_empty() && !mat.is_continuous() && mat.row(2).unwrap().is_continuous());
    assert!(stream().zeros_continuous::<[u16; 3]>((5, 4)).unwrap().is_continuous());
}

#[test]
fn rows_columns_and_rectangles_nest() {
    let stream = stream();
    let mat = numbered(&stream);
    assert_eq!(values(&stream, &mat.row(3).unwrap().columns(7..10).unwrap()), [37, 38, 39]);
    assert_eq!(values(&stream, &mat.column(4).unwrap().rows(8..10).unwrap()), [84, 94]);
    let outer = mat.view(Rect::new(2, 1, 6, 5)).unwrap();
    let inner = outer.view(Rect::new(1, 2, 2, 2)).unwrap();
    assert_eq!(values(&stream, &inner), [33, 34, 43, 44]);
    assert_eq!(
        (inner.locate(), inner.pitch()),
        ((Size::new(10, 10), Rect::new(3, 3, 2, 2)), mat.pitch())
    );
}

#[test]
#[allow(clippy::reversed_empty_ranges, reason = "that is the fault")]
fn views_outside_or_reversed_are_refused() {
    let mut mat = numbered(&stream());
    assert_refused(mat.view(Rect::new(8, 0, 3, 1)), &["3x1 at (8, 0)", "10x10"]);
    assert_refused(mat.view(Rect::new(usize::MAX, 0, 2, 1)), &["inside"]);
    assert_refused(mat.row(10), &["inside"]);
    assert_refused(mat.rows(5..3), &["5..3"]);
    assert_refused(mat.split_at_column_mut(11), &["inside"]);
}

#[test]
fn adjusting_stops_at_the_outermost_edge() {
    let stream = stream();
    let mat = numbered(&stream);
    let view = || mat.view(Rect::new(2, 1, 4, 3)).unwrap();
    assert_eq!(view().adjust(Margins::all(2)).unwrap().locate().1, Rect::new(0, 0, 8, 6));
    assert_eq!(
        view().adjust(Margins::all(isize::MAX)).unwrap().locate().1,
        Rect::new(0, 0, 10, 10)
    );
    assert_eq!(values(&stream, &view().adjust(Margins::all(-1)).unwrap()), [23, 24]);
    assert_refused(view().adjust(Margins::all(-2)), &["margins", "cross"]);
    assert_refused(view().adjust(Margins::all(isize::MIN)), &["cross"]);
}

#[test]
fn one_row_and_one_column_are_written() {
    let stream = stream();
    let mut mat = stream.zeros::<u8>((3, 2)).unwrap();
    stream.fill(1, &mut mat.row_mut(1).unwrap()).unwrap();
    stream.fill(2, &mut mat.column_mut(2).unwrap()).unwrap();
    assert_eq!(values(&stream, &mat), [0, 0, 2, 1, 1, 2]);
}

#[test]
fn split_halves_are_written_at_once_and_do_not_grow_into_each_other() {
    let stream = stream();
    let mut mat = numbered(&stream);
    let (left, mut right) = mat.split_at_column_mut(5).unwrap();
    stream.copy_into(&left, &mut right).unwrap();
    assert_eq!(right.adjust(Margins::all(3)).unwrap().locate().1, Rect::new(5, 0, 5, 10));
    assert_eq!(values(&stream, &mat.row(9).unwrap()), [90, 91, 92, 93, 94, 90, 91, 92, 93, 94]);

    let (mut top, mut bottom) = mat.split_at_row_mut(1).unwrap();
    let other = stream.device().stream().unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            other.upload_into(&HostMat::from_fn((10, 1), |_, _| 1_u8).unwrap(), &mut top).unwrap()
        });
        stream.upload_into(&HostMat::from_fn((10, 9), |_, _| 2_u8).unwrap(), &mut bottom).unwrap();
    });
    assert_eq!(values(&stream, &mat), [vec![1; 10], vec![2; 90]].concat());
}

#[test]
fn reshaping_keeps_the_values_in_order() {
    let stream = stream();
    let pixels = noise::<[u8; 3]>((10, 4), 1);
    let pitched = stream.upload(&pixels).unwrap();
    let flat = pitched.as_view().reshape(1, None).unwrap();
    assert_eq!(
        (flat.size(), stream.download(&flat).unwrap().bytes()),
        (Size::new(30, 4), pixels.bytes())
    );
    assert_refused(pitched.as_view().reshape(4, None), &["channels", "30"]);
    assert_refused(pitched.as_view().reshape(None, 2), &["rows", "not continuous"]);

    let mut packed = stream.zeros_continuous::<[u8; 3]>((10, 4)).unwrap();
    stream.copy_into(&pitched, &mut packed).unwrap();
    assert_refused(packed.as_view().reshape(None, 7), &["rows", "120"]);
    assert_refused(packed.as_view().reshape(0, 0), &["channels"]);
    let tall = packed.reshape(4, 15).unwrap();
    assert_eq!(
        (tall.size(), stream.download(&tall).unwrap().bytes()),
        (Size::new(2, 15), pixels.bytes())
    );
}

#[test]
fn types_move_between_compile_time_and_run_time() {
    let stream = stream();
    let mat = stream.zeros_dyn((3, 2), PixelType::new(Depth::F32, 2).unwrap()).unwrap();
    assert_refused(mat.as_view().into_typed::<[f32; 3]>(), &["f32c2", "f32c3"]);
    let complex = mat.into_typed::<Complex<f32>>().unwrap();
    assert_eq!(complex.into_dyn().pixel_type(), PixelType::COMPLEX);
    assert_refused(PixelType::new(Depth::U8, 513), &["channels", "512"]);
}

#[test]
fn empty_matrices_copy_and_transfer() {
    let stream = stream();
    for size in [(0, 0), (5, 0), (0, 5)] {
        let empty = stream.upload(&HostMat::<f32>::zeros(size).unwrap()).unwrap();
        assert!(empty.is_empty());
        assert_eq!(stream.download(&stream.copy(&empty).unwrap()).unwrap().size(), size.into());
    }
    assert!(values(&stream, &numbered(&stream).view(Rect::new(10, 10, 0, 0)).unwrap()).is_empty());
}

#[test]
fn ensuring_a_size_keeps_a_matrix_that_has_it() {
    let stream = stream();
    let pixels = noise::<u8>((6, 3), 1);
    let mut mat = stream.upload(&pixels).unwrap();
    stream.ensure_size(&mut mat, (6, 3)).unwrap();
    assert_same(&stream.download(&mat).unwrap(), &pixels, "kept");
    stream.ensure_size(&mut mat, (2, 1)).unwrap();
    assert_eq!(values(&stream, &mat), [0, 0]);
    let mut mat = mat.into_dyn();
    stream.ensure_size_dyn(&mut mat, (2, 1), PixelType::COMPLEX).unwrap();
    assert_eq!(mat.pixel_type(), PixelType::COMPLEX);
}
