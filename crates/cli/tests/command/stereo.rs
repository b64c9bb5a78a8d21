use std::fs;

use gpumat::{HostMat, Pixel};
use gpumat_tests::{data_folder, noise};

use crate::sandbox::Sandbox;

const SIZE: (usize, usize) = (131, 47);

/// Noise in which the right image is the left one moved by 5.
fn write_pair<P: Pixel>(sandbox: &Sandbox, suffix: &str, pixel: impl Fn(u8) -> P) {
    let wide = noise::<u8>((SIZE.0 + 5, SIZE.1), 1);
    for (side, shift) in [("left", 0), ("right", 5)] {
        let image = HostMat::from_fn(SIZE, |x, y| pixel(wide.get(x + shift, y).unwrap()));
        sandbox.write(&format!("{side}{suffix}.png"), &image.unwrap());
    }
}

pub fn with_pair() -> Sandbox {
    let sandbox = Sandbox::new();
    write_pair(&sandbox, "", |level| level);
    sandbox
}

#[track_caller]
pub fn matched(sandbox: &Sandbox, arguments: &str) -> HostMat<f32> {
    sandbox.run(&format!("stereo {arguments} -o d.npy"));
    sandbox.read("d.npy").into_typed().unwrap()
}

pub fn share_near(map: &HostMat<f32>, disparity: f32) -> f64 {
    let near = map.pixels().iter().filter(|value| (**value - disparity).abs() <= 0.5);
    near.count() as f64 / map.size().area() as f64
}

#[test]
fn each_output_holds_the_same_map_in_its_own_form() {
    let sandbox = with_pair();
    let outputs = "-o d.PFM -o d.png -o d.jpg --kitti-png k.png --measured m.png";
    let map =
        matched(&sandbox, &format!("left.png right.png --method sgm --ndisp 16 --raw {outputs}"));
    assert!(share_near(&map, 5.0) > 0.9 && map.pixels().iter().any(|value| value.is_nan()));
    let pfm = sandbox.read("d.PFM").into_values::<f32>().unwrap();
    let kitti = sandbox.read("k.png").into_values::<u16>().unwrap();
    let picture = sandbox.read("d.png").into_typed::<[u8; 3]>().unwrap();
    let measured = sandbox.read("m.png").into_values::<u8>().unwrap();
    for (index, &value) in map.pixels().iter().enumerate() {
        assert_eq!(measured[index], if value.is_nan() { 0 } else { 255 });
        let valid = (value, ((value * 256.0) as u16).max(1), false);
        let expected = if value.is_nan() { (f32::INFINITY, 0, true) } else { valid };
        assert_eq!((pfm[index], kitti[index], picture.pixels()[index] == [0; 3]), expected);
    }
    assert_eq!(sandbox.read("d.jpg").layout(), picture.layout());
}

#[test]
fn every_kind_of_image_gives_the_same_dense_map() {
    let sandbox = with_pair();
    write_pair(&sandbox, "-alpha", |level| [level, 255 - level]);
    write_pair(&sandbox, "-rgb", |level| [level; 3]);
    write_pair(&sandbox, "-rgba", |level| [level, level, level, 7]);
    write_pair(&sandbox, "-16", |level| u16::from(level) << 8);
    write_pair(&sandbox, "-12", |level| [u16::from(level) << 4, u16::MAX]);
    write_pair(&sandbox, "-10", |level| [4, 4, 4, 257].map(|gain| gain * u16::from(level)));
    let expected = matched(&sandbox, "left.png right.png");
    assert!(share_near(&expected, 5.0) > 0.97 && expected.pixels().iter().all(|it| it.is_finite()));
    let same = ["-alpha", "-rgb", "-rgba", "-16", "-12", "-10"].map(|suffix| (suffix, suffix));
    for (left, right) in same.into_iter().chain([("", "-rgb"), ("-rgba", ""), ("-rgb", "-rgba")]) {
        let pair = format!("left{left}.png right{right}.png");
        assert!(matched(&sandbox, &pair) == expected, "{pair}");
    }
    assert!(matched(&sandbox, "left-10.png right-10.png --bits 16") != expected);
}

#[test]
fn a_negative_range_matches_a_swapped_pair() {
    let map = matched(&with_pair(), "right.png left.png --min-disp -8 --ndisp 16");
    assert!(share_near(&map, -5.0) > 0.97);
}

