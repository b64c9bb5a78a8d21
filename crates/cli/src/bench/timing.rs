//! The method: calls back to back on buffers that rotate past the cache, a wall clock around a batch
//! and one wait, and the median of several batches.

use std::collections::HashMap;
use std::time::Instant;

use anyhow::Result;
use gpumat::{DeviceClass, Size, Stream};

use super::cases::Case;
use super::content::Content;

const BATCH_SECONDS: f64 = 0.025;
/// A copy's time varies little, so shorter batches do.
const COPY_BATCH_SECONDS: f64 = 0.008;
const MIN_BATCH_CALLS: usize = 3;
const GPU_ROTATION_BYTES: usize = 256 << 20;
const CPU_ROTATION_BYTES: usize = 64 << 20;
/// Images so small that this many fit the cache are bound by the launch anyway.
const MAX_SETS: usize = 512;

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
    once: bool,
    /// What one call of the running case reads and writes.
    bytes: usize,
    batch_seconds: f64,
    copy_times: HashMap<usize, f64>,
}

impl<'a> Bench<'a> {
    pub(super) fn new(stream: &'a Stream, content: &'a Content<'a>, once: bool) -> Self {
        Self { stream, content, once, bytes: 0, batch_seconds: 0.0, copy_times: HashMap::new() }
    }

    /// The case's time, and that of a copy which moves as many bytes.
    pub(super) fn measure(&mut self, case: &Case) -> Result<(Timing, Option<f64>)> {
        (self.bytes, self.batch_seconds) = (case.bytes.max(2), BATCH_SECONDS);
        let timing = (case.run)(self)?;
        if !self.once && !self.copy_times.contains_key(&self.bytes) {
            self.batch_seconds = COPY_BATCH_SECONDS;
            self.copy_times.insert(self.bytes, self.time_copy()?.microseconds);
        }
        Ok((timing, self.copy_times.get(&self.bytes).copied()))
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
        if self.once {
            return Ok(first);
        }
        let calls_to_fill = |seconds: f64| (self.batch_seconds / seconds.max(1e-7)).ceil() as usize;
        let mut seconds = batch(1, 1)?;
        // A slow call has long left the cache behind, and needs few sets.
        let sets = self.sets_past_the_cache().min(calls_to_fill(seconds));
        if sets > 1 {
            batch(sets, sets)?;
            seconds = batch(sets.max(calls_to_fill(seconds) / 4), sets)?;
        }
        let calls = calls_to_fill(seconds).max(MIN_BATCH_CALLS);
        let batches = match calls as f64 * seconds {
            ..0.06 => 7,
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
