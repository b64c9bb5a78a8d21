//! Threads, and dropping things that queued work still uses.

use std::sync::Barrier;
use std::thread;

use gpumat::{HostMemory, Size};
use gpumat_tests::{keep_busy, open_device, stream};

use super::operation::{Entry, variant};
use super::table::stereo::bm;

/// Each thread has a stream, a size, inputs and parameters of its own.
pub fn eight_threads(entry: Entry) {
    let (jobs, start) = (0..8, Barrier::new(8));
    let prepare = |turn| {
        let mut operation = variant(entry, turn);
        let operands = operation.random_operands(Size::new(34 + 17 * (turn % 2), 9 + turn), turn);
        (turn, operation.expected(&operands), operands, stream())
    };
    let jobs: Vec<_> = jobs.map(prepare).collect();
    thread::scope(|scope| {
        for (turn, expected, operands, stream) in &jobs {
            scope.spawn(|| {
                start.wait();
                let mut operation = variant(entry, *turn);
                for outputs in [(); 3].map(|()| operation.start(stream, operands).unwrap()) {
                    operation.finish(stream, &outputs, expected, "on a thread");
                }
            });
        }
    });
}

/// Whatever is dropped, another stream at once asks for memory of the same sizes and writes to it.
pub fn dropped(entry: Entry) {
    let (slow, quick, size) = (stream(), stream(), Size::new(51, 19));
    let [mut operation, mut judge] = [0, 0].map(|turn| variant(entry, turn));
    let [operands, others] = [1, 2].map(|seed| judge.random_operands(size, seed));
    let [expected, other_expected] = [&operands, &others].map(|it| judge.expected(it));
    // Tables and kernels are loaded before anything has to be quick.
    judge.start(&quick, &others).unwrap();
    operation.start(&slow, &others).unwrap();

    let copies =
        [(); 2].map(|()| Vec::from_iter(operands.iter().map(|it| slow.upload(it).unwrap())));
    keep_busy(&slow);
    let [_, outputs] = copies.map(|mut mats| {
        operation.call(&slow, mats.iter_mut().map(|it| &mut **it)).unwrap();
        mats.split_off(operation.inputs)
    });
    drop(operation);
    let newcomers = [(); 6].map(|()| judge.start(&quick, &others).unwrap());
    drop(slow);
    judge.finish(&quick, &outputs, &expected, "the survivor");
    for outputs in newcomers {
        judge.finish(&quick, &outputs, &other_expected, "a newcomer");
    }
}

#[test]
fn a_device_and_all_that_it_holds_can_go_in_any_order() {
    let operands = variant(bm, 0).random_operands(Size::new(51, 19), 1);
    let expected = variant(bm, 0).expected(&operands);
    for first in 0..5 {
        let (device, mut operation) = (open_device(), variant(bm, 0));
        let stream = device.stream().unwrap();
        let outputs = operation.start(&stream, &operands).unwrap();
        operation.finish(&stream, &outputs, &expected, "on a device opened after the last one");

        let mut pinned = device.pinned::<i16>(outputs[0].size(), HostMemory::PageLocked).unwrap();
        keep_busy(&stream);
        let outputs = operation.start(&stream, &operands).unwrap();
        stream.download_into(&outputs[0], &mut pinned).unwrap();
        let mut all: [Box<dyn std::any::Any>; 5] = [
            Box::new(device),
            Box::new(stream),
            Box::new(operation),
            Box::new(outputs),
            Box::new(pinned),
        ];
        all.rotate_left(first);
    }
}
