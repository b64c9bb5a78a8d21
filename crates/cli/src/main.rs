//! The `gpumat` command: a thin layer over the `gpumat` and `gpumat-io` libraries.

mod arguments;
mod bench;
mod commands;
mod console;
mod device;
mod failure;
mod interrupts;
mod side_by_side;
mod work;

use std::process::ExitCode;

use anyhow::Context;
use clap::Parser;

/// Stereo depth and image operations on any GPU, or the CPU.
#[derive(Parser)]
#[command(name = "gpumat", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    device: device::DeviceChoice,
}

fn run() -> anyhow::Result<()> {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(wrong_call) if wrong_call.use_stderr() => wrong_call.exit(),
        Err(help) => return help.print().context(console::CANNOT_PRINT),
    };
    interrupts::watch().context("cannot watch for interrupts")?;
    cli.command.run(&cli.device)
}

fn main() -> ExitCode {
    run().map_or_else(|error| failure::report(&error), |()| ExitCode::SUCCESS)
}
