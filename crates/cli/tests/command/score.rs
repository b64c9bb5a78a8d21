use gpumat::HostMat;
use serde_json::json;

use crate::sandbox::Sandbox;

const NAN: f32 = f32::NAN;

fn with_maps(disparity: &[f32], truth: &[u16]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("d.npy", &HostMat::from_pixels(disparity.to_vec(), (disparity.len(), 1)).unwrap());
    let stored = truth.iter().map(|pixels| pixels * 256).collect();
    sandbox.write("truth.png", &HostMat::<u16>::from_pixels(stored, (truth.len(), 1)).unwrap());
    sandbox
}

#[test]
fn invalid_pixels_are_bad_and_unknown_ones_do_not_count() {
    let sandbox = with_maps(&[10.0, 11.0, 8.0, 13.0, NAN, 99.0, NAN], &[10, 10, 10, 10, 10, 0, 0]);
    let expected = json!({ "bad1": 60.0, "bad2": 40.0, "mean_error": 1.5, "density": 80.0 });
    assert_eq!(sandbox.json("score d.npy truth.png --json"), expected);
    let text =
        "bad1        60.00 %\nbad2        40.00 %\nmean_error  1.500 px\ndensity     80.00 %\n";
    assert_eq!(sandbox.run("score d.npy truth.png"), text);
}

#[test]
fn a_map_with_no_valid_pixel_has_no_mean_error() {
    let expected = json!({ "bad1": 100.0, "bad2": 100.0, "mean_error": null, "density": 0.0 });
    assert_eq!(with_maps(&[NAN], &[10]).json("score d.npy truth.png --json"), expected);
}

#[test]
fn maps_that_cannot_be_compared_are_named() {
    let call = "score d.npy truth.png";
    with_maps(&[1.0], &[1, 2]).fails(call, 1, &["d.npy is 1x1", "truth.png is 2x1"]);
    with_maps(&[1.0], &[0]).fails(call, 1, &["truth.png", "unknown everywhere"]);
}
