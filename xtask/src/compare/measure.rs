//! Runs `gpumat bench`, and the peers' scripts of xtask/peers.

use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde_json::Value;

use super::figures::series::*;
use super::times::{Case, Series};

/// One thread would take minutes for every case, so these stand for their families.
const ONE_THREAD_CASES: [&str; 14] = [
    "stereo_sgm_4path",
    "stereo_bm_w19_xsobel",
    "make_dense",
    "filter_speckles",
    "flip",
    "transpose",
    "lut_three",
    "convert",
    "resize_linear",
    "remap",
    "rgb_to",
    "histogram",
    "network_input",
    "dft_r2c",
];
const TIME: &str = "microseconds";

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Part {
    Cuda,
    Npp,
    Cufft,
    Torch,
    Opencl,
    Wgpu,
    /// The CPU backend on all threads and on one, and OpenCV
    Cpu,
}

pub struct Machine {
    pub gpumat: PathBuf,
    pub python: PathBuf,
    pub scripts: PathBuf,
    pub scene: PathBuf,
    pub scene_name: String,
    pub threads: usize,
    pub quick: bool,
    /// Of the cases to run. None stands for all.
    pub prefixes: Vec<String>,
    pub size: Option<String>,
}

/// The records of one run, and what made them; or why there was nothing to run.
type Run = Result<(String, Vec<Value>), String>;

impl Machine {
    pub fn cases(&self) -> Result<Vec<Case>> {
        let list = output(self.bench().arg("--list").args(&self.prefixes))?;
        let case = |line: &str| {
            let cells = line.split("  ").map(str::trim).filter(|cell| !cell.is_empty());
            Case::try_from(cells.map(String::from).collect::<Vec<_>>()).ok()
        };
        list.lines().map(|line| case(line).context(format!("{line:?} is no case"))).collect()
    }

    pub fn measure(&self, part: Part, cases: &[Case]) -> Result<Vec<Series>> {
        // With --case, a sample runs as far as it overlaps those.
        let among = |sample: &[&str]| -> Vec<&str> {
            let names = cases.iter().map(|[name, ..]| name.as_str());
            names.filter(|name| sample.iter().any(|prefix| name.starts_with(prefix))).collect()
        };
        let (all, threads, kernels) = (among(&[""]), self.threads, ["--dft-engine", "kernels"]);
        let times = |name, run: Run| self.series(name, &run, TIME, 1.0);
        Ok(match part {
            Part::Cuda => {
                let run = self.ours("cuda", threads, &all, &[])?;
                vec![
                    self.series(CUDA, &run, TIME, 1.0),
                    self.series(COPY, &run, "copy_microseconds", 1.0),
                    self.series(&memory_of(CUDA), &run, "memory_bytes", f64::from(1 << 20)),
                    times(CUDA_KERNELS, self.ours("cuda", threads, &among(&["dft"]), &kernels)?),
                ]
            }
            Part::Npp => vec![times(NPP, self.peer("npp", cases)?)],
            Part::Cufft => vec![times(CUFFT, self.peer("cufft", cases)?)],
            Part::Torch => vec![times(TORCH, self.peer("pytorch", cases)?)],
            Part::Opencl => vec![times(OPENCL, self.ours("opencl", threads, &all, &kernels)?)],
            Part::Wgpu => vec![times(WGPU, self.ours("wgpu", threads, &all, &[])?)],
            Part::Cpu => vec![
                times(CPU, self.ours("cpu", threads, &all, &[])?),
                times(CV2, self.peer("opencv", cases)?),
                times(ONE_THREAD, self.ours("cpu", 1, &among(&ONE_THREAD_CASES), &[])?),
            ],
        })
    }

    pub fn check_agreement(&self) -> Result<()> {
        let photo = self.scene.join("left.png");
        for (script, photo) in
            [("agreement_color.py", None), ("agreement_geometry.py", Some(photo))]
        {
            let status = self.script(script).arg(&self.gpumat).args(photo).status();
            ensure!(status.context("cannot run --python")?.success(), "{script} failed");
        }
        Ok(())
    }

