//! The chores of this repository: `cargo xtask --help`.

mod compare;
mod kernels;
mod package;
mod stress;

use std::path::Path;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Compile the kernels' sources into kernels/generated
    Kernels(kernels::Options),
    /// Check that the packages and a git URL work outside this checkout
    Package,
    /// Run the tests that are too large for `cargo test`, and the sanitizers
    Stress(stress::Options),
    /// Time gpumat beside the peers on this machine, and redraw docs/performance.md
    Compare(compare::Options),
}

fn main() -> anyhow::Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("");
    match Task::parse() {
        Task::Kernels(options) => kernels::run(&root, &options),
        Task::Package => package::run(&root),
        Task::Stress(options) => stress::run(&root, &options),
        Task::Compare(options) => compare::run(&root, &options),
    }
}
