use std::path::PathBuf;
use std::process::{Command, Output};

use gpumat::{AsHostView, HostMat};
use serde_json::Value;
use tempfile::TempDir;

/// An empty folder in which the command runs, on the CPU unless a call says otherwise.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, mat: &impl AsHostView) {
        gpumat_io::write(self.path(name), mat).unwrap();
    }

    pub fn read(&self, name: &str) -> HostMat {
        gpumat_io::read(self.path(name)).unwrap()
    }

    /// `arguments` are separated by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gpumat"));
        command
            .current_dir(&self.0)
            .env("GPUMAT_BACKEND", "cpu")
            .args(arguments.split_whitespace());
        command
    }

    /// The standard output of a call that must succeed.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        String::from_utf8(self.succeed(arguments).stdout).unwrap()
    }

    /// Its standard error.
    #[track_caller]
    pub fn notes(&self, arguments: &str) -> String {
        String::from_utf8(self.succeed(arguments).stderr).unwrap()
    }

    #[track_caller]
    fn succeed(&self, arguments: &str) -> Output {
        let output = self.command(arguments).output().unwrap();
        assert!(
            output.status.success(),
            "{arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        output
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(arguments)).unwrap()
    }

    /// The call must exit with `code`, say all of `words`, and change no file.
    #[track_caller]
    pub fn fails(&self, arguments: &str, code: i32, words: &[&str]) {
        let before = self.files();
        let output = self.command(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(code), "{arguments}: {message}");
        assert!(words.iter().all(|word| message.contains(word)), "{arguments}: {message}");
        assert!(output.stdout.is_empty() && self.files() == before, "{arguments} left output");
    }

    pub fn files(&self) -> Vec<(PathBuf, Option<Vec<u8>>)> {
        let paths = self.0.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
        let mut files: Vec<_> =
            paths.map(|path| (path.clone(), std::fs::read(path).ok())).collect();
        files.sort();
        files
    }
}
