//! Files that other programs wrote.

use std::path::{Path, PathBuf};

use gpumat_core::{Depth, HostMat};
use gpumat_io::{read, read_disparity};
use gpumat_tests::data_folder;

fn files_in(folder: &Path) -> impl Iterator<Item = (PathBuf, String)> + use<> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), path.file_stem().unwrap().to_str().unwrap().into()))
}

fn reference(formats: &Path, name: &str) -> HostMat {
    read(formats.join(format!("reference/{name}.png"))).unwrap()
}

fn mean_difference(a: &HostMat, b: &HostMat) -> f64 {
    let differences = a.bytes().iter().zip(b.bytes()).map(|(a, b)| f64::from(a.abs_diff(*b)));
    differences.sum::<f64>() / a.bytes().len() as f64
}

#[test]
fn every_file_loads_as_its_reference() {
    let Some(formats) = data_folder("formats") else { return };
    let folders = ["bmp", "jpeg", "pfm", "pnm", "tiff", "webp"];
    let files: Vec<_> = folders.iter().flat_map(|name| files_in(&formats.join(name))).collect();
    assert!(files.len() >= 37);
    for (path, name) in files {
        let (found, reference) = (read(&path).unwrap(), |name| reference(&formats, name));
        let kind = name.split('-').next().unwrap();
        let is_right = match kind {
            _ if path.extension().unwrap() == "jpg" || name.ends_with("lossy") => {
                let expected = reference(if kind == "grey" { "grey8" } else { "rgb8" });
                found.layout() == expected.layout() && mean_difference(&found, &expected) <= 5.0
            }
            "disparity" => {
                let expected = read_disparity(formats.join("reference/disparity-x256.png"));
                read_disparity(&path).unwrap() == expected.unwrap()
            }
            "rgb" => {
                let levels =
                    found.values::<f32>().unwrap().iter().map(|it| (it * 255.0).round() as u8);
                levels.eq(reference("rgb8").into_values::<u8>().unwrap())
            }
            "grey12" => {
                let top =
                    |mat: HostMat| mat.into_values::<u16>().unwrap().into_iter().map(|it| it >> 4);
                top(found).eq(top(reference("grey16")))
            }
            "palette" => found == reference("palette-rgb8"),
            _ => found == reference(kind),
        };
        assert!(is_right, "{}", path.display());
    }
}

#[test]
fn every_kind_of_png_loads_at_its_own_depth_and_channel_count() {
    let Some(folder) = data_folder("formats/png") else { return };
    let files: Vec<_> = files_in(&folder).filter(|(_, name)| name != "PngSuite").collect();
    assert!(files.len() >= 37);
    for (path, name) in files {
        let found = read(&path).unwrap();
        let channels = match &name[4..6] {
            "0g" => 1,
            "4a" => 2,
            "6a" => 4,
            _ => 3,
        } + usize::from(name.starts_with("tb"));
        let depth = if name.ends_with("16") { Depth::U16 } else { Depth::U8 };
        assert_eq!((found.depth(), found.channels()), (depth, channels), "{name}");
        let plain_twin = folder.join(name.replace("basi", "basn") + ".png");
        assert!(found == read(plain_twin).unwrap(), "{name}");
    }
}
