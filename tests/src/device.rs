use std::env;
use std::sync::LazyLock;

use gpumat::{BackendKind, Device, Stream};

/// Opens device 0 of the backend that `GPUMAT_TEST_BACKEND` names, by default the CPU. A backend that
/// is missing fails the test.
pub fn open_device() -> Device {
    let named = env::var("GPUMAT_TEST_BACKEND").map(|name| name.parse());
    let opened = named.unwrap_or(Ok(BackendKind::Cpu)).and_then(|backend| Device::open(backend, 0));
    opened.unwrap_or_else(|error| panic!("GPUMAT_TEST_BACKEND: {error}"))
}

/// The device under test, which tests share so that each kernel is compiled once.
pub fn device() -> &'static Device {
    static DEVICE: LazyLock<Device> = LazyLock::new(open_device);
    &DEVICE
}

/// A new stream on the device under test.
pub fn stream() -> Stream {
    device().stream().unwrap()
}
