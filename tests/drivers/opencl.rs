use gpumat::BackendKind::OpenCl;
use gpumat::Device;

use crate::failing::{fail_each_call_once, lose_the_device_at_each_call};
use crate::mock::{Mock, assert_passed_over, assert_says};

/// The loader is linked, so preloading replaces its functions. The name hides NVIDIA's driver.
fn mock() -> Mock {
    Mock::new(&["opencl.rs"], &["libcuda.so"])
}

#[test]
fn a_driver_that_cannot_be_used_says_why_and_is_passed_over() {
    let mock = mock();
    mock.case("as it should be", || assert_eq!(Device::best().unwrap().info().name, "mock"));
    for (setting, words) in [
        ("MINOR=1", &["mock has OpenCL 1.1", "1.2 or later"][..]),
        ("COMPILER=0", &["no compiler"]),
        ("GROUP=12", &["12 threads", "256"]),
        ("clGetPlatformIDs=-1001", &["no OpenCL device", "install"]),
        ("clGetDeviceIDs=-9999", &["no OpenCL device", "install"]),
        ("clCreateContext=-2", &["open the device", "CL_DEVICE_NOT_AVAILABLE"]),
        ("clCreateCommandQueue=-9999", &["OpenCL error -9999"]),
    ] {
        mock.case(setting, || assert_passed_over(OpenCl, words));
    }
    mock.case("clBuildProgram=-11", || {
        let stream = Device::open(OpenCl, 0).unwrap().stream().unwrap();
        assert_says(stream.zeros::<u8>((9, 9)), &["compile a kernel", "the compiler's own words"]);
    });
}

#[test]
fn a_failure_of_any_call_is_an_error() {
    const OUT_OF_RESOURCES: i32 = -5;
    const NVIDIA_FAULT: i32 = -9999;
    mock().case("each call", || {
        lose_the_device_at_each_call(OpenCl, NVIDIA_FAULT);
        fail_each_call_once(OpenCl, OUT_OF_RESOURCES);
    });
}
