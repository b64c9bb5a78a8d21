use std::cell::OnceCell;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

use gpumat::{BackendKind, Device};
use gpumat_tests::in_own_process;

/// An empty folder for the current test.
pub fn scratch_folder() -> PathBuf {
    let name = thread::current().name().unwrap().replace("::", "-");
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// Hides the machine's OpenCL and Vulkan drivers. Their loaders look only in `folder`.
pub fn hide_drivers(command: &mut Command, folder: &Path) {
    command.env_remove("OCL_ICD_FILENAMES");
    for variable in ["OCL_ICD_VENDORS", "VK_DRIVER_FILES", "VK_ICD_FILENAMES"] {
        command.env(variable, folder);
    }
}

/// A mock library, which is built when its first case starts.
pub struct Mock {
    /// For the compiler: a file of `mocks/`, and any options.
    arguments: &'static [&'static str],
    /// The file names that it takes over.
    names: &'static [&'static str],
    folder: OnceCell<PathBuf>,
}

impl Mock {
    pub fn new(arguments: &'static [&'static str], names: &'static [&'static str]) -> Self {
        Self { arguments, names, folder: OnceCell::new() }
    }

    fn build(&self) -> PathBuf {
        let folder = scratch_folder();
        let built = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
            .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("drivers/mocks"))
            .args(["--edition=2024", "--crate-type=cdylib", "--cap-lints=allow", "-o"])
            .arg(folder.join("mock.so"))
            .args(self.arguments)
            .status();
        assert!(built.unwrap().success());
        for name in self.names {
            std::os::unix::fs::symlink("mock.so", folder.join(name)).unwrap();
        }
        folder
    }

    /// Makes a process load it.
    pub fn install(&self, command: &mut Command) -> &Path {
        let folder = self.folder.get_or_init(|| self.build());
        let usual = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        let paths = [folder.as_os_str(), &usual].join(OsStr::new(":"));
        command.env("LD_LIBRARY_PATH", paths).env("LD_PRELOAD", folder.join("mock.so"));
        folder
    }

    /// Runs `test` with it as the only driver. `setting` is `NAME=NUMBER`, where the name is one of the
    /// mock's settings, or a function that is to return that status.
    pub fn case(&self, setting: &str, test: impl FnOnce()) {
        let prepare = |command: &mut Command| {
            let folder = self.install(command);
            hide_drivers(command, folder);
            command
                .envs(setting.split_once('=').map(|(name, value)| (format!("MOCK_{name}"), value)));
        };
        in_own_process(setting, prepare, test);
    }
}

/// The error and its causes must hold all of `words`.
#[track_caller]
pub fn assert_says<T>(result: gpumat::Result<T>, words: &[&str]) {
    let error = anyhow::Error::from(result.err().expect("it should fail"));
    let message = format!("{error:#}");
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} should have {words:?}");
}

/// Naming the backend says why it cannot be used, and a program that names none goes on without it.
#[track_caller]
pub fn assert_passed_over(backend: BackendKind, words: &[&str]) {
    assert_says(Device::open(backend, 0), words);
    assert!(Device::list().iter().any(|info| info.backend == BackendKind::Cpu));
    assert_ne!(Device::best().unwrap().info().backend, backend);
}
