//! What a call costs the host on CUDA, beside a bare launch of an empty kernel on the same stream.
//! The batches are short, so that the host never waits for the queue.
#![allow(unsafe_code, reason = "launching a foreign kernel is unsafe")]

use std::time::Instant;

use anyhow::Result;
use cudarc::driver::result::{launch_kernel, module};
use gpumat::interop::Cuda;
use gpumat::{BackendKind, Device, Stream};

const EMPTY: &std::ffi::CStr =
    c".version 6.0\n.target sm_50\n.address_size 64\n.visible .entry empty() { ret; }";
const CALLS: u32 = 200;

fn median_microseconds(stream: &Stream, mut call: impl FnMut() -> Result<()>) -> Result<f64> {
    let mut batch = || {
        stream.wait()?;
        let start = Instant::now();
        (0..CALLS).try_for_each(|_| call())?;
        Ok(start.elapsed().as_secs_f64() * 1e6 / f64::from(CALLS))
    };
    let mut times = (0..101).map(|_| batch()).collect::<Result<Vec<_>>>()?;
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}

fn main() -> Result<()> {
    let stream = Device::open(BackendKind::Cuda, 0)?.stream()?;
    let (src, mut dst) = (stream.zeros::<u8>((64, 4))?, stream.zeros::<u8>((64, 4))?);
    let bare = stream.with_native(Cuda, [], [], |cuda, [], []| {
        // SAFETY: the text is PTX with an entry of that name.
        let empty = unsafe {
            module::get_function(module::load_data(EMPTY.as_ptr().cast())?, c"empty".into())
        }?;
        let launch = || {
            let (stream, threads) = (cuda.stream.cast(), (256, 1, 1));
            // SAFETY: the kernel takes no arguments.
            Ok(unsafe { launch_kernel(empty, (1, 1, 1), threads, 0, stream, &mut []) }?)
        };
        median_microseconds(&stream, launch)
    })??;
    let into = median_microseconds(&stream, || Ok(stream.copy_into(&src, &mut dst)?))?;
    let new = median_microseconds(&stream, || Ok(stream.copy(&src).map(drop)?))?;
    println!("bare launch {bare:.2} µs, copy_into {into:.2} µs, copy {new:.2} µs");
    Ok(())
}
