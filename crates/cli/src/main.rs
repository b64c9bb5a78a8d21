//! The `gpumat` command: a thin layer over the `gpumat` and `gpumat-io` libraries.

mod arguments;
mod bench;
mod commands;
mod console;
mod device;
mod failure;

use std::process::ExitCode;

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

fn main() -> ExitCode {
    let cli = Cli::parse();
    cli.command
        .run(&cli.device)
        .map_or_else(|error| failure::report(&error), |()| ExitCode::SUCCESS)
}
