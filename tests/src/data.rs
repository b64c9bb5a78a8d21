use std::env;
use std::io::{Write, stderr};
use std::path::{Path, PathBuf};

/// A folder of the real data, which is not part of the repository. It lies in `GPUMAT_DATA`, by
/// default `../shared/data`. Without it the test says that it is skipped, or fails if `CI` or
/// `GPUMAT_DATA` is set.
pub fn data_folder(name: &str) -> Option<PathBuf> {
    let named = env::var_os("GPUMAT_DATA").map(PathBuf::from);
    let required = named.is_some() || env::var_os("CI").is_some();
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data");
    let folder = named.unwrap_or_else(beside).join(name);
    if folder.is_dir() {
        return Some(folder);
    }
    assert!(!required, "the test data is missing: {}", folder.display());
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    // The test harness would swallow `eprintln!`.
    let _ = writeln!(stderr(), "skipped {test}: no data in {}", folder.display());
    None
}
