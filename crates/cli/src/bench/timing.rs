//! The method: calls back to back on buffers that rotate past the cache, a wall clock around a batch
//! and one wait, and the median of several batches.

use std::collections::HashMap;
use std::time::Instant;

use anyhow::Result;
use gpumat::{DeviceClass, MatRef, MatView, MatViewMut, PixelType, Size, Stream};

use super::case::Case;
use super::content::Content;
use super::placed::Placed;

const BATCH_SECONDS: f64 = 0.025;
/// A copy's time varies little, so shorter batches do.
const COPY_BATCH_SECONDS: f64 = 0.008;
const QUICK_BATCH_SECONDS: f64 = 0.002;
const MIN_BATCH_CALLS: usize = 3;
const GPU_ROTATION_BYTES: usize = 256 << 20;
const CPU_ROTATION_BYTES: usize = 64 << 20;
/// Images so small that this many fit the cache are bound by the launch anyway.
const MAX_SETS: usize = 512;

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// One call, and no copy.
    Once,
    Quick,
    Full,
}

pub struct Measured {
    pub timing: Timing,
    /// The microseconds of a copy that moves as many bytes.
    pub copy: Option<f64>,
}

#[derive(Clone, Copy)]
pub struct Timing {
    /// Of one call.
    pub microseconds: f64,
    /// The bytes of device memory that a matcher keeps.
    pub memory: Option<u64>,
}

impl Timing {
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }
}

/// What a case works with.
pub struct Bench<'a> {
    pub stream: &'a Stream,
    pub content: &'a Content<'a>,
    effort: Effort,
    /// Whether the running case's matrices are views.
    view: bool,
    /// What one call of the running case reads and writes.
    bytes: usize,
    batch_seconds: f64,
    copy_times: HashMap<usize, f64>,
}

impl<'a> Bench<'a> {
    pub(super) fn new(stream: &'a Stream, content: &'a Content<'a>, effort: Effort) -> Self {
        let copy_times = HashMap::new();
        Self { stream, content, effort, view: false, bytes: 0, batch_seconds: 0.0, copy_times }
    }

    pub(super) fn measure(&mut self, case: &Case) -> Result<Measured> {
        let [seconds, copy_seconds] = match self.effort {
            Effort::Full => [BATCH_SECONDS, COPY_BATCH_SECONDS],
            _ => [QUICK_BATCH_SECONDS; 2],
        };
        (self.bytes, self.view, self.batch_seconds) = (case.bytes.max(2), case.input.view, seconds);
        let timing = (case.run)(self)?;
        if self.effort != Effort::Once && !self.copy_times.contains_key(&self.bytes) {
            self.batch_seconds = copy_seconds;
            self.copy_times.insert(self.bytes, self.time_copy()?.microseconds);
        }
        Ok(Measured { timing, copy: self.copy_times.get(&self.bytes).copied() })
    }

    /// A copy of `src`, laid out as the running case asks.
    pub fn input(&self, src: &MatRef) -> gpumat::Result<Placed> {
        Placed::copy_of(self.stream, src, usize::from(self.view))
    }

    /// Zeros, laid out as the running case asks, and in a view unlike its inputs.
    pub fn output(&self, shape: (Size, PixelType)) -> gpumat::Result<Placed> {
        Placed::zeros(self.stream, shape, 3 * usize::from(self.view))
    }

    /// Times a call from copies of `inputs` to a matrix of this size and type.
    pub fn time_on<const N: usize>(
        &self,
        inputs: [&MatRef; N],
        output: (Size, PixelType),
        mut call: impl FnMut([MatView<'_>; N], MatViewMut<'_>) -> gpumat::Result<()>,
    ) -> Result<Timing> {
        let copies =
            || inputs.iter().map(|src| self.input(src)).collect::<gpumat::Result<Vec<_>>>();
        self.time(
            || Ok((copies()?, self.output(output)?)),
            |(inputs, dst)| call(std::array::from_fn(|index| inputs[index].view()), dst.view_mut()),
        )
    }

    fn time_copy(&self) -> Result<Timing> {
        let (stream, read) = (self.stream, self.bytes / 2);
        let width = read.min(4096);
        let size = Size::new(width, read.div_ceil(width));
        self.time(
            || Ok((stream.zeros::<u8>(size)?, stream.zeros::<u8>(size)?)),
            |(src, dst)| stream.copy_into(src, dst),
        )
    }

    /// Times `call` on sets of buffers in turn. `new_set` makes one set: inputs and outputs of its own.
    pub fn time<Set>(
        &self,
        mut new_set: impl FnMut() -> gpumat::Result<Set>,
        mut call: impl FnMut(&mut Set) -> gpumat::Result<()>,
    ) -> Result<Timing> {
        let mut sets = Vec::new();
        let seconds = self.seconds_per_call(&mut |index| {
            while sets.len() <= index {
                sets.push(new_set()?);
                self.stream.wait()?;
            }
            call(&mut sets[index])
        })?;
        Ok(Timing { microseconds: seconds * 1e6, memory: None })
    }

    /// `call` takes the index of a set, and makes that set when it first meets it.
    fn seconds_per_call(&self, call: &mut dyn FnMut(usize) -> gpumat::Result<()>) -> Result<f64> {
        let mut turn = 0;
        let mut batch = |calls: usize, sets: usize| -> Result<f64> {
            let start = Instant::now();
            for _ in 0..calls {
                call(turn % sets)?;
                turn += 1;
            }
            self.stream.wait()?;
            Ok(start.elapsed().as_secs_f64() / calls as f64)
        };
        // The first call loads kernels and allocates.
        let first = batch(1, 1)?;
        if self.effort == Effort::Once {
            return Ok(first);
        }
        let calls_to_fill = |seconds: f64| (self.batch_seconds / seconds.max(1e-7)).ceil() as usize;
        let mut seconds = batch(1, 1)?;
        // A slow call has long left the cache behind, and needs few sets.
        let sets =
            self.sets_past_the_cache().min((BATCH_SECONDS / seconds.max(1e-7)).ceil() as usize);
        if sets > 1 {
            batch(sets, sets)?;
            seconds = batch(sets.max(calls_to_fill(seconds) / 4), sets)?;
        }
        let quick = self.effort == Effort::Quick;
        let calls = calls_to_fill(seconds).max(if quick { 1 } else { MIN_BATCH_CALLS });
        let batches = match calls as f64 * seconds {
            ..0.06 if !quick => 7,
            ..0.6 => 3,
            _ => 1,
        };
        let mut times = (0..batches).map(|_| batch(calls, sets)).collect::<Result<Vec<_>>>()?;
        times.sort_by(f64::total_cmp);
        Ok(times[batches / 2])
    }

    fn sets_past_the_cache(&self) -> usize {
        let rotation = match self.stream.device().info().class {
            DeviceClass::DiscreteGpu | DeviceClass::IntegratedGpu => GPU_ROTATION_BYTES,
            DeviceClass::Cpu | DeviceClass::SoftwareGpu => CPU_ROTATION_BYTES,
        };
        rotation.div_ceil(self.bytes).clamp(2, MAX_SETS)
    }
}
