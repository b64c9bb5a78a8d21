use std::env;
use std::sync::LazyLock;

use gpumat::{BackendKind, Device, DeviceClass, Stream};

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

/// Queues enough copies that later work would overtake them, were it not ordered.
pub fn keep_busy(stream: &Stream) {
    let is_gpu = matches!(
        stream.device().info().class,
        DeviceClass::DiscreteGpu | DeviceClass::IntegratedGpu
    );
    let large = stream.zeros::<u8>(if is_gpu { (8192, 8192) } else { (1024, 512) }).unwrap();
    (0..8).for_each(|_| drop(stream.copy(&large).unwrap()));
}
