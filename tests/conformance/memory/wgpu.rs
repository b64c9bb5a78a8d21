//! Failures that only wgpu lets a test bring about.

use gpumat::interop::Wgpu;
use gpumat::{BackendKind, Device};
use gpumat_tests::{assert_refused, noise};

#[test]
fn a_lost_device_gives_errors() {
    let stream = Device::open(BackendKind::Wgpu, 0).unwrap().stream().unwrap();
    let pixels = noise::<[u8; 3]>((33, 5), 1);
    let image = stream.upload(&pixels).unwrap();
    let mut copy = stream.copy(&image).unwrap();
    let lent = stream.with_native(Wgpu, [], [], |native, [], []| native).unwrap();
    lent.device.destroy();

    assert_refused(stream.download(&copy), &["wgpu driver failed"]);
    assert_refused(stream.wait(), &["wgpu driver failed"]);
    assert_refused(stream.copy_into(&image, &mut copy), &["wgpu driver failed"]);
    assert_refused(stream.upload_into(&pixels, &mut copy), &["wgpu driver failed"]);
    assert_refused(stream.zeros::<u8>((999, 999)), &["wgpu driver failed"]);
}

#[test]
fn a_validation_failure_gives_errors() {
    let stream = Device::open(BackendKind::Wgpu, 0).unwrap().stream().unwrap();
    let image = stream.upload(&noise::<u8>((32, 5), 1)).unwrap();
    stream.with_native(Wgpu, [&image], [], |_, [image], []| image.memory.destroy()).unwrap();
    assert_refused(stream.download(&image), &["wgpu driver failed"]);
}
