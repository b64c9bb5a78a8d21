use std::fs;
use std::path::Path;

use gpumat_core::Size;
use gpumat_core::camera::Lens;
use gpumat_io::{
    Assumption, CalibrationFiles, CalibrationOptions, Result, read_calibration, read_camera,
};
use gpumat_tests::data_folder;

use crate::assert_error;

/// The files of each real calibration, the size of its frames, and its baseline.
pub const REAL: [(&[&str], (usize, usize), f64); 14] = [
    (&["chessboard/intrinsics.yml", "chessboard/extrinsics.yml"], (640, 480), 0.083_182),
    (&["chessboard/extrinsics.yml", "chessboard/intrinsics.yml"], (640, 480), 0.083_182),
    (&["chessboard/stereo.yml"], (640, 480), 0.083_182),
    (&["chessboard/stereo.xml"], (640, 480), 0.083_182),
    (&["opencv/rig-intrinsics.yml", "opencv/rig-extrinsics.yml"], (1280, 720), 2.456_610),
    (&["ros/left.yaml", "ros/right.yaml"], (1280, 960), 0.054_887),
    (&["ros/ps4-left.yaml", "ros/ps4-right.yaml"], (632, 400), 0.081_162),
    (&["kalibr/camchain-equidistant.yaml"], (1280, 960), 0.059_133),
    (&["euroc/cam0/sensor.yaml", "euroc/cam1/sensor.yaml"], (752, 480), 0.110_078),
    (&["kitti/calib_cam_to_cam.txt"], (1392, 512), 0.532_725),
    (&["kitti/calib_cam_to_cam.txt"], (1242, 375), 0.532_725),
    (&["kitti/object-000001.txt"], (1242, 375), 0.532_725),
    (&["kitti/odometry-00.txt"], (1241, 376), 0.532_332),
    (&["middlebury/motorcycle-quarter-calib.txt"], (741, 497), 0.193_001),
];

pub const OPENCV: &str = "%YAML:1.0
M1: [500, 0, 320, 0, 500, 240, 0, 0, 1]
M2: [500, 0, 320, 0, 500, 240, 0, 0, 1]
D1: [0.1, 0, 0, 0]
D2: [0.2, 0, 0, 0]
R: [0, 0, 0]
T: !!opencv-matrix
  rows: 3
  cols: 1
  data: [-60., 0., 0.]
";

pub fn read_real(folder: &Path, names: &[&str]) -> Result<CalibrationFiles> {
    read_calibration(names.iter().map(|name| folder.join(name)), &Default::default())
}

pub fn read_texts(
    texts: &[impl AsRef<[u8]>],
    options: CalibrationOptions,
) -> Result<CalibrationFiles> {
    let folder = tempfile::tempdir().unwrap();
    let paths: Vec<_> =
        (0..texts.len()).map(|it| folder.path().join(format!("file{it}"))).collect();
    paths.iter().zip(texts).for_each(|(path, text)| fs::write(path, text).unwrap());
    read_calibration(paths, &options)
}

#[test]
fn every_format_gives_its_baseline_in_metres() {
    let Some(folder) = data_folder("calib") else { return };
    for (names, size, baseline) in REAL {
        let calibration = read_real(&folder, names).unwrap().calibration;
        let rectification = calibration.rectification(size, None).unwrap();
        let found = rectification.pair.baseline();
        assert!((found - baseline).abs() < 2e-6, "{names:?}: {found}");
        let is_raw = calibration.rig.is_some() && size != (1242, 375);
        assert_eq!(rectification.cameras.is_some(), is_raw, "{names:?}");
    }
    let kitti = read_real(&folder, &["kitti/calib_cam_to_cam.txt"]).unwrap().calibration;
    assert_eq!(kitti.rectification((1392, 512), None).unwrap().size(), Size::new(1242, 375));
    let grey = CalibrationOptions { kitti_gray: true, ..Default::default() };
    let grey = read_calibration([folder.join("kitti/odometry-00.txt")], &grey).unwrap();
    assert!((grey.calibration.baseline().unwrap() - 0.537_166).abs() < 1e-6);
    let one = read_camera(folder.join("opencv/sample-left_intrinsics.yml"), &Default::default());
    assert_eq!(one.unwrap().matrix[0][2], 342.283_154_733_083_73);
}

#[test]
fn other_ways_to_save_a_file_read_alike() {
    let Some(folder) = data_folder("calib") else { return };
    let changes: [fn(&str) -> String; 8] = [
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| format!("\u{feff}{text}"),
        |text| text.replace('\n', " \t\n\n"),
        |text| text.replace(": ", ":\t  ").replace(", ", " ,  ").replace("]\n", " ]\n"),
        |text| match text.starts_with('<') {
            true => text.replace("<data>", "<data><!-- row by row -->"),
            false => format!("# Rig: größer = besser\n{}", text.replace('\n', " # checked\n")),
        },
        |text| text.replace("e-0", "E-").replace("e+0", "E").replace(" 0.,", " +0e0,"),
        |text| text.replace("-0.", "-.").replace("baseline=193.001", "baseline = 1.93001e+2"),
    ];
    for (names, ..) in REAL {
        let expected = read_real(&folder, names).unwrap();
        let texts = names.iter().map(|name| fs::read_to_string(folder.join(name)).unwrap());
        for (index, change) in changes.iter().enumerate() {
            let changed: Vec<_> = texts.clone().map(|text| change(&text)).collect();
            let found = read_texts(&changed, Default::default()).map_err(|it| it.to_string());
            assert_eq!(found, Ok(expected.clone()), "change {index} of {names:?}");
        }
    }
}

