//! `gpumat bench`. A family lists its cases in a file of `cases`; `timing` has the method.

mod cases;
mod content;
mod timing;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use cases::Case;
use clap::Args;
use content::Content;
use gpumat::{DftEngine, Size};
use serde_json::{Value, json};
use timing::{Bench, Timing};

use crate::arguments::{parse_dft_engine, parse_size};
use crate::console::{note, print};
use crate::device::DeviceChoice;
use crate::failure::wrong_call;

#[derive(Args)]
pub struct Options {
    /// The start of the names of the cases to run [default: all]
    #[arg(value_name = "CASE")]
    prefixes: Vec<String>,
    /// Run the cases at another input size
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = parse_size)]
    size: Option<Size>,
    /// Take the content from left.png and right.png of this folder [default: the demo scene]
    #[arg(long, value_name = "DIR")]
    scene: Option<PathBuf>,
    /// What computes the Fourier transforms: rustfft, cufft, clfft or kernels [default: the device's]
    #[arg(long, value_name = "ENGINE", value_parser = parse_dft_engine)]
    dft_engine: Option<DftEngine>,
    /// Print one JSON array
    #[arg(long)]
    json: bool,
    /// Make a single call of each case and no copy, for profilers and sanitizers
    #[arg(long)]
    once: bool,
    /// Print the cases and run none
    #[arg(long, conflicts_with_all = ["json", "once"])]
    list: bool,
}

impl Options {
    pub fn run(&self, device: &DeviceChoice) -> Result<()> {
        let cases = self.chosen_cases()?;
        let table = Table::new(&cases);
        if self.list {
            return cases.iter().try_for_each(|case| print(table.label(case).trim_end()));
        }
        let stream = device.stream()?;
        let content = Content::new(&stream, self.scene.as_deref())?;
        let mut bench = Bench::new(&stream, &content, self.once);
        note(stream.device().info());
        if !self.json {
            print(table.header())?;
        }

        let (mut records, mut failed) = (Vec::new(), 0);
        for case in &cases {
            match bench.measure(case) {
                Ok((timing, copy)) if self.json => records.push(json!({
                    "case": case.name,
                    "size": case.size,
                    "type": case.types,
                    "backend": stream.device().info().backend.name(),
                    "microseconds": rounded(timing.microseconds),
                    "copy_microseconds": copy.map(rounded),
                })),
                Ok((timing, copy)) => print(table.row(case, timing, copy))?,
                // One case that does not fit a small device should not cost the others' figures.
                Err(error) => {
                    note(format_args!("{} {} {}: {error:#}", case.name, case.size, case.types));
                    failed += 1;
                }
            }
        }
        if self.json {
            print(format_args!("{:#}", Value::Array(records)))?;
        }
        ensure!(failed == 0, "{failed} of {} cases failed", cases.len());
        Ok(())
    }

    fn chosen_cases(&self) -> Result<Vec<Case>> {
        let mut cases = cases::all(self.size, self.dft_engine);
        let is_unknown =
            |prefix: &&String| !cases.iter().any(|case| case.name.starts_with(*prefix));
        if let Some(prefix) = self.prefixes.iter().find(is_unknown) {
            let hint = "`gpumat bench --list` shows them";
            return Err(wrong_call(format_args!("no case starts with {prefix:?}; {hint}")));
        }
        if !self.prefixes.is_empty() {
            cases.retain(|case| self.prefixes.iter().any(|prefix| case.name.starts_with(prefix)));
        }
        Ok(cases)
    }
}

fn rounded(microseconds: f64) -> f64 {
    (microseconds * 1e3).round() / 1e3
}

/// The widths of the columns that name a case.
struct Table([usize; 3]);

impl Table {
    fn new(cases: &[Case]) -> Self {
        let width =
            |text: fn(&Case) -> &str| cases.iter().map(|case| text(case).len()).fold(4, usize::max);
        Self([width(|case| &case.name), width(|case| &case.size), width(|case| &case.types)])
    }

    fn columns(&self, [name, size, types]: [&str; 3]) -> String {
        let [name_width, size_width, types_width] = self.0;
        format!("{name:name_width$}  {size:size_width$}  {types:types_width$}")
    }

    fn label(&self, case: &Case) -> String {
        self.columns([&case.name, &case.size, &case.types])
    }

    fn header(&self) -> String {
        let label = self.columns(["case", "size", "type"]);
        format!("{label}  {:>11}  {:>9}  {:>10}", "time µs", "copy µs", "memory MiB")
    }

    fn row(&self, case: &Case, timing: Timing, copy: Option<f64>) -> String {
        let figure =
            |value: Option<f64>| value.map(|value| format!("{value:.1}")).unwrap_or_default();
        let memory = figure(timing.memory.map(|bytes| bytes as f64 / f64::from(1 << 20)));
        let (label, time, copy) = (self.label(case), timing.microseconds, figure(copy));
        format!("{label}  {time:11.1}  {copy:>9}  {memory:>10}").trim_end().into()
    }
}
