//! Reading and writing files.

mod arrays;
mod calibration;
mod damaged;
mod disparity;
#[cfg(target_os = "linux")]
mod memory_cap;
mod outputs;
mod real;
mod rectification;
mod round_trip;

use std::fmt::Debug;
use std::fs;

use gpumat_core::HostMat;
use gpumat_io::Result;

/// Reads a file that has this name and these bytes.
fn read_bytes(name: &str, bytes: &[u8]) -> Result<HostMat> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    gpumat_io::read(folder.path().join(name))
}

#[track_caller]
fn assert_error(result: Result<impl Debug>, words: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}
