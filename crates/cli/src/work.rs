//! What a job would cost the CPU, by which `auto` tells whether a GPU is worth its start.

use gpumat::Size;

/// Loading a driver, making a context and loading the kernels, with CUDA on an H100.
pub const GPU_START_SECONDS: f64 = 0.35;
/// N threads are N to this power times as fast as one.
const THREAD_SCALING: f64 = 0.8;

/// One CPU thread's time for the part of a job that a GPU would take over. Reading and writing files
/// is left out, since it costs the same either way.
#[derive(Clone, Copy)]
pub struct Work {
    seconds: f64,
}

impl Work {
    /// For what stays on the CPU at any size: an operation that takes about as long as the transfers
    /// to and from a GPU, or one whose floats would be rounded differently there.
    pub const KEEP_ON_CPU: Self = Self { seconds: 0.0 };

    /// The callers' figures are for one core of a Sapphire Rapids Xeon.
    pub fn per_pixel(size: Size, nanoseconds: f64) -> Self {
        Self { seconds: size.width as f64 * size.height as f64 * nanoseconds * 1e-9 }
    }

    pub fn times(self, count: usize) -> Self {
        Self { seconds: self.seconds * count as f64 }
    }

    pub fn seconds_on(self, threads: usize) -> f64 {
        self.seconds / (threads as f64).powf(THREAD_SCALING)
    }
}
