use gpumat_core::{Depth, Dyn, HostMat, PixelType, Rect};
use gpumat_io::{Format, read, write};
use gpumat_tests::noise_of_type;

use crate::assert_error;

const LOSSLESS: [&str; 9] = ["png", "TIF", "bmp", "webp", "pgm", "ppm", "Pnm", "pfm", "NPY"];

fn every_type() -> impl Iterator<Item = PixelType> {
    let with_channels =
        |depth| (1..=5).map(move |channels| PixelType::new(depth, channels).unwrap());
    Depth::ALL.into_iter().flat_map(with_channels).chain([PixelType::COMPLEX])
}

#[test]
fn a_format_keeps_every_bit_or_refuses_the_type() {
    let folder = tempfile::tempdir().unwrap();
    for (extension, pixel_type) in every_type().flat_map(|it| LOSSLESS.map(|name| (name, it))) {
        let path = folder.path().join(format!("{pixel_type}.{extension}"));
        let parent = noise_of_type::<Dyn>((41, 23), pixel_type, 1);
        let view = parent.view(Rect::new(3, 2, 37, 19)).unwrap();
        if !Format::of(&path).unwrap().holds(pixel_type) {
            assert_error(write(&path, &view), &[extension, "holds", &format!("not {pixel_type}")]);
            assert!(!path.exists());
            continue;
        }
        write(&path, &view).unwrap();
        assert!(read(&path).unwrap() == view.to_host_mat().unwrap(), "{}", path.display());
    }
}

#[test]
fn jpeg_stays_close() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ramp.JPEG");
    let ramp = HostMat::from_fn((64, 48), |x, y| [3 * x as u8, 4 * y as u8, 90]).unwrap();
    write(&path, &ramp).unwrap();
    let found = read(&path).unwrap();
    assert_eq!(found.layout(), ramp.layout());
    assert!(found.bytes().iter().zip(ramp.bytes()).all(|(a, b)| a.abs_diff(*b) <= 4));
}

#[test]
fn a_size_that_a_format_cannot_hold_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    for (name, size) in [("a.jpg", (70_000, 1)), ("a.webp", (20_000, 1)), ("a.png", (0, 4))] {
        let image = HostMat::<[u8; 3]>::zeros(size).unwrap();
        assert_error(write(folder.path().join(name), &image), &["cannot write", name]);
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn an_image_goes_by_its_content() {
    let folder = tempfile::tempdir().unwrap();
    let [png, misnamed] = ["a.png", "a.jpg"].map(|name| folder.path().join(name));
    let image = gpumat_tests::noise::<u16>((5, 4), 2).into_dyn();
    write(&png, &image).unwrap();
    std::fs::rename(png, &misnamed).unwrap();
    assert!(read(misnamed).unwrap() == image);
}

/// It decodes to 600 MB, past what the `image` crate allows by default.
#[test]
fn an_image_of_200_megapixels_loads() {
    use std::io::{Seek, SeekFrom, Write};
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("large.ppm");
    let mut file = std::fs::File::create(&path).unwrap();
    file.write_all(b"P6\n16384 12288\n255\n").unwrap();
    file.seek(SeekFrom::Current(3 * (16384 * 12288 - 1))).unwrap();
    file.write_all(&[1, 2, 3]).unwrap();
    let image = read(&path).unwrap().into_typed::<[u8; 3]>().unwrap();
    assert_eq!(image.get(16383, 12287), Some([1, 2, 3]));
}

#[test]
fn two_hundred_megapixels_of_16_bit_color_load() {
    let mut image = HostMat::<[u16; 3]>::zeros((16_320, 12_288)).unwrap();
    *image.pixels_mut().last_mut().unwrap() = [1, 2, 65_535];
    let folder = tempfile::tempdir().unwrap();
    gpumat_io::write(folder.path().join("a.png"), &image).unwrap();
    assert!(gpumat_io::read(folder.path().join("a.png")).unwrap() == image.into_dyn());
}
