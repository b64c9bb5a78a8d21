use std::sync::{RwLock, mpsc};
use std::thread;
use std::time::Duration;

use gpumat::{Depth, Dyn, HostMat, PixelType, Rect, Size};
use gpumat_tests::{
    Guarded, assert_refused, assert_same, noise, noise_of_type, stream, widths_and_offsets,
};

/// Uploads a host rectangle into a device view, and downloads that into another host rectangle.
fn round_trip(size: Size, pixel_type: PixelType, host_offset: usize, device_offset: usize) {
    let (stream, rect) = (stream(), Rect::new(host_offset, 1, size.width, size.height));
    let parent_size = (size.width + 2 * host_offset, size.height + 2);
    let source: HostMat<Dyn> = noise_of_type(parent_size, pixel_type, 1);
    let case = format!("{size} {pixel_type} at {host_offset} and {device_offset}");
    let mut on_device = Guarded::<Dyn>::output(&stream, size, pixel_type, device_offset);
    stream.upload_into(&source.view(rect).unwrap(), &mut on_device.view_mut()).unwrap();

    let mut target: HostMat<Dyn> = noise_of_type(parent_size, pixel_type, 2);
    let mut expected = target.clone();
    for y in 0..size.height {
        expected
            .view_mut(rect)
            .unwrap()
            .row_bytes_mut(y)
            .copy_from_slice(source.view(rect).unwrap().row_bytes(y));
    }
    stream.download_into(&on_device.view(), &mut target.view_mut(rect).unwrap()).unwrap();
    assert_same(&target, &expected, &case);
    assert_same(
        &on_device.finish(&stream),
        &source.view(rect).unwrap().to_host_mat().unwrap(),
        &case,
    );
}

#[test]
fn views_of_every_small_width_and_type_touch_no_other_byte() {
    for (index, (size, host, device)) in widths_and_offsets().enumerate() {
        round_trip(size, PixelType::single(Depth::U8), host, device);
        round_trip(
            size,
            PixelType::new(Depth::ALL[index % 8], 1 + index % 5).unwrap(),
            host,
            device,
        );
    }
}

#[test]
fn large_wide_and_tall_views_arrive_whole() {
    for (width, height) in [(3001, 3001), (9_000_001, 2), (3, 70_000), (65_536, 1), (65_537, 1)] {
        round_trip(Size::new(width, height), PixelType::single(Depth::U8), 1, 3);
    }
}

#[test]
fn a_large_matrix_with_no_gaps_arrives_whole() {
    let (stream, pixels) = (stream(), noise::<[u8; 3]>((2048, 1501), 1));
    assert_same(&stream.download(&stream.upload(&pixels).unwrap()).unwrap(), &pixels, "packed");
}

/// As in a program whose workers all wait for the frames that one thread uploads.
#[test]
fn transfers_do_not_wait_for_a_blocked_pool() {
    let (stream, pixels) = (stream(), noise::<[u8; 3]>((1280, 720), 1));
    static GATE: RwLock<()> = RwLock::new(());
    let (blocked, (arrived, arrival)) = (GATE.write().unwrap(), mpsc::channel());
    rayon::spawn_broadcast(|_| drop(GATE.read()));
    thread::scope(|scope| {
        scope.spawn(|| arrived.send(stream.download(&stream.upload(&pixels).unwrap()).unwrap()));
        let arrival = arrival.recv_timeout(Duration::from_secs(60));
        drop(blocked);
        assert_same(&arrival.expect("the transfer hangs"), &pixels, "past the pool");
    });
}

#[test]
fn a_source_may_change_as_soon_as_it_is_uploaded() {
    let stream = stream();
    let mut pixels = HostMat::<u8>::zeros((1000, 1000)).unwrap();
    let mut upload = |value| {
        pixels.pixels_mut().fill(value);
        stream.upload(&pixels).unwrap()
    };
    let uploaded: Vec<_> = (0..12).map(|value| (value, upload(value))).collect();
    for (value, mat) in uploaded {
        assert!(stream.download(&mat).unwrap().pixels().iter().all(|&it| it == value));
    }
}

#[test]
fn another_size_or_type_is_refused() {
    let stream = stream();
    let mut mat = stream.zeros::<u8>((4, 4)).unwrap();
    assert_refused(stream.upload_into(&noise::<u8>((4, 5), 1), &mut mat), &["dst", "4x4", "4x5"]);
    assert_refused(
        stream.download_into(&mat, &mut noise::<i8>((4, 4), 1)),
        &["dst", "i8c1", "u8c1"],
    );
}
