mod belief;
mod blocks;
mod camera;
mod dense;
mod folders;
mod outputs;
mod pair;
mod params;
mod pipelines;
mod sgm;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use camera::CameraOptions;
use clap::Args;
use dense::DenseOptions;
use folders::FolderOptions;
use gpumat::camera::Calibration;
use gpumat::stereo::{
    ColorMap, MatcherNeeds, PairFault, PipelineParams, StereoFrame, StereoPipeline,
};
use gpumat::{Device, Error, Size};
pub use outputs::picture;
use outputs::{Content, Files, OutputOptions};
use pair::Pair;
use params::{MatchOptions, OPTION_NAMES};
use pipelines::Pipelines;

use crate::console::note;
use crate::device::DeviceChoice;
use crate::failure::{name_option, wrong_call};
use crate::work::Work;

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Stereo {
    /// The left image (grey or colour, 8 or 16 bits), or a folder of them
    left: PathBuf,
    /// The right image, of the same size, or a folder of them with the same names
    right: PathBuf,
    #[command(flatten)]
    outputs: OutputOptions,
    /// The colours of a picture: blue to red, or dark violet to yellow with even lightness
    #[arg(long, value_name = "hue|perceptual", default_value = "hue", value_parser = parse_colors)]
    colors: ColorMap,
    #[command(flatten)]
    camera: CameraOptions,
    #[command(flatten)]
    folders: FolderOptions,
    #[command(flatten)]
    matching: MatchOptions,
    #[command(flatten)]
    dense: DenseOptions,
}

fn parse_colors(text: &str) -> Result<ColorMap, &'static str> {
    match text {
        "hue" => Ok(ColorMap::Hue),
        "perceptual" => Ok(ColorMap::Perceptual),
        _ => Err("it must be hue or perceptual"),
    }
}

impl Stereo {
    pub fn run(&self, device: &DeviceChoice) -> Result<()> {
        let files = self.outputs.files()?;
        self.matching.check()?;
        if files.has(Content::Cloud) && self.camera.calib.is_empty() {
            return Err(wrong_call("a .ply cloud is in metres, so it needs --calib"));
        }
        match [&self.left, &self.right].map(|path| path.is_dir()) {
            [false, false] => self.run_pair(device, &files),
            [true, true] => self.run_folders(device, &files),
            [is_left, _] => {
                let [left, right] = [&self.left, &self.right].map(|path| path.display());
                let (folder, other) = if is_left { (left, right) } else { (right, left) };
                Err(wrong_call(format_args!("{folder} is a folder, but {other} is not")))
            }
        }
    }

    fn run_pair(&self, device: &DeviceChoice, patterns: &Files) -> Result<()> {
        if self.folders.resume || !self.folders.devices.is_empty() {
            return Err(wrong_call("--resume and --devices need two folders of frames"));
        }
        let files = patterns.named(&self.left.file_stem().unwrap_or_default().to_string_lossy());
        let inputs = [&self.left, &self.right].into_iter().chain(&self.camera.calib);
        files.check_apart_from(&inputs.flat_map(|path| path.canonicalize()).collect())?;
        files.check()?;
        let (params, calibration) = (self.params(&files)?, self.camera.read()?);
        let paths = [&self.left, &self.right].map(PathBuf::as_path);
        let pair = Pair::read(paths)?;
        let pipelines = self.pipelines(device, self.work(pair.left.size()), params, calibration)?;
        if let Some(warning) = self.convert(&pipelines, &pair, paths, &files)? {
            note(format_args!("warning: {warning}"));
        }
        Ok(())
    }

    fn run_folders(&self, device: &DeviceChoice, patterns: &Files) -> Result<()> {
        let frames = folders::list([&self.left, &self.right], patterns)?;
        let inputs = frames.iter().flat_map(folders::Frame::inputs).chain(&self.camera.calib);
        let inputs = inputs.flat_map(|path| path.canonicalize()).collect();
        frames.iter().try_for_each(|frame| frame.outputs.check_apart_from(&inputs))?;
        let (params, calibration) = (self.params(patterns)?, self.camera.read()?);
        let to_do: Vec<_> = frames.iter().filter(|frame| !self.folders.skips(frame)).collect();
        // The first frame that can be read stands for all. The others' faults are told in their turn.
        let first = to_do.iter().find_map(|frame| frame.pair().and_then(Pair::read).ok());
        let work = first.map_or(Work::KEEP_ON_CPU, |pair| self.work(pair.left.size()));
        let pipelines = self.pipelines(device, work.times(to_do.len()), params, calibration)?;
        self.folders
            .run(frames, |paths, files| self.convert(&pipelines, &Pair::read(paths)?, paths, files))
    }

