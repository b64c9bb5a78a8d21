use std::process::{self, Command};
use std::time::Duration;
use std::{env, thread};

const CASE: &str = "GPUMAT_TEST_CASE";
/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(300);

/// Runs `test` in a new process, which `prepare` sets up. It is for what a process does once, such as
/// loading a driver, or cannot undo. `case` tells apart the calls of one test function.
pub fn in_own_process(case: &str, prepare: impl FnOnce(&mut Command), test: impl FnOnce()) {
    let done = format!("finished the case {case}");
    if let Ok(wanted) = env::var(CASE) {
        if wanted == case {
            thread::spawn(|| {
                thread::sleep(PATIENCE);
                eprintln!("it hangs");
                process::exit(1)
            });
            test();
            println!("{done}");
        }
        return;
    }
    let mut command = Command::new(env::current_exe().unwrap());
    let name = thread::current().name().expect("a test's thread has its name").to_owned();
    command.args([&name, "--exact", "--include-ignored", "--nocapture"]).env(CASE, case);
    prepare(&mut command);
    let output = command.output().unwrap();
    let [out, err] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    // A panic that was caught, or was on another thread, is a failure too.
    let passed = output.status.success() && out.contains(&done) && !err.contains("panicked");
    assert!(passed, "{case}: {}\n{out}\n{err}", output.status);
}
