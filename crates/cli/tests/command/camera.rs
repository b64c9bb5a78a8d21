//! Calibrations, clouds, and finding the range.

use std::fs;
use std::path::Path;

use gpumat::HostMat;
use gpumat::demo::Scene;
use gpumat_tests::data_folder;
use serde_json::Value;

use crate::sandbox::Sandbox;

fn holding(folder: &Path) -> Sandbox {
    let sandbox = Sandbox::new();
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), sandbox.path(entry.file_name().to_str().unwrap())).unwrap();
    }
    sandbox
}

fn with_demo() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("demo -o . --size 320x180");
    sandbox
}

fn depths_of_cloud(sandbox: &Sandbox, name: &str) -> Vec<f32> {
    let bytes = fs::read(sandbox.path(name)).unwrap();
    let start = bytes.windows(11).position(|it| it == b"end_header\n").unwrap() + 11;
    bytes[start..].chunks(15).map(|it| f32::from_le_bytes(it[8..12].try_into().unwrap())).collect()
}

fn median(mut values: Vec<f32>) -> f32 {
    values.sort_by(f32::total_cmp);
    values[values.len() / 2]
}

#[test]
fn the_cloud_and_the_depth_maps_hold_the_measured_pixels() {
    let sandbox = with_demo();
    let call = "stereo left.png right.png --calib calib.txt";
    sandbox.run(&format!("{call} -o c.ply --depth z.npy --depth z.png --measured m.png"));
    let metres = sandbox.read("z.npy").into_values::<f32>().unwrap();
    let millimetres = sandbox.read("z.png").into_values::<u16>().unwrap();
    let measured = sandbox.read("m.png").into_values::<u8>().unwrap();
    for index in 0..metres.len() {
        assert!(measured[index] == 255 || metres[index].is_nan());
        let rounded = (metres[index] * 1000.0).round();
        assert_eq!(millimetres[index], if rounded < 65_536.0 { rounded as u16 } else { 0 });
    }
    let known: Vec<_> = metres.into_iter().filter(|it| !it.is_nan()).collect();
    assert!(known.len() > 40_000 && known == depths_of_cloud(&sandbox, "c.ply"));
    assert!(known == depths_of_cloud(&sandbox, "cloud.ply"));

    sandbox.run(&format!("{call} -o all.ply --include-filled"));
    assert!(depths_of_cloud(&sandbox, "all.ply").len() > known.len() + 1000);
    sandbox.run(&format!("{call} -o near.ply --max-depth 4"));
    let near: Vec<_> = known.iter().copied().filter(|&it| it <= 4.0).collect();
    assert!(near.len() < known.len() && near == depths_of_cloud(&sandbox, "near.ply"));
    sandbox.run(&format!("{call} -o large.ply --calib-unit cm"));
    assert!((median(depths_of_cloud(&sandbox, "large.ply")) / median(known) - 10.0).abs() < 1e-4);
}

#[test]
fn what_cannot_be_right_is_named() {
    let sandbox = with_demo();
    let scene = Scene::render((160, 90)).unwrap();
    sandbox.write("small.png", &scene.left);
    let fails =
        |call: &str, code, words: &[&str]| sandbox.fails(&format!("stereo {call}"), code, words);
    fails("left.png right.png -o c.ply", 2, &["--calib"]);
    fails("left.png right.png --depth z.pfm", 2, &["--calib"]);
    fails("left.png right.png --calib calib.txt --depth z.jpg", 2, &["--depth", ".pfm"]);
    fails("left.png right.png --calib calib.txt --rectified .", 2, &["left.png", "input"]);
    fails("left.png right.png --calib calib.txt -o c.ply --alpha 2", 2, &["--alpha"]);
    fails("left.png right.png --calib calib.txt -o c.ply --max-depth 0", 2, &["--max-depth"]);
    fails("left.png right.png --calib calib.txt -o c.ply --calib-unit yd", 2, &["--calib-unit"]);
    fails("left.png right.png --calib none.yml -o c.ply", 1, &["none.yml"]);
    fails(
        "small.png small.png --calib calib.txt --rectified new",
        1,
        &["calib.txt", "320x180", "160x90"],
    );
    fails("right.png left.png -o d.png", 1, &["right.png", "swapped", "--force"]);
    assert!(sandbox.notes("stereo right.png left.png -o d.png --force").contains("warning"));
    assert!(sandbox.notes("stereo left.png right.png -o d.png --ndisp 8").contains("--ndisp"));
}

