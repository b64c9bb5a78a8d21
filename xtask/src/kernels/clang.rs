//! Compiles OpenCL C with clang, which needs no device, so that no user meets a typo in a kernel.

use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// Contributors can do without clang, but CI cannot.
pub fn is_present() -> Result<bool> {
    let present = Command::new("clang").arg("--version").output().is_ok();
    if !present {
        ensure!(std::env::var_os("CI").is_none(), "clang is needed to compile the OpenCL sources");
        eprintln!("note: install clang to have the OpenCL sources compiled as well as assembled");
    }
    Ok(present)
}

pub fn check_opencl(source: &str) -> Result<()> {
    let mut clang = Command::new("clang")
        .args([
            "-x",
            "cl",
            "-cl-std=CL1.2",
            "-target",
            "spir64",
            "-DNVIDIA_ARCH=0",
            "-fsyntax-only",
            "-",
        ])
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    clang.stdin.take().context("clang has no input")?.write_all(source.as_bytes())?;
    let output = clang.wait_with_output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}
