use gpumat::stereo::{Sgm, SgmParams, SgmPaths};
use gpumat::{BackendKind, Depth, Device, DeviceClass, Error, PixelType};
use gpumat_tests::{assert_refused, assert_same, device, noise, open_device, stream};

#[test]
fn the_list_has_the_device_under_test_and_the_cpu() {
    let (list, info) = (Device::list(), device().info());
    assert!(list.contains(info), "{list:?}");
    assert_eq!(list.iter().filter(|it| it.backend == BackendKind::Cpu).count(), 1);
    assert!(!info.name.is_empty());
    assert_eq!(info.compute_capability.is_some(), info.backend == BackendKind::Cuda);
    assert!(info.multiprocessors != Some(0) && info.total_memory != Some(0));
    assert_ne!(Device::best().unwrap().info().class, DeviceClass::SoftwareGpu);
    assert_refused(Device::open(info.backend, 99), &[info.backend.name(), "no device 99"]);
}

#[test]
fn memory_is_counted_reused_and_released() {
    let device = open_device();
    let stream = device.stream().unwrap();
    let held = || device.memory().map(|memory| (memory.used >> 20, memory.pooled >> 20)).unwrap();
    for _ in 0..3 {
        let mat = stream.zeros::<u8>((4096, 1024)).unwrap();
        assert_eq!(held(), (4, 0));
        drop(mat);
        assert_eq!(held(), (0, 4));
    }
    device.release_pooled_memory();
    assert_eq!(held(), (0, 0));
    let memory = device.memory().unwrap();
    assert!(memory.free.zip(memory.total).is_none_or(|(free, total)| free <= total));
}

#[test]
fn a_new_matrix_never_shows_an_earlier_one() {
    let stream = stream();
    for _ in 0..3 {
        drop(stream.upload(&noise::<u8>((333, 77), 1)).unwrap());
        let zeros = stream.download(&stream.zeros::<u8>((333, 77)).unwrap()).unwrap();
        assert!(zeros.pixels().iter().all(|&value| value == 0));
    }
}

#[test]
fn matrices_of_two_devices_do_not_mix() {
    let (stream, other) = (stream(), open_device().stream().unwrap());
    let copied = stream.copy(&other.zeros::<u8>((4, 4)).unwrap());
    if device().info().backend == BackendKind::Cpu {
        return assert_eq!(copied.unwrap().width(), 4);
    }
    assert!(matches!(copied, Err(Error::WrongDevice { argument: "src", .. })), "{copied:?}");
    let on_cpu = Device::cpu().stream().unwrap().zeros::<u8>((4, 4)).unwrap();
    assert_refused(stream.download(&on_cpu), &["src", "cpu device"]);
    assert_refused(stream.wait_for(&other.record().unwrap()), &["event"]);
}

#[test]
fn too_little_memory_is_an_error_after_which_all_works() {
    let stream = stream();
    let huge = stream.zeros::<u8>((1 << 30, 1 << 16));
    assert!(matches!(huge, Err(Error::OutOfMemory { bytes, .. }) if bytes == 1 << 46), "{huge:?}");
    let widest = PixelType::new(Depth::F64, 512).unwrap();
    assert_refused(stream.zeros_dyn((usize::MAX, usize::MAX), widest), &["size", "at most"]);

    let pixels = noise::<u8>((64, 32), 1);
    let image = stream.upload(&pixels).unwrap();
    assert_same(&stream.download(&image).unwrap(), &pixels, "after the failures");
}

#[test]
fn a_matcher_that_cannot_fit_says_so_and_then_works() {
    let stream = stream();
    let params =
        SgmParams { disparities: 512, paths: SgmPaths::Eight, p2: 999, ..Default::default() };
    let mut sgm = Sgm::new(device(), params).unwrap();
    let large = stream.zeros::<u8>((1 << 25, 1)).unwrap();
    assert!(sgm.scratch_bytes(large.size()).unwrap() > 200 << 30, "it might fit");
    assert_refused(sgm.compute(&stream, &large, &large), &["out of memory", "bytes"]);
    let small = stream.upload(&noise::<u8>((32, 16), 1)).unwrap();
    let map = stream.disparity_to_pixels(&sgm.compute(&stream, &small, &small).unwrap()).unwrap();
    assert_eq!(stream.download(&map).unwrap().get(16, 8), Some(0.0));
}
