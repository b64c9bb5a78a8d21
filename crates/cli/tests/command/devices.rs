use crate::sandbox::Sandbox;

#[test]
fn the_cpu_is_always_listed_and_one_device_is_chosen() {
    let sandbox = Sandbox::new();
    let devices = sandbox.json("--backend auto devices --json");
    let devices = devices.as_array().unwrap();
    assert!(devices.iter().any(|device| device["backend"] == "cpu"));
    let chosen: Vec<_> = devices.iter().filter(|device| device["chosen"] == true).collect();
    assert!(chosen.len() == 1 && chosen[0]["kind"] != "software GPU", "{chosen:?}");
    assert!(sandbox.run("devices --backend CPU --device 0").contains("* cpu"));
}

#[test]
fn a_missing_device_is_a_failure_and_an_unknown_backend_a_wrong_call() {
    let sandbox = Sandbox::new();
    sandbox.fails("demo --device 1", 1, &["cpu", "no device 1"]);
    sandbox.fails("--backend cuda --device 99 demo", 1, &["cuda backend is not available"]);
    sandbox.fails("devices --backend metal", 2, &["--backend", "metal", "wgpu"]);
    let output = sandbox.command("devices").env("GPUMAT_BACKEND", "metal").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("GPUMAT_BACKEND"));
}

#[test]
fn listing_devices_with_no_desktop_prints_no_errors() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("devices");
    command.env_remove("NODEVICE_SELECT").env_remove("XDG_RUNTIME_DIR");
    let output = command.output().unwrap();
    let notes = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !notes.contains("XDG_RUNTIME_DIR"), "{notes}");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Sandbox::new().command("bench --list").stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}
