//! `gpumat bench`. A family lists its cases in a file of `cases`; `timing` has the method.

mod case;
mod cases;
mod content;
mod placed;
mod report;
mod sweep;
mod timing;

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use case::Case;
use clap::Args;
use content::Content;
use gpumat::dft::DftEngine;
use gpumat::{Error, Size};
use report::Table;
use serde_json::Value;
use timing::{Bench, Effort};

use crate::arguments::{parse_dft_engine, parse_size};
use crate::console::{note, print};
use crate::device::DeviceChoice;
use crate::failure::wrong_call;

#[derive(Args)]
pub struct Options {
    /// The start of the cases to run, such as resize or "flip_horizontal 1920" [default: all]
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
    /// Run each operation on sizes, views, types and parameters that it was not tuned for
    #[arg(long, conflicts_with = "size")]
    sweep: bool,
    /// Time fewer and shorter batches
    #[arg(long, conflicts_with = "once")]
    quick: bool,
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
        let all = match self.sweep {
            true => cases::sweep(self.dft_engine),
            false => cases::usual(self.size, self.dft_engine),
        };
        let chosen = self.choose(&all)?;
        let table = Table::new(chosen.iter().map(|&index| &all[index]), self.sweep);
        if self.list {
            return chosen.iter().try_for_each(|&index| print(table.label(&all[index])));
        }
        let stream = device.stream()?;
        let content = Content::new(&stream, self.scene.as_deref())?;
        let mut bench = Bench::new(&stream, &content, self.effort());
        note(stream.device().info());
        if !self.json {
            print(table.header())?;
        }

        let (mut records, mut done, mut failed) = (Vec::new(), HashMap::new(), 0);
        for &index in &chosen {
            let case = &all[index];
            // One case that does not fit a small device should not cost the others' figures.
            let measured = match bench.measure(case) {
                Ok(measured) => measured,
                Err(error) => {
                    note(format_args!("{case}: {error:#}"));
                    let lacking = matches!(error.downcast_ref(), Some(Error::Unsupported { .. }));
                    failed += usize::from(!(self.sweep && lacking));
                    continue;
                }
            };
            let cost = case.neighbour.and_then(|tuned| {
                sweep::relative_cost([(case, &measured), (&all[tuned], done.get(&tuned)?)])
            });
            if self.json {
                records.push(report::record(case, stream.device().info().backend, &measured, cost));
            } else {
                print(table.row(case, &measured, cost))?;
            }
            done.insert(index, measured);
        }
        if self.json {
            print(format_args!("{:#}", Value::Array(records)))?;
        }
        ensure!(failed == 0, "{failed} of {} cases failed", chosen.len());
        Ok(())
    }

    fn effort(&self) -> Effort {
        match (self.once, self.quick) {
            (true, _) => Effort::Once,
            (_, true) => Effort::Quick,
            _ => Effort::Full,
        }
    }

    /// The indices of the cases that were asked for, and of their tuned neighbours.
    fn choose(&self, cases: &[Case]) -> Result<Vec<usize>> {
        let starts = |case: &Case, prefix: &str| case.to_string().starts_with(prefix);
        let is_unknown = |prefix: &&String| !cases.iter().any(|case| starts(case, prefix));
        if let Some(prefix) = self.prefixes.iter().find(is_unknown) {
            let hint = "`gpumat bench --list` shows them";
            return Err(wrong_call(format_args!("no case starts with {prefix:?}; {hint}")));
        }
        let is_asked = |case: &Case| {
            self.prefixes.is_empty() || self.prefixes.iter().any(|it| starts(case, it))
        };
        let asked = cases.iter().enumerate().filter(|(_, case)| is_asked(case));
        let mut chosen: Vec<_> =
            asked.flat_map(|(index, case)| case.neighbour.into_iter().chain([index])).collect();
        chosen.sort_unstable();
        chosen.dedup();
        Ok(chosen)
    }
}
