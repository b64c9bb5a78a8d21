//! Runs batches of tests, as many at once as the cores and the memory allow.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::sync::mpsc;
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result};

use super::checks::{Check, Needs};

/// The tests of one process.
pub struct Batch {
    pub check: Check,
    pub backend: String,
    pub tests: Vec<String>,
    pub needs: Needs,
}

pub struct Outcome {
    pub batch: Batch,
    pub passed: bool,
    pub seconds: f64,
    pub output: String,
}

pub fn run(
    binary: &Path,
    mut waiting: Vec<Batch>,
    jobs: usize,
    memory: usize,
    logs: &Path,
) -> Result<Vec<Outcome>> {
    // Those that take much memory cannot all run at once, so they start first.
    waiting.sort_by_key(|batch| batch.needs.gibibytes == 0);
    let (sender, finished) = mpsc::channel();
    let (mut outcomes, mut running, mut free) = (Vec::new(), 0, memory);
    thread::scope(|scope| {
        while running > 0 || !waiting.is_empty() {
            let fits =
                |batch: &Batch| running == 0 || running < jobs && batch.needs.gibibytes <= free;
            if let Some(index) = waiting.iter().position(fits) {
                let (batch, sender) = (waiting.remove(index), sender.clone());
                let name = format!("{}-{}-{}.log", batch.check, batch.backend, batch.tests[0]);
                let log = logs.join(name.replace("::", "."));
                (running, free) = (running + 1, free.saturating_sub(batch.needs.gibibytes));
                scope.spawn(move || sender.send(run_batch(binary, batch, &log)));
                continue;
            }
            let outcome = finished.recv()??;
            (running, free) = (running - 1, free + outcome.batch.needs.gibibytes.min(memory));
            outcomes.push(outcome);
        }
        Ok(outcomes)
    })
}

fn run_batch(binary: &Path, batch: Batch, log: &Path) -> Result<Outcome> {
    let mut words: Vec<_> = batch.check.tool().into_iter().map(Path::new).collect();
    words.push(binary);
    let (mut command, file, start) = (Command::new(words[0]), File::create(log)?, Instant::now());
    command.args(&words[1..]).args(["--include-ignored", "--test-threads=1", "--exact"]);
    command.args(&batch.tests).env("GPUMAT_TEST_BACKEND", &batch.backend);
    if batch.check != Check::Large {
        command.env("GPUMAT_EXACT_MEMORY", "1");
    }
    let status = command.stdout(file.try_clone()?).stderr(file).status();
    let status = status.with_context(|| format!("cannot run {}", words[0].display()))?;
    let output = String::from_utf8_lossy(&fs::read(log)?).into_owned();
    let passed =
        status.success() && !(batch.check == Check::Oclgrind && has_oclgrind_error(&output));
    if !passed {
        println!("failed: {}", log.display());
    }
    Ok(Outcome { batch, passed, seconds: start.elapsed().as_secs_f64(), output })
}

/// Oclgrind's exit status is the program's, whatever it found.
fn has_oclgrind_error(output: &str) -> bool {
    ["\tKernel:", "Oclgrind - ", "OCLGRIND FATAL"].iter().any(|mark| output.contains(mark))
}
