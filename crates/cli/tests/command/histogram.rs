use gpumat::{HostMat, Size};

use crate::sandbox::Sandbox;

fn with_images() -> Sandbox {
    let sandbox = Sandbox::new();
    let pixels = vec![[10_u8, 0, 0], [20, 200, 0], [25, 200, 0], [40, 0, 0]];
    sandbox.write("in.png", &HostMat::from_pixels(pixels, (4, 1)).unwrap());
    sandbox.write("mask.png", &HostMat::from_pixels(vec![1_u8, 0, 9, 1], (4, 1)).unwrap());
    sandbox
}

#[test]
fn one_axis_is_an_array_of_one_dimension() {
    let sandbox = with_images();
    sandbox.run("histogram in.png -o h.npy --channels 0 --bins 3 --ranges 10:40");
    assert_eq!(sandbox.read("h.npy").values::<i32>().unwrap(), [1, 2, 0]);
    let file = std::fs::read(sandbox.path("h.npy")).unwrap();
    assert!(String::from_utf8_lossy(&file).replace(' ', "").contains("(3,)"));
    sandbox.run("back-project in.png --histogram h.npy -o out.png --ranges 10:40 --scale 100");
    assert_eq!(sandbox.read("out.png").bytes(), [100, 200, 200, 0]);
}

#[test]
fn a_histogram_may_hold_f64() {
    let sandbox = with_images();
    sandbox.write("h.npy", &HostMat::from_pixels(vec![0.25_f64, 0.5, 1.0], (3, 1)).unwrap());
    sandbox.run("back-project in.png --histogram h.npy -o out.png --ranges 10:40 --scale 100");
    assert_eq!(sandbox.read("out.png").bytes(), [25, 50, 50, 0]);
}

#[test]
fn two_axes_take_a_mask_and_a_second_image() {
    let sandbox = with_images();
    let axes = "--channels 0,1 --ranges 10:40,-256:256";
    sandbox.run(&format!("histogram in.png -o h.npy {axes} --bins 2,4 --mask mask.png"));
    let counts = sandbox.read("h.npy");
    assert_eq!(counts.size(), Size::new(4, 2));
    assert_eq!(counts.values::<i32>().unwrap(), [0, 0, 1, 0, 0, 0, 0, 1]);
    sandbox.run(&format!("back-project in.png --histogram h.npy -o out.png {axes}"));
    assert_eq!(sandbox.read("out.png").bytes(), [1, 0, 1, 0]);
    sandbox.run(
        "histogram in.png --second mask.png -o h.npy --channels 0,0 --bins 1,2 --ranges 0:99,0:10",
    );
    assert_eq!(sandbox.read("h.npy").values::<i32>().unwrap(), [3, 1]);
}

#[test]
fn impossible_axes_name_their_option() {
    let sandbox = with_images();
    for (arguments, option) in [
        ("--channels 3 --bins 4 --ranges 0:256", "--channels"),
        ("--channels 0,1,2 --bins 4,4,4 --ranges 0:9,0:9,0:9", "--channels"),
        ("--channels 0,1 --bins 4 --ranges 0:9,0:9", "--bins"),
        ("--bins 0 --ranges 0:256", "--bins"),
        ("--bins 4 --ranges 9:9", "--ranges"),
        ("--bins 4 --ranges 9", "--ranges"),
        ("--bins 4 --ranges 0:9 --second in.png", "--second"),
    ] {
        sandbox.fails(&format!("histogram in.png -o h.npy {arguments}"), 2, &[option]);
    }
    sandbox.fails("histogram in.png -o h.npy --bins 4 --ranges 0:9 --mask in.png", 1, &["--mask"]);
    sandbox.fails(
        "back-project in.png --histogram mask.png -o o.png --ranges 0:9",
        1,
        &["mask.png", "f32"],
    );
}
