//! Block matching, the colour maps and the speckle filter.

use gpumat::stereo::{Bm, BmParams, BmPrefilter};
use gpumat::{Device, HostMat};
use gpumat_tests::noise;

use crate::belief::{check_equal, with_colour_pair};
use crate::sandbox::Sandbox;
use crate::stereo::{matched, share_near, with_pair};

#[test]
fn the_options_are_the_parameters_of_the_library() {
    let (sandbox, usual) = (with_colour_pair(), BmParams { disparities: 12, ..Default::default() });
    for (options, params) in [
        ("", usual),
        ("--min-disp -3 --window 5", BmParams { min_disparity: -3, window: 5, ..usual }),
        ("--prefilter xsobel", BmParams { prefilter: BmPrefilter::X_SOBEL, ..usual }),
        ("--prefilter-cap 4", BmParams { prefilter: BmPrefilter::XSobel { cap: 4 }, ..usual }),
        ("--texture-threshold 17.5", BmParams { texture_threshold: 17.5, ..usual }),
    ] {
        let mut bm = Bm::new(&Device::cpu(), params).unwrap();
        check_equal(&sandbox, &format!("--method bm --ndisp 12 {options}"), &mut bm);
    }
}

#[test]
fn the_dense_map_reaches_every_edge() {
    let map = matched(&with_pair(), "left.png right.png --method bm --ndisp 16");
    assert!(share_near(&map, 5.0) > 0.97 && map.pixels().iter().all(|it| it.is_finite()));
}

#[test]
fn an_impossible_option_is_a_wrong_call() {
    let options = "--window 4,--window 257,--ndisp 1025,--prefilter-cap 128,--texture-threshold -1,\
        --prefilter-cap 9 --prefilter none,--paths 8,--colors grey";
    for option in options.split(',') {
        let (call, name) =
            ("stereo no.png none.png -o d.png --method bm", option.split(' ').next());
        Sandbox::new().fails(&format!("{call} {option}"), 2, &[name.unwrap()]);
    }
    Sandbox::new().fails("stereo no.png none.png -o d.png --window 9", 2, &["--method bm"]);
}

#[test]
fn a_picture_has_the_colours_that_were_asked_for() {
    let sandbox = with_pair();
    let color = |colors| {
        sandbox.run(&format!("stereo left.png right.png --min-disp 5 --ndisp 8 -o d.png {colors}"));
        sandbox.read("d.png").into_typed::<[u8; 3]>().unwrap().get(60, 20).unwrap()
    };
    assert_eq!(color(""), [0, 0, 255]);
    assert!(color("--colors perceptual").iter().all(|level| (1..100).contains(level)));
}

#[test]
fn speckles_are_removed_from_u8_and_i16() {
    let sandbox = Sandbox::new();
    let values = [9_u8, 10, 11, 50, 50, 9, 0];
    sandbox.write("a.png", &HostMat::from_pixels(values.to_vec(), (7, 1)).unwrap());
    sandbox.write("a.npy", &HostMat::from_pixels(values.map(i16::from).to_vec(), (7, 1)).unwrap());
    sandbox.run("speckles a.png -o b.png --max-size 2 --max-diff 1");
    assert_eq!(sandbox.read("b.png").values::<u8>().unwrap(), [9, 10, 11, 0, 0, 0, 0]);
    sandbox.run("speckles a.npy -o b.npy --max-size 1 --max-diff 0 --value -16");
    assert_eq!(sandbox.read("b.npy").values::<i16>().unwrap(), [-16, -16, -16, 50, 50, -16, -16]);

    sandbox.write("rgb.png", &noise::<[u8; 3]>((4, 4), 1));
    sandbox.fails("speckles rgb.png -o c.png --max-size 2 --max-diff 1", 1, &["rgb.png", "u8c3"]);
    sandbox.fails("speckles a.png -o c.png --max-size 2 --max-diff -1", 2, &["--max-diff"]);
    sandbox.fails("speckles a.png -o c.png --max-size 2 --max-diff 1 --value 256", 2, &["--value"]);
}

#[test]
fn the_bilateral_filter_moves_a_jump_onto_the_edge() {
    let sandbox = Sandbox::new();
    let map = |jump: usize| {
        let value = |x, y| match (x, y) {
            (0, 0) => f32::NAN,
            _ if x < jump => -2.25,
            _ => 30.5,
        };
        HostMat::from_fn((16, 9), value).unwrap()
    };
    sandbox.write("d.npy", &map(7));
    sandbox.write("g.png", &HostMat::from_fn((16, 9), |x, _| [0_u8, 200][x / 8]).unwrap());
    let inner_row = |options: &str| {
        sandbox.run(&format!("bilateral d.npy --guide g.png -o f.npy {options}"));
        let filtered: HostMat<f32> = sandbox.read("f.npy").into_typed().unwrap();
        assert!(filtered.pixels()[0].is_nan());
        filtered.pixels()[64..80].to_vec()
    };
    assert_eq!(inner_row(""), map(8).pixels()[64..80]);
    assert_eq!(inner_row("--ndisp 512"), map(7).pixels()[64..80]);

    sandbox.write("far.npy", &HostMat::from_fn((16, 9), |_, _| 1e30_f32).unwrap());
    sandbox.fails("bilateral far.npy --guide g.png -o o.npy", 1, &["far.npy", "2047"]);
    sandbox.fails("bilateral d.npy --guide d.npy -o o.npy", 1, &["guide", "f32"]);
    sandbox.fails("bilateral d.npy --guide g.png -o o.npy --radius 0", 2, &["--radius"]);
}
