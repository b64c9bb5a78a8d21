use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

/// Pastes source files together, following `#include "family/file"` and taking each file once.
pub struct Includes<'a> {
    root: &'a Path,
    seen: HashSet<String>,
    /// Written before each run of lines, with its number and file, for compilers' messages.
    marker: fn(usize, &str) -> String,
}

impl<'a> Includes<'a> {
    pub fn new(root: &'a Path, marker: fn(usize, &str) -> String) -> Self {
        Self { root, seen: HashSet::new(), marker }
    }

    pub fn expand(&mut self, name: &str) -> Result<String> {
        if !self.seen.insert(name.into()) {
            return Ok(String::new());
        }
        let source =
            fs::read_to_string(self.root.join(name)).with_context(|| format!("kernels/{name}"))?;
        let mut text = (self.marker)(1, name);
        for (index, line) in source.lines().enumerate() {
            match line.strip_prefix("#include ") {
                Some(quoted) => {
                    text += &self.expand(quoted.trim().trim_matches('"'))?;
                    text += &(self.marker)(index + 2, name);
                }
                None => text.extend([line, "\n"]),
            }
        }
        Ok(text)
    }
}
