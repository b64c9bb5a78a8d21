//! Running out of memory is an error that gives the bytes, after which all works.

use gpumat::{Device, DeviceClass, Error, Mat, Result, Size, Stream};
use gpumat_tests::{device, open_device};

use super::operation::{Entry, variant};
use super::table::stereo::sgm;
use super::{TABLE, one_at_a_time};

/// The bytes that a call lacked, unless it succeeded.
fn lacked<T>(outcome: &Result<T>) -> Option<usize> {
    match outcome {
        Ok(_) => None,
        Err(Error::OutOfMemory { bytes: bytes @ 1.., .. }) => Some(*bytes as usize),
        Err(error) => panic!("not an error that gives the bytes: {error:?}"),
    }
}

/// Allocates until there is no room for `least` bytes, in pieces that start at `most`.
fn take_all(stream: &Stream, most: usize, least: usize) -> Vec<Mat<u8>> {
    let (mut taken, mut bytes) = (Vec::new(), most);
    while bytes >= least {
        let piece = stream.zeros((least, bytes / least));
        match lacked(&piece) {
            None => taken.push(piece.unwrap()),
            Some(lacked) => bytes = (lacked.min(bytes) / 2).next_power_of_two(),
        }
    }
    taken
}

/// Gives the operation just what it lacked, over and over, so that it fails at each of its needs.
fn check_each_allocation(device: &Device, limit: usize, name: &str, entry: Entry) {
    let (stream, mut operation) = (device.stream().unwrap(), variant(entry, 1));
    let operands = operation.random_operands(Size::new(51, 19), 1);
    let (expected, mut room) = (operation.expected(&operands), 0);
    let outputs = loop {
        device.release_pooled_memory();
        let free = limit - device.memory().unwrap().used as usize;
        let _ballast = stream.zeros::<u8>((256, free.saturating_sub(room + 256) / 256)).unwrap();
        let outcome = operation.start(&stream, &operands);
        match lacked(&outcome) {
            None => break outcome.unwrap(),
            Some(bytes) => room += bytes.div_ceil(2).max(256),
        }
        assert!(room < limit, "{name} never fits");
    };
    assert!(room > 0, "{name} never failed");
    operation.finish(&stream, &outputs, &expected, name);
}

#[test]
fn every_operation_survives_each_failed_allocation() {
    const LIMIT: usize = 2 << 20;
    let device = device().reopen_with_memory_limit(LIMIT as u64).unwrap();
    for (name, entry) in TABLE {
        check_each_allocation(&device, LIMIT, name, *entry);
        device.release_pooled_memory();
        assert_eq!(device.memory().unwrap().used, 0, "after {name}");
    }
}

/// A device that computes in the host's memory gets a limit, since the system needs some too.
#[test]
#[ignore = "it takes all of a GPU's memory"]
fn a_matcher_works_after_the_device_was_full() {
    let _turn = one_at_a_time();
    let device = match device().info().class {
        DeviceClass::DiscreteGpu => open_device(),
        _ => device().reopen_with_memory_limit(1 << 30).unwrap(),
    };
    let (stream, mut operation) = (device.stream().unwrap(), variant(sgm, 0));
    let small = operation.random_operands(Size::new(131, 47), 1);
    let expected = operation.expected(&small);
    let large = operation.random_operands(Size::new(2048, 1100), 2);
    let mut large: Vec<_> = large.iter().map(|it| stream.upload(it).unwrap()).collect();
    let outputs = operation.start(&stream, &small).unwrap();
    operation.finish(&stream, &outputs, &expected, "with room");
    let ballast = take_all(&stream, 1 << 30, 1 << 16);
    let outcome = operation.call(&stream, large.iter_mut().map(|it| &mut **it));
    assert!(lacked(&outcome).is_some(), "the matcher found memory");
    drop(ballast);
    let outputs = operation.start(&stream, &small).unwrap();
    operation.finish(&stream, &outputs, &expected, "after the failures");
    operation.call(&stream, large.iter_mut().map(|it| &mut **it)).unwrap();
    stream.wait().unwrap();
}
