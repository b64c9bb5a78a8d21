//! `cargo xtask compare`: times gpumat beside its peers, and redraws docs/performance.md.

mod chart;
mod figures;
mod measure;
mod page;
mod tables;
mod times;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use figures::Figures;
use measure::{Machine, Part};
use times::Times;

const MEASURED: &str = "xtask/peers/measured.tsv";
/// The peers that this command cannot run.
const CITED: &str = "xtask/peers/cited.tsv";
const PAGE: &str = "docs/performance.md";
const CHART: &str = "docs/images/speed-ups.svg";

#[derive(Args)]
pub struct Options {
    /// What to measure again; the other figures are kept [default: all]
    #[arg(value_name = "PART")]
    parts: Vec<Part>,
    /// Measure nothing, and redraw the page from the recorded figures
    #[arg(long, conflicts_with_all = ["parts", "cases", "agreement"])]
    redraw: bool,
    /// Only print the times of the cases that start with this, and record nothing
    #[arg(long = "case", value_name = "CASE")]
    cases: Vec<String>,
    /// Run those cases at another input size
    #[arg(long, value_name = "WIDTHxHEIGHT", requires = "cases")]
    size: Option<String>,
    /// Time nothing, and check that the results agree with OpenCV's and Pillow's
    #[arg(long, conflicts_with_all = ["parts", "cases"])]
    agreement: bool,
    /// Time fewer and shorter batches
    #[arg(long)]
    quick: bool,
    /// The threads of the CPU backend and of OpenCV [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    threads: Option<u16>,
    /// A folder with left.png and right.png [default: the demo scene]
    #[arg(long, value_name = "DIR")]
    scene: Option<PathBuf>,
    /// The command to time [default: a new release build]
    #[arg(long, value_name = "FILE")]
    gpumat: Option<PathBuf>,
    /// The Python that has NumPy, Pillow and the peers
    #[arg(long, value_name = "FILE", default_value = "python3")]
    python: PathBuf,
    /// A copy of the repository, or of its docs and xtask/peers [default: the one it was built in]
    #[arg(long, value_name = "DIR")]
    repository: Option<PathBuf>,
}

pub fn run(root: &Path, options: &Options) -> Result<()> {
    let root = options.repository.as_deref().unwrap_or(root);
    if options.redraw {
        return redraw(root);
    }
    let temporary = tempfile::tempdir()?;
    let machine = options.machine(root, temporary.path())?;
    if options.agreement {
        return machine.check_agreement();
    }
    let is_recorded = options.cases.is_empty();
    let mut times = if is_recorded { Times::read(&root.join(MEASURED))? } else { Times::default() };
    times.cases = machine.cases()?;
    let parts = if options.parts.is_empty() { Part::value_variants() } else { &options.parts };
    for &part in parts {
        let start = Instant::now();
        for series in machine.measure(part, &times.cases)? {
            eprintln!("{}: {} cases; {}", series.name, series.values.len(), series.about);
            times.replace(series);
        }
        eprintln!("{part:?} took {:.0} s", start.elapsed().as_secs_f64());
        // A later part's failure should not cost this one's figures.
        if is_recorded {
            fs::write(root.join(MEASURED), times.to_string()).context(MEASURED)?;
        }
    }
    if is_recorded {
        return redraw(root);
    }
    print!("{times}");
    Ok(())
}

impl Options {
    fn machine(&self, root: &Path, temporary: &Path) -> Result<Machine> {
        let gpumat = self.gpumat.clone().map_or_else(|| build(root), Ok)?;
        if self.scene.is_none() {
            let mut demo = Command::new(&gpumat);
            measure::output(demo.args(["demo", "--backend", "cpu", "-o"]).arg(temporary))?;
        }
        let scene_name = self.scene.as_ref().and_then(|scene| scene.file_name());
        Ok(Machine {
            gpumat,
            python: self.python.clone(),
            scripts: root.join("xtask/peers"),
            scene: self.scene.clone().unwrap_or(temporary.into()),
            scene_name: scene_name.map_or("demo".into(), |name| name.display().to_string()),
            threads: self.threads.map_or_else(rayon::current_num_threads, usize::from),
            quick: self.quick,
            prefixes: self.cases.clone(),
            size: self.size.clone(),
        })
    }
}

fn build(root: &Path) -> Result<PathBuf> {
    let (mut cargo, target) = (Command::new("cargo"), root.join("target"));
    cargo.args(["build", "--release", "--package", "gpumat-cli", "--target-dir"]).arg(&target);
    let status = cargo.current_dir(root).status().context("cannot run cargo; give --gpumat")?;
    ensure!(status.success(), "the release build failed");
    Ok(target.join("release/gpumat"))
}

/// The page and the chart that the recorded figures give.
fn draw(root: &Path) -> Result<[(&'static str, String); 2]> {
    let figures = Figures::new(Times::read(&root.join(MEASURED))?, Times::read(&root.join(CITED))?);
    let page = fs::read_to_string(root.join(PAGE)).context(PAGE)?;
    Ok([(PAGE, page::fill(&page, &figures).context(PAGE)?), (CHART, chart::draw(&figures)?)])
}

fn redraw(root: &Path) -> Result<()> {
    draw(root)?
        .into_iter()
        .try_for_each(|(name, text)| fs::write(root.join(name), text).context(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_page_and_the_chart_show_the_recorded_figures() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("");
        for (name, text) in draw(&root).unwrap() {
            let is_current = fs::read_to_string(root.join(name)).unwrap() == text;
            assert!(is_current, "{name} is stale; run `cargo xtask compare --redraw`");
        }
    }
}
