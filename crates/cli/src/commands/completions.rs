use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::Cli;
use crate::console::print;

#[derive(Args)]
pub struct Completions {
    /// The shell to write it for
    shell: Shell,
}

impl Completions {
    pub fn run(&self) -> Result<()> {
        // The generator panics if its writer fails.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "gpumat", &mut script);
        print(String::from_utf8(script)?.trim_end())
    }
}