#[test]
fn a_blown_out_area_is_not_measured() {
    let sandbox = with_demo();
    for name in ["left.png", "right.png"] {
        let mut image = sandbox.read(name);
        let row_bytes = image.layout().row_bytes();
        image.bytes_mut()[..60 * row_bytes].fill(255);
        sandbox.write(name, &image);
    }
    sandbox.run("stereo left.png right.png --measured m.png");
    let measured = sandbox.read("m.png").into_values::<u8>().unwrap();
    let (white, rest) = measured.split_at(60 * 320);
    assert!(!white.contains(&255));
    assert!(rest.iter().filter(|&&it| it == 255).count() > rest.len() * 7 / 10);
}

#[test]
fn the_edges_of_a_blank_object_stay_measured() {
    let sandbox = Sandbox::new();
    let wall = gpumat_tests::noise::<u8>((170, 64), 1);
    for (name, side) in [("left.png", 0), ("right.png", 1)] {
        let level = |x: usize, y: usize| {
            let is_inside = (60..100).contains(&(x + 5 * side)) && (12..52).contains(&y);
            if is_inside { 255 } else { wall.get(x + 5 * side, y).unwrap() / 2 }
        };
        sandbox.write(name, &HostMat::from_fn((160, 64), level).unwrap());
    }
    sandbox.run("stereo left.png right.png --measured m.png");
    let measured: HostMat<u8> = sandbox.read("m.png").into_typed().unwrap();
    assert_eq!([60, 80, 99].map(|x| measured.get(x, 32).unwrap()), [255, 0, 255]);
    // Belief propagation calls every pixel valid.
    sandbox.run("stereo left.png right.png --method bp --raw --measured m.png");
    let measured: HostMat<u8> = sandbox.read("m.png").into_typed().unwrap();
    assert_eq!([60, 80, 99].map(|x| measured.get(x, 32).unwrap()), [255, 0, 255]);
}

#[test]
fn a_repeating_pattern_is_not_taken_for_unrectified() {
    let sandbox = Sandbox::new();
    for (side, disparity) in [(8, 5), (12, 20)] {
        for (name, shift) in [("left.png", 0), ("right.png", disparity)] {
            let level = |x: usize, y: usize| [40_u8, 200][((x + shift) / side + y / side) % 2];
            sandbox.write(name, &HostMat::from_fn((160, 64), level).unwrap());
        }
        assert!(sandbox.notes("stereo left.png right.png -o d.npy").contains("repetitive"));
    }
}

#[test]
fn a_range_that_starts_too_high_gets_a_warning() {
    let sandbox = crate::stereo::with_pair();
    let notes = |call: &str| sandbox.notes(&format!("stereo {call} -o d.npy"));
    assert!(notes("left.png right.png --min-disp 10").contains("lower --min-disp"));
    assert!(notes("right.png left.png --min-disp -2").contains("lower --min-disp"));
    assert_eq!(notes("left.png right.png --min-disp 4"), "");
}

#[test]
fn frames_that_seem_not_to_fit_a_calibration_with_no_size_get_a_warning() {
    let sandbox = crate::stereo::with_pair();
    for (cx, cy, is_doubtful) in [(66, 23, false), (52, 19, true)] {
        let line = |key, shift| format!("{key}: 100 0 {cx} {shift} 0 100 {cy} 0 0 0 1 0\n");
        fs::write(sandbox.path("calib.txt"), line("P2", 0) + &line("P3", -10)).unwrap();
        let notes = sandbox.notes("stereo left.png right.png --calib calib.txt --depth z.npy");
        assert_eq!(notes.contains("suggests about 104x38"), is_doubtful, "{notes}");
        assert_eq!(notes.contains("warning"), is_doubtful, "{notes}");
    }
}

