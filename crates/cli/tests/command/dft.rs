use gpumat::{Complex, HostMat, PixelType, Size};
use gpumat_tests::noise;

use crate::sandbox::Sandbox;

fn with_input() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in.png", &HostMat::from_pixels(vec![1_u8, 2, 3, 4, 5, 6], (3, 2)).unwrap());
    sandbox
}

#[track_caller]
fn assert_values(sandbox: &Sandbox, name: &str, expected: &[f32]) {
    let found = sandbox.read(name).into_values::<f32>().unwrap();
    let is_close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4);
    assert!(is_close && found.len() == expected.len(), "{name} holds {found:?}");
}

#[test]
fn it_follows_numpy_there_and_back() {
    let (sandbox, root) = (with_input(), 3_f32.sqrt());
    sandbox.run("dft in.png -o half.npy");
    assert_eq!(sandbox.read("half.npy").pixel_type(), PixelType::COMPLEX);
    assert_values(&sandbox, "half.npy", &[21.0, 0.0, -3.0, root, -9.0, 0.0, 0.0, 0.0]);
    sandbox.run("dft half.npy -o back.pfm --inverse --real-width 3");
    assert_values(&sandbox, "back.pfm", &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    sandbox.run("dft in.png -o rows.npy --rows --size 2x2");
    assert_values(&sandbox, "rows.npy", &[3.0, 0.0, -1.0, 0.0, 9.0, 0.0, -1.0, 0.0]);

    sandbox.run("dft in.png -o inverse.npy --inverse");
    sandbox.run("dft inverse.npy -o complex.npy");
    let expected = [1_f32, 2.0, 3.0, 4.0, 5.0, 6.0].map(|re| [re, 0.0]);
    assert_values(&sandbox, "complex.npy", expected.as_flattened());
}

#[test]
fn f64_is_transformed_as_f32() {
    let sandbox = Sandbox::new();
    sandbox.write("in.npy", &HostMat::from_pixels(vec![1.5_f64, 0.25], (2, 1)).unwrap());
    sandbox.run("dft in.npy -o half.npy");
    assert_values(&sandbox, "half.npy", &[1.75, 0.0, 1.25, 0.0]);
}

#[test]
fn an_output_too_large_is_refused_before_planning() {
    // Planning would end with an error about the engine.
    let call = "dft in.png -o out.npy --size 67108859x67108859 --engine cufft";
    with_input().fails(call, 1, &["out of memory"]);
}

#[test]
fn a_picture_shows_the_whole_spectrum_centred() {
    let sandbox = Sandbox::new();
    let stripes = HostMat::from_fn((8, 5), |x, _| [[200_u8; 3], [100; 3], [0; 3], [100; 3]][x % 4]);
    sandbox.write("stripes.png", &stripes.unwrap());
    sandbox.run("dft stripes.png -o spectrum.png");
    let picture = sandbox.read("spectrum.png");
    assert_eq!(picture.size(), Size::new(8, 5));
    let expected = [[0; 8], [0; 8], [0, 0, 234, 0, 255, 0, 234, 0], [0; 8], [0; 8]];
    assert_eq!(picture.bytes(), expected.as_flattened());
}

#[test]
fn wrong_calls_and_inputs_are_named() {
    let sandbox = with_input();
    sandbox.write("half.npy", &HostMat::<Complex<f32>>::zeros((4, 2)).unwrap());
    sandbox.write("pairs.npy", &noise::<[u8; 2]>((4, 2), 1));
    sandbox.fails("dft half.npy -o out.npy --real-width 6", 2, &["--inverse"]);
    sandbox.fails(
        "dft half.npy -o out.npy --inverse --real-width 8",
        2,
        &["--real-width", "6 or 7"],
    );
    sandbox.fails("dft half.npy -o out.png --inverse", 2, &["out.png", ".npy"]);
    sandbox.fails("dft in.png -o out.npy --size 100000000x1", 2, &["--size", "at most"]);
    sandbox.fails("dft in.png -o out.npy --engine cufft", 1, &["cufft", "CUDA"]);
    sandbox.write("empty.npy", &HostMat::<f32>::zeros((4, 0)).unwrap());
    sandbox.fails("dft empty.npy -o out.npy", 1, &["empty.npy", "4x0"]);
    sandbox.fails("dft pairs.npy -o out.npy", 1, &["pairs.npy", "u8c2"]);
}
