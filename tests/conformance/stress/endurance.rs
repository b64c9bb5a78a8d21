//! Memory stays level through long runs. Each test measures its whole process, so it starts its own.

use gpumat::demo::Scene;
use gpumat::stereo::{PipelineParams, StereoPipeline};
use gpumat::{Device, Size};
use gpumat_tests::{assert_same, in_own_process, noise, open_device};
use sysinfo::{ProcessesToUpdate, System, get_current_pid};

use super::TABLE;
use super::operation::{Operand, variant};

const FRAMES: usize = 10_000;
/// The allocators of the system and the driver settle by this much. A leak of 420 bytes a frame is more.
/// `leaks` finds smaller ones, but cannot see the drivers' own memory.
const HOST_SLACK: u64 = 4 << 20;

#[derive(Clone, Copy, Debug)]
struct Held {
    host: u64,
    /// The part that is on Rust's heap. What a compiler has freed can hide its growth from `host`.
    heap: u64,
    used: u64,
    pooled: u64,
}

impl Held {
    fn now(device: &Device) -> Self {
        let (process, mut system) = (get_current_pid().unwrap(), System::new());
        system.refresh_processes(ProcessesToUpdate::Some(&[process]), false);
        let (host, memory) = (system.process(process).unwrap().memory(), device.memory().unwrap());
        let heap = super::leaks::held(device).0 as u64;
        Self { host, heap, used: memory.used, pooled: memory.pooled }
    }
}

/// `device_slack` is for the caches of tables, plans and spare memory, which are bounded.
fn check_level(device: &Device, frames: usize, device_slack: u64, mut frame: impl FnMut(usize)) {
    (0..100).for_each(&mut frame);
    let early = Held::now(device);
    for index in 100..frames {
        frame(index);
        if index % 1000 == 0 {
            println!("after {index}: {:?}", Held::now(device));
        }
    }
    let late = Held::now(device);
    println!("{early:?} became {late:?}");
    assert!(late.used + late.pooled <= early.used + early.pooled + device_slack);
    assert!(late.host <= early.host + HOST_SLACK + device_slack);
    assert!(late.heap <= early.heap + HOST_SLACK + device_slack);
}

/// The operations take turns, a frame each, and keep their matchers and plans.
fn check_operations(sizes: &[Size], device_slack: u64) {
    let device = open_device();
    let stream = device.stream().unwrap();
    let mut operations: Vec<_> = TABLE.iter().map(|(_, entry)| variant(*entry, 0)).collect();
    let mut run = |index: usize, size: Size, is_judged: bool| {
        let ((name, entry), operation) =
            (TABLE[index % TABLE.len()], &mut operations[index % TABLE.len()]);
        if is_judged {
            let operands = operation.random_operands(size, index);
            let outputs = operation.start(&stream, &operands).unwrap();
            return operation.finish(
                &stream,
                &outputs,
                &variant(entry, 0).expected(&operands),
                name,
            );
        }
        // Uploads would take most of the time, and are among the operations.
        let zeros = |it: &Operand| stream.zeros_dyn((it.size)(size), it.pixel_type);
        let mats: gpumat::Result<Vec<_>> = operation.operands.iter().map(zeros).collect();
        mats.and_then(|mut mats| operation.call(&stream, mats.iter_mut().map(|it| &mut **it)))
            .unwrap_or_else(|error| {
                panic!("call {index}, {name} at {size}, or one before it: {error:?}")
            });
    };
    // Compiling kernels and running oracles take memory once.
    for &size in sizes.iter().rev().step_by(sizes.len().div_ceil(4)) {
        (0..TABLE.len()).for_each(|index| run(index, size, true));
    }
    let mut frame = |frame| run(frame, sizes[frame % sizes.len()], frame + TABLE.len() >= FRAMES);
    // So does filling the pool, which keeps blocks of many sizes up to its limit. And each of wgpu's
    // command buffers grows to the longest batch that it happens to get.
    (0..FRAMES).for_each(&mut frame);
    check_level(&device, FRAMES, device_slack, frame);
}

fn check_pipeline() {
    let (device, scene) = (open_device(), Scene::render((96, 54)).unwrap());
    let mut pipeline =
        StereoPipeline::new(&device, scene.calibration(), PipelineParams::default()).unwrap();
    let mut process = || pipeline.process(&scene.left, &scene.right).unwrap();
    let first = process().download_depth().unwrap();
    check_level(&device, FRAMES, 1 << 20, |index| {
        let frame = process();
        if index % 50 == 49 {
            assert_same(&frame.download_depth().unwrap(), &first, index);
        }
    });
}

/// The first 100,000 calls fill the driver's queue, and as many again must add nothing.
fn check_calls_with_no_wait() {
    let (device, pixels) = (open_device(), noise::<u8>((16, 2), 1));
    let stream = device.stream().unwrap();
    let mut mat = stream.upload(&pixels).unwrap();
    check_level(&device, 200, 0, |_| (0..1000).for_each(|_| mat = stream.transpose(&mat).unwrap()));
    assert_same(&stream.download(&mat).unwrap(), &pixels, "the last result");
}

#[test]
#[ignore = "it is slow"]
fn frames_of_one_size() {
    in_own_process("one size", |_| (), || check_operations(&[Size::new(68, 45)], 64 << 10));
}

#[test]
#[ignore = "it is slow"]
fn frames_of_changing_sizes() {
    let sizes: Vec<_> = (0..1009).map(|index| Size::new(8 + index % 61, 8 + index % 37)).collect();
    in_own_process("changing sizes", |_| (), || check_operations(&sizes, 4 << 20));
}

#[test]
#[ignore = "it is slow"]
fn frames_through_a_pipeline() {
    in_own_process("a pipeline", |_| (), check_pipeline);
}

#[test]
#[ignore = "it is slow"]
fn calls_with_no_wait() {
    in_own_process("no wait", |_| (), check_calls_with_no_wait);
}
