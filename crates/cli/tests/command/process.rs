//! What can happen to a process: signals, a limit on its files, and a full standard output.

use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command};
use std::thread;
use std::time::Duration;

use gpumat_tests::noise;
use libc::{SIGHUP, SIGINT, SIGTERM};

use crate::sandbox::Sandbox;

const SPLIT: &str = "split in.npy -o old.png -o new.png -o last.png";

/// Holds the input of `SPLIT`, and a file that it replaces.
fn prepared(side: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in.npy", &noise::<[u8; 3]>((side, side), 1));
    fs::write(sandbox.path("old.png"), "precious").unwrap();
    sandbox
}

/// `SPLIT`, as the last argument of `launcher`.
fn split_under(sandbox: &Sandbox, launcher: &str) -> Command {
    let script = format!(r#"{launcher} "$0" --backend cpu {SPLIT}"#);
    let mut shell = Command::new("sh");
    shell.current_dir(sandbox.path("")).args(["-c", &script, env!("CARGO_BIN_EXE_gpumat")]);
    shell
}

fn signal_while_it_writes(sandbox: &Sandbox, child: &mut Child, signal: i32) {
    let is_unfinished = |entry: fs::DirEntry| {
        let is_temporary = entry.file_name().to_string_lossy().starts_with(".gpumat-");
        is_temporary && entry.metadata().is_ok_and(|it| it.len() > 0)
    };
    while !sandbox.path("").read_dir().unwrap().flatten().any(is_unfinished) {
        assert!(child.try_wait().unwrap().is_none(), "it ended before it was seen to write");
        thread::sleep(Duration::from_millis(1));
    }
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[test]
fn an_interrupt_leaves_the_folder_as_it_was() {
    let sandbox = prepared(4000);
    let before = sandbox.files();
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        // Whatever started the tests may ignore some signals.
        let mut child = split_under(&sandbox, "exec env --default-signal").spawn().unwrap();
        signal_while_it_writes(&sandbox, &mut child, signal);
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert!(sandbox.files() == before, "signal {signal}");
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let sandbox = prepared(4000);
    let mut child = split_under(&sandbox, "trap '' HUP; exec").spawn().unwrap();
    signal_while_it_writes(&sandbox, &mut child, SIGHUP);
    assert!(child.wait().unwrap().success());
    assert_eq!(sandbox.read("old.png").width(), 4000);
}

#[test]
fn a_write_with_no_room_leaves_the_folder_as_it_was() {
    let sandbox = prepared(300);
    let before = sandbox.files();
    let output = split_under(&sandbox, "ulimit -f 16; exec").output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write old.png"));
    assert!(sandbox.files() == before);
}

#[test]
fn a_full_standard_output_is_a_failure_and_a_full_standard_error_is_none() {
    let (sandbox, full) = (Sandbox::new(), || File::create("/dev/full").unwrap());
    for arguments in ["devices", "bench --list", "completions bash", "--help", "--version"] {
        let output = sandbox.command(arguments).stdout(full()).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{arguments}: {output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("standard output"));
    }
    let code =
        |arguments| sandbox.command(arguments).stderr(full()).output().unwrap().status.code();
    assert_eq!(code("demo --size 160x90"), Some(0));
    assert_eq!(code("score missing.pfm truth.pfm"), Some(1));
}
