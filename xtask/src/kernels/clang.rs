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
    check(source, &["-DNVIDIA_ARCH=0"])
}

/// A kernel that is named after a function of OpenCL C compiles, and then fails to load. clang sees the
/// clash only with the whole header, which is too slow to read for every kernel.
pub fn check_names<'a>(names: impl Iterator<Item = &'a str>) -> Result<()> {
    let source: String = names.map(|name| format!("typedef int {name};\n")).collect();
    check(&source, &["-cl-no-stdinc", "-include", "opencl-c.h"])
        .context("a kernel has a name that OpenCL C uses; rename it")
}

fn check(source: &str, options: &[&str]) -> Result<()> {
    let mut clang = Command::new("clang")
        .args(["-x", "cl", "-cl-std=CL1.2", "-target", "spir64", "-fsyntax-only", "-"])
        .args(options)
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    clang.stdin.take().context("clang has no input")?.write_all(source.as_bytes())?;
    let output = clang.wait_with_output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_of_opencl_is_refused() {
        check_names(["difference", "to_gray"].into_iter()).unwrap();
        let error = check_names(["difference", "abs_diff"].into_iter()).unwrap_err();
        assert!(format!("{error:#}").contains("'abs_diff'"), "{error:#}");
    }
}
