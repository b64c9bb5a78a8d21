use gpumat::stereo::{Bp, BpParams, Csbp, CsbpParams, MessageType, StereoMatcher};
use gpumat::{Device, HostMat};
use gpumat_tests::noise;

use crate::sandbox::Sandbox;

const SIZE: (usize, usize) = (61, 23);

/// Faint noise, on which every parameter decides some pixels.
pub fn with_colour_pair() -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, seed) in [("left.png", 1), ("right.png", 2)] {
        let mut image = noise::<[u8; 3]>(SIZE, seed);
        image.bytes_mut().iter_mut().for_each(|level| *level /= 8);
        sandbox.write(name, &image);
    }
    sandbox
}

#[track_caller]
pub fn check_equal(sandbox: &Sandbox, options: &str, matcher: &mut dyn StereoMatcher) {
    sandbox.run(&format!("stereo left.png right.png --raw -o d.npy {options}"));
    let stream = Device::cpu().stream().unwrap();
    let [left, right] =
        ["left.png", "right.png"].map(|name| stream.upload(&sandbox.read(name)).unwrap());
    let map = matcher.compute(&stream, &left, &right).unwrap();
    let expected = stream.download(&stream.disparity_to_pixels(&map).unwrap()).unwrap();
    let found: HostMat<f32> = sandbox.read("d.npy").into_typed().unwrap();
    assert!(found == expected, "{options}");
}

#[test]
fn the_options_are_the_parameters_of_the_library() {
    let (sandbox, cpu) = (with_colour_pair(), Device::cpu());
    let options = "--ndisp 24 --min-disp -3 --iters 3 --levels 2 --messages i16 \
        --max-data-term 14 --data-weight 0.33 --max-disc-term 2.44 --disc-single-jump 0.66";
    let bp = BpParams {
        disparities: 24,
        min_disparity: -3,
        iterations: 3,
        levels: 2,
        messages: MessageType::I16,
        max_data_term: 14.0,
        data_weight: 0.33,
        max_disc_term: 2.44,
        disc_single_jump: 0.66,
    };
    for (options, params) in
        [("", BpParams::default()), ("--recommended", BpParams::recommended(SIZE)), (options, bp)]
    {
        let options = format!("--method bp {options}");
        check_equal(&sandbox, &options, &mut Bp::new(&cpu, params).unwrap());
    }
    let (usual, recommended) = (CsbpParams::default(), CsbpParams::recommended(SIZE));
    for (options, params) in [
        ("", usual),
        ("--recommended --iters 1", CsbpParams { iterations: 1, ..recommended }),
        ("--ndisp 40 --min-disp -7", CsbpParams { disparities: 40, min_disparity: -7, ..usual }),
        (
            "--planes 1 --no-local-minima",
            CsbpParams { planes: 1, local_minima_first: false, ..usual },
        ),
    ] {
        let options = format!("--method csbp {options}");
        check_equal(&sandbox, &options, &mut Csbp::new(&cpu, params).unwrap());
    }
}

#[test]
fn a_grey_and_a_colour_image_give_a_dense_map() {
    let sandbox = with_colour_pair();
    sandbox.write("right.png", &noise::<u8>(SIZE, 1));
    for method in ["bp", "csbp"] {
        sandbox.run(&format!("stereo left.png right.png --method {method} --ndisp 8 -o d.npy"));
        let map = sandbox.read("d.npy").into_values::<f32>().unwrap();
        assert!(map.iter().all(|value| (0.0..8.0).contains(value)), "{method}");
    }
}

#[test]
fn wrong_options_and_images_are_named() {
    let sandbox = with_colour_pair();
    for (options, words) in [
        ("--iters 3", ["--iters", "--method bp or csbp"]),
        ("--method bp --planes 3", ["--planes", "--method csbp"]),
        ("--method csbp --paths 8", ["--paths", "--method sgm"]),
        ("--method bp --levels 9", ["--levels", "1 to 8"]),
        ("--method csbp --max-disc-term -1", ["--max-disc-term", "at least 0"]),
        ("--method bp --messages i16 --data-weight 1000", ["--data-weight", "overflow i16"]),
    ] {
        sandbox.fails(&format!("stereo left.png right.png -o d.npy {options}"), 2, &words);
    }
    sandbox.write("deep.png", &noise::<u16>(SIZE, 1));
    sandbox.fails("stereo deep.png deep.png --method bp -o d.npy", 1, &["deep.png", "u8"]);
    sandbox.write("thin.png", &noise::<u8>((9, 2), 1));
    sandbox.fails("stereo thin.png thin.png --method csbp -o d.npy", 1, &["thin.png", "3x3"]);
}
