use std::fs;
use std::process::Command;

use gpumat::{BackendKind, Device};
use gpumat_tests::in_own_process;

use crate::mock::{assert_passed_over, hide_drivers, scratch_folder};

const BROKEN_MANIFESTS: [(&str, &str); 6] = [
    ("empty.icd", ""),
    ("gone.icd", "/nowhere/libgone.so\n"),
    ("no-driver.icd", "libm.so.6\n"),
    ("cut.json", r#"{"file_format_version": "1.0.0", "ICD": {"#),
    (
        "gone.json",
        r#"{"file_format_version":"1.0.0","ICD":{"library_path":"/nowhere/libgone.so"}}"#,
    ),
    ("no-driver.json", r#"{"file_format_version":"1.0.0","ICD":{"library_path":"libm.so.6"}}"#),
];

#[test]
fn with_no_driver_the_cpu_is_used_and_each_backend_says_what_to_install() {
    for (case, files) in [
        ("no drivers", &[][..]),
        ("broken manifests", &BROKEN_MANIFESTS),
        ("a broken Vulkan loader", &[("libvulkan.so.1", "")]),
    ] {
        let prepare = |command: &mut Command| {
            let folder = scratch_folder();
            // A file that is no library ends the search for one.
            for (name, text) in files.iter().chain(&[("libcuda.so", ""), ("libcuda.so.1", "")]) {
                fs::write(folder.join(name), text).unwrap();
            }
            hide_drivers(command.env("LD_LIBRARY_PATH", &folder), &folder);
        };
        in_own_process(case, prepare, || {
            assert_eq!(Device::list(), [Device::best().unwrap().info().clone()]);
            // Without this package's feature, the command's default can still bring wgpu in.
            for (backend, remedy) in [
                (BackendKind::Cuda, "install"),
                (
                    BackendKind::OpenCl,
                    if cfg!(feature = "opencl") { "install" } else { "--features" },
                ),
            ]
            .into_iter()
            .chain(cfg!(feature = "wgpu").then_some((BackendKind::Wgpu, "install")))
            {
                assert_passed_over(backend, &[backend.name(), remedy]);
            }
        });
    }
}
