//! No operation leaks, by exact counts of the bytes on Rust's heap and on the device.

use std::alloc::System;

use gpumat::{Device, HostMat, Size, Stream};
use gpumat_tests::{in_own_process, open_device};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

use super::TABLE;
use super::operation::{Operation, variant, variants};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const FIRST_CALLS: usize = 8;
/// From here on, a leak of a few bytes outgrows what comes and goes in wgpu's lists of work.
const MANY_CALLS: usize = 256;
const MOST_CALLS: usize = 4096;

/// The bytes in use on the heap, and on the device.
pub fn held(device: &Device) -> (usize, u64) {
    let (used, heap) = (device.memory().unwrap().used, HEAP.stats());
    (heap.bytes_allocated - heap.bytes_deallocated, used)
}

/// Caches and queues take a while to fill, so it passes once a round of calls changes nothing. Each
/// round has as many calls as all before it, which makes even a growing `Vec` allocate again.
fn check_no_leak(device: &Device, case: &str, mut call: impl FnMut()) {
    let mut after = |calls| {
        (0..calls).for_each(|_| call());
        held(device)
    };
    let (mut calls, mut early) = (FIRST_CALLS, after(FIRST_CALLS));
    let mut most_heap = early.0;
    loop {
        let late = after(calls);
        let only_wavers = calls >= MANY_CALLS && late.0 <= most_heap && late.1 == early.1;
        if late == early || only_wavers {
            return println!("{case} is level after {calls} calls");
        }
        assert!(calls < MOST_CALLS, "{case}: in {calls} calls, {early:?} bytes became {late:?}");
        (calls, early, most_heap) = (2 * calls, late, most_heap.max(late.0));
    }
}

fn run(operation: &mut Operation, stream: &Stream, operands: &[HostMat]) {
    for output in operation.start(stream, operands).unwrap() {
        stream.download(&output).unwrap();
    }
}

fn check_every_operation() {
    let (device, size) = (open_device(), Size::new(36, 21));
    for &(name, entry) in TABLE {
        for (index, mut operation) in variants(entry).enumerate() {
            let (stream, operands) = (device.stream().unwrap(), operation.random_operands(size, 0));
            let case = format!("{name} {index}");
            check_no_leak(&device, &case, || run(&mut operation, &stream, &operands));
        }
        let operands = variant(entry, 0).random_operands(size, 0);
        check_no_leak(&device, &format!("{name} with a new stream and matcher"), || {
            run(&mut variant(entry, 0), &device.stream().unwrap(), &operands);
        });
    }
}

#[test]
#[ignore = "it is slow on a software GPU"]
fn no_operation_keeps_a_byte() {
    in_own_process("every operation", |_| (), check_every_operation);
}
