//! Printing that does not panic when the reader has gone, as `println!` does.

use std::fmt::Display;
use std::io::{Write, stderr, stdout};

use anyhow::{Context, Result};

pub const CANNOT_PRINT: &str = "cannot write to standard output";

/// Prints a result on standard output.
pub fn print(line: impl Display) -> Result<()> {
    writeln!(stdout(), "{line}").context(CANNOT_PRINT)
}

/// Prints progress or a note on standard error.
pub fn note(line: impl Display) {
    let _ = writeln!(stderr(), "{line}");
}