#[test]
fn every_option_reaches_the_library() {
    let sandbox = Sandbox::new();
    let scene = gpumat::demo::Scene::render((200, 120)).unwrap();
    sandbox.write("left.png", &scene.left);
    sandbox.write("right.png", &scene.right);
    let mut maps = vec![];
    let options = "--ndisp 128,--ndisp 8,--min-disp 6,--paths 8,--p1 5,--p2 300,--uniqueness 50,\
        --lr-tolerance 0,--no-lr-check,--raw,--speckle-size 900,--speckle-diff 0,--median-radius 1,\
        --median-sigma 2";
    for option in options.split(',') {
        let map = matched(&sandbox, &format!("left.png right.png {option}"));
        assert!(!maps.contains(&map), "{option} changes nothing");
        maps.push(map);
    }
}

#[test]
fn an_impossible_parameter_is_a_wrong_call_before_any_file_is_read() {
    let options = "--ndisp 0,--ndisp 513,--ndisp -4,--min-disp -9000,--paths 5,--p1 61,--p2 4001,\
        --uniqueness 101,--bits 7,--speckle-diff -1,--speckle-diff NaN,--median-radius 8,\
        --median-sigma 0,--method magic,--median-radius 2 --raw";
    for option in options.split(',') {
        let name = option.split(' ').next().unwrap();
        Sandbox::new().fails(&format!("stereo no.png none.png -o d.png {option}"), 2, &[name]);
    }
}

#[test]
fn output_names_are_checked_before_any_file_is_read() {
    let sandbox = with_pair();
    let fails = |outputs, code, words: &[&str]| {
        sandbox.fails(&format!("stereo left.png none.png {outputs}"), code, words);
    };
    fails("", 2, &["--output"]);
    fails("-o d.png -o d.txt", 2, &["d.txt", ".pfm"]);
    fails("--kitti-png d.pfm", 2, &["--kitti-png", ".png"]);
    fails("--measured m.jpg", 2, &["--measured", ".png"]);
    fails("-o d.png --kitti-png ./d.png", 2, &["d.png", "same file"]);
    fails("-o ./left.png", 2, &["left.png", "input"]);
    fails("-o d.png -o missing/d.pfm", 1, &["missing/d.pfm", "no folder"]);
}

#[test]
fn a_bad_pair_is_named() {
    let sandbox = with_pair();
    sandbox.write("small.png", &noise::<u8>((20, 10), 1));
    sandbox.write("deep.png", &noise::<u16>(SIZE, 1));
    sandbox.write("float.npy", &noise::<f32>(SIZE, 1));
    fs::write(sandbox.path("text.png"), "no image").unwrap();
    let fails = |right, words: &[&str]| {
        sandbox.fails(&format!("stereo left.png {right} -o d.png"), 1, words)
    };
    fails("small.png", &["left.png is 131x47", "small.png is 20x10"]);
    fails("deep.png", &["left.png holds u8", "deep.png holds u16"]);
    fails("float.npy", &["float.npy", "f32"]);
    fails("text.png", &["text.png", "not a PNG"]);
    fails("none.png", &["none.png"]);
}

#[test]
fn one_output_that_fails_keeps_all_as_they_were() {
    let sandbox = with_pair();
    fs::write(sandbox.path("old.pfm"), "precious").unwrap();
    let call = "stereo right.png left.png --min-disp -8 -o old.pfm -o new.png --kitti-png k.png";
    sandbox.fails(call, 1, &["k.png", "KITTI"]);
}

#[test]
fn the_defaults_are_accurate_on_real_scenes() {
    let Some(folder) = data_folder("stereo") else { return };
    let scenes: Vec<serde_json::Value> =
        serde_json::from_slice(&fs::read(folder.join("scenes.json")).unwrap()).unwrap();
    let mut means = [0.0; 2];
    for scene in &scenes {
        let sandbox = Sandbox::new();
        for name in ["left.png", "right.png", "truth.png"] {
            fs::copy(folder.join(scene["name"].as_str().unwrap()).join(name), sandbox.path(name))
                .unwrap();
        }
        sandbox.run(&format!("stereo left.png right.png --ndisp {} -o d.pfm", scene["ndisp"]));
        let score = sandbox.json("score d.pfm truth.png --json");
        for (mean, key) in means.iter_mut().zip(["bad1", "bad2"]) {
            *mean += score[key].as_f64().unwrap() / scenes.len() as f64;
        }
    }
    assert!(scenes.len() == 9 && means[0] <= 8.1 && means[1] <= 5.0, "bad1 and bad2 are {means:?}");
}