    fn series(&self, name: &str, run: &Run, field: &str, unit: f64) -> Series {
        let (what, records) = match run {
            Ok(run) => run,
            Err(reason) => return Series::absent(name, reason),
        };
        let value = |record: &Value| {
            let case = ["case", "size", "type"].map(|key| text(&record[key]));
            Some((case, record[field].as_f64()? / unit))
        };
        let method = if self.quick { "quick" } else { "full" };
        let about = format!("{what}; {} scene, {method} batches", self.scene_name);
        Series { name: name.into(), about, values: records.iter().filter_map(value).collect() }
    }

    fn bench(&self) -> Command {
        let mut bench = Command::new(&self.gpumat);
        bench.arg("bench").args(self.size.iter().flat_map(|size| ["--size", size]));
        bench
    }

    fn script(&self, name: &str) -> Command {
        let mut python = Command::new(&self.python);
        python.arg(self.scripts.join(name)).stderr(Stdio::inherit());
        python
    }

    fn ours(&self, backend: &str, threads: usize, names: &[&str], options: &[&str]) -> Result<Run> {
        if names.is_empty() {
            return Ok(Err("it has none of these cases".into()));
        }
        let mut what = match self.device(backend)? {
            Ok(device) if backend == "cpu" => format!("{device}, threads: {threads}"),
            Ok(device) => device,
            Err(reason) => return Ok(Err(reason)),
        };
        let mut bench = self.bench();
        bench.args(names).args(["--json", "--backend", backend]).args(options);
        bench.arg("--scene").arg(&self.scene).args(self.quick.then_some("--quick"));
        let done = bench.env("RAYON_NUM_THREADS", threads.to_string()).output()?;
        let notes = String::from_utf8_lossy(&done.stderr);
        let records = serde_json::from_slice(&done.stdout);
        let records = records.with_context(|| format!("gpumat bench failed: {notes}"))?;
        // The cases that do not fit a small device leave gaps.
        if !done.status.success() {
            eprint!("{notes}");
            what += ", on which some cases failed";
        }
        Ok(Ok((what, records)))
    }

    /// The name of the backend's first device, or why it has none that is worth timing.
    fn device(&self, backend: &str) -> Result<Result<String, String>> {
        let listed = Command::new(&self.gpumat)
            .args(["devices", "--json", "--backend", backend])
            .output()?;
        if !listed.status.success() {
            let notes = String::from_utf8_lossy(&listed.stderr);
            let last = notes.lines().last().unwrap_or_default();
            return Ok(Err(last.trim_start_matches("error: ").into()));
        }
        let first = &serde_json::from_slice::<Value>(&listed.stdout)?[0];
        let (name, kind) = (text(&first["name"]), text(&first["kind"]));
        let is_hardware = backend == "cpu" || kind == "discrete GPU" || kind == "integrated GPU";
        Ok(if is_hardware { Ok(name) } else { Err(format!("{name} is no hardware GPU")) })
    }

    fn peer(&self, module: &str, cases: &[Case]) -> Result<Run> {
        let mut list = tempfile::tempfile()?;
        cases.iter().try_for_each(|case| writeln!(list, "{}", case.join("\t")))?;
        list.rewind()?;
        let mut python = self.script("time_peer.py");
        python.arg(module).arg(&self.scene).args(self.quick.then_some("--quick")).stdin(list);
        let reply = output(python.env("RAYON_NUM_THREADS", self.threads.to_string()))?;
        let reply: Value =
            serde_json::from_str(&reply).context(format!("the reply of {module}"))?;
        Ok(match reply["records"].as_array() {
            Some(records) => Ok((text(&reply["version"]), records.clone())),
            None => Err(text(&reply["absent"])),
        })
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

/// What a command that must succeed prints.
pub fn output(command: &mut Command) -> Result<String> {
    let done = command.output().with_context(|| format!("cannot run {command:?}"))?;
    let notes = String::from_utf8_lossy(&done.stderr);
    ensure!(done.status.success(), "{command:?} failed. {}", notes.trim_end());
    Ok(String::from_utf8(done.stdout)?)
}
