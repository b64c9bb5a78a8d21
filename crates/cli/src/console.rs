//! Printing that does not panic when the reader has gone, as `println!` does.

use std::fmt::Display;
use std::io::{Write, stderr, stdout};

use anyhow::{Context, Result};

/// Prints a result on standard output.
pub fn print(line: impl Display) -> Result<()> {
    writeln!(stdout(), "{line}").context("cannot write to standard output")
}

/// Prints progress or a note on standard error.
pub fn note(line: impl Display) {
    let _ = writeln!(stderr(), "{line}");
}
