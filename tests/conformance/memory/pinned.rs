use gpumat::{Device, HostMemory, PinnedMat, Rect};
use gpumat_tests::{assert_refused, assert_same, device, noise, open_device, stream};

/// Large enough for a transfer to be in flight when the next line runs.
const LARGE: (usize, usize) = (2001, 2000);

fn filled(device: &Device, kind: HostMemory, value: u8) -> PinnedMat<u8> {
    let mut mat = device.pinned(LARGE, kind).unwrap();
    mat.as_view_mut().unwrap().rows_mut().for_each(|row| row.fill(value));
    mat
}

fn holds_only(mat: &PinnedMat<u8>, value: u8) -> bool {
    mat.as_view().unwrap().bytes().iter().all(|&it| it == value)
}

#[test]
fn writing_dropping_or_forgetting_a_source_in_flight_changes_nothing() {
    let stream = stream();
    for kind in [HostMemory::PageLocked, HostMemory::WriteCombined] {
        let mut source = filled(device(), kind, 1);
        let ones = stream.upload(&source).unwrap();
        source.as_view_mut().unwrap().rows_mut().for_each(|row| row.fill(2));
        let twos = stream.upload(&source).unwrap();
        if kind == HostMemory::PageLocked {
            drop(source)
        } else {
            std::mem::forget(source)
        }
        let _reuses_the_memory = filled(device(), kind, 3);
        for (mat, value) in [(ones, 1), (twos, 2)] {
            assert!(stream.download(&mat).unwrap().pixels().iter().all(|&it| it == value));
        }
    }
}

#[test]
fn reading_a_target_waits_for_its_download() {
    let (stream, other, pixels) = (stream(), stream(), noise::<u8>(LARGE, 1));
    let mut target = device().pinned::<u8>(LARGE, HostMemory::PageLocked).unwrap();
    assert!(holds_only(&target, 0));
    stream.download_into(&stream.upload(&pixels).unwrap(), &mut target).unwrap();
    let passed_on = other.upload(&target).unwrap();
    assert_same(&target.as_view().unwrap().to_host_mat().unwrap(), &pixels, "the target");
    assert_same(&other.download(&passed_on).unwrap(), &pixels, "uploaded from the target");
}

#[test]
fn regions_transfer_and_leave_the_rest() {
    let stream = stream();
    let mut mat = device().pinned::<[u8; 3]>((9, 5), HostMemory::PageLocked).unwrap();
    let (pixels, rect) = (noise::<[u8; 3]>((4, 3), 1), Rect::new(3, 1, 4, 3));
    stream
        .download_into(&stream.upload(&pixels).unwrap(), &mut mat.view_mut(rect).unwrap())
        .unwrap();
    let again = stream.upload(&mat.view(rect).unwrap()).unwrap();
    assert_same(&stream.download(&again).unwrap(), &pixels, "the region");
    let lit = mat.as_view().unwrap().rows().flatten().filter(|&&pixel| pixel != [0; 3]).count();
    assert_eq!(lit, 12);
    assert_refused(stream.download_into(&again, &mut mat), &["dst", "9x5", "4x3"]);
}

#[test]
fn a_clone_has_pixels_of_its_own_and_serves_any_device() {
    let mut original = filled(device(), HostMemory::PageLocked, 4);
    let clone = original.try_clone().unwrap();
    original.as_view_mut().unwrap().rows_mut().for_each(|row| row.fill(5));
    assert!(holds_only(&clone, 4) && clone.is_continuous());
    let elsewhere = open_device().stream().unwrap();
    elsewhere.download_into(&elsewhere.upload(&clone).unwrap(), &mut original).unwrap();
    assert!(holds_only(&original, 4));
}

#[test]
fn zero_copy_memory_is_a_device_matrix_where_the_device_maps_it() {
    let locked = device().pinned::<u8>((4, 4), HostMemory::PageLocked).unwrap();
    assert_refused(locked.as_device(), &["PageLocked", "ZeroCopy"]);
    if !device().info().maps_host_memory {
        return assert_refused(
            device().pinned::<u8>((4, 4), HostMemory::ZeroCopy),
            &["cannot map"],
        );
    }
    let [mut src, mut dst] = [6, 0].map(|value| filled(device(), HostMemory::ZeroCopy, value));
    let stream = stream();
    stream.copy_into(src.as_device().unwrap(), dst.as_device_mut().unwrap()).unwrap();
    src.as_view_mut().unwrap().rows_mut().for_each(|row| row.fill(7));
    assert!(holds_only(&dst, 6));
}
