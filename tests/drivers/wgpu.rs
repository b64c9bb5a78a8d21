use std::fs;
use std::process::Command;

use gpumat::BackendKind::Wgpu;
use gpumat::Device;
use gpumat_tests::in_own_process;

use crate::failing::lose_the_device_at_each_call;
use crate::mock::Mock;

/// The file that wgpu loads when nothing interferes.
fn real_loader() -> String {
    Device::open(Wgpu, 0).unwrap();
    let maps = fs::read_to_string("/proc/self/maps").unwrap();
    maps.split_whitespace().find(|word| word.contains("/libvulkan.so")).unwrap().into()
}

#[test]
fn a_device_that_is_lost_at_any_call_is_an_error() {
    const DEVICE_LOST: i32 = -4;
    let prepare = |command: &mut Command| {
        Mock::new(&["vulkan.rs"], &["libvulkan.so.1"]).install(command);
        command.env("MOCK_LOADER", real_loader());
    };
    in_own_process("each call", prepare, || lose_the_device_at_each_call(Wgpu, DEVICE_LOST));
}
