use gpumat::HostMat;

use crate::sandbox::Sandbox;

fn with_inputs() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in.png", &HostMat::from_pixels(vec![10_u8, 20, 40, 80], (4, 1)).unwrap());
    sandbox.write("x.npy", &HostMat::from_pixels(vec![0.5_f32, 3.0, 4.0], (3, 1)).unwrap());
    sandbox.write("y.npy", &HostMat::<f32>::zeros((3, 1)).unwrap());
    sandbox.write("short.npy", &HostMat::<f32>::zeros((2, 1)).unwrap());
    sandbox.write("wide.npy", &HostMat::<f64>::zeros((3, 1)).unwrap());
    sandbox.write("pairs.npy", &HostMat::from_pixels(vec![[2.5_f32, 0.0]], (1, 1)).unwrap());
    sandbox.write("compact.npy", &HostMat::from_pixels(vec![[2_i16, 0, 64]], (1, 1)).unwrap());
    sandbox
}

#[test]
fn each_command_gives_its_known_result() {
    let sandbox = with_inputs();
    for (command, values) in [
        ("resize in.png --size 6x1", &[10_u8, 15, 23, 37, 60, 80][..]),
        ("resize in.png --size 6x1 --interp cubic --align corner", &[10, 16, 25, 40, 69, 83]),
        ("resize in.png --factor 1.5,1 --interp nearest", &[10, 20, 20, 40, 80, 80]),
        ("resize in.png --factor 0.5 --interp area", &[15, 60]),
        ("resize in.png --size 2x1 --antialias", &[19, 54]),
        ("remap in.png --map-x x.npy --map-y y.npy --value 7", &[15, 80, 7]),
        ("remap in.png --map-x x.npy --map-y y.npy --interp nearest --border wrap", &[10, 80, 10]),
        ("remap in.png --map-x x.npy --map-y wide.npy --value 7", &[15, 80, 7]),
        ("remap in.png --map pairs.npy", &[60]),
        ("remap in.png --map compact.npy", &[50]),
        ("warp in.png --matrix -1,0,3,0,1,0", &[80, 40, 20, 10]),
        ("warp in.png --matrix 1,0,0,0,1,0,0,0,2 --inverse --size 3x1", &[10, 15, 20]),
    ] {
        sandbox.run(&format!("{command} -o out.png"));
        assert_eq!(sandbox.read("out.png").bytes(), values, "{command}");
    }
}

#[test]
fn wrong_arguments_are_named() {
    let sandbox = with_inputs();
    for (command, code, words) in [
        ("resize in.png", 2, &["--size", "--factor"][..]),
        ("resize in.png --size 0x4", 2, &["--size"]),
        ("resize in.png --factor -2", 2, &["--factor", "above 0"]),
        ("resize in.png --factor 1,2,3", 2, &["--factor"]),
        ("resize in.png --size 2x1 --antialias --interp area", 2, &["--antialias"]),
        ("resize wide.npy --size 2x1", 1, &["wide.npy", "f64"]),
        ("remap in.png --map-x x.npy", 2, &["--map-y"]),
        ("remap in.png --map-x x.npy --map-y short.npy", 1, &["x.npy", "short.npy", "2x1"]),
        ("remap in.png --map-x in.png --map-y y.npy", 1, &["in.png", "u8c1", "f32c1"]),
        ("remap in.png --map wide.npy", 1, &["wide.npy", "f64c1", "f32c2"]),
        ("remap in.png --map x.npy", 1, &["x.npy", "f32c2"]),
        ("warp in.png --matrix 1,0,0,1", 2, &["--matrix", "6"]),
        ("warp in.png --matrix 1,2,0,2,4,0", 2, &["--matrix", "invertible"]),
    ] {
        sandbox.fails(&format!("{command} -o out.npy"), code, words);
    }
}
