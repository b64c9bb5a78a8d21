//! Runs parts of the conformance suite in many processes, plainly or under a sanitizer.

mod checks;
mod processes;

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use checks::{Check, Phase};
use gpumat_kernels::Module;
use processes::{Batch, Outcome};

#[derive(clap::Args)]
pub struct Options {
    /// What to run
    #[arg(value_enum, default_values = ["large", "memcheck", "racecheck", "initcheck"])]
    checks: Vec<Check>,
    /// The backends of the large tests
    #[arg(long, value_delimiter = ',', default_value = "cuda,opencl,wgpu")]
    backend: Vec<String>,
    /// Give racecheck and initcheck the whole suite, not just a few sizes of each operation
    #[arg(long)]
    whole: bool,
    /// Run only the tests whose names hold one of these
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// Leave out the tests whose names hold one of these
    #[arg(long, value_delimiter = ',')]
    skip: Vec<String>,
    /// A conformance binary that was built with all features, for a machine with no Cargo
    #[arg(long)]
    binary: Option<PathBuf>,
    /// The processes that run at once [default: one for each core]
    #[arg(long)]
    jobs: Option<NonZero<usize>>,
    /// The GiB that they may take together. A test that needs more runs alone
    #[arg(long, default_value_t = 72)]
    memory: usize,
    /// The folder for each process's output
    #[arg(long, default_value = "target/stress")]
    logs: PathBuf,
}

pub fn run(root: &Path, options: &Options) -> Result<()> {
    let binary = options.binary.clone().map_or_else(|| build(root), Ok)?;
    let jobs = options.jobs.map_or_else(std::thread::available_parallelism, Ok)?.get();
    let mut phases = BTreeMap::<_, Vec<_>>::new();
    for &check in &options.checks {
        let tests = list(&binary, check, options)?;
        for backend in check.backends(&options.backend) {
            for batch in plan(check, backend, &tests, jobs, options.whole) {
                phases.entry((check != Check::Large, batch.needs.phase)).or_default().push(batch);
            }
        }
    }
    ensure!(!phases.is_empty(), "no test was selected");
    std::fs::create_dir_all(&options.logs)?;
    let mut outcomes = Vec::new();
    for batches in phases.into_values() {
        outcomes.extend(processes::run(&binary, batches, jobs, options.memory, &options.logs)?);
    }
    summarize(&outcomes);
    let failed = outcomes.iter().filter(|outcome| !outcome.passed).count();
    ensure!(failed == 0, "{failed} processes failed; see {}", options.logs.display());
    if options.checks.contains(&Check::Oclgrind)
        && options.only.is_empty()
        && options.skip.is_empty()
    {
        check_every_kernel_ran(&outcomes)?;
    }
    Ok(())
}

fn build(root: &Path) -> Result<PathBuf> {
    let output = Command::new("cargo")
        .args(["test", "--all-features", "--test", "conformance", "--no-run"])
        .arg("--message-format=json-render-diagnostics")
        .current_dir(root)
        .stderr(Stdio::inherit())
        .output()
        .context("cannot run cargo; without it, pass --binary")?;
    ensure!(output.status.success(), "the conformance suite does not build");
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    let is_suite = |message: &serde_json::Value| message["target"]["name"] == "conformance";
    let suite = messages.flatten().find(is_suite).context("cargo named no test binary")?;
    Ok(suite["executable"].as_str().context("cargo named no test binary")?.into())
}

/// The large tests are the ignored ones, and the sanitizers choose from the others.
fn list(binary: &Path, check: Check, options: &Options) -> Result<Vec<String>> {
    let names = |flags: &[&str]| -> Result<Vec<String>> {
        let output = Command::new(binary).arg("--list").args(flags).output();
        let output = output.with_context(|| format!("cannot run {}", binary.display()))?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let lines = str::from_utf8(&output.stdout)?.lines();
        Ok(lines.filter_map(|line| line.strip_suffix(": test")).map(String::from).collect())
    };
    let (mut tests, ignored) = (names(&[])?, names(&["--ignored"])?);
    let holds = |test: &str, parts: &[String]| parts.iter().any(|part| test.contains(part));
    tests.retain(|test| ignored.contains(test) == (check == Check::Large));
    tests.retain(|test| options.only.is_empty() || holds(test, &options.only));
    tests.retain(|test| !holds(test, &options.skip));
    Ok(tests)
}

/// Deals the tests out to processes, and says which ones it leaves out.
fn plan(check: Check, backend: &str, tests: &[String], jobs: usize, whole: bool) -> Vec<Batch> {
    let (mut kinds, mut left_out) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, usize>::new());
    for test in tests {
        match check.reason_to_leave_out(backend, test, whole) {
            Some(reason) => *left_out.entry(reason).or_default() += 1,
            None => kinds.entry(checks::needs(test)).or_default().push(test),
        }
    }
    for (reason, count) in left_out {
        println!("{check} on {backend} leaves out {count} tests: {reason}");
    }
    let mut batches = Vec::new();
    for (needs, tests) in kinds {
        let count =
            if needs.phase == Phase::Usual { check.processes(jobs, whole) } else { tests.len() };
        for first in 0..count.min(tests.len()) {
            let tests = tests[first..].iter().step_by(count).map(|&test| test.clone()).collect();
            batches.push(Batch { check, backend: backend.into(), tests, needs });
        }
    }
    batches
}

fn summarize(outcomes: &[Outcome]) {
    let mut totals = BTreeMap::<_, (usize, usize, f64)>::new();
    for Outcome { batch, passed, seconds, .. } in outcomes {
        let (clean, all, time) = totals.entry((batch.check, &batch.backend)).or_default();
        *clean += if *passed { batch.tests.len() } else { 0 };
        *all += batch.tests.len();
        *time += seconds;
    }
    for ((check, backend), (clean, all, time)) in totals {
        println!("{check} on {backend}: {clean} of {all} tests in clean runs, {time:.0} s in all");
    }
}

/// Oclgrind names each kernel as it counts its instructions.
fn check_every_kernel_ran(outcomes: &[Outcome]) -> Result<()> {
    let mut missing: Vec<_> = Module::all().map(|module| module.spec().name).collect();
    missing.dedup();
    let count = missing.len();
    missing
        .retain(|name| !outcomes.iter().any(|it| it.output.contains(&format!("kernel '{name}'"))));
    ensure!(missing.is_empty(), "no test under Oclgrind runs {}", missing.join(", "));
    println!("oclgrind ran all {count} kernels");
    Ok(())
}
