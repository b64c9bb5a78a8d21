use std::time::{Duration, Instant};

use gpumat::{DeviceClass, HostMat, Mat, Stream};
use gpumat_tests::{assert_same, device, keep_busy, noise, open_device, stream};

fn constant(stream: &Stream, value: u8) -> Mat<u8> {
    stream.upload(&HostMat::from_fn((300, 200), |_, _| value).unwrap()).unwrap()
}

fn holds_only(stream: &Stream, mat: &Mat<u8>, value: u8) -> bool {
    stream.download(mat).unwrap().pixels().iter().all(|&it| it == value)
}

#[test]
fn a_stream_sees_what_another_wrote_and_spares_what_it_reads() {
    let (slow, quick) = (stream(), stream());
    for value in 1..5 {
        let (source, other) = (constant(&slow, value), constant(&quick, 99));
        keep_busy(&slow);
        let mut written = slow.copy(&source).unwrap();
        assert!(holds_only(&quick, &quick.copy(&written).unwrap(), value), "read after write");

        keep_busy(&slow);
        let read = slow.copy(&written).unwrap();
        quick.copy_into(&other, &mut written).unwrap();
        assert!(holds_only(&slow, &read, value), "write after read");

        keep_busy(&slow);
        slow.copy_into(&source, &mut written).unwrap();
        quick.copy_into(&other, &mut written).unwrap();
        assert!(holds_only(&slow, &written, 99), "write after write");
    }
}

#[test]
fn memory_dropped_in_flight_is_not_overwritten_early() {
    let device = open_device();
    let (slow, quick) = (device.stream().unwrap(), device.stream().unwrap());
    let sources: Vec<_> = (0..8).map(|value| constant(&slow, value)).collect();
    keep_busy(&slow);
    let copies: Vec<_> = sources.into_iter().map(|source| slow.copy(&source).unwrap()).collect();
    let _newcomers: Vec<_> = (0..8).map(|_| constant(&quick, 99)).collect();
    device.release_pooled_memory();
    drop((slow, device));
    for (value, copy) in copies.iter().enumerate() {
        assert!(holds_only(&quick, copy, value as u8));
    }
}

#[test]
fn threads_with_their_own_streams_or_a_shared_one_keep_their_values() {
    let shared = stream();
    std::thread::scope(|scope| {
        for seed in 0..8 {
            let shared = &shared;
            scope.spawn(move || {
                let (own, pixels) = (stream(), noise::<u8>((131, 47), seed));
                let mut mat = own.upload(&pixels).unwrap();
                for turn in 0..100 {
                    mat = if turn % 3 == 0 { shared } else { &own }.copy(&mat).unwrap();
                }
                assert_same(&own.download(&mat).unwrap(), &pixels, seed);
            });
        }
    });
}

#[test]
fn many_calls_with_no_wait_keep_memory_level() {
    let device = open_device();
    let (stream, pixels) = (device.stream().unwrap(), noise::<u8>((16, 2), 1));
    let calls = if device.info().class == DeviceClass::SoftwareGpu { 10_000 } else { 100_000 };
    let mut mat = stream.upload(&pixels).unwrap();
    for _ in 0..calls {
        mat = stream.copy(&mat).unwrap();
    }
    let memory = device.memory().unwrap();
    assert!(memory.used + memory.pooled <= 1024, "{memory:?}");
    assert_same(&stream.download(&mat).unwrap(), &pixels, "the last result");
}

#[test]
fn a_stream_is_done_after_a_wait_and_comes_to_be_without_one() {
    let stream = stream();
    assert!(stream.is_done().unwrap());
    keep_busy(&stream);
    stream.wait().unwrap();
    assert!(stream.is_done().unwrap());
    keep_busy(&stream);
    stream.record().unwrap().wait().unwrap();
    assert!(stream.is_done().unwrap());
    keep_busy(&stream);
    while !stream.is_done().unwrap() {
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn events_order_streams_and_time_work() {
    let (first, second, before) = (stream(), stream(), Instant::now());
    let start = first.record().unwrap();
    keep_busy(&first);
    let end = first.record().unwrap();
    second.wait_for(&end).unwrap();
    second.wait().unwrap();
    assert!(start.is_done().unwrap() && end.is_done().unwrap(), "{:?}", device());
    let elapsed = end.elapsed_since(&start).unwrap();
    assert!(elapsed > Duration::ZERO && elapsed <= before.elapsed(), "{elapsed:?}");
    assert_eq!(start.elapsed_since(&end).unwrap(), Duration::ZERO);
}
