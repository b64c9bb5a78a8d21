//! Two folders of frames, whose pairs are decoded, matched and encoded side by side.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;
use std::{fs, thread};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use gpumat_io::Format;
use indicatif::{ProgressBar, ProgressStyle};

use super::outputs::{Files, NAME};
use crate::console::note;
use crate::failure::wrong_call;
use crate::side_by_side::side_by_side;

const PROGRESS: &str = "{wide_bar} {pos}/{len} frames, {msg}, {eta} left";
/// More workers would hold more frames in memory for little gain.
const MAX_USUAL_JOBS: usize = 16;

#[derive(Args)]
#[command(next_help_heading = "Folders of frames")]
pub struct FolderOptions {
    /// Skip each frame whose outputs all exist
    #[arg(long)]
    pub resume: bool,
    /// Share the frames among these devices of the backend, such as 0,1
    #[arg(long, value_name = "N,N", value_delimiter = ',')]
    pub devices: Vec<usize>,
    /// How many frames to work on at once [default: one for each core, up to 16]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
}

/// The files of one name in the left and the right folder.
pub struct Frame {
    name: String,
    inputs: [Vec<PathBuf>; 2],
    pub outputs: Files,
}

impl Frame {
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.inputs.iter().flatten()
    }

    pub fn pair(&self) -> Result<[&Path; 2]> {
        let only = |side: usize, folder: &str| match &self.inputs[side][..] {
            [path] => Ok(path.as_path()),
            [] => bail!("the {folder} folder has no image of this name"),
            [first, second, ..] => {
                bail!("both {} and {} have this name", first.display(), second.display())
            }
        };
        Ok([only(0, "left")?, only(1, "right")?])
    }
}

/// Pairs the images of two folders by their names without the extension.
pub fn list(folders: [&Path; 2], patterns: &Files) -> Result<Vec<Frame>> {
    if let Some(path) = patterns.paths().find(|path| !path.to_string_lossy().contains(NAME)) {
        let path = path.display();
        return Err(wrong_call(format_args!("with folders, the output {path} must hold {NAME}")));
    }
    let mut by_name = BTreeMap::<String, [Vec<PathBuf>; 2]>::new();
    for (side, folder) in folders.into_iter().enumerate() {
        let entries = fs::read_dir(folder).and_then(|all| all.map(|it| Ok(it?.path())).collect());
        let paths: BTreeSet<_> =
            entries.with_context(|| format!("cannot read the folder {}", folder.display()))?;
        for path in paths.into_iter().filter(|path| Format::of(path).is_ok() && !path.is_dir()) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            if !name.starts_with('.') {
                by_name.entry(name).or_default()[side].push(path);
            }
        }
    }
    let [left, right] = folders.map(Path::display);
    ensure!(
        by_name.values().any(|sides| sides.iter().all(|paths| !paths.is_empty())),
        "{left} and {right} have no images of the same name, by which frames are paired"
    );
    let frame =
        |(name, inputs): (String, _)| Frame { outputs: patterns.named(&name), name, inputs };
    Ok(by_name.into_iter().map(frame).collect())
}

impl FolderOptions {
    /// Whether `--resume` leaves this frame out.
    pub fn skips(&self, frame: &Frame) -> bool {
        self.resume && frame.outputs.paths().all(Path::is_file)
    }

    /// Calls `work` with each pair and its outputs, and prints the warning or the error that it gives.
    pub fn run(
        &self,
        mut frames: Vec<Frame>,
        work: impl Fn([&Path; 2], &Files) -> Result<Option<String>> + Sync,
    ) -> Result<()> {
        let total = frames.len();
        frames.retain(|frame| !self.skips(frame));
        if let Some(first) = frames.first() {
            first.outputs.make_folders()?;
            first.outputs.check()?;
        }
        let bar = ProgressBar::new(frames.len() as u64)
            .with_style(ProgressStyle::with_template(PROGRESS)?);
        let (start, next, failed) = (Instant::now(), AtomicUsize::new(0), AtomicUsize::new(0));
        let rate =
            |count: u64| format!("{:.1} frames/s", count as f64 / start.elapsed().as_secs_f64());
        let worker = |_| {
            while let Some(frame) = frames.get(next.fetch_add(1, Relaxed)) {
                let name = &frame.name;
                match frame.pair().and_then(|pair| work(pair, &frame.outputs)) {
                    Ok(None) => {}
                    Ok(Some(warning)) => {
                        bar.suspend(|| note(format_args!("warning: frame {name}: {warning}")))
                    }
                    Err(error) => {
                        failed.fetch_add(1, Relaxed);
                        bar.suspend(|| note(format_args!("error: frame {name}: {error:#}")));
                    }
                }
                bar.inc(1);
                bar.set_message(rate(bar.position()));
            }
            Ok(())
        };
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let jobs = self.jobs.map_or(cores.min(MAX_USUAL_JOBS).max(self.devices.len()), usize::from);
        let started = side_by_side(0..jobs.min(frames.len()), worker);
        bar.finish_and_clear();
        started?;

        let (failed, skipped) = (failed.into_inner(), total - frames.len());
        let done = frames.len() - failed;
        note(format_args!("{done} frames written at {}, {skipped} skipped", rate(done as u64)));
        ensure!(failed == 0, "{failed} of {total} frames failed; --resume tries only those again");
        Ok(())
    }
}
