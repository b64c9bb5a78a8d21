//! Which device `auto` takes. These hold with or without a GPU, and time nothing.

use std::fs;

use gpumat_tests::noise;

use crate::sandbox::Sandbox;

const STEREO: &str = "stereo image.png image.png -o out.npy --force";

fn with_image(size: (usize, usize)) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("image.png", &noise::<[u8; 3]>(size, 1));
    sandbox
}

/// The notes of a successful call, with glibc's list of the libraries that it looked for.
#[track_caller]
fn notes(sandbox: &Sandbox, threads: usize, arguments: &str) -> String {
    let mut command = sandbox.command(&format!("{arguments} --verbose"));
    command.env_remove("GPUMAT_BACKEND").env("RAYON_NUM_THREADS", threads.to_string());
    let output = command.env("LD_DEBUG", "libs").output().unwrap();
    let notes = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(output.status.success(), "{arguments}: {notes}");
    notes
}

#[track_caller]
fn wants_a_gpu(sandbox: &Sandbox, threads: usize, arguments: &str) -> bool {
    let notes = notes(sandbox, threads, arguments);
    let wanted = notes.contains("a GPU is worth starting");
    assert!(wanted || notes.contains("running on cpu"), "{arguments}: {notes}");
    if cfg!(all(target_os = "linux", target_env = "gnu", feature = "cuda")) {
        assert_eq!(notes.contains("libcuda"), wanted, "{arguments} and the driver");
    }
    wanted
}

#[test]
fn small_jobs_load_no_driver() {
    let sandbox = with_image((64, 48));
    sandbox.write("grey.png", &noise::<u8>((64, 48), 2));
    for call in [
        "flip image.png --vertical",
        "split grey.png",
        "merge grey.png grey.png",
        "resize image.png --factor 2",
        "warp image.png --matrix 1,0,0.5,0,1,0 --interp cubic",
        "color image.png --to rgb",
        "mean-shift image.png --spatial 10 --range 20",
        "histogram image.png --bins 16 --ranges 0:256",
        "speckles grey.png --max-size 9 --max-diff 1",
        "dft image.png",
        "stereo image.png image.png --force",
    ] {
        assert!(!wants_a_gpu(&sandbox, 1, &format!("{call} -o out.npy")), "{call}");
    }
}

#[test]
fn the_choice_follows_the_parameters_and_the_threads_and_changes_no_byte() {
    let sandbox = with_image((160, 120));
    assert!(!wants_a_gpu(&sandbox, 1, &format!("{STEREO} --method bp --ndisp 128")));
    let long = format!("{STEREO} --method bp --ndisp 128 --iters 150");
    assert!(wants_a_gpu(&sandbox, 1, &long));
    let first = sandbox.read("out.npy");
    assert!(!wants_a_gpu(&sandbox, 4, &long));
    assert!(sandbox.read("out.npy").bytes() == first.bytes());
    assert!(wants_a_gpu(&sandbox, 1, "mean-shift image.png -o out.npy --spatial 60 --range 0"));
}

#[test]
fn the_choice_follows_the_frames_that_are_left() {
    let sandbox = with_image((160, 120));
    fs::create_dir(sandbox.path("frames")).unwrap();
    for frame in 0..4 {
        fs::copy(sandbox.path("image.png"), sandbox.path(&format!("frames/{frame}.png"))).unwrap();
    }
    let call = "stereo frames frames -o {name}.npy --force --method bp --ndisp 128 --iters 35";
    assert!(wants_a_gpu(&sandbox, 1, call));
    fs::remove_file(sandbox.path("2.npy")).unwrap();
    assert!(!wants_a_gpu(&sandbox, 1, &format!("{call} --resume")));
}

#[test]
fn a_named_backend_or_device_wins() {
    let sandbox = with_image((160, 120));
    let long = format!("{STEREO} --method bp --ndisp 128 --iters 150 --backend cpu");
    assert!(!wants_a_gpu(&sandbox, 1, &long));
    let devices = sandbox.json("devices --backend auto --json");
    let best = devices.as_array().unwrap().iter().find(|it| it["chosen"] == true).unwrap();
    let notes = notes(&sandbox, 1, &format!("{STEREO} --device 0"));
    let on_best = format!("running on {}", best["backend"].as_str().unwrap());
    assert!(notes.contains(&on_best) && !notes.contains("the CPU should finish"), "{notes}");
    sandbox.fails(&format!("{STEREO} --backend cuda --device 99"), 1, &["cuda backend"]);
}
