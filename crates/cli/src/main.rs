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
    // Left to start by itself, the pool would panic where threads are refused. It takes 0.1 ms a
    // thread, and a shell may ask for its completions each time that it starts.
    if !matches!(cli.command, commands::Command::Completions(_)) {
        let pool = rayon::ThreadPoolBuilder::new();
        pool.build_global().context("cannot start the CPU's threads")?;
    }
    cli.command.run(&cli.device)
}

/// Mesa's Vulkan layer that puts the display's GPU first prints errors where no desktop runs. It stays
/// on if the user has asked it for a GPU.
#[allow(unsafe_code, reason = "the layer's only switch is a variable")]
fn skip_mesas_search_for_a_display() {
    let reasons_to_keep = ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"];
    if reasons_to_keep.iter().all(|name| std::env::var_os(name).is_none()) {
        // SAFETY: `main` calls this first, so no other thread can be reading the environment.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}

fn main() -> ExitCode {
    skip_mesas_search_for_a_display();
    run().map_or_else(|error| failure::report(&error), |()| ExitCode::SUCCESS)
}