#[test]
fn what_opencv_leaves_open_is_stated_and_can_be_set() {
    let assumed = read_texts(&[OPENCV], Default::default()).unwrap();
    assert_eq!(assumed.assumptions, [Assumption::Metres, Assumption::NotFisheye]);
    assert_eq!(assumed.calibration.baseline(), Some(60.0));
    let options = CalibrationOptions { unit: Some(0.001), fisheye: true, ..Default::default() };
    let told = read_texts(&[OPENCV], options).unwrap();
    assert_eq!((told.assumptions, told.calibration.baseline()), (vec![], Some(0.06)));
    assert_eq!(told.calibration.rig.unwrap().cameras[1].lens, Lens::Fisheye([0.2, 0.0, 0.0, 0.0]));
}

#[test]
fn a_damaged_file_names_its_fault() {
    let faults: [(&str, &str, &[&str]); 12] = [
        ("D2", "E2", &["file0", "lacks the key D2"]),
        ("-60.", "60.", &["swapped"]),
        ("-60., 0.", "0., -60.", &["above"]),
        ("-60.", "0", &["no distance"]),
        ("-60.", "sixty", &["T", "sixty"]),
        ("-60.", "-60,5", &["T", "3x1", "4 numbers"]),
        ("M2: [500, ", "M2: [", &["M2", "8 numbers", "9"]),
        ("M2: [500", "M2: [-500", &["right camera", "fx"]),
        ("R: [0, 0, 0]", "R: [1, 0, 0, 0, 1, 0, 0, 0, 2]", &["rotation"]),
        ("[0.1, 0", "[0.1, 0, 0, 0, 0, 0, 0, 0, 0.5, 0", &["D1", "thin-prism"]),
        ("  rows", "\trows", &["line", "not tabs"]),
        ("D1: [", "D1: [[", &["file0", "line"]),
    ];
    for (from, to, words) in faults {
        assert_error(read_texts(&[OPENCV.replace(from, to)], Default::default()), words);
    }
    let other = OPENCV.replace("0.2", "0.3");
    assert_error(read_texts(&[OPENCV, &other], Default::default()), &["different", "D2"]);
    assert_error(read_texts(&[""], Default::default()), &["no keys"]);
    assert_error(read_texts(&["name: box"], Default::default()), &["none of the keys"]);
    assert_error(read_texts(&[b"\x89PNG\0"], Default::default()), &["not text"]);
}

#[test]
fn a_missing_file_a_swapped_pair_and_another_size_are_named() {
    let Some(folder) = data_folder("calib") else { return };
    let fails = |names: &[&str], words: &[&str]| assert_error(read_real(&folder, names), words);
    fails(&["opencv/sample-intrinsics.yml"], &["lacks the key R", "extrinsics"]);
    fails(&["chessboard/extrinsics.yml"], &["lacks the key M1", "intrinsics"]);
    fails(&["ros/left.yaml"], &["one camera", "two"]);
    fails(&["ros/right.yaml", "ros/left.yaml"], &["right.yaml", "swapped"]);
    fails(&["ros/left.yaml", "ros/ps4-right.yaml"], &["1280x960", "632x400"]);
    fails(&["euroc/cam1/sensor.yaml", "euroc/cam0/sensor.yaml"], &["swapped"]);
    for (names, (width, height), _) in REAL {
        let calibration = read_real(&folder, names).unwrap().calibration;
        for size in [Size::new(2 * width, 2 * height), Size::new(width / 2, height / 2)] {
            let message = calibration.rectification(size, None).unwrap_err().to_string();
            assert!(message.contains(&size.to_string()), "{message}");
        }
    }
}

#[test]
fn a_cloud_is_binary_little_endian_ply() {
    let folder = tempfile::tempdir().unwrap();
    let point = gpumat_core::cloud::Point { position: [1.0, -2.0, 0.5], color: [7, 8, 9, 255] };
    gpumat_io::write_cloud(folder.path().join("c.ply"), &[point; 2]).unwrap();
    let header = "ply\nformat binary_little_endian 1.0\nelement vertex 2\nproperty float x\n\
        property float y\nproperty float z\nproperty uchar red\nproperty uchar green\n\
        property uchar blue\nend_header\n";
    let vertex = [0, 0, 0x80, 0x3f, 0, 0, 0, 0xc0, 0, 0, 0, 0x3f, 7, 8, 9];
    let expected = [header.as_bytes(), &vertex, &vertex].concat();
    assert_eq!(fs::read(folder.path().join("c.ply")).unwrap(), expected);
}
