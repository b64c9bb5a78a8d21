use std::sync::{Condvar, Mutex, PoisonError};

use gpumat::Result;
use gpumat::camera::Calibration;
use gpumat::stereo::{StereoFrame, StereoPipeline};

use super::pair::Pair;

/// One pipeline for each device. A pair goes to whichever is free, so a faster device takes more.
pub struct Pipelines {
    free: Mutex<Vec<StereoPipeline>>,
    returned: Condvar,
    pub calibration: Option<Calibration>,
}

impl Pipelines {
    pub fn new(pipelines: Vec<StereoPipeline>, calibration: Option<Calibration>) -> Self {
        Self { free: Mutex::new(pipelines), returned: Condvar::new(), calibration }
    }

    pub fn process(&self, pair: &Pair, significant_bits: u32) -> Result<StereoFrame> {
        let lock = || self.free.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.returned.wait_while(lock(), |free| free.is_empty());
        let mut pipeline = waited.unwrap_or_else(PoisonError::into_inner).remove(0);
        let frame = pipeline
            .set_significant_bits(significant_bits)
            .and_then(|()| pipeline.process(&pair.left, &pair.right));
        lock().push(pipeline);
        self.returned.notify_one();
        frame
    }
}