#[test]
fn real_scenes_need_no_range_and_only_their_spoilt_pairs_are_refused() {
    let Some(folder) = data_folder("stereo") else { return };
    let scenes: Vec<Value> =
        serde_json::from_slice(&fs::read(folder.join("scenes.json")).unwrap()).unwrap();
    let mut losses = [0.0; 2];
    for scene in &scenes {
        let sandbox = holding(&folder.join(scene["name"].as_str().unwrap()));
        let [given, found] = [format!("--ndisp {}", scene["ndisp"]), String::new()].map(|range| {
            assert_eq!(sandbox.notes(&format!("stereo left.png right.png -o d.pfm {range}")), "");
            sandbox.json("score d.pfm truth.png --json")
        });
        for (loss, key) in losses.iter_mut().zip(["bad1", "bad2"]) {
            *loss +=
                (found[key].as_f64().unwrap() - given[key].as_f64().unwrap()) / scenes.len() as f64;
        }
        sandbox.fails("stereo right.png left.png -o d.pfm", 1, &["swapped"]);
        let mut lowered: HostMat = sandbox.read("right.png");
        let row_bytes = lowered.layout().row_bytes();
        lowered.bytes_mut().rotate_right(5 * row_bytes);
        sandbox.write("lowered.png", &lowered);
        sandbox.fails("stereo left.png lowered.png -o d.pfm", 1, &["not rectified", "--calib"]);
    }
    assert!(scenes.len() == 9 && losses.iter().all(|&loss| loss <= 0.3), "{losses:?}");
}

#[test]
fn the_motorcycle_is_where_its_truth_says() {
    let Some((scenes, files)) = data_folder("stereo").zip(data_folder("calib")) else { return };
    let sandbox = holding(&scenes.join("motorcycle"));
    fs::copy(files.join("middlebury/motorcycle-quarter-calib.txt"), sandbox.path("calib.txt"))
        .unwrap();
    sandbox.run("stereo left.png right.png --calib calib.txt --depth z.pfm");
    let truth = gpumat_io::read_disparity(sandbox.path("truth.png")).unwrap();
    let found = sandbox.read("z.pfm").into_values::<f32>().unwrap();
    let error = |(metres, disparity): (&f32, &f32)| {
        (metres * (disparity + 32.778) / (0.193_001 * 999.421) - 1.0).abs()
    };
    let errors: Vec<_> =
        found.iter().zip(truth.pixels()).map(error).filter(|it| it.is_finite()).collect();
    assert!(errors.len() > found.len() / 2 && median(errors) < 0.005);
    sandbox.fails("stereo right.png left.png --calib calib.txt --depth z.pfm", 1, &["swapped"]);
}

#[test]
fn raw_chessboard_frames_put_the_board_at_its_distance() {
    let Some(folder) = data_folder("calib") else { return };
    let sandbox = holding(&folder.join("chessboard"));
    let expected: Value =
        serde_json::from_slice(&fs::read(sandbox.path("expected.json")).unwrap()).unwrap();
    let calibrations =
        [("01", "--calib intrinsics.yml --calib extrinsics.yml"), ("12", "--calib stereo.xml")];
    for (board, calibration) in calibrations {
        let [left, right] = ["left", "right"].map(|side| format!("{side}{board}.jpg"));
        let notes = sandbox
            .notes(&format!("stereo {left} {right} {calibration} --depth z.npy --rectified r"));
        assert!(notes.contains("0.0832 m") && notes.contains("--calib-unit"), "{notes}");
        assert!(!notes.contains("warning"), "{notes}");
        assert_eq!(sandbox.read("r/right.png").layout(), sandbox.read(&right).layout());
        let depth: HostMat<f32> = sandbox.read("z.npy").into_typed().unwrap();
        let corners = |key: &str| -> Vec<[f32; 2]> {
            serde_json::from_value(expected["corners"][board][key].clone()).unwrap()
        };
        let pairs = corners("left_rectified").into_iter().zip(corners("right_rectified"));
        let errors = pairs.map(|([x, y], [right_x, _])| {
            let metres = depth.get(x.round() as usize, y.round() as usize).unwrap();
            (metres * (x - right_x) / 44.504 - 1.0).abs()
        });
        let errors: Vec<_> = errors.collect();
        assert!(median(errors.clone()) < 0.005, "board {board}: {errors:?}");
        sandbox.fails(&format!("stereo {left} {right} -o d.png"), 1, &["not rectified"]);
        sandbox.fails(&format!("stereo {right} {left} {calibration} -o d.png"), 1, &["swapped"]);
    }
}