    /// That of one pair.
    fn work(&self, size: Size) -> Work {
        const SURVEY_NANOSECONDS: f64 = 20.0;
        let steps = self.matching.nanoseconds(size) + self.dense.nanoseconds();
        Work::per_pixel(size, SURVEY_NANOSECONDS + steps)
    }

    /// Refuses a wrong call before any file is read or any driver loaded.
    fn params(&self, files: &Files) -> Result<PipelineParams> {
        let mut params = PipelineParams {
            dense: self.dense.params(),
            significant_bits: self.matching.sgm.bits.unwrap_or(16),
            depth: files.has(Content::Depth),
            cloud: files.has(Content::Cloud),
            ..self.camera.params()
        };
        params.refuse_faults &= !self.matching.expects_negative_disparities();
        self.check_params(&Device::cpu(), params).map_err(name_option(OPTION_NAMES))?;
        Ok(params)
    }

    fn pipelines(
        &self,
        choice: &DeviceChoice,
        work: Work,
        params: PipelineParams,
        calibration: Option<Calibration>,
    ) -> Result<Pipelines> {
        let devices = choice.several(&self.folders.devices, work)?;
        let pipeline = |device| -> Result<_> {
            let (options, is_dense) = (self.matching.clone(), params.dense.is_some());
            let pipeline = StereoPipeline::new(device, calibration, params)?;
            Ok(pipeline.with_matcher_factory(move |device, needs| {
                options.matcher(device, needs, is_dense)
            }))
        };
        Ok(Pipelines::new(devices.iter().map(pipeline).collect::<Result<_>>()?, calibration))
    }

    fn check_params(&self, device: &Device, params: PipelineParams) -> gpumat::Result<()> {
        params.check(device)?;
        let significant_bits = params.significant_bits;
        let needs = MatcherNeeds { size: Size::new(0, 0), disparities: None, significant_bits };
        let matcher = self.matching.matcher(device, &needs, params.dense.is_some())?;
        params.dense.map_or(Ok(()), |dense| dense.check(device, matcher.scale()))
    }

    /// Writes the outputs of one pair, and gives a warning if they are doubtful.
    fn convert(
        &self,
        pipelines: &Pipelines,
        pair: &Pair,
        paths: [&Path; 2],
        files: &Files,
    ) -> Result<Option<String>> {
        let bits = self.matching.sgm.bits.unwrap_or(pair.significant_bits);
        let frame = pipelines.process(pair, bits).map_err(|error| {
            let [left, right] = paths.map(Path::display);
            match error {
                Error::Pair { fault } => {
                    anyhow!("{left} and {right}: {fault}; {}", self.advice(fault))
                }
                Error::Calibration { reason } => {
                    let name = self.camera.calib[0].display();
                    anyhow!("the calibration {name} does not fit {left}: {reason}")
                }
                other => name_option(OPTION_NAMES)(other)
                    .context(format!("cannot match {left}, which is {}", pair.left.size())),
            }
        })?;
        files.write(&frame, self.colors)?;
        let doubt =
            pipelines.calibration.and_then(|it| camera::size_warning(&it, pair.left.size()));
        Ok([doubt, self.warning(&frame)]
            .into_iter()
            .flatten()
            .reduce(|all, it| format!("{all}; also, {it}")))
    }

    fn advice(&self, fault: PairFault) -> String {
        let remedy = match (fault, self.camera.calib.is_empty()) {
            (PairFault::Swapped, _) => "give the left camera's first",
            (_, true) => "give the camera's calibration with --calib",
            (_, false) => {
                "check the calibration, or add --already-rectified if the driver rectifies"
            }
        };
        format!("{remedy} (--force matches them as they are)")
    }

    fn warning(&self, frame: &StereoFrame) -> Option<String> {
        let (survey, searched) = (&frame.survey, frame.disparity.scale().range());
        let is_meant = |&fault: &PairFault| {
            fault == PairFault::Swapped && self.matching.expects_negative_disparities()
        };
        if let Some(fault) = survey.fault.filter(|fault| !is_meant(fault)) {
            return Some(fault.to_string());
        }
        let (Some(needed), Some(nearest), Some(farthest)) =
            (&survey.disparities, survey.nearest, survey.farthest)
        else {
            return Some(format!(
                "a quick look finds too few matches to tell the range, so the images may be unrelated, \
                 not rectified, repetitive, tiny or nearly blank; disparities {searched:?} were searched"
            ));
        };
        let (missed, remedy) = if nearest > searched.end as f32 {
            (nearest, "near objects are wrong; raise --ndisp or --min-disp")
        } else if needed.start < searched.start && farthest.round() < searched.start as f32 - 1.0 {
            (farthest, "far objects are wrong; lower --min-disp")
        } else {
            return None;
        };
        Some(format!(
            "the scene has disparities of {missed:.0}, but only {searched:?} were searched, so {remedy}"
        ))
    }
}
