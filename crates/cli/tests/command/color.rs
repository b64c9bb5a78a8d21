use gpumat::HostMat;

use crate::sandbox::Sandbox;

#[test]
fn color_reads_each_kind_of_frame() {
    let sandbox = Sandbox::new();
    sandbox.write("rgb.png", &HostMat::from_pixels(vec![[200_u8, 100, 50]], (1, 1)).unwrap());
    sandbox.write(
        "nv12.npy",
        &HostMat::from_pixels(vec![128_u8, 128, 128, 128, 100, 200], (2, 3)).unwrap(),
    );
    sandbox.write("yuyv.npy", &HostMat::from_pixels(vec![[54_u8, 99], [54, 255]], (2, 1)).unwrap());
    for (arguments, expected) in [
        ("rgb.png --to hsv", vec![10, 191, 200]),
        ("rgb.png --from rgb --to gray", vec![124]),
        ("rgb.png --from bgr --to rgba", vec![50, 100, 200, 255]),
        ("nv12.npy --from nv12 --to rgb", [245, 83, 74].repeat(4)),
        ("yuyv.npy --from yuyv --to bgr --standard bt709 --full-range", [0, 0, 254].repeat(2)),
    ] {
        sandbox.run(&format!("color {arguments} -o out.png"));
        assert_eq!(sandbox.read("out.png").bytes(), expected, "{arguments}");
    }
    sandbox.fails("color rgb.png -o out.png --to nv12", 2, &["--to"]);
    sandbox.fails("color rgb.png -o out.png --from nv12 --to rgb", 1, &["rgb.png", "u8c3"]);
}

#[test]
fn mean_shift_joins_near_colours_and_keeps_edges() {
    let sandbox = Sandbox::new();
    let row = |levels: [u8; 4]| HostMat::from_fn((4, 1), |x, _| [levels[x]; 3]).unwrap();
    sandbox.write("in.png", &row([200, 10, 14, 200]));
    sandbox.run("mean-shift in.png -o out.png --spatial 1 --range 10");
    assert_eq!(sandbox.read("out.png").bytes(), row([200, 12, 12, 200]).bytes());
    sandbox.fails("mean-shift in.png -o out.png --spatial 0 --range 10", 2, &["--spatial"]);
    sandbox.fails("mean-shift in.png -o out.png --spatial 1 --range -1", 2, &["--range"]);
}

#[test]
fn sixteen_bits_are_made_grey_at_their_own_depth() {
    let sandbox = Sandbox::new();
    sandbox
        .write("deep.png", &HostMat::from_fn((1, 1), |_, _| [20_000_u16, 10_000, 5_000]).unwrap());
    for (from, grey) in [("rgb", 12_420), ("bgr", 9_645)] {
        sandbox.run(&format!("color deep.png -o grey.png --from {from} --to gray"));
        assert_eq!(sandbox.read("grey.png").values::<u16>().unwrap(), [grey]);
    }
    sandbox.fails("color deep.png -o hsv.png --to hsv", 1, &["deep.png", "u16c3", "u8"]);
}
