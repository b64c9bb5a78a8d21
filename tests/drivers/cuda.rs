use gpumat::BackendKind::Cuda;
use gpumat::dft::{DftEngine, DftKind, DftParams, DftPlan};
use gpumat::{Device, HostMemory};
use gpumat_tests::{assert_same, noise};

use crate::failing::{fail_each_call_once, lose_the_device_at_each_call};
use crate::mock::{Mock, assert_passed_over, assert_says};

const NAMES: &[&str] = &["libcuda.so", "libcufft.so"];

fn mock() -> Mock {
    Mock::new(&["cuda.rs"], NAMES)
}

#[test]
fn a_driver_that_cannot_be_used_says_why_and_is_passed_over() {
    let mock = mock();
    mock.case("as it should be", || assert_eq!(Device::best().unwrap().info().name, "mock"));
    for (setting, words) in [
        ("VERSION=11080", &["CUDA 11.8", "install version 525"][..]),
        ("CAPABILITY=5", &["compute capability 5.0", "opencl or wgpu"]),
        ("cuInit=34", &["stub", "install version 525"]),
        ("cuInit=100", &["sees no GPU"]),
        ("cuInit=803", &["did not start", "803"]),
        ("cuDeviceGetName=999", &["describe a device", "999"]),
        ("cuDevicePrimaryCtxRetain=46", &["open the device", "46"]),
        ("cuModuleLoadData=221", &["compile a kernel", "JIT compiler library not found"]),
        ("cuModuleLoadData=222", &["compile a kernel", "222"]),
        // Codes that cudarc's enum lacks. In a `Result` of that enum, 1000 can stand for `Ok`.
        ("cuInit=226", &["did not start", "226"]),
        ("cuInit=1000", &["did not start", "1000"]),
        ("cuModuleGetFunction=1000", &["compile a kernel", "1000"]),
        ("cuDevicePrimaryCtxRetain=-1", &["open the device", "4294967295"]),
    ] {
        mock.case(setting, || assert_passed_over(Cuda, words));
    }
}

#[test]
fn transfers_reach_the_driver_whole() {
    mock().case("as it should be", || {
        let device = Device::open(Cuda, 0).unwrap();
        let stream = device.stream().unwrap();
        for size in [(1, 1), (67, 5), (256, 3), (1500, 1000), (300_001, 2)] {
            let pixels = noise::<u8>(size, 1);
            let image = stream.upload(&pixels).unwrap();
            let mut pinned = device.pinned::<u8>(size, HostMemory::PageLocked).unwrap();
            stream.download_into(&image, &mut pinned).unwrap();
            let again = stream.upload(&pinned).unwrap();
            assert_same(&stream.download(&again).unwrap(), &pixels, pixels.size());
        }
    });
}

#[test]
fn a_library_that_lacks_a_function_is_passed_over() {
    Mock::new(&["cuda.rs", "--cfg=incomplete"], NAMES)
        .case("incomplete", || assert_passed_over(Cuda, &["lacks cuLaunchKernelEx", "install"]));
}

#[test]
fn a_failure_of_any_call_is_an_error() {
    const OUT_OF_MEMORY: i32 = 2;
    const NEWER_THAN_THE_BINDINGS: i32 = 1000;
    mock().case("each call", || {
        lose_the_device_at_each_call(Cuda, NEWER_THAN_THE_BINDINGS);
        fail_each_call_once(Cuda, OUT_OF_MEMORY);
    });
}

#[test]
fn a_failing_cufft_is_an_error_only_if_it_was_named() {
    let plan = |engine| {
        let (stream, params) = (Device::open(Cuda, 0)?.stream()?, DftParams::default());
        let params = DftParams { engine, ..params };
        let plan = DftPlan::new(&stream, DftKind::RealForward, (1000, 1000), &params)?;
        plan.run(&stream, &stream.zeros::<f32>((1000, 1000))?).map(|_| plan.engine())
    };
    let (mock, named) = (mock(), Some(DftEngine::CuFft));
    mock.case("as it should be", || assert_eq!(plan(named).unwrap(), DftEngine::CuFft));
    // 17 is the first code that is newer than the bindings.
    mock.case("cufftMakePlanMany64=17", || {
        assert_eq!(plan(None).unwrap(), DftEngine::Kernels);
        assert_says(plan(named), &["plan a transform", "cuFFT error 17"]);
    });
    mock.case("cufftExecR2C=17", || assert_says(plan(named), &["run a transform", "error 17"]));
}
