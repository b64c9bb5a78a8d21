use gpumat::{HostMat, Scalar};
use gpumat_tests::noise;

use crate::sandbox::Sandbox;

fn with_input() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in.png", &HostMat::from_pixels(vec![1_u8, 2, 3, 4, 5, 6], (3, 2)).unwrap());
    sandbox.write("rgb.png", &noise::<[u8; 3]>((3, 2), 1));
    sandbox.write("table.npy", &HostMat::from_fn((256, 1), |x, _| 255 - x as u8).unwrap());
    sandbox
}

/// The width and the values of what a command makes of the input.
fn result<S: Scalar>(command: &str) -> (usize, Vec<S>) {
    let sandbox = with_input();
    sandbox.run(&format!("{command} -o out.npy"));
    let output = sandbox.read("out.npy");
    (output.width(), output.into_values().unwrap())
}

#[test]
fn each_command_gives_its_known_result() {
    for (command, width, values) in [
        ("flip in.png --horizontal", 3, &[3_u8, 2, 1, 6, 5, 4][..]),
        ("flip in.png --vertical", 3, &[4, 5, 6, 1, 2, 3]),
        ("flip in.png --vertical --horizontal", 3, &[6, 5, 4, 3, 2, 1]),
        ("transpose in.png", 2, &[1, 4, 2, 5, 3, 6]),
        ("lut in.png --table table.npy", 3, &[254, 253, 252, 251, 250, 249]),
        ("pad in.png --by 1,0,0,1 --border wrap", 4, &[4, 5, 6, 4, 1, 2, 3, 1, 4, 5, 6, 4]),
        ("pad in.png --by 0,0,1,0 --border constant --value 300", 4, &[255, 1, 2, 3, 255, 4, 5, 6]),
    ] {
        assert_eq!(result::<u8>(command), (width, values.to_vec()), "{command}");
    }
    let converted = result::<i16>("convert in.png --to i16 --scale -0.5 --offset -1e2");
    assert_eq!(converted.1, [-100, -101, -102, -102, -102, -103]);
    assert_eq!(result::<u8>("pad rgb.png --by 1,0,0,0 --value 7,8,9").1[..4], [7, 8, 9, 7]);
}

#[test]
fn merge_undoes_split() {
    let sandbox = with_input();
    sandbox.run("split rgb.png -o r.png -o g.npy -o b.png");
    assert_eq!(sandbox.read("g.npy").bytes()[0], sandbox.read("rgb.png").bytes()[1]);
    sandbox.run("merge r.png g.npy b.png -o again.png");
    assert_eq!(sandbox.read("again.png"), sandbox.read("rgb.png"));
}

#[test]
fn wrong_calls_and_inputs_are_named() {
    let sandbox = with_input();
    sandbox.fails("flip in.png -o out.png", 2, &["--horizontal"]);
    sandbox.fails("transpose in.png -o out.xyz", 2, &["out.xyz"]);
    sandbox.fails("convert in.png -o out.npy --to u64", 2, &["--to", "f64"]);
    sandbox.fails("convert in.png -o out.npy --to u8 --scale nan", 2, &["--scale", "finite"]);
    sandbox.fails("split rgb.png -o r.png -o g.png", 2, &["rgb.png", "3", "2"]);
    sandbox.fails("pad in.png -o out.png --by -1,0,0,0", 2, &["--by", "four"]);
    sandbox.fails("pad in.png -o out.png --by 0,0,0,2000000000", 2, &["--by", "at most"]);
    sandbox.fails("pad in.png -o out.png --by 18446744073709551615,0,0,7", 2, &["--by", "right 7"]);
    sandbox.fails("pad in.png -o out.png --by 1,1,1,1 --value 1,2", 2, &["--value"]);
    sandbox.fails("pad in.png -o out.png --by 1,1,1,1 --border wrap --value 1", 2, &["--value"]);
    sandbox.fails("merge in.png rgb.png -o out.npy", 1, &["rgb.png", "u8c3"]);
    sandbox.fails("merge in.png table.npy -o out.npy", 1, &["table.npy is 256x1"]);
    sandbox.fails("lut in.png --table rgb.png -o out.png", 1, &["rgb.png", "256x1"]);
    sandbox.fails("transpose missing.png -o in.png", 1, &["missing.png"]);
}
