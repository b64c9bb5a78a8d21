//! Runs one job again and again, with the driver's failure one call later each time.
#![allow(unsafe_code, reason = "it calls the mock library")]

use gpumat::{BackendKind, Device, Error, HostMemory, Result};
use gpumat_tests::noise;
use libloading::os::unix::Library;

/// A function of `mocks/faults.rs`, which the process has preloaded.
fn control<F: Copy>(name: &str) -> F {
    // SAFETY: each caller names the function's own type, and the library is never unloaded.
    unsafe { *Library::this().get(name).unwrap() }
}

fn fail(first: usize, end: usize, status: i32) {
    control::<extern "C" fn(usize, usize, i32)>("mock_fail")(first, end, status);
}

fn calls() -> usize {
    control::<extern "C" fn() -> usize>("mock_calls")()
}

fn assert_all_is_released(first: usize) {
    let objects = control::<extern "C" fn() -> isize>("mock_objects")();
    assert_eq!(objects, 0, "objects are left after a failure at call {first}");
}

/// Makes every kind of call. It gives the number of calls before its last wait.
fn job(device: &Device) -> Result<usize> {
    // Large enough for transfers on several threads.
    let pixels = noise::<u8>((1500, 1000), 1);
    let (stream, other) = (device.stream()?, device.stream()?);
    // Only the Vulkan mock has a real driver behind it.
    let has_pixels = device.info().backend == BackendKind::Wgpu;
    let start = stream.record()?;
    let image = stream.upload(&pixels)?;
    let copy = other.copy(&image)?;
    let mut pinned = device.pinned::<u8>(pixels.size(), HostMemory::PageLocked)?;
    other.download_into(&copy, &mut pinned)?;
    let end = stream.record()?;
    end.wait()?;
    end.elapsed_since(&start)?;
    stream.is_done()?;
    device.memory()?;
    if let Err(error) = pinned.as_view().map(drop) {
        // A second look must not show the old pixels as if they had arrived.
        let is_stale = |view: gpumat::HostView<'_, u8>| view.bytes() != pixels.bytes();
        assert!(!has_pixels || !pinned.as_view().is_ok_and(is_stale));
        return Err(error);
    }
    stream.upload_into(&pinned, &mut stream.zeros::<u8>(pixels.size())?)?;
    let before = calls();
    let found = stream.download(&copy)?;
    assert!(!has_pixels || found == pixels);
    Ok(before)
}

/// From some call on, all return `status`. The job must fail, and leave nothing behind.
pub fn lose_the_device_at_each_call(backend: BackendKind, status: i32) {
    for first in 0.. {
        fail(first, usize::MAX, status);
        let outcome = Device::open(backend, 0).and_then(|device| job(&device));
        assert_all_is_released(first);
        if let Ok(before_last_wait) = outcome {
            assert!(before_last_wait < first, "the failure from call {first} on went unseen");
        }
        if calls() <= first {
            return assert!(outcome.is_ok() && first > 10, "{first}: {outcome:?}");
        }
    }
}

/// One call returns `status`. After that the same device must work, or on wgpu a new one.
pub fn fail_each_call_once(backend: BackendKind, status: i32) {
    for first in 0.. {
        fail(first, first + 1, status);
        let mut device = Device::open(backend, 0).or_else(|_| Device::open(backend, 0)).unwrap();
        if let Err(error) = job(&device) {
            if backend == BackendKind::Wgpu && !matches!(error, Error::OutOfMemory { .. }) {
                device = Device::open(backend, 0).unwrap();
            }
            job(&device).unwrap_or_else(|error| panic!("after call {first} failed: {error:?}"));
        }
        drop(device);
        assert_all_is_released(first);
        if calls() <= first {
            return assert!(first > 10);
        }
    }
}
