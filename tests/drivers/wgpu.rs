use std::process::Command;
use std::{fs, panic};

use gpumat::BackendKind::Wgpu;
use gpumat::Device;
use gpumat_tests::in_own_process;

use crate::failing::{fail_each_call_once, lose_the_device_at_each_call};
use crate::mock::Mock;

/// The file that wgpu loads when nothing interferes.
fn real_loader() -> String {
    Device::open(Wgpu, 0).unwrap();
    let maps = fs::read_to_string("/proc/self/maps").unwrap();
    maps.split_whitespace().find(|word| word.contains("/libvulkan.so")).unwrap().into()
}

fn with_mock(settings: &[(&str, &str)], test: impl FnOnce()) {
    let prepare = |command: &mut Command| {
        Mock::new(&["vulkan.rs"], &["libvulkan.so.1"]).install(command);
        command.env("MOCK_LOADER", real_loader()).envs(settings.iter().copied());
    };
    in_own_process("each call", prepare, test);
}

#[test]
fn a_device_that_is_lost_at_any_call_is_an_error() {
    const DEVICE_LOST: i32 = -4;
    with_mock(&[], || lose_the_device_at_each_call(Wgpu, DEVICE_LOST));
}

#[test]
fn a_driver_that_runs_out_of_memory_at_any_call_is_an_error() {
    const OUT_OF_DEVICE_MEMORY: i32 = -2;
    with_mock(&[("MOCK_MEMORY", "1")], || {
        // The one panic of wgpu's that becomes an error. Any other still fails the test.
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let in_queue = info.location().is_some_and(|it| it.file().ends_with("device/queue.rs"));
            if !(in_queue && info.to_string().contains("OutOfMemory")) {
                report(info);
            }
        }));
        lose_the_device_at_each_call(Wgpu, OUT_OF_DEVICE_MEMORY);
        fail_each_call_once(Wgpu, OUT_OF_DEVICE_MEMORY);
    });
}
