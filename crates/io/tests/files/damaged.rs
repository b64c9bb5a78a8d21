use std::fs;

use gpumat_core::HostMat;
use gpumat_io::{read, write};
use gpumat_tests::noise;

use crate::arrays::npy;
use crate::{assert_error, read_bytes};

pub fn encoded(name: &str, mat: &HostMat) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path().join(name), mat).unwrap();
    fs::read(folder.path().join(name)).unwrap()
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let (color, floats) =
        (noise::<[u8; 3]>((64, 48), 1).into_dyn(), noise::<f32>((64, 48), 2).into_dyn());
    let images = ["a.png", "a.jpg", "a.tif", "a.bmp", "a.webp", "a.ppm"].map(|name| (name, &color));
    for (name, mat) in
        images.into_iter().chain(["a.pfm", "a.npy", "a.tif"].map(|name| (name, &floats)))
    {
        let bytes = encoded(name, mat);
        for length in (0..200).chain((200..bytes.len() - 40).step_by(97)) {
            assert_error(read_bytes(name, &bytes[..length]), &["cannot read", name]);
        }
        // Some formats end in bytes that the pixels do not need.
        let whole = read_bytes(name, &bytes).unwrap();
        for length in bytes.len() - 40..bytes.len() {
            let found = read_bytes(name, &bytes[..length]);
            assert!(found.ok().is_none_or(|it| it == whole), "{length} bytes of {name}");
        }
    }
}

#[test]
fn a_header_that_claims_a_huge_size_is_refused() {
    assert_error(read_bytes("a.pgm", b"P5\n60000 60000\n255\n123"), &["60000x60000", "limit"]);
    assert_error(
        read_bytes("a.pfm", b"Pf\n900000 900000\n-1\n1234"),
        &["900000x900000", "cut short"],
    );
    assert_error(
        read_bytes("a.npy", &npy("<f8", "False", "(900000, 900000)", &[])),
        &["cut short"],
    );
    let overflowing = npy("<f8", "False", "(1099511627776, 1099511627776)", &[]);
    assert_error(read_bytes("a.npy", &overflowing), &["size"]);

    let mut jpeg = encoded("a.jpg", &noise::<u8>((8, 8), 1).into_dyn());
    let frame = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    jpeg[frame + 5..frame + 9].copy_from_slice([30_000_u16.to_be_bytes(); 2].as_flattened());
    assert_error(read_bytes("a.jpg", &jpeg), &["30000x30000", "too large"]);
}

#[test]
fn what_is_no_matrix_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    assert_error(read(folder.path()), &["a folder"]);
    assert_error(read(folder.path().join("missing.png")), &["missing.png"]);
    assert_error(read_bytes("a.png", b"<html>Not found</html>"), &["a.png", "not a PNG"]);
    assert_error(read_bytes("a.npy", b"1,2,3\n4,5,6\n"), &["a.npy", "header"]);
    assert_error(read_bytes("a.pfm", b"Pf\n1 one\n-1\n1234"), &["\"one\" for the height"]);
    assert_error(read_bytes("a.pfm", b"Pf\n1 1\n0\n1234"), &["scale"]);
    assert_error(read_bytes("a.pfm", b"Pf\n1 1\n-1\n12345678"), &["4 more bytes"]);
}
