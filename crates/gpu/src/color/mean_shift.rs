use gpumat_core::color::MeanShiftParams;
use gpumat_core::{RawMat, Result};
use gpumat_kernels::color::MeanShift;

use crate::launch::bind;
use crate::stream::GpuStream;

/// A thread's loops stay under this many rounds a launch, since some drivers end longer ones.
const MAX_ROUNDS: usize = 60_000;
/// A position and a colour, which a pixel keeps between launches.
const STATE_BYTES: usize = 12;

pub(super) fn filter(
    stream: &GpuStream,
    src: &RawMat,
    params: &MeanShiftParams,
    dst: &RawMat,
) -> Result<()> {
    let side = 2 * params.spatial_radius + 1;
    // Neighbours can take both ways through the kernel, each with a round for each row of a strip.
    let rounds = 2 * (side + 8) * (side / 8 + 4);
    let per_launch = (MAX_ROUNDS / rounds).max(1);
    let paused = if per_launch < params.iterations { src.size().area() } else { 1 };
    let states = stream.buffer(paused * STATE_BYTES)?;
    for done in (0..params.iterations).step_by(per_launch) {
        let iterations = per_launch.min(params.iterations - done);
        let kernel = MeanShift {
            src: bind(src),
            states: states.bind(),
            dst: bind(dst),
            width: src.width() as u32,
            height: src.height() as u32,
            channels: dst.channels() as u32,
            radius: params.spatial_radius as u32,
            max_distance: params.max_distance() as u32,
            settled_change: params.settled_change() as u32,
            iterations: iterations as u32,
            resumes: (done > 0).into(),
            pauses: (done + iterations < params.iterations).into(),
        };
        stream.launch(kernel, [src.width(), src.height()])?;
    }
    Ok(())
}
