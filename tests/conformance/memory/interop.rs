#![allow(unsafe_code, reason = "the tests play the user who owns foreign memory")]

use gpumat::interop::{Cpu, Cuda, NativeApi, NativeMat};
use gpumat::{BackendKind, Depth, Device, Layout, Mat, PixelType, Rect};
use gpumat_tests::{Guarded, assert_refused, assert_same, device, noise, stream};

/// Takes a view's native memory, as a user's library would, and wraps that as foreign memory.
fn lend_and_wrap<A: NativeApi<Memory: Clone>>(api: impl Fn() -> A) {
    let (stream, pixels) = (stream(), noise::<u16>((37, 5), 1));
    let mut owner = Guarded::<u16>::output(&stream, pixels.size(), pixels.pixel_type(), 3);
    let native =
        stream.with_native(api(), [], [&mut owner.view_mut()], |_, [], [mat]| mat).unwrap();
    assert_eq!(&native.layout, owner.view().layout());
    stream.wait().unwrap();
    // SAFETY: `owner` is left alone, and outlives each matrix.
    let wrap = |mat| unsafe { device().wrap::<A, u16>(api(), mat) };

    assert_refused(
        wrap(NativeMat { offset: native.offset + 1, ..native.clone() }),
        &["multiple of 2"],
    );
    if A::BACKEND != BackendKind::Cpu {
        let layout = Layout::packed((1 << 20, 1 << 10).into(), pixels.pixel_type()).unwrap();
        assert_refused(wrap(NativeMat { layout, ..native.clone() }), &["the buffer", "at least"]);
    }
    let mut wrapped = wrap(native).unwrap();
    stream.copy_into(&stream.upload(&pixels).unwrap(), &mut wrapped).unwrap();
    assert_same(&stream.download(&wrapped).unwrap(), &pixels, "through the wrapper");
    drop(wrapped);
    assert_same(&owner.finish(&stream), &pixels, "through its owner");
    copy_between_wrapped_halves(api);
}

fn copy_between_wrapped_halves<A: NativeApi>(api: impl Fn() -> A) {
    let (stream, pixels) = (stream(), noise::<u8>((21, 3), 2));
    let mut owner = stream.zeros::<u8>((21, 6)).unwrap();
    let (mut top, mut bottom) = owner.split_at_row_mut(3).unwrap();
    let halves = stream.with_native(api(), [], [&mut top, &mut bottom], |_, [], it| it).unwrap();
    stream.wait().unwrap();
    // SAFETY: the halves are disjoint, and `owner` is left alone until both are dropped.
    let [mut src, mut dst] = halves.map(|it| unsafe { device().wrap::<A, u8>(api(), it) }.unwrap());
    stream.upload_into(&pixels, &mut src).unwrap();
    stream.copy_into(&src, &mut dst).unwrap();
    drop((src, dst));
    assert_same(&stream.download(&bottom).unwrap(), &pixels, "between halves of one buffer");
}

#[cfg(feature = "wgpu")]
fn a_wrapped_wgpu_buffer_is_freed_when_its_owner_drops_it() {
    use gpumat::interop::Wgpu;
    use gpumat::interop::wgpu::{BufferDescriptor, BufferUsages};
    const BYTES: u64 = 1 << 20;

    // Other tests allocate on the shared device.
    let device = Device::open(BackendKind::Wgpu, device().info().index).unwrap();
    let stream = device.stream().unwrap();
    let raw = stream.with_native(Wgpu, [], [], |native, [], []| native.device).unwrap();
    let allocated_after_frame = || {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let memory = raw.create_buffer(&BufferDescriptor {
            label: None,
            size: BYTES,
            usage,
            mapped_at_creation: false,
        });
        let layout = Layout::packed((16, 16).into(), PixelType::single(Depth::U8)).unwrap();
        // SAFETY: the buffer is new, and nothing else uses it.
        let mut mat: Mat<u8> =
            unsafe { device.wrap(Wgpu, NativeMat { memory, offset: 0, layout }) }.unwrap();
        stream.fill(1, &mut mat).unwrap();
        drop(mat);
        raw.generate_allocator_report().map(|report| report.total_allocated_bytes)
    };
    let sizes: Vec<_> = (0..16).filter_map(|_| allocated_after_frame()).collect();
    // Metal makes no report.
    assert!(cfg!(target_vendor = "apple") || sizes[15] < sizes[0] + 4 * BYTES, "{sizes:?}");
}

#[test]
fn native_memory_is_lent_and_wrapped_with_no_copy() {
    match device().info().backend {
        BackendKind::Cpu => lend_and_wrap(|| Cpu),
        BackendKind::Cuda => lend_and_wrap(|| Cuda),
        #[cfg(feature = "opencl")]
        BackendKind::OpenCl => lend_and_wrap(|| gpumat::interop::OpenCl),
        #[cfg(feature = "wgpu")]
        BackendKind::Wgpu => {
            lend_and_wrap(|| gpumat::interop::Wgpu);
            a_wrapped_wgpu_buffer_is_freed_when_its_owner_drops_it();
        }
        #[allow(unreachable_patterns, reason = "it depends on the features")]
        other => panic!("the tests were built without {other}"),
    }
}

#[test]
fn the_cpu_computes_in_a_vector_of_the_user() {
    let (device, mut values) = (Device::cpu(), vec![0_u8; 8]);
    let layout = Layout::new((3, 2).into(), PixelType::single(Depth::U8), 5).unwrap();
    let native = NativeMat { memory: values.as_mut_ptr(), offset: 0, layout };
    // SAFETY: the vector holds the layout, and is left alone until the matrix is dropped.
    let mut mat: Mat<u8> = unsafe { device.wrap(Cpu, native) }.unwrap();
    let (stream, pixels) = (device.stream().unwrap(), noise::<u8>((2, 1), 1));
    stream.upload_into(&pixels, &mut mat.view_mut(Rect::new(1, 1, 2, 1)).unwrap()).unwrap();
    assert_refused(stream.with_native(Cuda, [&mat], [], |_, _, _| ()), &["cuda", "cpu"]);
    drop(mat);
    assert_eq!(values, [&[0; 6], pixels.bytes()].concat());
}
