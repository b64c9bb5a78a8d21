use std::fs;

use gpumat_tests::noise;

use crate::sandbox::Sandbox;

const CALL: &str = "stereo left right -o out/{name}.npy";

/// In frame N the disparity is 3·N.
fn with_frames() -> Sandbox {
    let sandbox = Sandbox::new();
    for (side, folder) in ["left", "right"].into_iter().enumerate() {
        fs::create_dir(sandbox.path(folder)).unwrap();
        fs::write(sandbox.path(&format!("{folder}/times.txt")), "no image").unwrap();
        for frame in 1..=5 {
            let wide = noise::<u8>((140, 40), frame as u64);
            let image = wide.view(gpumat::Rect::new(3 * frame * side, 0, 120, 40)).unwrap();
            sandbox.write(&format!("{folder}/f.{frame}.png"), &image);
        }
    }
    sandbox
}

#[track_caller]
fn assert_written(sandbox: &Sandbox, frame: usize) {
    let map = sandbox.read(&format!("out/f.{frame}.npy")).into_typed::<f32>().unwrap();
    assert!((map.get(60, 20).unwrap() - 3.0 * frame as f32).abs() < 0.5, "frame {frame}");
}

#[test]
fn several_devices_share_the_frames() {
    let sandbox = with_frames();
    let notes = sandbox.notes(&format!("{CALL} --devices 0,0 --jobs 3"));
    assert!(notes.starts_with("5 frames written") && notes.contains("frames/s"), "{notes}");
    (1..=5).for_each(|frame| assert_written(&sandbox, frame));
}

#[test]
fn an_output_named_twice_is_refused_before_any_frame() {
    let sandbox = with_frames();
    fs::create_dir(sandbox.path("out")).unwrap();
    sandbox.fails(&format!("{CALL} -o out/{{name}}.npy"), 2, &["f.1.npy"]);
}

#[test]
fn bad_frames_are_named_the_rest_go_on_and_a_rerun_does_only_what_is_left() {
    let sandbox = with_frames();
    fs::rename(sandbox.path("right/f.2.png"), sandbox.path("2.png")).unwrap();
    fs::rename(sandbox.path("left/f.4.png"), sandbox.path("4.png")).unwrap();
    fs::write(sandbox.path("left/f.4.png"), "damaged").unwrap();
    let output = sandbox.command(CALL).output().unwrap();
    let notes = String::from_utf8(output.stderr).unwrap();
    let words = ["frame f.2: the right folder", "left/f.4.png", "2 of 5 frames failed"];
    assert!(
        output.status.code() == Some(1) && words.iter().all(|it| notes.contains(it)),
        "{notes}"
    );
    [1, 3, 5].into_iter().for_each(|frame| assert_written(&sandbox, frame));
    assert_eq!(sandbox.path("out").read_dir().unwrap().count(), 3);

    fs::rename(sandbox.path("2.png"), sandbox.path("right/f.2.png")).unwrap();
    fs::rename(sandbox.path("4.png"), sandbox.path("left/f.4.png")).unwrap();
    fs::write(sandbox.path("out/f.1.npy"), "kept").unwrap();
    let notes = sandbox.notes(&format!("{CALL} --resume"));
    assert!(notes.starts_with("2 frames written") && notes.contains("3 skipped"), "{notes}");
    (2..=5).for_each(|frame| assert_written(&sandbox, frame));
    assert_eq!(fs::read(sandbox.path("out/f.1.npy")).unwrap(), b"kept");
}

#[test]
fn a_wrong_call_is_refused_before_any_frame() {
    let sandbox = with_frames();
    fs::create_dir(sandbox.path("empty")).unwrap();
    sandbox.fails("stereo left right -o d.png", 2, &["d.png", "{name}"]);
    sandbox.fails("stereo left right -o right/{name}.png", 2, &["right/f.1.png", "input"]);
    sandbox.fails("stereo left right/f.1.png -o {name}.png", 2, &["left is a folder"]);
    sandbox.fails("stereo left empty -o {name}.png", 1, &["empty", "same name"]);
    sandbox.fails(&format!("{CALL} --devices 0,7"), 1, &["7"]);
    sandbox.fails(
        "stereo left/f.1.png right/f.1.png -o d.png --resume",
        2,
        &["--resume", "folders"],
    );
}
