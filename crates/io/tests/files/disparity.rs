use std::path::Path;

use gpumat_core::HostMat;
use gpumat_io::{Outputs, Result, read, read_disparity, write};

use crate::assert_error;

fn write_row(path: &Path, pixels: &[f32]) -> Result<()> {
    let mut outputs = Outputs::new();
    outputs.write_disparity(
        path,
        &HostMat::from_pixels(pixels.to_vec(), (pixels.len(), 1)).unwrap(),
    )?;
    outputs.commit()
}

#[test]
fn each_float_format_has_its_own_invalid_value() {
    let folder = tempfile::tempdir().unwrap();
    let pixels = [-3.5, 0.0, 300.0625, f32::NAN];
    for (name, invalid) in [("d.npy", f32::NAN), ("d.tif", f32::NAN), ("d.PFM", f32::INFINITY)] {
        let path = folder.path().join(name);
        write_row(&path, &pixels).unwrap();
        let stored = [-3.5, 0.0, 300.0625, invalid];
        assert_eq!(read(&path).unwrap().bytes(), bytemuck::bytes_of(&stored));
        assert_eq!(read_disparity(&path).unwrap().bytes(), bytemuck::bytes_of(&pixels));
    }
}

#[test]
fn a_kitti_png_tells_zero_from_invalid() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("d.png");
    write_row(&path, &[f32::NAN, 0.0, 1.5, 255.9375]).unwrap();
    assert_eq!(read(&path).unwrap().values::<u16>().unwrap(), [0, 1, 384, 65520]);
    let found = read_disparity(&path).unwrap();
    assert!(found.pixels()[0].is_nan());
    assert_eq!(found.pixels()[1..], [1.0 / 256.0, 1.5, 255.9375]);
}

#[test]
fn a_kitti_png_refuses_what_it_cannot_hold() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("d.png");
    assert_error(write_row(&path, &[1.0, 256.0]), &["d.png", "(1, 0) is 256"]);
    assert_error(write_row(&path, &[-0.0625]), &["d.png", "(0, 0) is -0.0625"]);
    assert!(!path.exists());
}

#[test]
fn integers_of_no_known_unit_are_no_disparity() {
    let folder = tempfile::tempdir().unwrap();
    let [picture, array] = ["d.png", "d.npy"].map(|name| folder.path().join(name));
    write(&picture, &HostMat::<u8>::zeros((2, 2)).unwrap()).unwrap();
    write(&array, &HostMat::<u16>::zeros((2, 2)).unwrap()).unwrap();
    assert_error(read_disparity(picture), &["d.png", "u8c1"]);
    assert_error(read_disparity(array), &["d.npy", "u16c1"]);
}
